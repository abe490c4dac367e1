"""Decides which samples speak for a crawl's pages as they are now, and lays their labels over those pages."""

import sqlite3
from dataclasses import dataclass, replace

import numpy as np

from semcrawl.errors import InputError
from semcrawl.store.labels import SettledLabel, settled_labels
from semcrawl.store.pages import PageFilter
from semcrawl.store.samples import (
    Ids,
    Member,
    Sample,
    find_sample,
    read_frame,
    read_members,
    read_population,
    read_samples,
)
from semcrawl.store.topics import current_version
from semcrawl.study.measuring.survey import CODES, Survey, cells_of


@dataclass(frozen=True, slots=True)
class Evidence:
    survey: Survey
    samples: list[Sample]
    scope: PageFilter  # the population, on the topic or not
    threshold: float
    tuned: bool  # the topic was changed in the light of these labels
    disputed: int


def gather_evidence(database: sqlite3.Connection, sample_id: int | None = None) -> Evidence:
    """Pool the labelled samples, leaving out those used for tuning if there are others. The newest sets the filters."""
    topic, labels = current_version(database), settled_labels(database)
    samples = read_samples(database) if sample_id is None else [find_sample(database, sample_id)]
    members = {sample.id: read_members(database, sample.id) for sample in samples}
    own = {sample.id: _own_labels(members[sample.id], labels) for sample in samples}
    begun = _begun(samples, own)
    if not begun:
        raise InputError(
            "No sample of this crawl has labels yet. Draw one with `semcrawl sample`, then run `semcrawl label`."
        )
    fresh = [sample for sample in begun if not _tuned(own[sample.id], topic.version)]
    used = fresh or begun

    newest, threshold = used[-1], topic.threshold
    scope = replace(newest.which, on_topic=None, label=None)
    if newest.source == "kept" and scope.min_relevance is not None:
        threshold, scope = scope.min_relevance, replace(scope, min_relevance=None)
    url_ids, relevance = read_population(database, scope)

    drawn = {member.url_id for sample in used for member in members[sample.id] if not member.labelled_before}
    if sample_id is not None:
        drawn = {member.url_id for member in members[sample_id]}
        labels = {url_id: label for url_id, label in labels.items() if url_id in drawn}
    # Pages that came by their labels in any other way are no random sample: each stands for itself alone.
    known = np.isin(url_ids, [url_id for url_id in labels if url_id not in drawn])
    frames = [_spread(url_ids, frame, strata + 1) for frame, strata in (read_frame(database, s.id) for s in used)]
    cells = cells_of([known.astype(np.int64), *(frame * ~known for frame in frames)], len(url_ids))
    codes = np.array([CODES[label.verdict] for label in labels.values()], dtype=np.int64)
    verdicts = _spread(url_ids, np.array(list(labels), dtype=np.int64), codes)
    disputed = int(np.isin(url_ids, [url_id for url_id, label in labels.items() if label.disputed]).sum())
    return Evidence(Survey(relevance, cells, verdicts), used, scope, threshold, not fresh, disputed)


def _own_labels(members: list[Member], labels: dict[int, SettledLabel]) -> list[SettledLabel]:
    """The labels given since a sample was drawn; or all, if it drew only pages that had them."""
    new = [member for member in members if not member.labelled_before] or members
    return [labels[member.url_id] for member in new if member.url_id in labels]


def _begun(samples: list[Sample], own: dict[int, list[SettledLabel]]) -> list[Sample]:
    """The samples that someone has worked on, and not those that merely share some pages with them."""
    begun, claimed = set(), set[int]()
    for sample in sorted(samples, key=lambda sample: (sample.labelled / sample.size, sample.id), reverse=True):
        labelled = {label.url_id for label in own[sample.id]}
        if sample.labelled == sample.size or labelled - claimed:
            begun.add(sample.id)
            claimed |= labelled
    return [sample for sample in samples if sample.id in begun]


def _tuned(labels: list[SettledLabel], version: int) -> bool:
    # Whoever edits a topic after judging pages has learned from them, with or without a tool.
    return any(label.tuning or label.version < version for label in labels)


def _spread(url_ids: Ids, some_ids: Ids, values: Ids) -> Ids:
    """For each page its value, or 0 if it has none."""
    spread = np.zeros(len(url_ids), dtype=np.int64)
    _, places, found = np.intersect1d(url_ids, some_ids, assume_unique=True, return_indices=True)
    spread[places] = values[found]
    return spread
