"""Strategies that know nothing of the topic, and go by the order or the number of links."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.published import Published

_ID_RANGE = 2.0**31


class BreadthFirst(Published):
    """Nearest to the seeds first."""

    def value(self, urls: Ids) -> Array:
        values: Array = -(self.graph.depth[urls] + urls / _ID_RANGE)
        return values

    def explain(self, url: int) -> dict[str, float]:
        return {"depth": self.graph.depth[url]}


class DepthFirst(BreadthFirst):
    """The first unread link of the latest page that has one."""

    def prepare(self) -> None:
        self._height = self.column("height", np.int32)  # on the stack

    def learn(self, step: Step) -> None:
        self._height[step.targets] = len(self.graph.links) - np.arange(len(step.targets))

    def value(self, urls: Ids) -> Array:
        return self._height[urls]


class Backlink(Published):
    """The URL that the most pages read so far link to."""

    def value(self, urls: Ids) -> Array:
        return self.graph.in_degree[urls]

    def explain(self, url: int) -> dict[str, float]:
        return {"links": self.graph.in_degree[url]}
