"""The documents of a crawl that suggestions and models learn from, with their scores and labels."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from semcrawl.errors import InputError
from semcrawl.records import Document, Score
from semcrawl.store.documents import article_relevance, stored_pages
from semcrawl.store.labels import settled_labels
from semcrawl.study.refining.themes import Themes, find_themes
from semcrawl.topic import Topic

MOST_PAGES = 10_000  # of a larger crawl, a random sample: more would cost time and teach little


@dataclass(frozen=True)
class Corpus:
    topic: Topic  # without any learned model
    url_ids: Sequence[int]
    documents: Sequence[Document]
    scores: Sequence[Score]
    labels: NDArray[np.float64]  # 1 for relevant, 0 for irrelevant, and NaN for unsure or unlabelled
    themes: Themes

    @cached_property
    def relevance(self) -> NDArray[np.float64]:
        return np.array([score.relevance for score in self.scores])

    @cached_property
    def kept(self) -> NDArray[np.bool_]:
        return self.relevance >= self.topic.threshold

    @cached_property
    def labelled(self) -> NDArray[np.intp]:
        return np.flatnonzero(~np.isnan(self.labels))

    def under(self, topic: Topic) -> "Corpus":
        return replace(self, topic=topic, scores=[topic.score(document) for document in self.documents])


def read_corpus(database: sqlite3.Connection, topic: Topic) -> Corpus:
    """Every labelled document, and the others up to a limit. An article in parts is known by its best part."""
    truth = {
        url_id: float(label.verdict == "relevant")
        for url_id, label in settled_labels(database).items()
        if label.verdict != "unsure"
    }
    others = sorted(article_relevance(database).keys() - truth.keys())
    chosen = {*truth, *Random(0).sample(others, min(len(others), MOST_PAGES))}
    if not chosen:
        raise InputError("This crawl holds no pages to learn from yet. Crawl further, then try again.")
    best: dict[int, tuple[Document, Score]] = {}
    for page in stored_pages(database, chosen):
        score = topic.score(page.document)
        if page.article in chosen and (page.article not in best or score.relevance > best[page.article][1].relevance):
            best[page.article] = page.document, score
    labels = np.array([truth.get(url_id, np.nan) for url_id in best])
    documents, scores = zip(*best.values(), strict=True)
    return Corpus(topic, list(best), documents, scores, labels, find_themes(documents))
