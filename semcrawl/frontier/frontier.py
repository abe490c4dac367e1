"""The frontier: it shows pages to the strategy, and hands out the best URL that politeness allows."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import NOWHERE, UNREACHED, Graph, State, Step
from semcrawl.frontier.pagerank import PageRank
from semcrawl.frontier.queues import HostQueues
from semcrawl.frontier.scheduler import Scheduler
from semcrawl.frontier.strategies import find_strategy
from semcrawl.frontier.traps import SUSPECT, TrapWatch
from semcrawl.settings import CrawlSettings
from semcrawl.visits import Signals

QUEUED = int(State.QUEUED)  # NumPy compares with a plain int several times faster than with an enum
SWEEP_STEP = 1 << 16  # URLs that a re-ranking values before it lets the crawl go on: some hundredths of a second
# URLs a page that may be valued again because their family's suspicion changed. Any others wait for the next
# re-ranking, so that a large host whose suspicion comes and goes cannot slow the crawl.
REVIEW_ALLOWANCE = 100


class Frontier:
    """Until the first `rerank`, it only learns: that is how a stored crawl is shown to it again.

    The graph and the traps take in each page at once. The strategy gets pages in batches of the size that it asks for,
    or sooner if there is nothing else worth fetching, and their links are queued then.
    """

    def __init__(self, settings: CrawlSettings, threshold: float) -> None:
        self.graph = Graph(threshold)
        self.semantic = PageRank(self.graph, "semantic")
        strategy = find_strategy(settings.strategy, settings.parameters)
        self.strategy = strategy(self.graph, self.semantic, settings.parameters, settings.random_seed)
        self.scheduler = Scheduler(strategy.patience)
        self.traps = TrapWatch(self.graph)
        self._queues = HostQueues(self.graph)
        self._urgent = self.graph.urls.column("urgent", np.bool_)
        self._max_depth = UNREACHED - 1 if settings.max_depth is None else min(settings.max_depth, UNREACHED - 1)
        self._steps: list[Step] = []  # that the strategy has yet to see
        self._misses: list[int] = []
        self._ranking = False
        self._pages_to_rerank = 0
        self._swept: int | None = None  # URLs that the re-ranking under way has valued
        self._allowance = SWEEP_STEP

    def add_seeds(self, urls: Ids) -> None:
        self.graph.depth[urls] = 0
        self.graph.in_scope[urls] = True
        self.hurry(urls)

    def hurry(self, urls: Ids) -> None:
        """Put URLs ahead of all that the strategy values."""
        self._urgent[urls] = True
        self.revalue(urls)

    def add_page(self, url: int, signals: Signals, targets: NDArray[np.int32], is_copy: bool) -> None:
        self._teach_link_to(url)
        step = self.graph.add_page(url, signals, targets, is_copy)
        self._steps.append(step)
        if self.traps.learn(step):
            self._review_family(url)
        self._teach_if_due()

    def add_redirect(self, url: int, target: int) -> None:
        self._teach_link_to(url)
        self.graph.add_redirect(url, target)
        if self.graph.depth[url] == 0:  # a seed that has moved is still a seed
            self.graph.in_scope[target] = True
        self.semantic.add_redirect()
        self.strategy.learn_redirect(url, target)
        if self.traps.learn_redirect(url, target):
            self._review_family(url)
        self.hurry(np.array([target]))

    def add_failure(self, url: int, holds_no_page: bool) -> None:
        self.graph.state[url] = State.FAILED
        if holds_no_page:
            self._teach_link_to(url)
            self._misses.append(url)
            self._teach_if_due()
            if self.traps.learn_miss(url):
                self._review_family(url)

    def requeue(self, urls: Ids) -> None:
        self.graph.state[urls] = QUEUED
        self.revalue(urls)

    def requeue_taken(self) -> None:
        """Leave nothing half done, as a crawl ends."""
        self._teach()
        self.requeue((self.graph.state.values == int(State.TAKEN)).nonzero()[0])

    def take(self) -> tuple[int, float] | None:
        """The next URL and its priority, or None if it is better to wait."""
        taken = self._take_queued()
        if taken is None and self._steps and self._batch_may_wake_a_host():
            self._teach()
            return self._take_queued()
        return taken

    def _take_queued(self) -> tuple[int, float] | None:
        while (host := self.scheduler.choose()) is not None:
            priority, url = self._queues.best(host)
            if priority < self.scheduler.best(host):  # it hears of priorities that rise, but not of those that fall
                self.scheduler.set_best(host, priority)
            elif priority < SUSPECT and any(step.first_seen.any() for step in self._steps):
                self._teach()
            else:
                self.graph.state[url] = State.TAKEN
                self._queues.remove(url)
                self.scheduler.set_best(host, self._queues.best(host)[0])
                return url, priority
        return None

    def count_queued(self) -> int:
        """The links of a batch that is still being gathered are not yet among them."""
        return int(np.count_nonzero(self._queues.priority.values > -np.inf))

    def rerank(self) -> None:
        """Value all queued URLs again, at once."""
        self._teach()
        self._start_sweep()
        while self._swept is not None:
            self._sweep(self._swept)

    def settled_ranks(self) -> Array:
        """The semantic PageRank of every URL."""
        self._teach()  # or the batch's pages would count their rank as passed on, along links that have no share yet
        self.semantic.iterate()
        return self.semantic.rank.values

    def revalue(self, urls: Ids) -> None:
        if self._ranking and len(urls := urls[self._eligible(urls)]):
            priorities = self._priorities(urls)
            self._queues.update(urls, priorities)
            self.scheduler.raise_best(self.graph.host.values.take(urls), priorities)

    def _teach_link_to(self, url: int) -> None:
        """A strategy sees the link to a URL before it sees what came of it."""
        parent = self.graph.parent.values.item(url)
        if self._steps and parent != NOWHERE and self.graph.row.values.item(parent) >= self._steps[0].row:
            self._teach()

    def _batch_may_wake_a_host(self) -> bool:
        """Or else its links would only join those that wait for a busy host, and it may go on gathering."""
        hosts = self.graph.host.values.take(np.concatenate([step.targets for step in self._steps]))
        unfetched = np.concatenate([step.unfetched for step in self._steps])
        return not (self.scheduler.have_work(hosts[unfetched]) and self.scheduler.has_work_by(-np.inf))

    def _teach_if_due(self) -> None:
        if len(self._steps) + len(self._misses) >= self.strategy.batch_size():
            self._teach()

    def _teach(self) -> None:
        """Show the strategy what it has not seen, and queue the links."""
        if not (self._steps or self._misses):
            return
        batch = Batch(self._steps, self._misses)
        self._steps, self._misses = [], []
        self.semantic.add_weighted(batch, batch.relevance, batch.scent)
        self.strategy.learn_batch(batch)
        self._pages_to_rerank -= len(batch.steps)
        self._allowance = min(self._allowance + REVIEW_ALLOWANCE * (len(batch.steps) + len(batch.misses)), SWEEP_STEP)
        if self._ranking:
            if self._pages_to_rerank <= 0 and self._swept is None:
                self._start_sweep()
            if self._swept is not None:
                self._sweep(self._swept)
            self.revalue(batch.waiting)

    def _start_sweep(self) -> None:
        self.strategy.rerank()
        self._queues.drop_heaps()
        self._ranking, self._swept, self._pages_to_rerank = True, 0, self.strategy.pages_between_reranks()

    def _sweep(self, start: int) -> None:
        self._swept = start + SWEEP_STEP
        self.revalue(start + self._eligible(slice(start, self._swept)).nonzero()[0])
        if self._swept >= len(self.graph.urls):
            self._swept = None
            self.scheduler.set_all_best(self._queues.best_of_all(len(self.scheduler)))

    def _review_family(self, url: int) -> None:
        if self._allowance > 0:
            urls = self._queues.urls(self.graph.host.values.item(url))
            self._allowance -= len(urls)
            self.revalue(urls[self.traps.are_family(urls, url)])

    def _eligible(self, urls: Ids | slice) -> Array:
        graph = self.graph
        eligible: Array = (graph.state[urls] == QUEUED) & graph.in_scope[urls] & (graph.depth[urls] <= self._max_depth)
        return eligible

    def _priorities(self, urls: Ids) -> Array:
        # fmax turns a NaN into NEVER: a NaN would never equal itself in the queues.
        values = np.fmax(self.strategy.value(urls), -np.inf, dtype=np.float64)
        return self.traps.demote(urls, values, self._urgent[urls])

    def save(self) -> dict[str, Array]:
        self._teach()
        arrays = {name: array for table in self.graph.tables for name, array in table.save().items()}
        memory = {f"memory.{name}": array for name, array in self.strategy.memory.items()}
        return arrays | memory | self.traps.save()

    def restore(self, arrays: Mapping[str, Array]) -> None:
        for table in self.graph.tables:
            table.restore(arrays)
        for name in self.strategy.memory:
            self.strategy.memory[name] = arrays[f"memory.{name}"]
        self.traps.restore(arrays)
        self.requeue_taken()
