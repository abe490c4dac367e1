"""What a strategy is: it sees pages as numbers, and values URLs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from semcrawl.errors import InputError
from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Column, Ids
from semcrawl.frontier.graph import Graph, Step
from semcrawl.frontier.pagerank import PageRank

NEVER = -np.inf  # the value of a URL that is not to be fetched
RERANK_GROWTH = 40  # re-rank whenever the crawl has grown by a fortieth, so that the cost a page stays level

Value = TypeVar("Value")


@dataclass
class Parameter(Generic[Value]):
    """An attribute of a strategy that `[crawl.parameters]` may set. A whole default allows only whole numbers."""

    default: Value
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    def __set_name__(self, owner: type["Strategy"], name: str) -> None:
        self._name = name
        owner.defaults = {**owner.defaults, name: self.default}

    def __get__(self, strategy: "Strategy | None", _: type) -> Value:
        return cast(Value, self.read(strategy.parameters[self._name]) if strategy else self)

    def read(self, value: Any) -> Any:
        place, whole = f"[crawl.parameters]: {self._name}", type(self.default) is int
        if isinstance(value, int | float) != isinstance(self.default, int | float) or (whole and value % 1):
            raise InputError(f"{place} must be {'a whole number ' * whole}like its default, {self.default!r}.")
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            raise InputError(f"{place} must be a number from {self.limits[0]:g} to {self.limits[1]:g}.")
        if self.choices and value not in self.choices:
            raise InputError(f"{place} must be one of: {', '.join(self.choices)}.")
        return int(value) if whole else value


class Strategy:
    """Subclasses override `value`, and whichever of the other methods they need.

    A crawl that resumes shows its strategy every stored page again through `learn`, in the first order. That is
    skipped if `checkpoints` says that all its state is in columns of the graph's tables and in `memory`.
    """

    defaults: ClassVar[Mapping[str, Any]] = {}  # of its `Parameter` attributes, which it gathers by itself
    checkpoints: ClassVar[bool] = False
    # While a better host cools down, an idle host's link is fetched only if it has this share of the better one's
    # value. 0 never waits, and suits values that are only an order.
    patience: ClassVar[float] = 0.0

    def __init__(self, graph: Graph, semantic: PageRank, parameters: Mapping[str, Any], seed: int) -> None:
        self.graph = graph
        self.semantic = semantic  # semantic PageRank: the frontier adds each page, and whoever needs it iterates
        self.parameters = {**self.defaults, **parameters}
        self._seed = seed
        self.memory: dict[str, Array] = {}
        self._columns: list[Column] = []
        self.prepare()

    @cached_property
    def random(self) -> "np.random.Generator":
        return np.random.default_rng(self._seed)

    def column(self, name: str, dtype: DTypeLike = np.float32, fill: float = 0, width: int | None = None) -> Column:
        """A new column with a row for every URL, present and future."""
        self._columns.append(self.graph.urls.column(f"strategy.{name}", dtype, fill, width))
        return self._columns[-1]

    def prepare(self) -> None:
        """Make columns and other state."""

    def learn(self, step: Step) -> None:
        """Take in a page. Its unfetched targets are valued next."""

    def learn_redirect(self, url: int, target: int) -> None:
        """Take in a redirect. By default, a target that nothing else links to inherits what is known of the URL."""
        if self.graph.in_degree[target] == 1:
            for column in self._columns:
                column[target] = column[url]

    def learn_miss(self, url: int) -> None:
        """Take in a URL that turned out to hold no page. Blocks and network faults are never reported."""

    def batch_size(self) -> int:
        """How many pages may gather before they are learned from, and their links are queued."""
        return 1

    def learn_batch(self, batch: Batch) -> None:
        """Take in all that has gathered. Override it, in place of `learn` and `learn_miss`, to do so faster."""
        for step in batch.steps:
            self.learn(step)
        for url in batch.misses:
            self.learn_miss(url)

    def pages_between_reranks(self) -> int:
        return max(2, len(self.graph.rows) // RERANK_GROWTH)

    def rerank(self) -> None:
        """Do the work that is too slow for every page. The whole frontier is valued next."""

    def value(self, urls: Ids) -> Array:
        """The priority of each URL: higher is fetched sooner, and NEVER is not fetched."""
        raise NotImplementedError

    def explain(self, url: int) -> dict[str, float]:
        """The signals behind the URL's value. It is called for every fetch, so keep it quick."""
        return {}

    def explain_batch(self, urls: Ids) -> list[dict[str, float]]:
        """For URLs that are fetched together. Override it, in place of `explain`, to do so faster."""
        return [self.explain(url) for url in urls.tolist()]
