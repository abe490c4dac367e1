"""De Bra's fish search, and the shark search that refines it."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.published import COUNT, SHARE, Published
from semcrawl.visits import ALL_TERMS

MIDDLE, BEGINNING = 1, 2  # places in the list; all other URLs stay at its end, with 0
WELL_FED = 1.5  # times the width, from a page on the topic
_LINK_RANGE = 2.0**32


class School(Published):
    """A line of links dies out after `depth` pages in a row that are off the topic."""

    depth = Parameter(3, COUNT)

    def prepare(self) -> None:
        self._life = self.column("life", np.int16)
        self._potential = self.column("potential", np.float64)

    def pass_on_life(self, step: Step) -> bool:
        """Returns whether the page's links live."""
        own = self.depth if self.graph.depth[step.url] == 0 else int(self._life[step.url])
        fed = self.is_on_topic(step)
        self._life.raise_to(step.targets, self.depth if fed else max(own - 1, 0))
        return fed or own > 0

    def value(self, urls: Ids) -> Array:
        return self._potential[urls]

    def explain(self, url: int) -> dict[str, float]:
        return {"depth left": self._life[url]}


class Fish(School):
    """A few links of each page go to the list's beginning if it is on the topic, and else to its middle."""

    width = Parameter(10, COUNT)

    def learn(self, step: Step) -> None:
        if self.pass_on_life(step):
            place, share = (BEGINNING, WELL_FED) if self.is_on_topic(step) else (MIDDLE, 1)
            waiting = step.targets[step.unfetched]
            chosen = waiting[self._potential[waiting] < place][: int(share * self.width)]
            self._potential[chosen] = place + (len(self.graph.links) - np.arange(len(chosen))) / _LINK_RANGE


class Shark(School):
    """A link inherits decayed relevance from its ancestors, and adds that of its anchor and the text around it."""

    decay = Parameter(0.5, SHARE)
    anchor = Parameter(0.8, SHARE)
    inherited = Parameter(0.5, SHARE)
    patience = 0.25

    def prepare(self) -> None:
        super().prepare()
        self._inherited = self.column("inherited")

    def learn(self, step: Step) -> None:
        if not self.pass_on_life(step):
            return
        signals, beta, gamma = step.signals, self.anchor, self.inherited
        estate = signals.relevance if self.is_on_topic(step) else self._inherited[step.url]
        inherited = self.decay * estate
        anchor = signals.anchor[:, ALL_TERMS]
        neighbourhood = beta * anchor + (1 - beta) * np.where(anchor > 0, 1, signals.context[:, ALL_TERMS])
        self._inherited.raise_to(step.targets, inherited)
        self._potential.raise_to(step.targets, gamma * inherited + (1 - gamma) * neighbourhood)

    def explain(self, url: int) -> dict[str, float]:
        return super().explain(url) | {"inherited": self._inherited[url]}
