"""Aggarwal's intelligent crawler, which learns how far a page's relatives predict it."""

from typing import Any

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import State, Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.published import WEIGHT, Learner

PRIOR_PAGES = 2.0  # every share is smoothed with this many average pages
FOLDER_SLOTS = 1 << 16


class Neighbourhood(Learner):
    """Multiplies how much likelier than average a URL is, given its parents, their other children, and its folder."""

    parents = Parameter(1.0, WEIGHT)
    siblings = Parameter(1.0, WEIGHT)
    url = Parameter(1.0, WEIGHT)

    def prepare(self) -> None:
        super().prepare()
        self.memory["folders"] = np.zeros((FOLDER_SLOTS, 2), np.int32)  # pages on the topic, and all pages
        self._kin = self.column("kin", width=3)  # parents on the topic, siblings on the topic, siblings read
        self._average = 0.5  # the share of all pages that are on the topic
        self._after_hit = self._after_miss = 0.0  # the interest of a link from a page on the topic, and off it

    def learn(self, step: Step) -> None:
        super().learn(step)
        graph, on_topic = self.graph, self.is_on_topic(step)
        self.memory["folders"][graph.folder[step.url] % FOLDER_SLOTS] += (on_topic, 1)
        read = step.targets[graph.state[step.targets] == int(State.READ)]
        hits = np.count_nonzero(graph.relevance[read] >= graph.threshold)
        self._kin[step.targets[step.unfetched]] += (on_topic, hits, len(read))

    def rerank(self) -> None:
        super().rerank()
        graph = self.graph
        if not len(graph.links):
            return
        links, on_topic = self.link_matrix(), self.pages_on_topic()
        read, current = graph.state.values == int(State.READ), graph.current_rows()
        hits, children = (links @ pages.astype(np.float32) * current for pages in (on_topic, read))
        good = on_topic[graph.source.values] & current
        self._average = (on_topic.sum() + 1) / (read.sum() + 2)
        self._after_hit = self._interest(hits[good].sum(), children[good].sum())
        self._after_miss = self._interest(hits[~good].sum(), children[~good].sum())
        self._kin[:] = links.T @ np.column_stack([good, hits, children])

    def predict(self, urls: Ids) -> Array:
        return np.asarray(sum(self.parameters[name] * part for name, part in self._parts(urls).items()))

    def explain(self, url: int) -> dict[str, float]:
        return self._parts(url) if self._trained else super().explain(url)

    def _parts(self, urls: Ids | int) -> dict[str, Any]:
        good, hits, siblings = self._kin[urls].T
        parents = np.maximum(self.graph.in_degree[urls], 1)
        return {
            "parents": (good * self._after_hit + (parents - good) * self._after_miss) / parents,
            "siblings": self._interest(hits, siblings),
            "url": self._interest(*self.memory["folders"][self.graph.folder[urls] % FOLDER_SLOTS].T),
        }

    def _interest(self, hits: Any, pages: Any) -> Any:
        """The logarithm of how much more often than average some pages were on the topic."""
        return np.log((hits / self._average + PRIOR_PAGES) / (pages + PRIOR_PAGES))
