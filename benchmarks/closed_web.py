"""A test web with every page read and scored beforehand, so that a crawl of it costs only the frontier's work."""

import asyncio
import lzma
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

import numpy as np
from warcio.archiveiterator import ArchiveIterator

from benchmarks.kept_pages import BORDERLINE, TESTWEB
from semcrawl.config import parse_config
from semcrawl.engine.coordinator import FIRST_WINDOW, WINDOW_GROWTH
from semcrawl.engine.copies import CopyFinder
from semcrawl.engine.signals import page_signals
from semcrawl.engine.urlbook import url_key, url_patterns
from semcrawl.engine.worker import Worker
from semcrawl.frontier.frontier import Frontier
from semcrawl.frontier.graph import UrlFacts
from semcrawl.packing import LinkColumns, unpack_links
from semcrawl.records import Document, Response
from semcrawl.settings import CrawlSettings
from semcrawl.topic import Topic, build_topic
from semcrawl.urls import canonical, host_of
from semcrawl.visits import Job, Signals, Visit


@dataclass(frozen=True)
class Page:
    document: Document  # without its links
    links: LinkColumns
    targets: np.ndarray
    original: int  # pages with one text share this number


class Web:
    """URLs are numbered. Those that hold no readable page are in neither `pages` nor `redirects`."""

    def __init__(self, name: str) -> None:
        self.urls: list[str] = []
        self.pages: dict[int, Page] = {}
        self.redirects: dict[int, int] = {}
        self.served: set[int] = set()
        self._numbers: dict[int, int] = {}
        self._fingerprints: dict[int, bytes] = {}
        self._copies = CopyFinder(self)
        asyncio.run(self._read(name))

    async def _read(self, name: str) -> None:
        """With the real worker, for which this object stands in as the network. Its scores are not used."""
        config = parse_config({"topic": {"keywords": ["any"], "lexicons": []}, "network": {"browser": False}})
        worker = Worker(config, build_topic(config.topic), self)
        with lzma.open(TESTWEB / "webs" / f"{name}.warc.xz") as archive:
            for self._record in ArchiveIterator(archive):
                url = self._record.rec_headers["WARC-Target-URI"]
                self._add(self.number(url := canonical(url, url)), await worker.run(Job(url)))

    async def get(self, url: str, *_validators: str | None) -> Response:
        headers = {name.lower(): value for name, value in self._record.http_headers.headers}
        return Response(url, 200, headers, self._record.content_stream().read())

    def fingerprint(self, number: int) -> bytes:
        """As the store gives it to the finder of copies."""
        return self._fingerprints[number]

    def number(self, url: str) -> int:
        number = self._numbers.setdefault(url_key(canonical(url, url)), len(self.urls))
        if number == len(self.urls):
            self.urls.append(url)
        return number

    def _add(self, number: int, visit: Visit) -> None:
        self.served.add(number)
        if visit.redirect:
            self.redirects[number] = self.number(visit.redirect)
        elif content := visit.content:
            self._fingerprints[number] = content.fingerprint
            original = self._copies.original_of(number, content.fingerprint)
            targets = np.array([self.number(url) for url in content.link_urls], int)
            links = unpack_links(content.packed_links, len(targets))
            self.pages[number] = Page(content.document, links, targets, number if original is None else original)


class Task:
    """A topic on a web. `judged` gives the document at each on-topic URL; without it, the scorer judges."""

    def __init__(self, web: Web, topic: Topic, judged: dict[str, str] | None = None) -> None:
        self.web = web
        self.threshold = topic.threshold
        self.signals: dict[int, Signals] = {}
        for number, page in web.pages.items():
            score = topic.score(page.document)
            self.signals[number] = page_signals(
                topic, page.document, score.relevance, score.keyword_relevance, page.links
            )
        if judged is None:
            on_topic = (number for number, signals in self.signals.items() if signals.relevance >= topic.threshold)
            self.judged = {number: web.pages[number].original for number in on_topic}
        else:
            self.judged = {web.number(url): document for url, document in judged.items()}
        self.relevant = len(set(self.judged.values()) - {BORDERLINE})
        self.glance = topic.glance_urls(web.urls)
        self._hosts = [host_of(url) for url in web.urls]
        self._patterns = np.array([[crc32(part.encode()) for part in url_patterns(url)] for url in web.urls])

    def facts(self, numbers: list[int], hosts: dict[str, int]) -> UrlFacts:
        ids = [hosts.setdefault(self._hosts[number], len(hosts)) for number in numbers]
        lengths = [len(self.web.urls[number]) for number in numbers]
        return UrlFacts(ids, *self._patterns[numbers].T, lengths, self.glance[numbers], [True] * len(numbers))

    def figures(self, order: Iterable[int], cap: int) -> tuple[float, int, int]:
        """`harvest_at_r`, `pages_to_50` and `pages_to_80`, as testweb counts them. A recall not reached is `cap`."""
        found, curve = set(), []
        for number in islice(order, cap):
            if (document := self.judged.get(number)) != BORDERLINE and number in self.web.served:
                found.add(document)
                curve.append(len(found) - (None in found))
                if curve[-1] >= 0.8 * self.relevant and len(curve) >= self.relevant:
                    break
        goals = np.array([0.5, 0.8]) * self.relevant
        to_50, to_80 = np.where(goals <= curve[-1], np.searchsorted(curve, goals) + 1, cap)
        return curve[: self.relevant][-1] / self.relevant, int(to_50), int(to_80)


class Crawl:
    """The real frontier on a task. With `in_flight`, requests overlap as they do in a live crawl."""

    def __init__(self, task: Task, seeds: list[int], settings: CrawlSettings, in_flight: int = 1) -> None:
        self.frontier = Frontier(settings, task.threshold)
        self.numbers: list[int] = []  # the web's number for each of the frontier's
        self._task = task
        self._in_flight = in_flight
        self._ids = np.full(len(task.web.urls), -1, np.int32)
        self._hosts: dict[str, int] = {}
        self._texts: set[int] = set()
        self.frontier.add_seeds(self._know(np.array(seeds)))
        self.frontier.rerank()

    def __iter__(self) -> Iterator[int]:
        flights: deque[int] = deque()
        fetched = 0
        while True:
            window = min(self._in_flight, FIRST_WINDOW + fetched // WINDOW_GROWTH)
            while len(flights) < window and (taken := self.frontier.take()):
                self.frontier.strategy.explain_batch(np.array(taken[:1]))
                flights.append(taken[0])
                yield self.numbers[taken[0]]
            if not flights:
                return
            self.land(flights.popleft())
            fetched += 1

    def land(self, url: int) -> None:
        web, number = self._task.web, self.numbers[url]
        if page := web.pages.get(number):
            is_copy = page.original in self._texts
            self._texts.add(page.original)
            self.frontier.add_page(url, self._task.signals[number], self._know(page.targets), is_copy)
        elif number in web.redirects:
            self.frontier.add_redirect(url, int(self._know(np.array([web.redirects[number]]))[0]))
        else:
            self.frontier.add_failure(url, holds_no_page=True)

    def _know(self, numbers: np.ndarray) -> np.ndarray:
        if new := numbers[self._ids[numbers] < 0].tolist():
            self._ids[new] = np.arange(len(self.numbers), len(self.numbers) + len(new))
            self.numbers += new
            self.frontier.graph.add_urls(self._task.facts(new, self._hosts))
            while len(self.frontier.scheduler) < len(self._hosts):
                self.frontier.scheduler.add_host(0.0, -np.inf)
        return self._ids[numbers]
