"""Applies an edited topic, a learned model or an earlier version to a crawl's stored pages."""

import sqlite3
from dataclasses import dataclass, replace
from pathlib import Path

from semcrawl.api.arguments import ConfigLike, Location, as_config, opened
from semcrawl.api.topic_files import config_of
from semcrawl.engine.adoption import apply_topic, hold_against, is_held, model_left_behind, rerank, standing_topic
from semcrawl.errors import InputError
from semcrawl.settings import TopicSettings
from semcrawl.store.database import own_folder, set_meta, transaction
from semcrawl.store.labels import mark_used_for_tuning, settled_labels
from semcrawl.store.topics import current_version, stored_settings
from semcrawl.study.refining import learning
from semcrawl.study.refining.corpus import read_corpus
from semcrawl.study.refining.learning import FEWEST_OF_A_KIND, Quality
from semcrawl.study.refining.outcome import Figures, on_labels, taught_pages
from semcrawl.study.refining.shifts import MovedPage, Shift, shift_between, stored_verdicts
from semcrawl.topic import Topic, build_topic

__all__ = ["Figures", "MovedPage", "Quality", "Rescored", "Shift", "rescore"]


@dataclass(frozen=True, slots=True)
class Rescored:
    version: int  # of the topic, now
    changed: bool  # whether that version is new
    learned: bool  # whether it has a learned model
    shift: Shift
    before: Figures | None  # on the labelled pages
    after: Figures | None
    notes: list[str]


def rescore(folder: Location, config: ConfigLike | None = None, learn: bool = False, forget: bool = False) -> Rescored:
    """Score the stored pages under the topic as it now is, and re-rank the frontier. It uses no network.

    With `learn`, the labels train a model, which is used if cross-validation shows that it helps. `forget` drops one.
    """
    if learn and forget:
        raise InputError("--learn and --forget contradict each other. Give one of them.")
    folder = Path(folder)
    with opened(folder) as database:
        chosen = config_of(database, folder) if config is None else as_config(config)
    configured, settings = build_topic(chosen.topic), chosen.topic
    with own_folder(folder) as database:
        if config is not None:
            hold_against(database, None)
        if held := is_held(database, configured):
            settings, _ = stored_settings(database, current_version(database).version)
        topic, notes = standing_topic(folder, configured)
        taught = taught_pages(database)
        if learn or forget:
            topic, notes = replace(topic, model=None), notes if held else []
        if learn:
            topic, verdict = _taught(database, topic)
            notes += verdict
        if not learn and not forget:
            notes += model_left_behind(database, current_version(database).version, topic)
        result = adopt_and_compare(database, folder, topic, settings, taught)
        hold_against(database, configured if held else None)
        if config is not None:
            with transaction(database):
                set_meta(database, config=str(chosen.path.resolve()) if chosen.path else None)
    return replace(result, notes=[*configured.notes, *notes])


def adopt_and_compare(
    database: sqlite3.Connection, folder: Path, topic: Topic, settings: TopicSettings, taught: set[int]
) -> Rescored:
    """Make a topic the current one. `taught` holds the pages whose labels had been used for tuning before."""
    earlier, verdicts = current_version(database).version, stored_verdicts(database)
    if changed := apply_topic(database, topic, settings):
        rerank(database, folder, topic, settings)
    version = current_version(database).version
    shift = shift_between(database, verdicts, stored_verdicts(database))
    taught = taught_pages(database) if topic.model else taught
    before, after = (on_labels(database, each, taught) for each in (earlier, version))
    return Rescored(version, changed, topic.model is not None, shift, before, after, [])


def _taught(database: sqlite3.Connection, topic: Topic) -> tuple[Topic, list[str]]:
    verdicts = [label.verdict for label in settled_labels(database).values()]
    relevant, irrelevant = verdicts.count("relevant"), verdicts.count("irrelevant")
    if not relevant + irrelevant:
        raise InputError(
            "--learn needs labels, and this crawl has none. Draw pages with `semcrawl sample --from fetched "
            "--stratified`, judge them with `semcrawl label`, and try again."
        )
    corpus = read_corpus(database, topic)
    lesson = learning.learn(corpus)
    if lesson.validated is None:
        return topic, [
            f"No model was learned: that needs {FEWEST_OF_A_KIND} relevant and {FEWEST_OF_A_KIND} irrelevant pages "
            f"with text, and the labels give {relevant} and {irrelevant}."
        ]
    mark_used_for_tuning(database, [corpus.url_ids[page] for page in corpus.labelled])
    verdict = "so the model is used" if lesson.model else "so no model is used"
    return replace(topic, model=lesson.model), [
        f"In cross-validation on {lesson.labels} labels, a model has a squared error of {lesson.validated.error:.3f} "
        f"and F1 {lesson.validated.f1:.3f}, against {lesson.semantic.error:.3f} and {lesson.semantic.f1:.3f} without, "
        f"{verdict}."
    ]
