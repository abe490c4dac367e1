"""Naive best-first search."""

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.published import Published


class BestFirst(Published):
    """The links of the most relevant page first, whatever they say."""

    patience = 0.25

    def prepare(self) -> None:
        self._parent = self.column("parent")

    def learn(self, step: Step) -> None:
        self._parent.raise_to(step.targets, step.signals.relevance)

    def value(self, urls: Ids) -> Array:
        return self._parent[urls]

    def explain(self, url: int) -> dict[str, float]:
        return {"parent": self._parent[url]}
