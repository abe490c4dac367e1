"""The loop: take a URL, clear it with robots.txt, send it to a worker, and enter what comes back."""

import time
from dataclasses import replace
from math import inf

import numpy as np

from semcrawl.engine import robots_book
from semcrawl.engine.backoff import Backoff
from semcrawl.engine.budget import Budget
from semcrawl.engine.control import Control, Progress, StopReason
from semcrawl.engine.flights import Flight, Flights
from semcrawl.engine.ledger import Ledger
from semcrawl.engine.outage import LONGEST_PROBE_GAP, WITNESSES, OutageWatch
from semcrawl.engine.worker import Workers
from semcrawl.frontier.graph import State
from semcrawl.frontier.traps import SUSPECT, is_less_suspect
from semcrawl.outcomes import UNANSWERED, Outcome
from semcrawl.settings import Config
from semcrawl.store import history
from semcrawl.store.writer import Attempt
from semcrawl.urls import host_of, origin_of
from semcrawl.visits import Job, Visit

TICK = 0.2  # seconds between looks at the stop flag and overdue requests
COMMIT_EVERY = 0.5  # seconds: a kill loses no more than this
STOP_GRACE = 2.0  # seconds for which requests in flight may still land after a stop
LONGEST_IDLE = 900.0  # seconds that the crawl waits for paused hosts when it has nothing else to do
FIRST_WINDOW = 2  # requests in flight, before anything is learned
WINDOW_GROWTH = 20  # one more for every so many pages: then a twentieth of the crawl, at most, is chosen blind
POLITE_WINDOW_GROWTH = 5  # with a delay, each request is to another host, and the scheduler keeps poor hosts idle


class Coordinator:
    """It alone holds the frontier and the politeness clock. Robots fetches, redirects and retries all pass here."""

    def __init__(
        self, config: Config, ledger: Ledger, workers: Workers, control: Control, budget: Budget | None = None
    ) -> None:
        self._ledger = ledger
        self._control = control
        self._frontier = ledger.frontier
        self._scheduler = ledger.frontier.scheduler
        # A replay takes one page at a time and never waits, so that its order is always the same.
        self._live = config.network.replay is None
        self._concurrency = config.network.concurrency if self._live else 1
        self._window_growth = POLITE_WINDOW_GROWTH if config.network.delay else WINDOW_GROWTH
        self._seeds = len(config.crawl.seeds)
        self._started_at = time.monotonic()
        self._fetched_before = ledger.fetched
        self._budget = budget or Budget(config.crawl, ledger, self._started_at)
        self._flights = Flights(workers)
        self._errands: list[Flight] = []  # requests for robots.txt that wait for their host
        self._probing = False
        self._walls = set(history.failed_urls(ledger.writer.database, {Outcome.BLOCKED}))
        self._robots = robots_book.RobotsBook(ledger.writer)
        self._backoff = Backoff(self._scheduler, ledger.writer, config.network.retries)
        self._outage: OutageWatch[tuple[Attempt, Visit]]
        self._outage = OutageWatch(history.latest_origins(ledger.writer.database, WITNESSES))

    async def run(self) -> StopReason:
        try:
            reason = await self._loop()
        finally:
            await self._flights.abandon()
        self._frontier.requeue_taken()
        self._ledger.close()
        self._report(time.monotonic())
        return reason

    async def _loop(self) -> StopReason:
        next_commit, give_up_at = 0.0, inf
        while True:
            now = time.monotonic()
            self._scheduler.advance(now)
            landed = list(self._flights.landed())
            self._ledger.expect(
                {flight.attempt.url_id: visit.content for flight, visit in landed if flight.attempt and visit.content}
            )
            for flight, visit in landed:
                self._land(flight, visit, now)
            for flight in self._flights.newly_overdue(now):
                self._scheduler.mark_lagging(flight.host)
            if now >= next_commit or self._ledger.checkpoint_is_due():
                self._ledger.commit()
                self._report(now)
                next_commit = time.monotonic() + COMMIT_EVERY
            if reason := self._reason_to_stop(now):
                give_up_at = min(give_up_at, now + STOP_GRACE)
                if not self._flights or now >= give_up_at:
                    return reason
            else:
                self._dispatch(now)
                if self._has_nothing_to_wait_for(now):
                    waiting = self._errands or self._frontier.count_queued()
                    return StopReason.HOSTS_WAITING if waiting else StopReason.FRONTIER_EMPTY
            await self._flights.wait(min(self._scheduler.next_change(), now + TICK))

    def _has_nothing_to_wait_for(self, now: float) -> bool:
        return not (
            self._flights
            or self._outage.unsettled
            or any(self._seconds_until_ready(errand.job.url) <= LONGEST_IDLE for errand in self._errands)
            or self._scheduler.has_work_by(now + LONGEST_IDLE)
        )

    def _reason_to_stop(self, now: float) -> StopReason | None:
        if self._control.stop.is_set():
            return StopReason.STOPPED
        return StopReason.OFFLINE if self._outage.has_given_up(now) else self._budget.spent(now)

    def _report(self, now: float) -> None:
        ledger, offline = self._ledger, self._outage.offline_since is not None
        fetched_now, seconds = ledger.fetched - self._fetched_before, now - self._started_at
        self._control.progress = Progress(
            ledger.fetched, ledger.on_topic, self._budget.max_pages, fetched_now, seconds, offline
        )

    def _dispatch(self, now: float) -> None:
        self._start_errands()
        fetched = self._ledger.fetched  # seeds come first whatever is learned, so they need not wait for it
        window = min(self._concurrency, FIRST_WINDOW + max(fetched // self._window_growth, self._seeds - fetched - 1))
        begun: list[Attempt] = []
        while (
            self._flights.prompt < window
            and len(self._flights) < self._concurrency
            and self._budget.has_room()
            and not self._outage.blocks_requests()
            and (taken := self._frontier.take())
        ):
            url_id, priority = taken
            if priority < SUSPECT and is_less_suspect(self._flights.best_priority(), priority):
                self._frontier.requeue(np.array([url_id]))  # a page on its way may bring better links
                break
            begun += self._begin(url_id, priority)
        self._ledger.explain(begun)
        if not self._probing and (witness := self._outage.witness_to_ask(now, idle=not self._flights.prompt)):
            self._probe(witness)

    def _probe(self, witness: str) -> None:
        if self._seconds_until_ready(witness) <= LONGEST_PROBE_GAP:
            self._probing = True
            self._ask_for_robots(f"{witness}/robots.txt", None)
            # The witnesses themselves may have died, so a host that has not failed yet is tried too.
            if self._outage.blocks_requests() and self._budget.has_room() and (taken := self._frontier.take()):
                self._ledger.explain(self._begin(*taken))
        else:
            self._settle_doubts(*self._outage.excuse(witness))

    def _seconds_until_ready(self, url: str) -> float:
        return self._scheduler.seconds_until_ready(self._ledger.urls.host_id(host_of(url)))

    def _begin(self, url_id: int, priority: float) -> list[Attempt]:
        """Returns the attempt if it is now under way, and so still lacks its reasons."""
        attempt = self._ledger.attempt(url_id, priority)
        url, host = attempt.url, self._frontier.graph.host.values.item(url_id)
        origin = origin_of(url)
        permit = self._robots.permit(origin)
        if permit and self._live and permit.delay > self._scheduler.delay(host):
            self._scheduler.slow_down(host, permit.delay)
            self._requeue(attempt)
        elif permit is None or permit.expires_at < time.time():
            self._scheduler.hold(host)
            self._ask_for_robots(f"{origin}/robots.txt", attempt)
            return [attempt]
        elif refusal := permit.refusal(url):
            self._pass_over(attempt, refusal)
        # A redirect, whose priority is infinite, may have asked for the twin.
        elif priority < inf and not attempt.revisit and (twin := self._ledger.urls.read_twin(url)):
            self._pass_over(attempt, Visit(Outcome.REDIRECT, "not asked for: only a slash differs", redirect=twin))
        else:
            self._budget.reserve(attempt)
            self._start(Flight(self._ledger.job(attempt, permit.sitemaps), host, attempt))
            return [attempt]
        return []

    def _pass_over(self, attempt: Attempt, visit: Visit) -> None:
        self._ledger.explain([attempt])
        self._ledger.record(attempt, visit)

    def _ask_for_robots(self, url: str, attempt: Attempt | None, redirects: int = 0) -> None:
        self._errands.append(Flight(Job(url, robots=True), self._ledger.urls.host_id(host_of(url)), attempt, redirects))
        self._start_errands()

    def _start_errands(self) -> None:
        for errand in self._errands[:]:
            if self._scheduler.is_free(errand.host):
                self._errands.remove(errand)
                self._start(errand)

    def _start(self, flight: Flight) -> None:
        self._scheduler.start(flight.host)
        self._flights.start(flight)

    def _land(self, flight: Flight, visit: Visit, now: float) -> None:
        unanswered = visit.outcome in UNANSWERED
        self._scheduler.finish(flight.host, lagging=self._live and (flight.overdue or unanswered))
        if self._live and visit.retry_after is not None:
            self._backoff.stay_away(host_of(flight.job.url), flight.host, visit.retry_after)
        if visit.status is not None:
            self._settle_doubts(*self._outage.answered(origin_of(flight.job.url)))
        if flight.attempt is None:
            self._probing = False
            if visit.status is None:
                self._outage.probe_failed(now)
        elif flight.job.robots and visit.outcome is Outcome.WORKER_LOST:
            self._ask_for_robots(flight.job.url, flight.attempt, flight.redirects)
        elif flight.job.robots:
            self._land_robots(flight, flight.attempt, visit)
        else:
            if flight.job.sitemaps and visit.content and (permit := self._robots.permit(origin_of(flight.job.url))):
                permit.sitemaps = ()
            self._conclude(flight.attempt, visit)
            self._budget.release(flight.attempt)

    def _land_robots(self, flight: Flight, attempt: Attempt, visit: Visit) -> None:
        if visit.redirect and flight.redirects < robots_book.MAX_REDIRECTS:
            self._ask_for_robots(visit.redirect, attempt, flight.redirects + 1)
            return
        self._scheduler.release(self._ledger.urls.host_id(attempt.host))
        if failure := self._robots.learn(origin_of(attempt.url), visit):
            self._conclude(attempt, failure)
        else:
            self._requeue(attempt)

    def _conclude(self, attempt: Attempt, visit: Visit, may_doubt: bool = True) -> None:
        if may_doubt and visit.outcome in UNANSWERED and self._outage.doubt((attempt, visit)):
            self._scheduler.hold(self._ledger.urls.host_id(attempt.host))
            return
        visit = self._mind_walls(attempt, visit)
        if visit.outcome is Outcome.WORKER_LOST or (
            self._live and self._backoff.should_retry(attempt, self._ledger.urls.host_id(attempt.host), visit)
        ):
            self._ledger.record_retry(attempt, visit)
        else:
            self._ledger.record(attempt, visit)

    def _mind_walls(self, attempt: Attempt, visit: Visit) -> Visit:
        """A ban often redirects every page to one wall, which may stand on another host."""
        graph = self._frontier.graph
        if visit.redirect and self._walls:
            target = self._ledger.urls.id(visit.redirect, attempt.url_id)
            if target in self._walls and graph.state[target] == State.FAILED:
                visit = Visit(Outcome.BLOCKED, f"it leads to the wall at {visit.redirect}", visit.status)
        self._walls.discard(attempt.url_id)
        if visit.outcome is Outcome.BLOCKED:
            self._walls.add(attempt.url_id)
            source = graph.host.values.item(self._ledger.redirected_from(attempt.url_id))
            if self._live and source != graph.host[attempt.url_id]:
                self._backoff.pause_after_block(source)
        return visit

    def _settle_doubts(self, doubts: list[tuple[Attempt, Visit]], network_was_down: bool) -> None:
        for attempt, visit in doubts:
            self._scheduler.release(self._ledger.urls.host_id(attempt.host))
            if network_was_down:
                self._ledger.record_retry(attempt, replace(visit, detail=f"the network was down: {visit.detail}"))
            else:
                self._conclude(attempt, visit, may_doubt=False)

    def _requeue(self, attempt: Attempt) -> None:
        self._frontier.requeue(np.array([attempt.url_id]))
