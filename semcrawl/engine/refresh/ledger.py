"""Enters what a refresh finds. Only a whole, readable page ever takes a stored page's place."""

import sqlite3
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from semcrawl.engine.copies import CopyFinder
from semcrawl.engine.ledger import Ledger
from semcrawl.engine.refresh import rates
from semcrawl.engine.refresh.changes import is_stand_in, says_the_same
from semcrawl.engine.refresh.frontier import RefreshFrontier
from semcrawl.extras import is_installed
from semcrawl.frontier.graph import UNREACHED, State
from semcrawl.outcomes import SUCCESSES, Outcome
from semcrawl.settings import Config
from semcrawl.store import history, watches
from semcrawl.store.database import set_meta
from semcrawl.store.writer import Attempt
from semcrawl.topic import Topic
from semcrawl.visits import Content, Job, Visit

MISSING = frozenset({Outcome.NOT_FOUND, Outcome.SOFT_404})
MOVED_STATUSES = frozenset({301, 308})  # a passing redirect may lead to a notice or a login
MAX_DETOURS = 2  # redirects of one page: some sites set a cookie and send the browser back
UNREAD_GAIN = 1e6  # a page that an extra can now read comes before all other revisits


@dataclass(slots=True)
class Tally:
    """What one refresh has come to. Each answer to a revisit counts as unchanged, changed, gone, moved or failed."""

    requests: int = 0
    unchanged: int = 0
    changed: int = 0  # or back again
    gone: int = 0
    moved: int = 0
    failed: int = 0
    new: int = 0  # pages read for the first time
    new_on_topic: int = 0


class RefreshLedger(Ledger):
    frontier: RefreshFrontier

    def __init__(
        self, config: Config, topic: Topic, database: sqlite3.Connection, folder: Path | None, tally: Tally
    ) -> None:
        super().__init__(config, topic, database, folder, RefreshFrontier)
        self._tally = tally
        self._first_new = len(self.frontier.graph.urls)
        self._watches = watches.read_watches(database)
        self._detours: Counter[int] = Counter()
        self._moved_from: dict[int, int] = {}  # by the new address
        self._stale_copies = False
        # What the next commit writes.
        self._touched: set[int] = set()
        self._gone: dict[int, float] = {}
        self._new_links: list[tuple[int, float]] = []
        self._followed: list[int] = []
        self.writer.with_commit = self._write
        self._plan(can_render=config.network.browser and not config.network.replay)

    def _plan(self, can_render: bool) -> None:
        graph = self.frontier.graph
        readable = {extra for extra in ("pdf", "browser")[: 1 + can_render] if is_installed(extra)}
        pages = [
            watch
            for watch in self._watches.values()
            if graph.state[watch.url_id] != State.QUEUED and (watch.needs_extra != "pdf" or "pdf" in readable)
        ]
        gains = rates.expected_gains(pages, graph, time.time())
        gains += UNREAD_GAIN * np.array([watch.needs_extra in readable for watch in pages])
        self.frontier.plan_revisits(np.array([watch.url_id for watch in pages], np.intp), gains)
        waiting = watches.read_new_links(self.writer.database)
        self.frontier.plan_links(np.array(list(waiting), np.intp), np.array(list(waiting.values())))

    def attempt(self, url_id: int, priority: float) -> Attempt:
        attempt = super().attempt(url_id, priority)
        return replace(attempt, revisit=self.frontier.is_revisit(url_id))

    def explain(self, attempts: list[Attempt]) -> None:
        """The strategy has no say in a refresh."""

    def job(self, attempt: Attempt, sitemaps: tuple[str, ...]) -> Job:
        job = Job(attempt.url, sitemaps=sitemaps, revisit=attempt.revisit)
        if attempt.revisit and self._stands(watch := self._watches[attempt.url_id]):
            return job._replace(etag=watch.etag, last_modified=watch.last_modified)
        return job

    def _stands(self, watch: watches.Watch) -> bool:
        """Whether the stored page is in force, so that "no change" would leave nothing to do."""
        return not watch.is_gone and self.frontier.graph.state[watch.url_id] == State.READ

    def record(self, attempt: Attempt, visit: Visit) -> None:
        if attempt.revisit:
            self._record_revisit(attempt, visit, self._watches[attempt.url_id])
            return
        url_id, on_topic = attempt.url_id, self.on_topic
        self._enter(attempt, visit)
        self._followed.append(url_id)
        self._tally.new += visit.outcome is Outcome.OK
        moved = self._moved_from.pop(url_id, None)
        if moved is not None and visit.outcome is Outcome.OK:
            self._mark_gone(moved)
        if self.on_topic > on_topic:
            self._tally.new_on_topic += 1
            if source := self._watches.get(self.frontier.graph.parent.values.item(url_id)):
                source.finds += 1
                self._touched.add(source.url_id)

    def _record_revisit(self, attempt: Attempt, visit: Visit, watch: watches.Watch) -> None:
        if visit.content:
            self._record_content(attempt, visit, visit.content, watch)
        elif visit.redirect and self._detours[watch.url_id] < MAX_DETOURS:
            self._record_move(attempt, visit, visit.redirect)
        elif visit.outcome is Outcome.NOT_MODIFIED:
            self._observe(watch, changed=False)
            self._log(attempt, visit)
        elif visit.redirect:
            self._log(attempt, Visit(Outcome.BAD_REDIRECT, "the redirects never end", visit.status))
        else:
            self._log(attempt, visit)

    def _record_move(self, attempt: Attempt, visit: Visit, redirect: str) -> None:
        url_id, graph = attempt.url_id, self.frontier.graph
        self._detours[url_id] += 1
        self._tally.moved += 1
        self._enter(attempt, visit)
        if visit.status in MOVED_STATUSES:
            target = self.urls.id(redirect, url_id)
            if graph.state[target] == State.READ:
                self._mark_gone(url_id)
            else:
                self._moved_from[target] = url_id

    def _record_content(self, attempt: Attempt, visit: Visit, content: Content, watch: watches.Watch) -> None:
        url_id, page = attempt.url_id, content.document
        old = watches.last_version(self.writer.database, url_id)
        if old and old.text and visit.outcome is not Outcome.NOINDEX and is_stand_in(old, page):
            detail = "it shows next to nothing now, so the stored text stands"
            self._log(attempt, Visit(Outcome.UNREADABLE, detail, visit.status, needs_extra=visit.needs_extra))
            return
        targets = self.targets_of(url_id, content)
        changed = True
        if old and says_the_same(old, page):
            # Labels and `--since` go by the text, which a counter must not disturb.
            content = replace(content, document=replace(page, text=old.text), fingerprint=old.fingerprint)
            changed = watches.main_links(targets.tolist(), content.signals.role.tolist()) != old.main_links
        self._observe(watch, changed)
        watch.etag, watch.last_modified = visit.headers.get("etag"), visit.headers.get("last-modified")
        withdrawn = visit.outcome is Outcome.NOINDEX and bool(old and old.text)
        changed |= not self._stands(watch) and visit.outcome is not Outcome.NOINDEX
        if not changed and not (self.frontier.graph.depth[targets] == UNREACHED).any():
            detail = "the same text and links"
            self._log(attempt, Visit(Outcome.NOT_MODIFIED, detail, visit.status, needs_extra=visit.needs_extra))
            return
        self._enter(attempt, replace(visit, content=content))
        if withdrawn:
            self._mark_gone(url_id)
        self._tally.gone += withdrawn
        self._tally.changed += changed and not withdrawn
        self._tally.unchanged += not changed

    def _enter(self, attempt: Attempt, visit: Visit) -> None:
        """Enter it as a crawl would, and plan to follow its new links or its redirect."""
        graph, url_id = self.frontier.graph, attempt.url_id
        if visit.content:
            targets = self.targets_of(url_id, visit.content)
            new = (targets >= self._first_new) | (graph.depth[targets] == UNREACHED)
            new &= graph.state[targets] == int(State.QUEUED)
            super().record(attempt, visit)
            targets, chances = targets[new], rates.link_chances(graph, url_id, visit.content.signals)[new]
        else:
            super().record(attempt, visit)
            if not visit.redirect:
                return
            targets = graph.children(url_id)
            targets = targets[graph.state[targets] == int(State.QUEUED)]
            chances = np.ones(len(targets))
        self.frontier.plan_links(targets, chances)
        self._new_links += zip(targets.tolist(), chances.tolist(), strict=True)

    def _log(self, attempt: Attempt, visit: Visit) -> None:
        """Enter a revisit that leaves the stored text and the graph as they are."""
        self.writer.add_fetch(attempt, visit, time.time(), settled=True)
        if visit.outcome in MISSING:
            self._mark_gone(attempt.url_id)
            self._tally.gone += 1
        elif visit.outcome in SUCCESSES:
            self._tally.unchanged += 1
        else:
            self._tally.failed += 1

    def _observe(self, watch: watches.Watch, changed: bool) -> None:
        rates.observe(watch, time.time(), changed)
        self._touched.add(watch.url_id)

    def _mark_gone(self, url_id: int) -> None:
        self._stale_copies |= not self._watches[url_id].is_gone
        self._gone[url_id] = time.time()

    def _write(self) -> None:
        database = self.writer.database
        watches.write_watches(database, map(self._watches.__getitem__, self._touched))
        watches.write_new_links(database, self._new_links, self._followed)
        watches.mark_gone(database, self._gone)
        self._stale_copies |= watches.free_copies(database, self._touched | self._gone.keys())
        set_meta(database, queued=self.frontier.count_backlog())
        self._touched, self._gone, self._new_links, self._followed = set(), {}, [], []

    def close(self) -> None:
        self.commit()
        if self._stale_copies:  # the index of originals cannot forget, so it is made again for the checkpoint
            self._copies = CopyFinder(self.writer)
            for url_id, fingerprint in history.original_fingerprints(self.writer.database, 0):
                self._copies.original_of(url_id, fingerprint)
        super().close()
