"""Crawls one archive again and again with the real engine, and parses each page once."""

import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from semcrawl.engine.adoption import adopt
from semcrawl.engine.control import Control
from semcrawl.engine.coordinator import Coordinator
from semcrawl.engine.ledger import Ledger
from semcrawl.engine.signals import page_signals
from semcrawl.engine.worker import Workers
from semcrawl.outcomes import FETCHED, Outcome
from semcrawl.packing import unpack_links
from semcrawl.records import Document, Score
from semcrawl.settings import Config, TopicSettings
from semcrawl.store.database import connect_in_memory
from semcrawl.topic import Topic, build_topic
from semcrawl.visits import Job, Visit


class Fetch(NamedTuple):
    url: str
    relevance: float | None  # by the full topic; None where there was no page to read
    fingerprint: bytes


class Replayer:
    """`workers` score by the full topic. `variants` are the other topics that runs will use."""

    def __init__(self, workers: Workers, settings: TopicSettings, topic: Topic, variants: list[TopicSettings]) -> None:
        self._workers = workers
        self._topics = {settings.model_dump_json(): topic}
        for variant in variants:
            if (key := variant.model_dump_json()) not in self._topics:
                self._topics[key] = build_topic(variant)
        self._visits: dict[Job, list[Visit]] = {}  # one for each topic

    async def crawl(self, config: Config, control: Control, watch: Callable[[Fetch], None]) -> None:
        """Run one crawl, and show each page to `watch` as it is fetched."""
        key = config.topic.model_dump_json()
        topic, workers = self._topics[key], _Run(self, list(self._topics).index(key), watch)
        with closing(connect_in_memory()) as database:
            adopt(database, config, topic)
            await Coordinator(config, Ledger(config, topic, database, None), workers, control).run()

    async def visits(self, job: Job) -> list[Visit]:
        if job not in self._visits:
            visit = await self._workers.run(job)
            _, *others = self._topics.values()
            scored = [visit, *(_rescored(visit, topic) for topic in others)]
            self._visits[job] = scored if job.robots else [_stripped(each) for each in scored]
        return self._visits[job]


@dataclass(frozen=True, slots=True)
class _Run:
    """The workers of one crawl."""

    replayer: Replayer
    topic: int
    watch: Callable[[Fetch], None]

    async def run(self, job: Job) -> Visit:
        visits = await self.replayer.visits(job)
        if not job.robots and visits[0].outcome in FETCHED:
            page = visits[0].content if visits[0].outcome is Outcome.OK else None
            self.watch(Fetch(job.url, page.score.relevance, page.fingerprint) if page else Fetch(job.url, None, b""))
        return visits[self.topic]

    async def aclose(self) -> None:
        """The archive stays open for the next crawl."""


def _rescored(visit: Visit, topic: Topic) -> Visit:
    if not (content := visit.content):
        return visit
    score = topic.score(content.document) if visit.outcome is Outcome.OK else content.score
    links = unpack_links(content.packed_links, len(content.link_urls))
    signals = page_signals(topic, content.document, score.relevance, score.keyword_relevance, links)
    return replace(visit, content=replace(content, score=score, signals=signals))


def _stripped(visit: Visit) -> Visit:
    """Without what is only stored, and has no say in the order of a crawl."""
    if content := visit.content:
        page = content.document
        # The crawl learns a site's session ids from which texts are equal, and a digest tells it as much.
        digest = page.text and xxh3_64_hexdigest(f"{page.title}\n{page.text}".encode("utf-16-le", "replace"))
        content = replace(
            content,
            document=Document(text=digest, kind=page.kind, next_page=page.next_page),
            score=Score(content.score.relevance, content.score.keyword_relevance, [], []),
            link_urls=list(map(sys.intern, content.link_urls)),  # every page of a site repeats its menu
            packed_links=b"",
        )
    return replace(visit, headers={}, body=b"", content=content)
