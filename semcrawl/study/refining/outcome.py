"""How a change of topic fares on the labelled pages, without letting labels praise what they taught."""

import sqlite3
from dataclasses import dataclass
from typing import Literal

import numpy as np

from semcrawl.store.labels import labelled_relevance, settled_labels
from semcrawl.store.topics import load_topic
from semcrawl.study.refining.learning import Quality, quality

FEWEST_FRESH = 20  # with fewer labels that taught nothing, all labels are used, and said to flatter

Basis = Literal["untaught", "cross-validated", "in-sample"]


@dataclass(frozen=True, slots=True)
class Figures:
    labels: int
    quality: Quality
    basis: Basis  # in-sample figures are too high: these labels chose terms, or trained the model


def on_labels(database: sqlite3.Connection, version: int, taught: set[int]) -> Figures | None:
    """A version's figures. `taught` holds the URL ids of the labelled pages that have been used for tuning."""
    topic, relevance = load_topic(database, version), labelled_relevance(database, version)
    labels = [label for label in settled_labels(database).values() if label.verdict != "unsure"]
    labels = [label for label in labels if label.url_id in relevance]
    fresh = [label for label in labels if label.url_id not in taught]
    basis: Basis = "untaught"
    if len(fresh) >= min(FEWEST_FRESH, len(labels)):
        labels = fresh
    elif topic.model:
        return Figures(topic.model.labels, Quality(**topic.model.validated), "cross-validated")
    else:
        basis = "in-sample"
    if not labels:
        return None
    scores = np.array([relevance[label.url_id] for label in labels])
    relevant = np.array([label.verdict == "relevant" for label in labels])
    return Figures(len(labels), quality(scores, topic.threshold, relevant), basis)


def taught_pages(database: sqlite3.Connection) -> set[int]:
    return {url_id for url_id, label in settled_labels(database).items() if label.tuning}
