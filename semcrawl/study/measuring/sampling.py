"""Draws a seeded random sample of a crawl's documents, simple or stratified by relevance."""

import sqlite3
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from semcrawl.errors import InputError
from semcrawl.store.pages import PageFilter
from semcrawl.store.samples import Design, Ids, Source, Stratum, add_sample, read_population
from semcrawl.store.topics import current_version

# Where strata begin, as shares of the way from 0 to the threshold and from there to 1: at 0.5, on rows of the table.
EDGES_BELOW, EDGES_ABOVE = (0, 0.2, 0.6), (0, 0.4, 0.8)
# Recall wants labels in proportion to the strata's sizes, and the table by threshold wants as many in each.
ALLOCATION_POWER = 1 / 3
LEAST_DRAWN = 2  # a stratum's variance needs two


def draw_sample(
    database: sqlite3.Connection, size: int, source: Source, stratified: bool, which: PageFilter, seed: int
) -> int:
    """Store a new sample, and return its id."""
    topic = current_version(database)
    which = replace(which, on_topic=True if source == "kept" else None, every_page=False)
    frame, relevance = read_population(database, which)
    if not len(frame):
        cure = "Crawl further, loosen the filters, or sample with --from fetched"
        raise InputError(f"There are no {source} pages to sample. {cure}.")
    strata, placed = stratify(relevance, size, topic.threshold if stratified else None)
    drawn = frame[choose(strata, placed, seed)].tolist()
    return add_sample(
        database, Design(source, which, seed, topic.version, topic.threshold, strata), frame, placed, drawn
    )


def stratify(relevance: NDArray[np.float64], size: int, threshold: float | None) -> tuple[list[Stratum], Ids]:
    """The strata that hold pages, and each page's place among them. With no threshold there is one stratum."""
    edges = [0.0]
    if threshold is not None:
        below = [round(threshold * share, 6) for share in EDGES_BELOW]
        above = [round(threshold + (1 - threshold) * share, 6) if share else threshold for share in EDGES_ABOVE]
        edges = sorted({*below, *above})
    used, placed, sizes = np.unique(np.digitize(relevance, edges) - 1, return_inverse=True, return_counts=True)
    if size < len(used):
        raise InputError(f"A sample of {size} cannot reach all {len(used)} strata. Draw more, or do not stratify.")
    drawn = _allocate(sizes.tolist(), size)
    return [Stratum(edges[edge], int(sizes[at]), drawn[at]) for at, edge in enumerate(used)], placed


def _allocate(sizes: list[int], total: int) -> list[int]:
    """Share out places one by one, each to the stratum with the best claim that still has pages."""
    claims = sorted(
        (min(place, LEAST_DRAWN), (place + 0.5) / size**ALLOCATION_POWER, stratum)
        for stratum, size in enumerate(sizes)
        for place in range(min(size, total))
    )
    return [int(count) for count in np.bincount([claim[-1] for claim in claims[:total]], minlength=len(sizes))]


def choose(strata: list[Stratum], placed: Ids, seed: int) -> list[int]:
    """The positions of the chosen pages, shuffled so that their order betrays no score."""
    random = Random(seed)
    chosen: list[int] = []
    for at, stratum in enumerate(strata):
        chosen += np.flatnonzero(placed == at)[random.sample(range(stratum.population), stratum.drawn)].tolist()
    random.shuffle(chosen)
    return chosen
