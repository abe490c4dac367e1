"""Dorigo's ant system, on the link graph."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import NOWHERE, Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.published import SHARE, WEIGHT, Published

LEAST_PHEROMONE = 0.1  # on a page that no ant has marked
LEAST_SCENT = 0.05  # of a link with no topic words
TRAIL = 4  # pages that an ant marks on its way back


class AntColony(Published):
    """Links are drawn by scent and by pheromone, which relevant pages leave on the path to them and time removes."""

    alpha = Parameter(2.0, WEIGHT)
    beta = Parameter(3.0, WEIGHT)
    evaporation = Parameter(0.01, SHARE)

    def prepare(self) -> None:
        self._pheromone = self.column("pheromone")
        self._marked_at = self.column("marked_at", np.int32)
        self._via = self.column("via", np.int32, NOWHERE)  # the page of the link with the best scent
        self._scent = self.column("scent", fill=-1)
        self._luck = self.column("luck")

    def learn(self, step: Step) -> None:
        if self.is_on_topic(step) and not step.is_copy:
            url = step.url
            for distance in range(1, TRAIL + 1):
                self._pheromone[url] = self._left_on(url) + step.signals.relevance / distance
                self._marked_at[url] = len(self.graph.rows)
                if (url := self._via[url]) == NOWHERE:
                    break
        better = step.unfetched & (step.scent > self._scent[step.targets])
        if len(urls := step.targets[better]):
            self._via[urls], self._scent[urls] = step.url, step.scent[better]
            # Taking the highest after adding Gumbel noise to the logarithms is drawing in proportion.
            self._luck[urls] = self.dice().gumbel(size=len(urls))

    def value(self, urls: Ids) -> Array:
        via = self._via[urls]
        pheromone = LEAST_PHEROMONE + self._left_on(via) * (via != NOWHERE)
        scent = LEAST_SCENT + np.maximum(self._scent[urls], 0)
        return np.asarray(self.alpha * np.log(pheromone) + self.beta * np.log(scent) + self._luck[urls])

    def explain(self, url: int) -> dict[str, float]:
        via = self._via[url]
        return {} if via == NOWHERE else {"pheromone": float(self._left_on(via)), "scent": self._scent[url]}

    def _left_on(self, urls: Ids | int) -> Array:
        age = len(self.graph.rows) - self._marked_at[urls]
        left: Array = self._pheromone[urls] * (1.0 - self.evaporation) ** age
        return left
