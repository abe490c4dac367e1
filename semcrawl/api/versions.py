"""Lists the versions of a crawl's topic, and brings one back."""

import sqlite3
from dataclasses import dataclass, replace
from pathlib import Path

from semcrawl.api.arguments import Location, opened
from semcrawl.api.editing import terms_missing
from semcrawl.api.refining import Rescored, adopt_and_compare
from semcrawl.api.topic_files import Target, config_of, refinements_file, unused
from semcrawl.engine.adoption import hold_against
from semcrawl.errors import InputError
from semcrawl.files import read_text, replacing
from semcrawl.settings import TopicSettings
from semcrawl.store.database import own_folder
from semcrawl.store.pages import iso_time
from semcrawl.store.topics import load_topic, stored_settings, topic_versions
from semcrawl.study.refining.outcome import taught_pages
from semcrawl.topic import Topic, build_topic
from semcrawl.topic.ontology import Refinements, read_refinements, write_refinements
from semcrawl.topic.terms import spelling

__all__ = ["Version", "restore_topic", "topic_history"]


@dataclass(frozen=True, slots=True)
class Version:
    version: int
    created_at: str
    name: str
    threshold: float
    digest: str
    terms: int
    added: list[str]  # terms, against the version before
    removed: list[str]
    reweighted: list[str]
    model_labels: int | None  # how many labels taught its model, if it has one
    same_as: int | None  # the first version that scores pages alike
    inputs: dict[str, str]  # each file's SHA-256


def topic_history(folder: Location) -> list[Version]:
    """Oldest first: the last is the current one."""
    history: list[Version] = []
    earlier = None
    with opened(folder) as database:
        for stored in topic_versions(database):
            topic = load_topic(database, stored.version)
            earlier = earlier or topic
            history.append(
                Version(
                    *(stored.version, iso_time(stored.created_at), stored.name, stored.threshold, stored.digest),
                    terms=len(topic.terms),
                    added=terms_missing(topic, earlier),
                    removed=terms_missing(earlier, topic),
                    reweighted=_reweighted(earlier, topic),
                    model_labels=topic.model.labels if topic.model else None,
                    same_as=next((each.version for each in history if each.digest == stored.digest), None),
                    inputs=dict(topic.inputs),
                )
            )
            earlier = topic
    return history


def _reweighted(earlier: Topic, topic: Topic) -> list[str]:
    weights = {spelling(term.term): (term.weight, term.weak) for term in earlier.terms}
    return [
        term.term for term in topic.terms if weights.get(spelling(term.term)) not in (None, (term.weight, term.weak))
    ]


def restore_topic(folder: Location, version: int) -> Rescored:
    """Make an earlier version current again, as a new one, with its model and its refinements.

    Ontologies, lexicons and settings are never changed. If they have moved on, the restored version stands in their
    place, also when the crawl is resumed, until they next change.
    """
    folder = Path(folder)
    with opened(folder) as database:
        if version not in (versions := [each.version for each in topic_versions(database)]):
            raise InputError(f"{folder} has no topic version {version}. Its versions run from 1 to {len(versions)}.")
        target = Target(config_of(database, folder), folder)
    with own_folder(folder) as database:
        topic = load_topic(database, version)
        settings, text = stored_settings(database, version)
        path, notes = _put_back(database, target, text)
        settings, present = (each.model_copy(update={"refinements": path}) for each in (settings, target.config.topic))
        result = adopt_and_compare(database, folder, topic, settings, taught_pages(database))
        notes += _hold(database, topic, settings, present)
    return replace(result, notes=notes)


def _hold(database: sqlite3.Connection, restored: Topic, then: TopicSettings, now: TopicSettings) -> list[str]:
    """Make the restored topic outlast a resume, even if the configuration gives another."""
    try:
        configured = build_topic(now)
    except InputError as error:
        return [f"The configuration must be mended before the crawl can be resumed, and will then apply: {error}"]
    agrees = (replace(restored, model=None).digest, restored.name) == (configured.digest, configured.name)
    hold_against(database, None if agrees else configured)
    if agrees:
        return []
    return [
        f"The configuration gives another topic ({_differences(then, restored, now, configured)}), and was left as "
        "it is. The crawl keeps the restored version, also when resumed, until you next change the topic."
    ]


def _put_back(database: sqlite3.Connection, target: Target, text: str | None) -> tuple[Path | None, list[str]]:
    """Give the refinements file an earlier text. What it held is kept, in a version or else in a copy."""
    if text is None and not target.config.topic.refinements:
        return None, []
    path, notes = refinements_file(target)
    present = read_text(path) if path.exists() else None
    if present == text:
        return path, notes
    # This also refuses a file that is no refinements, such as an ontology.
    has_edits = read_refinements(path) != Refinements()
    if has_edits and all(present != stored_settings(database, each.version)[1] for each in topic_versions(database)):
        copy = unused(path.with_name(f"{path.stem}.before-restore{path.suffix}"))
        with replacing(copy) as draft:
            draft.write_text(present or "", "utf-8")
        notes.append(f"{path.name} held edits that no version has. They are kept in {copy}.")
    if text is None:
        write_refinements(Refinements(), path)
    else:
        with replacing(path) as draft:
            draft.write_text(text, "utf-8", newline="\n")
    return path, [*notes, f"{path} holds that version's refinements again."]


def _differences(then: TopicSettings, restored: Topic, now: TopicSettings, configured: Topic) -> str:
    changed = [name for name, value in then if value != getattr(now, name)]
    refinements, hashes = now.refinements and now.refinements.name, dict(restored.inputs)
    changed += [
        name for name, sha256 in configured.inputs if name != refinements and hashes.get(name, sha256) != sha256
    ]
    return f"changed since: {', '.join(changed or ['semcrawl itself'])}"
