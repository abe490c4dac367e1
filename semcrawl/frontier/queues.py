"""Each host's queued URLs, best first."""

from array import array
from collections import defaultdict
from heapq import heappop, heappush

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Graph

Entry = tuple[float, int]  # the negated priority and the URL, so that the least is the best

EMPTY = (-np.inf, -1)
FIRST_DRAW = 16  # URLs that a host's heap draws: most hosts need no more before the next re-ranking
DRAW_SHARE = 128  # and one in so many of its URLs besides, since each draw reads them all


class HostQueues:
    """A host's URLs lie in no order, since few will be taken. When it is asked for its best, it draws some into a heap.

    Nothing is removed from a heap: an entry is passed over once its priority is no longer the URL's.
    """

    def __init__(self, graph: Graph) -> None:
        self._host = graph.host
        self.priority = graph.urls.column("priority", np.float64, -np.inf, saved=False)
        self._members: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
        self._heaps: dict[int, tuple[list[Entry], Entry]] = {}  # each holds all that is as good as its last entry drawn
        self._bar: Array = np.empty(0)  # by host, the priority of that entry

    def update(self, urls: Ids, priorities: Array) -> None:
        """Queue URLs, or change their priorities."""
        hosts, before = self._host.values.take(urls), self.priority.values.take(urls)
        self.priority[urls] = priorities
        new = ((before == -np.inf) & (priorities > before)).nonzero()[0]
        for host, url in zip(hosts.take(new).tolist(), urls.take(new).tolist(), strict=True):
            self._members[host].append(url)
        if self._heaps:
            high = ((priorities >= self._bar.take(hosts, mode="clip")) & (priorities != before)).nonzero()[0]
            entries = zip((-priorities.take(high)).tolist(), urls.take(high).tolist(), strict=True)
            for host, entry in zip(hosts.take(high).tolist(), entries, strict=True):
                heappush(self._heaps[host][0], entry)

    def remove(self, url: int) -> None:
        self.priority[url] = -np.inf

    def best(self, host: int) -> tuple[float, int]:
        """The host's best priority and its URL. Among equals, the URL that was found first."""
        if drawn := self._heaps.get(host):
            (heap, last), priority_of = drawn, self.priority.values.item
            while heap and priority_of(heap[0][1]) != -heap[0][0]:
                heappop(heap)
            if heap and heap[0] <= last:
                return -heap[0][0], heap[0][1]
        return self._draw(host)

    def best_of_all(self, host_count: int) -> Array:
        """Each host's best priority."""
        best = np.full(host_count, -np.inf)
        np.maximum.at(best, self._host.values, self.priority.values)
        return best

    def urls(self, host: int) -> Ids:
        """The host's queued URLs, some perhaps twice."""
        urls = np.array(self._members[host])
        return urls[self.priority.values.take(urls) > -np.inf]

    def drop_heaps(self) -> None:
        """Makes it cheaper to change most priorities."""
        self._heaps.clear()
        self._bar[:] = np.nan

    def _draw(self, host: int) -> tuple[float, int]:
        urls = self.urls(host)
        self._members[host] = array("i", urls.tobytes())
        if not len(urls):
            return EMPTY
        costs, count = -self.priority.values.take(urls), FIRST_DRAW + len(urls) // DRAW_SHARE
        if len(urls) > count:
            better = costs <= np.partition(costs, count)[count]
            costs, urls = costs[better], urls[better]
        order = np.lexsort((urls, costs))[:count]
        heap = list(zip(costs.take(order).tolist(), urls.take(order).tolist(), strict=True))
        self._heaps[host] = heap, heap[-1]
        if host + 1 >= len(self._bar):  # its last place stands for all later hosts
            self._bar = np.append(self._bar, np.full(host + 2, np.nan))  # no priority reaches a NaN
        self._bar[host] = -heap[-1][0]
        return -heap[0][0], heap[0][1]
