"""A link's value as a fixed blend of content and structure."""

from typing import Any

import numpy as np

from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.pagerank import PageRank
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.published import WEIGHT, Published
from semcrawl.visits import ALL_TERMS


class LinkValue(Published):
    """A weighted sum of the parent's relevance, the anchor, the URL's text and PageRank."""

    parent = Parameter(0.3, WEIGHT)
    anchor = Parameter(0.4, WEIGHT)
    url = Parameter(0.2, WEIGHT)
    pagerank = Parameter(0.1, WEIGHT)
    patience = 0.25

    def prepare(self) -> None:
        self._parent = self.column("parent")
        self._anchor = self.column("anchor")
        self._pagerank = PageRank(self.graph, "strategy")

    def learn(self, step: Step) -> None:
        self._parent.raise_to(step.targets, step.signals.relevance)
        self._anchor.raise_to(step.targets, step.signals.anchor[:, ALL_TERMS])

    def learn_batch(self, batch: Batch) -> None:
        super().learn_batch(batch)
        self._pagerank.add_plain(batch)

    def learn_redirect(self, url: int, target: int) -> None:
        super().learn_redirect(url, target)
        self._pagerank.add_redirect()

    def rerank(self) -> None:
        self._pagerank.iterate()

    def value(self, urls: Ids) -> Array:
        return np.asarray(sum(self.parameters[name] * part for name, part in self._parts(urls).items()))

    def explain(self, url: int) -> dict[str, float]:
        return self._parts(url)

    def _parts(self, urls: Ids | int) -> dict[str, Any]:
        rank = self._pagerank.rank[urls]
        return {
            "parent": self._parent[urls],
            "anchor": self._anchor[urls],
            "url": self.graph.url_glance[urls],
            "pagerank": rank / (rank + 1),  # into [0, 1), like the others
        }
