"""Shares of a finite population, with 95% intervals, from labels that are a random sample within each cell."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from numpy.typing import NDArray

TAIL = 0.025  # on each side of a 95% interval

Counts = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float
    labelled: int  # the labels behind it
    exact: bool  # every page that it speaks of was labelled


@dataclass(frozen=True, slots=True)
class Cells:
    """A population in parts, within each of which all pages had the same chance of a label."""

    sizes: Counts
    labelled: Counts
    hits: Counts
    misses: Counts  # the other labelled pages count on neither side


def share(cells: Cells) -> Estimate | None:
    """Hits among hits and misses, where any unlabelled page might be either."""
    unlabelled = cells.sizes - cells.labelled
    return ratio(cells, unlabelled, unlabelled)


def ratio(cells: Cells, may_hit: Counts, may_miss: Counts) -> Estimate | None:
    """Weighted hits among weighted hits and misses, given how many unlabelled pages of each cell might be either.

    Cells without a label widen the interval by all that they might hold.
    """
    seen = cells.labelled > 0
    sampled = Cells(cells.sizes[seen], cells.labelled[seen], cells.hits[seen], cells.misses[seen])
    weights = sampled.sizes / sampled.labelled
    hits, total = float(weights @ sampled.hits), float(weights @ (sampled.hits + sampled.misses))
    if not total:
        return None
    unlabelled = cells.sizes - cells.labelled
    limits = _exact_limits(sampled) if (may_hit == unlabelled).all() and (may_miss == unlabelled).all() else None
    low, high = limits or (
        _lower_limit(sampled, may_miss[seen]),
        1 - _lower_limit(replace(sampled, hits=sampled.misses, misses=sampled.hits), may_hit[seen]),
    )
    low *= total / (total + int(may_miss[~seen].sum()))
    high = 1 - (1 - high) * total / (total + int(may_hit[~seen].sum()))
    value, exact = hits / total, bool((cells.sizes == cells.labelled).all())
    low, high = (value, value) if exact else (min(low, value), max(high, value))
    return Estimate(value, low, high, int(cells.labelled.sum()), exact)


def _exact_limits(cells: Cells) -> tuple[float, float] | None:
    """The hypergeometric interval, if just one cell was sampled and any others were labelled in full."""
    sampled = np.flatnonzero(cells.sizes > cells.labelled)
    if len(sampled) != 1:
        return None
    (at,) = sampled
    hits, drawn = int(cells.hits[at]), int(cells.hits[at] + cells.misses[at])
    if not drawn:
        return None
    size = ceil(int(cells.sizes[at]) * drawn / int(cells.labelled[at]))  # without its share of pages on neither side
    other_hits = int(cells.hits.sum()) - hits
    total = size + int((cells.hits + cells.misses).sum()) - drawn
    fewest, most = _fewest_hits(size, drawn, hits), size - _fewest_hits(size, drawn, drawn - hits)
    return (fewest + other_hits) / total, (most + other_hits) / total


def _fewest_hits(size: int, drawn: int, hits: int) -> int:
    """The fewest hits in a population under which a sample with this many or more is no surprise."""
    from scipy.special import gammaln

    def ways(of: int, chosen: Counts | int) -> NDArray[np.float64]:
        return np.asarray(gammaln(of + 1) - gammaln(chosen + 1) - gammaln(of - chosen + 1))

    def plausible(total: int) -> bool:
        found = np.arange(hits, min(drawn, total) + 1)
        return bool(np.exp(ways(total, found) + ways(size - total, drawn - found) - ways(size, drawn)).sum() > TAIL)

    return hits + bisect_left(range(hits, size - drawn + hits), True, key=plausible)


def _lower_limit(cells: Cells, may_miss: Counts) -> float:
    """A beta quantile with the estimate's mean and variance, as if one more miss of the greatest weight had been seen.

    With equal weights this comes to Clopper and Pearson's limit. The added miss follows Fay and Feuer (1997): it keeps
    a large cell in which no miss happened to turn up from passing for certain.
    """
    from scipy.special import betaincinv

    weights = cells.sizes / cells.labelled
    spreads = weights * (weights - 1)  # no more than a weight squared, and 0 for a cell labelled in full
    added = float(np.sqrt(spreads[may_miss > 0].max(initial=0)))
    hits = float(weights @ cells.hits)
    total = hits + float(weights @ cells.misses) + added
    mean = hits / total
    residuals = cells.hits * (1 - mean) - cells.misses * mean
    squares = cells.hits * (1 - mean) ** 2 + cells.misses * mean**2
    # One label tells nothing of its cell's spread, so it is taken around the whole estimate.
    scatter = np.where(
        cells.labelled > 1,
        (squares * cells.labelled - residuals**2) / np.maximum(cells.labelled - 1, 1),
        squares,
    )
    variance = (float(spreads @ scatter) + (added * mean) ** 2) / total**2
    if variance <= 0 or mean in (0, 1):
        return mean
    strength = max(mean * (1 - mean) / variance - 1, 1)
    # The labels themselves set a floor: the hits that were seen are certain.
    seen_hits = int(cells.hits.sum())
    floor = seen_hits / (seen_hits + int(cells.misses.sum() + may_miss.sum()))
    return max(floor, float(betaincinv(mean * strength, (1 - mean) * strength, TAIL)))
