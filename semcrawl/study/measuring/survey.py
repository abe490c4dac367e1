"""Precision, recall and harvest rate at any threshold, from labels laid over a population."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semcrawl.store.labels import Verdict
from semcrawl.study.measuring.intervals import Cells, Counts, Estimate, ratio, share

Mask = NDArray[np.bool_]
UNLABELLED = 0
CODES: dict[Verdict, int] = {"relevant": 1, "irrelevant": 2, "unsure": 3}


def cells_of(partitions: Iterable[Counts], size: int) -> Counts:
    """Number the groups of pages that lie together in every partition.

    Such pages had the same chance in every sample, so those with labels are a simple random sample of their group.
    """
    cells = np.zeros(size, dtype=np.int64)
    for partition in partitions:
        cells = np.unique(cells * (partition.max(initial=0) + 1) + partition, return_inverse=True)[1]
    return cells


@dataclass(frozen=True, slots=True)
class Survey:
    """One entry for each page of the population."""

    relevance: NDArray[np.float64]
    cells: Counts
    verdicts: Counts  # CODES, or UNLABELLED

    def precision(self, threshold: float, unsure: Verdict = "unsure") -> Estimate | None:
        """Among the pages at or above a threshold. At 0, that is the harvest rate. Unsure pages count as `unsure`."""
        above = self.relevance >= threshold
        hits = self.judged("relevant") | (self.judged("unsure") & (unsure == "relevant"))
        misses = self.judged("irrelevant") | (self.judged("unsure") & (unsure == "irrelevant"))
        return share(Cells(*self._count([above, above & (self.verdicts != UNLABELLED), above & hits, above & misses])))

    def recall(self, threshold: float) -> Estimate | None:
        """The share of the population's relevant pages that lie at or above a threshold."""
        above, relevant, labelled = self.relevance >= threshold, self.judged("relevant"), self.verdicts != UNLABELLED
        counts = self._count([np.ones_like(above), labelled, relevant & above, relevant & ~above])
        return ratio(Cells(*counts), *self._count([above & ~labelled, ~above & ~labelled]))

    def represented(self, threshold: float) -> int:
        """How many pages at or above a threshold lie in a cell that has a label."""
        sizes, labelled = self._count([self.relevance >= threshold, self.verdicts != UNLABELLED])
        return int(sizes[labelled > 0].sum())

    def judged(self, verdict: Verdict) -> Mask:
        return np.equal(self.verdicts, CODES[verdict])

    def _count(self, masks: Sequence[Mask]) -> list[Counts]:
        return [np.bincount(self.cells[mask], minlength=self.cells.max(initial=0) + 1) for mask in masks]
