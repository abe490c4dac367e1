"""Edits a topic through its refinements file. A topic is named by its configuration, or by a crawl's folder."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from semcrawl.api.arguments import ConfigLike, Location, opened
from semcrawl.api.topic_files import find_target, refinements_file
from semcrawl.engine.adoption import model_left_behind, standing_topic
from semcrawl.errors import InputError, did_you_mean
from semcrawl.settings import TopicSettings
from semcrawl.store.database import snapshot
from semcrawl.store.topics import current_version, load_topic
from semcrawl.study.refining.shifts import Shift, foresee, shift_between, stored_verdicts
from semcrawl.topic import Topic, build_topic
from semcrawl.topic.ontology import Refinements, load_ontology, read_refinements, refine, write_refinements
from semcrawl.topic.ontology.edits import (
    AddAlias,
    AddConcept,
    Edit,
    MoveConcept,
    RemoveAlias,
    RemoveConcept,
    SetWeight,
    Unveto,
    Veto,
    Weaken,
    apply_edits,
)
from semcrawl.topic.ontology.merge import write_merged
from semcrawl.topic.terms import spelling

__all__ = [
    "AddAlias",
    "AddConcept",
    "Edit",
    "MoveConcept",
    "Preview",
    "RemoveAlias",
    "RemoveConcept",
    "Saved",
    "SetWeight",
    "Unveto",
    "Veto",
    "Weaken",
    "edit_as_dict",
    "edited_topic",
    "merge_topic",
    "parse_edit",
    "preview_edits",
    "preview_topic",
    "save_edits",
    "undo_save",
]

_KINDS = {kind.__name__: kind for kind in get_args(Edit)}


@dataclass(frozen=True, slots=True)
class Preview:
    shift: Shift
    terms_added: list[str]
    terms_removed: list[str]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Saved:
    path: Path  # the refinements file
    before: Refinements
    after: Refinements
    notes: list[str]


def parse_edit(data: Mapping[str, Any]) -> Edit:
    """An edit from its JSON form, such as {"edit": "AddAlias", "concept": "京剧", "alias": "皮黄"}."""
    name = str(data.get("edit"))
    if name not in _KINDS:
        raise InputError(f"{name} is no edit.{did_you_mean(name, _KINDS)} The edits are {', '.join(_KINDS)}.")
    try:
        edit: Edit = TypeAdapter(_KINDS[name]).validate_python(dict(data))
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{name}: {problem['loc'][0]}: {problem['msg']}.") from None
    return edit


def edit_as_dict(edit: Edit) -> dict[str, Any]:
    return {"edit": type(edit).__name__, **vars(edit)}


def edited_topic(target: ConfigLike, edits: Sequence[Edit] = ()) -> Topic:
    """The topic as it would be after some edits. Nothing is saved."""
    settings = find_target(target).config.topic
    return _built(settings, _edited(settings, edits)) if edits else build_topic(settings)


def preview_edits(folder: Location, edits: Sequence[Edit] = ()) -> Preview:
    """The pages that would come in and go out if these edits were saved and the crawl rescored. Nothing is written."""
    return preview_topic(folder, edited_topic(folder, edits))


def preview_topic(folder: Location, configured: Topic) -> Preview:
    """What rescoring would do, if the crawl's configuration gave this topic."""
    topic, _ = standing_topic(Path(folder), configured)
    with opened(folder) as database, snapshot(database):
        version = current_version(database).version
        current, before = load_topic(database, version), stored_verdicts(database)
        shift = shift_between(database, before, foresee(database, topic, before))
        notes = model_left_behind(database, version, topic)
    return Preview(shift, terms_missing(topic, current), terms_missing(current, topic), notes)


def save_edits(target: ConfigLike, edits: Sequence[Edit]) -> Saved:
    """Write edits to the refinements file, all or none. If need be, the file is made and listed."""
    found = find_target(target)
    settings = found.config.topic
    before, after = _saved(settings), _edited(settings, edits)
    _built(settings, after)  # refuses edits that would leave no topic
    path, notes = refinements_file(found)
    write_refinements(after, path)
    return Saved(path, before, after, notes)


def undo_save(saved: Saved) -> None:
    """Put the refinements back as they were before a save, unless they have been changed since."""
    if read_refinements(saved.path) != saved.after:
        raise InputError(f"{saved.path} has changed since that save, so it is left as it is. Undo later saves first.")
    write_refinements(saved.before, saved.path)


def merge_topic(target: ConfigLike, out: Location) -> Path:
    """Write a topic's ontologies and refinements as one new file for Protégé."""
    settings = find_target(target).config.topic
    if not settings.ontologies and not _saved(settings).concepts:
        raise InputError("This topic has no concepts to merge. List an ontology, or use `semcrawl topic add`.")
    if Path(out).exists():
        raise InputError(f"{out} exists, and is left as it is. Choose another file name with -o.")
    write_merged(settings.ontologies, settings.refinements, Path(out))
    return Path(out)


def _saved(settings: TopicSettings) -> Refinements:
    return read_refinements(settings.refinements) if settings.refinements else Refinements()


def _edited(settings: TopicSettings, edits: Iterable[Edit]) -> Refinements:
    ontology, refinements = load_ontology(settings.ontologies), _saved(settings)
    keywords = {spelling(word): word for word in settings.keywords}
    for edit in edits:
        # A keyword becomes a concept once it is given an alias, a weight or something to stand under it.
        for name in (getattr(edit, "concept", None), getattr(edit, "under", None)):
            if name and (keyword := keywords.get(spelling(name))) and not refine(ontology, refinements).named(name):
                refinements = apply_edits(ontology, refinements, AddConcept(keyword))
        refinements = apply_edits(ontology, refinements, edit)
    return refinements


def _built(settings: TopicSettings, refinements: Refinements) -> Topic:
    source = settings.refinements.name if settings.refinements else "refinements.ttl"
    return build_topic(settings, refine(load_ontology(settings.ontologies), refinements, source))


def terms_missing(topic: Topic, other: Topic) -> list[str]:
    known = {spelling(term.term) for term in other.terms}
    return [term.term for term in topic.terms if spelling(term.term) not in known]
