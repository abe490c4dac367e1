"""Enters each finished fetch in the frontier and the store, and brings the frontier back from the store."""

import sqlite3
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from semcrawl import __version__
from semcrawl.engine.aliases import Aliases
from semcrawl.engine.checkpoint import read_checkpoint, write_checkpoint
from semcrawl.engine.copies import CopyFinder
from semcrawl.engine.signals import page_signals
from semcrawl.engine.urlbook import Links, UrlBook
from semcrawl.frontier.columns import Array
from semcrawl.frontier.frontier import Frontier
from semcrawl.frontier.graph import State
from semcrawl.outcomes import FETCHED, Outcome
from semcrawl.settings import Config
from semcrawl.store import history
from semcrawl.store.pages import PageFilter, count_pages
from semcrawl.store.topics import current_version
from semcrawl.store.writer import Attempt, Writer
from semcrawl.topic import Topic
from semcrawl.visits import Content, Job, Visit

MAX_REDIRECTS = 20  # as in browsers
MAX_PARTS = 50  # pages of one article that skip the queue
CHECKPOINT_FETCHES = 8_000  # replaying this many takes some five seconds
CHECKPOINT_GROWTH = 0.03  # a large crawl's checkpoint is a gigabyte, so it waits for this share of new fetches too
PAGERANK_GROWTH = 1.5  # storing the ranks rewrites every page's row, so a running crawl does it ever more rarely
NO_PAGE_THERE = frozenset({Outcome.NOT_FOUND, Outcome.SOFT_404, Outcome.UNSUPPORTED_TYPE, Outcome.TOO_LARGE})
# Settings that may change between runs without outdating a checkpoint.
_BUDGETS = {"seeds", "max_pages", "max_on_topic", "max_pages_per_host", "max_minutes", "max_depth"}
_HOUSEKEEPING = {"keep_bodies", "workers"}


class Ledger:
    def __init__(
        self,
        config: Config,
        topic: Topic,
        database: sqlite3.Connection,
        folder: Path | None,
        frontier: type[Frontier] = Frontier,
    ) -> None:
        """The topic must be the store's current one. With no folder, there are no checkpoints."""
        self._topic = topic
        self._version = current_version(database).version
        self.writer = Writer(database, self._version)
        self.frontier = frontier(config.crawl, topic.threshold)
        self.urls = UrlBook(config, topic, self.frontier, self.writer)
        self._copies = CopyFinder(self.writer)
        self._aliases = Aliases(self.frontier, self.writer)
        self._targets: dict[int, Array] = {}  # of expected pages
        self._chains: dict[int, tuple[int, ...]] = {}  # the redirects that led to a queued URL
        self._part_numbers: dict[int, int] = {}  # of queued URLs that continue an article on the topic
        self.fetched_by_host = Counter(history.fetched_by_host(database))
        self.fetched = self.fetched_by_host.total()
        self.on_topic = count_pages(database, PageFilter())

        self._folder = folder if self.frontier.strategy.checkpoints else None
        shapes = {name: [array.dtype.str, *array.shape[1:]] for name, array in self._arrays().items()}
        settings = config.crawl.model_dump(mode="json", exclude=_BUDGETS | _HOUSEKEEPING)
        self._made_for = [__version__, self._version, settings, shapes]
        self._checkpointed = self._ranked = self._restore()
        self._replay(self._checkpointed, config.crawl.seeds)
        self.frontier.rerank()

    def expect(self, pages: Mapping[int, Content]) -> None:
        """Number the links of pages that are about to be recorded. Doing so together costs far less."""
        if pages:
            links = [Links(page.link_urls, page.link_keys, url_id) for url_id, page in pages.items()]
            self._targets = dict(zip(pages, self.urls.ids(links), strict=True))

    def attempt(self, url_id: int, priority: float) -> Attempt:
        host = self.urls.hosts[self.frontier.graph.host.values.item(url_id)]
        return Attempt(url_id, self.writer.url(url_id), host, priority)

    def explain(self, attempts: list[Attempt]) -> None:
        """Note why these URLs were chosen, before anything more is learned."""
        if attempts:
            reasons = self.frontier.strategy.explain_batch(np.array([attempt.url_id for attempt in attempts]))
            for attempt, own in zip(attempts, reasons, strict=True):
                attempt.reasons = own

    def job(self, attempt: Attempt, sitemaps: tuple[str, ...]) -> Job:
        return Job(attempt.url, sitemaps=sitemaps)

    def record(self, attempt: Attempt, visit: Visit) -> None:
        """Enter the last try at a URL."""
        url_id, target = attempt.url_id, None
        if visit.redirect is not None:
            target = self.urls.id(visit.redirect, url_id)
            chain = (*self._chains.get(url_id, ()), url_id)
            # One return to a URL is allowed: some sites set a cookie and send the browser back.
            if chain.count(target) > 1 or len(chain) > MAX_REDIRECTS:
                visit, target = Visit(Outcome.BAD_REDIRECT, "the redirects never end", visit.status), None
        self.writer.add_fetch(attempt, visit, time.time(), settled=True, redirect_id=target)
        if visit.outcome in FETCHED and not attempt.revisit:
            self.fetched += 1
            self.fetched_by_host[attempt.host] += 1
        if target is not None:
            self._add_redirect(url_id, target)
        elif content := visit.content:
            targets = self.targets_of(url_id, content)
            del self._targets[url_id]
            following = content.document.next_page
            next_id = self.urls.id(following, url_id) if following in content.link_urls and following else None
            original = self._copies.original_of(url_id, content.fingerprint)
            self.writer.add_content(attempt, visit, targets, original, next_id)
            if visit.outcome is Outcome.OK and original is None and url_id not in self._part_numbers:
                self.on_topic += content.score.relevance >= self._topic.threshold
            self._aliases.learn(url_id, content.document, original)
            self.frontier.traps.read_address(url_id, attempt.url)
            self.frontier.add_page(url_id, content.signals, targets, is_copy=original is not None)
            self._follow_article(url_id, content.score.relevance, next_id)
        else:
            self.frontier.add_failure(url_id, visit.outcome in NO_PAGE_THERE)

    def targets_of(self, url_id: int, content: Content) -> Array:
        if url_id not in self._targets:
            self.expect({url_id: content})
        return self._targets[url_id]

    def redirected_from(self, url_id: int) -> int:
        """The URL whose redirects led to this one, or else itself."""
        return self._chains.get(url_id, (url_id,))[0]

    def record_retry(self, attempt: Attempt, visit: Visit) -> None:
        """Enter a failed try, and queue the URL again."""
        self.writer.add_fetch(attempt, visit, time.time(), settled=False)
        self.frontier.requeue(np.array([attempt.url_id]))

    def checkpoint_is_due(self) -> bool:
        """By count and never by the clock: a checkpoint ends the strategy's batch, and a replay must be repeatable."""
        since = self.writer.last_fetch - self._checkpointed
        return since >= max(CHECKPOINT_FETCHES, CHECKPOINT_GROWTH * self._checkpointed)

    def commit(self) -> None:
        self.writer.commit(queued=self.frontier.count_queued())
        if self.checkpoint_is_due():
            if self.writer.last_fetch >= PAGERANK_GROWTH * self._ranked:
                self._write_pageranks()
            self._write_checkpoint()

    def close(self) -> None:
        """Store everything, with the pages' PageRank and a checkpoint."""
        self.writer.commit(queued=self.frontier.count_queued())
        self._write_pageranks()
        self._write_checkpoint()

    def _write_pageranks(self) -> None:
        self.writer.write_pageranks(self.frontier.settled_ranks())
        self._ranked = self.writer.last_fetch

    def _write_checkpoint(self) -> None:
        self._checkpointed = self.writer.last_fetch
        if self._folder:
            write_checkpoint(self._folder, self._made_for, self.writer.database, self._arrays())

    def _add_redirect(self, url_id: int, target: int) -> None:
        chain = (*self._chains.pop(url_id, ()), url_id)
        self.frontier.add_redirect(url_id, target)
        if target in chain:
            self.frontier.requeue(np.array([target]))
        if self.frontier.graph.state[target] <= State.TAKEN:
            self._chains[target] = chain

    def _follow_article(self, url_id: int, relevance: float, next_id: int | None) -> None:
        self._chains.pop(url_id, None)
        number = self._part_numbers.pop(url_id, 1)
        if next_id is not None and number < MAX_PARTS and (number > 1 or relevance >= self._topic.threshold):
            self._part_numbers[next_id] = number + 1
            self.frontier.hurry(np.array([next_id]))

    def _arrays(self) -> dict[str, Array]:
        return self.frontier.save() | self.urls.save() | self._copies.index.save() | self._aliases.save()

    def _restore(self) -> int:
        """Load the checkpoint if there is a usable one, and say up to which fetch it goes."""
        found = read_checkpoint(self._folder, self._made_for, self.writer.database) if self._folder else None
        if found is None:
            return 0
        last_fetch, arrays = found
        for part in (self.frontier, self.urls, self._copies.index, self._aliases):
            part.restore(arrays)
        return last_fetch

    def _replay(self, after_fetch: int, seeds: tuple[str, ...]) -> None:
        database = self.writer.database
        self.urls.load()
        seed_ids = history.seed_ids(database) + [self.urls.id(seed, None) for seed in seeds]
        self.writer.add_seeds(seed_ids)
        self.frontier.add_seeds(np.array(seed_ids, np.int32))
        for url_id, fingerprint in history.original_fingerprints(database, after_fetch):
            self._copies.original_of(url_id, fingerprint)
        for past in history.settled_fetches(database, self._version, after_fetch):
            if past.redirect_id is not None:
                self._add_redirect(past.url_id, past.redirect_id)
            elif past.links is not None:
                signals = page_signals(self._topic, past.document, past.relevance, past.keyword_relevance, past.links)
                self._aliases.learn(past.url_id, past.document, None)
                self.frontier.traps.read_address(past.url_id, self.writer.url(past.url_id))
                self.frontier.add_page(past.url_id, signals, past.targets, past.is_copy)
                self._follow_article(past.url_id, past.relevance, past.next_id)
            else:
                self.frontier.add_failure(past.url_id, past.outcome in NO_PAGE_THERE)
