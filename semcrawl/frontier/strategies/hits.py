"""Kleinberg's hubs and authorities."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.published import Published


class Hits(Published):
    """Authority first, among the pages on the topic, those that link to them, and what these link to."""

    iterations = Parameter(10, (1, 200))
    patience = 0.25
    pages_between_reranks = Published.pages_between_slow_reranks

    def prepare(self) -> None:
        self._authority = self.column("authority")
        self._scale = 0.0  # from the sum of a page's authorities to its hub weight

    def learn(self, step: Step) -> None:
        if self.is_on_topic(step) or (self.graph.relevance[step.targets] >= self.graph.threshold).any():
            self._authority[step.targets] += self._scale * self._authority[step.targets].sum()

    def rerank(self) -> None:
        graph = self.graph
        self._authority[:] = 0
        if not len(graph.links):
            return
        links, root = self.link_matrix(), self.pages_on_topic()
        base = graph.current_rows()
        if root.any():
            base &= root[graph.source.values] | (links @ root.astype(np.float32) > 0)
        links = links[base.nonzero()[0]]
        backlinks = links.T
        hubs = np.ones(links.shape[0], np.float32)
        for _ in range(self.iterations):
            hubs = links @ (backlinks @ hubs)
            self._scale = 1 / (float(hubs.max(initial=0)) or 1)
            hubs *= self._scale
        self._authority[:] = backlinks @ hubs

    def value(self, urls: Ids) -> Array:
        return self._authority[urls]

    def explain(self, url: int) -> dict[str, float]:
        return {"authority": self._authority[url]}
