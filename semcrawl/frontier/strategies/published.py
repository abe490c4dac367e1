"""What the published strategies share."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import State, Step
from semcrawl.frontier.strategies.base import Parameter, Strategy
from semcrawl.visits import ANCHOR_WORDS

if TYPE_CHECKING:
    from scipy.sparse import csr_array


SHARE = (0.0, 1.0)
WEIGHT = (0.0, 100.0)
COUNT = (0, 10_000)
SLOW_RERANK_GROWTH = 12  # for strategies that go over the whole graph several times
PARENT_SHARE = 0.3  # while warming up, a link's own words count for more than the page that it stands on


class Published(Strategy):
    """All that it learns is in columns and in `memory`, and `rerank` only derives from that, so it resumes exactly."""

    checkpoints = True

    def is_on_topic(self, step: Step) -> bool:
        return step.signals.relevance >= self.graph.threshold

    def pages_on_topic(self) -> Array:
        """Which of all URLs are pages on the topic."""
        graph = self.graph
        found: Array = (graph.relevance.values >= graph.threshold) & (graph.state.values == int(State.READ))
        return found

    def link_matrix(self) -> "csr_array":
        """The graph's rows by URLs, with a 1 for each link. It shares the graph's memory, so use it at once."""
        from scipy.sparse import csr_array

        graph = self.graph
        ones, starts = np.ones(len(graph.links), np.float32), np.insert(graph.row_end.values, 0, 0)
        return csr_array((ones, graph.target.values, starts), shape=(len(graph.rows), len(graph.urls)), copy=False)

    def dice(self) -> np.random.Generator:
        """Random numbers that depend only on the seed and on how far the crawl is."""
        return np.random.default_rng([self._salt, len(self.graph.rows)])

    @cached_property
    def _salt(self) -> int:
        return int(self.random.integers(1 << 32))

    def pages_between_slow_reranks(self) -> int:
        return max(2, len(self.graph.rows) // SLOW_RERANK_GROWTH)


class Learner(Published):
    """A method that its authors train beforehand. Here it follows the topic's terms until it has examples."""

    warm_up = Parameter(5, COUNT)

    def prepare(self) -> None:
        self.memory["on_topic"] = np.zeros(1, np.int64)
        self._hunch = self.column("hunch")
        self._trained = False

    def learn(self, step: Step) -> None:
        self.memory["on_topic"] += self.is_on_topic(step)
        self._hunch.raise_to(step.targets, PARENT_SHARE * step.signals.relevance + (1 - PARENT_SHARE) * step.scent)

    def rerank(self) -> None:
        # It changes over only here, so that the frontier never holds values of both kinds.
        self._trained = self.memory["on_topic"][0] >= self.warm_up

    def value(self, urls: Ids) -> Array:
        return self.predict(urls) if self._trained else self._hunch[urls]

    def predict(self, urls: Ids) -> Array:
        raise NotImplementedError

    def explain(self, url: int) -> dict[str, float]:
        return {"trained": self._trained, "topic terms": self._hunch[url]}


class LinkWords:
    """For each URL, the words of its most promising link so far. They stand still once the URL is fetched."""

    def __init__(self, strategy: Strategy, width: int = ANCHOR_WORDS) -> None:
        self.words = strategy.column("words", np.uint16, width=width)
        self._merit = strategy.column("merit", fill=-1)

    def better_links(self, step: Step) -> Ids:
        """The places of the page's links whose words are to be kept."""
        merit = step.scent + (step.signals.anchor_words[:, 0] > 0)  # any words are better than none
        places: Ids = (step.unfetched & (merit > self._merit[step.targets])).nonzero()[0]
        self._merit[step.targets[places]] = merit[places]
        return places

    def keep_anchors(self, step: Step) -> None:
        places = self.better_links(step)
        self.words[step.targets[places]] = step.signals.anchor_words[places]
