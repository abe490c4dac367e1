"""Suggests terms to add to a crawl's topic, and terms to drop or weaken."""

from dataclasses import dataclass
from pathlib import Path

from semcrawl.api.arguments import Location, opened
from semcrawl.api.editing import Saved, save_edits
from semcrawl.api.topic_files import config_of
from semcrawl.errors import InputError
from semcrawl.store.labels import mark_used_for_tuning
from semcrawl.study.refining.corpus import read_corpus
from semcrawl.study.refining.embedding import write_vectors
from semcrawl.study.refining.learning import can_teach
from semcrawl.study.refining.proposals import Example, Suggestion
from semcrawl.study.refining.suggesting import find_suggestions
from semcrawl.topic import build_topic
from semcrawl.topic.vectors import load_vectors

__all__ = ["Example", "Suggestion", "Suggestions", "suggest"]


@dataclass(frozen=True, slots=True)
class Suggestions:
    suggestions: list[Suggestion]  # the terms to drop or weaken, then those to add, each the most useful first
    pages: int  # that they were drawn from
    labels: int
    accepted: Saved | None
    notes: list[str]


def suggest(
    folder: Location, accept: bool = False, vectors: Location | None = None, save_vectors: Location | None = None
) -> Suggestions:
    """Suggestions for the crawl's topic as its configuration now gives it. Each holds the edit that accepts it.

    `accept` saves the confident ones. Word vectors are those in `vectors`, else the topic's, else trained on the crawl.
    Labels that are used count as used for tuning from then on.
    """
    if save_vectors and Path(save_vectors).exists():
        raise InputError(f"{save_vectors} exists, and is left as it is. Choose another file name.")
    with opened(folder) as database:
        settings = config_of(database, Path(folder)).topic
        file = Path(vectors).absolute() if vectors else settings.vectors
        given = load_vectors(file) if file else None
        corpus = read_corpus(database, build_topic(settings))
        suggestions, used = find_suggestions(corpus, given)
        if len(corpus.labelled):
            mark_used_for_tuning(database, [corpus.url_ids[page] for page in corpus.labelled])

    notes = []
    if not can_teach(corpus):
        notes.append(
            "With few labels or none, these rest on the topic's own scores, so the confident ones are weak: "
            "they can support a page, but not carry it. Labels make them better."
        )
    if save_vectors and used:
        write_vectors(used, Path(save_vectors))
        notes.append(f"The vectors of {len(used.words):,} words are in {save_vectors}.")
    elif save_vectors:
        notes.append("The crawl holds too little text to train word vectors, so none were saved.")
    edits = [suggestion.edit for suggestion in suggestions if suggestion.confident]
    saved = save_edits(folder, edits) if accept and edits else None
    return Suggestions(
        suggestions, len(corpus.documents), len(corpus.labelled), saved, notes + (saved.notes if saved else [])
    )
