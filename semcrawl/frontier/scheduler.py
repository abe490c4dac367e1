"""The politeness clock: which host may be asked now, and whether to wait for a better one."""

from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf

import numpy as np

from semcrawl.frontier.columns import Array, Ids, Table
from semcrawl.frontier.traps import SUSPECT

PARALLEL_REQUESTS = 16  # to one host, when its delay is 0
LONGEST_WAIT = 5.0  # seconds for which a better host may keep the others idle


@dataclass(slots=True)
class _Host:
    delay: float
    ready_at: float
    requests: int = 0
    holds: int = 0
    lagging: bool = False  # slow, failing or paused, and so not worth waiting for


class Scheduler:
    """Hosts are numbers, and time is passed in. A host's delay runs from the end of its last response."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._hosts: list[_Host] = []
        self._table = Table("hosts")
        self._best = self._table.column("best", np.float64, -inf)  # no URL of the host has a higher priority
        self._closed = self._table.column("closed", np.bool_)
        self._offer = self._table.column("offer", np.float64, -inf)  # best, if the host may be asked now
        self._lure = self._table.column("lure", np.float64, -inf)  # best, if the host is worth waiting for
        self._awaited = self._table.column("awaited", np.bool_)
        self._cooling: list[tuple[float, int]] = []
        self._now = -inf
        self._last_start = -inf

    def __len__(self) -> int:
        return len(self._hosts)

    def add_host(self, delay: float, ready_at: float) -> None:
        self._hosts.append(_Host(delay, -inf))
        self._table.grow(1)
        self._cool(len(self._hosts) - 1, ready_at)

    def best(self, host: int) -> float:
        best: float = self._best.values.item(host)
        return best

    def set_best(self, host: int, priority: float) -> None:
        self._best[host] = priority
        self._offer[host] = -inf if self._closed[host] else priority
        self._lure[host] = priority if self._awaited[host] and priority < inf else -inf

    def raise_best(self, hosts: Ids, priorities: Array) -> None:
        if len(higher := (priorities > self._best.values.take(hosts)).nonzero()[0]):
            np.maximum.at(self._best.values, hosts := hosts.take(higher), priorities.take(higher))
            self._spread(hosts)

    def set_all_best(self, priorities: Array) -> None:
        self._best[:] = priorities
        self._spread(slice(None))

    def _spread(self, hosts: Ids | slice) -> None:
        best = self._best[hosts]
        self._offer[hosts] = np.where(self._closed[hosts], -inf, best)
        self._lure[hosts] = np.where(self._awaited[hosts] & (best < inf), best, -inf)

    def advance(self, now: float) -> None:
        self._now = now
        while self._cooling and self._cooling[0][0] <= now:
            self._review(heappop(self._cooling)[1])

    def choose(self) -> int | None:
        """The host to ask now, if any."""
        if not self._hosts:
            return None
        host = int(self._offer.values.argmax())
        offer = self._offer[host]
        if offer == -inf:
            return None
        if (self._patience or offer < SUSPECT) and self._now < self._last_start + LONGEST_WAIT:
            lure = self._lure[int(self._lure.values.argmax())]
            if offer < SUSPECT < lure or (lure > 0 and offer < self._patience * lure):
                return None
        return host

    def is_free(self, host: int) -> bool:
        """Whether politeness allows a request now, holds aside."""
        state = self._hosts[host]
        return state.ready_at <= self._now and state.requests < (
            1 if state.delay or state.lagging else PARALLEL_REQUESTS
        )

    def seconds_until_ready(self, host: int) -> float:
        return max(0.0, self._hosts[host].ready_at - self._now)

    def requests(self, host: int) -> int:
        return self._hosts[host].requests

    def have_work(self, hosts: Ids) -> bool:
        """Whether all these hosts have queued URLs that are not suspect."""
        return bool((self._best.values.take(hosts) > SUSPECT).all())

    def has_work_by(self, time: float) -> bool:
        """Whether some host with queued URLs will be ready by then, or is only waiting out its delay."""
        waiting = (self._hosts[host] for host in (self._best.values > -inf).nonzero()[0].tolist())
        return any(not host.holds and host.ready_at <= max(time, self._now + host.delay) for host in waiting)

    def next_change(self) -> float:
        """When `choose` may next give another answer, if no request ends before."""
        patience_ends = self._last_start + LONGEST_WAIT
        return min(self._cooling[0][0] if self._cooling else inf, patience_ends if patience_ends > self._now else inf)

    def start(self, host: int) -> None:
        self._hosts[host].requests += 1
        self._last_start = self._now
        self._review(host)

    def finish(self, host: int, lagging: bool) -> None:
        state = self._hosts[host]
        state.requests -= 1
        state.lagging = lagging
        self._cool(host, self._now + state.delay)

    def mark_lagging(self, host: int) -> None:
        self._hosts[host].lagging = True
        self._review(host)

    def pause(self, host: int, seconds: float) -> None:
        self._hosts[host].lagging = True
        self._cool(host, self._now + seconds)

    def slow_down(self, host: int, delay: float) -> None:
        """Raise the host's delay, from now on."""
        if delay > self._hosts[host].delay:
            self._hosts[host].delay = delay
            self._cool(host, self._now + delay)

    def delay(self, host: int) -> float:
        return self._hosts[host].delay

    def hold(self, host: int) -> None:
        """Keep `choose` from the host until it is released."""
        self._hosts[host].holds += 1
        self._review(host)

    def release(self, host: int) -> None:
        self._hosts[host].holds -= 1
        self._review(host)

    def _cool(self, host: int, until: float) -> None:
        state = self._hosts[host]
        if until > max(state.ready_at, self._now):
            state.ready_at = until
            heappush(self._cooling, (until, host))
        self._review(host)

    def _review(self, host: int) -> None:
        state = self._hosts[host]
        self._closed[host] = closed = state.holds > 0 or not self.is_free(host)
        self._awaited[host] = closed and not state.lagging and state.delay <= LONGEST_WAIT
        self.set_best(host, self.best(host))
