"""Unsaved changes to a topic, both edits of its concepts and settings of its configuration, treated as one."""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

from semcrawl.api.arguments import Location, opened
from semcrawl.api.editing import Edit, Preview, Saved, edited_topic, preview_topic, save_edits, undo_save
from semcrawl.api.outline import Outline, outline_topic
from semcrawl.config import load_config, override
from semcrawl.config.editing import change_settings, written_settings
from semcrawl.engine.adoption import standing_topic
from semcrawl.errors import InputError
from semcrawl.settings import Config, TopicSettings
from semcrawl.store.topics import current_version


@dataclass(frozen=True, slots=True)
class Draft:
    edits: list[Edit] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)  # keys of [topic], as a file would give them

    def applied_to(self, config: Config) -> Config:
        return override(config, "topic", **self.settings)


@dataclass(frozen=True, slots=True)
class SavedDraft:
    config: Path
    edits: Saved | None
    before: dict[str, Any]  # the settings that it changed; None for one that the file lacked
    after: dict[str, Any]


class Outliner:
    """Keeps the last outline until the draft or a file changes: a large topic takes half a second to build."""

    def __init__(self) -> None:
        self._last: tuple[object, Outline] | None = None
        self._building = Lock()

    def outline(self, config: Config, draft: Draft) -> Outline:
        config = draft.applied_to(config)
        with self._building:
            if not self._last or self._last[0] != _basis(config.topic, draft, self._last[1]):
                outline = outline_topic(config, draft.edits)
                self._last = _basis(config.topic, draft, outline), outline
            return self._last[1]


def _basis(topic: TopicSettings, draft: Draft, outline: Outline) -> object:
    files = [*outline.topic.ontology.files, *topic.lexicons, topic.refinements, topic.vectors]
    return topic, draft, [file.stat().st_mtime_ns if file and file.exists() else None for file in files]


def is_applied(folder: Location, outline: Outline) -> bool:
    """Whether a rescore would find nothing to do."""
    topic, _ = standing_topic(Path(folder), outline.topic)
    with opened(folder) as database:
        current = current_version(database)
    return (current.digest, current.name) == (topic.digest, topic.name)


def preview_draft(folder: Location, config: Config, draft: Draft) -> Preview:
    """The pages that would come in and go out if the draft were saved and the crawl rescored. Nothing is written."""
    return preview_topic(folder, edited_topic(draft.applied_to(config), draft.edits))


def save_draft(config: Path, draft: Draft) -> SavedDraft:
    edited_topic(draft.applied_to(load_config(config)), draft.edits)  # refuses a wrong draft before anything is written
    before = _written(config, draft.settings)
    if draft.settings:
        change_settings(config, {"topic": draft.settings})
    edits = save_edits(config, draft.edits) if draft.edits else None
    return SavedDraft(config, edits, before, _written(config, draft.settings))


def undo_draft(saved: SavedDraft) -> None:
    if _written(saved.config, saved.after) != saved.after:
        raise InputError(f"{saved.config} has changed since that save, so it is left as it is.")
    if saved.edits:
        undo_save(saved.edits)
    if saved.before:
        change_settings(saved.config, {"topic": saved.before})


def _written(config: Path, settings: dict[str, Any]) -> dict[str, Any]:
    topic = written_settings(config).get("topic", {})
    return {key: topic.get(key) for key in settings}
