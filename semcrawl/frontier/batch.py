"""Pages that are learned from together, since NumPy takes little longer over many pages than over one."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step, scent_of
from semcrawl.visits import ALL_TERMS, KEYWORDS

GLANCE = 3  # columns


class Batch:
    def __init__(self, steps: list[Step], misses: list[int]) -> None:
        self.steps = steps
        self.misses = misses  # URLs that held no page
        # One row a page.
        self.urls = np.array([step.url for step in steps], np.intp)
        self.rows = np.array([step.row for step in steps], np.intp)
        self.relevance = np.array([step.signals.relevance for step in steps])
        # One row a link, page after page.
        self.page = np.arange(len(steps)).repeat([len(step.targets) for step in steps])
        self.targets = self.join((step.targets for step in steps), np.intp)
        self.first_seen = self.join((step.first_seen for step in steps), np.bool_)
        self.unfetched = self.join((step.unfetched for step in steps), np.bool_)
        self.anchor = self.join((step.signals.anchor for step in steps), np.float32, GLANCE)
        self.context = self.join((step.signals.context for step in steps), np.float32, GLANCE)
        url_glance = self.join((step.url_glance for step in steps), np.float32)
        self.scent = scent_of(self.anchor[:, ALL_TERMS], self.context[:, ALL_TERMS], url_glance)
        # The places of the links to unfetched URLs; those URLs, once each; and which of them each such link leads to.
        self.open = self.unfetched.nonzero()[0]
        self.waiting, self.leads_to = np.unique(self.targets.take(self.open), return_inverse=True)

    @property
    def keyword_scent(self) -> Array:
        return scent_of(self.anchor[:, KEYWORDS], self.context[:, KEYWORDS], 0)

    def join(self, parts: Iterable[Array], dtype: DTypeLike, *width: int) -> Array:
        return np.concatenate([np.empty((0, *width), dtype), *parts])

    def sum(self, values: Array, links: Ids | slice = slice(None)) -> Array:
        """For each page, the sum of the values of its links."""
        return np.bincount(self.page[links], values, len(self.steps))
