"""The one worker: fetch, read, score. Crawls differ only in where it runs."""

import asyncio
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

import numpy as np

from semcrawl.engine.lockstep import Lockstep
from semcrawl.engine.signals import page_signals
from semcrawl.engine.urlbook import url_key
from semcrawl.errors import FetchError
from semcrawl.extras import is_installed
from semcrawl.fingerprints import fingerprint
from semcrawl.memo import Memo
from semcrawl.outcomes import Outcome
from semcrawl.packing import LinkColumns, compress, pack_links
from semcrawl.records import Document, Link, LinkRole, Response, Score
from semcrawl.settings import Config
from semcrawl.stages import Stages
from semcrawl.topic import Topic
from semcrawl.urls import canonical, host_of
from semcrawl.visits import Content, Job, Visit
from semcrawl.web.browser.pacing import PacedFetcher
from semcrawl.web.fetching import PDF_START, REDIRECT_STATUSES, Fetcher, retry_after
from semcrawl.web.reading import Reading, read, read_in_stages

if TYPE_CHECKING:
    from semcrawl.web.browser.renderer import Renderer

PDF_READERS = 2  # child processes at once
CUT_SHORT = "the body was cut short"
WALL_STATUSES = frozenset({403, 412, 521})  # firewalls send their challenge pages with these
UNSCORED = Score(0.0, 0.0, [], [])

_url_keys = Memo(url_key, 16_384)  # most of a page's links were on the pages before it


class Workers(Protocol):
    """Wherever jobs run."""

    async def run(self, job: Job) -> Visit:
        """Make one request. Whatever goes wrong with the page is told in the visit."""

    async def aclose(self) -> None: ...


class Worker:
    def __init__(self, config: Config, topic: Topic, fetcher: Fetcher) -> None:
        self._config = config
        self._topic = topic
        self._fetcher = fetcher
        self.lockstep = Lockstep()
        self._pdf_readers = asyncio.Semaphore(PDF_READERS)
        renders = config.network.browser and not config.network.replay and is_installed("browser")
        self._paced = PacedFetcher(config, fetcher) if renders else None
        self._renderer: Renderer | None = None

    async def run(self, job: Job) -> Visit:
        try:
            response = await (self._paced or self._fetcher).get(job.url, job.etag, job.last_modified)
            is_pdf = response.ok and not job.robots and PDF_START.match(response.body)
            pdf = await self._read_pdf(response) if is_pdf else None
            visit = await self.lockstep.run(job.url, len(response.body), self._visit(job, response, pdf))
            return await self._render(job, response, visit) if visit.needs_extra == "browser" else visit
        except FetchError as error:
            return Visit(error.outcome, error.detail)
        except Exception as error:  # a fault costs one page, never the crawl
            return Visit(Outcome.UNREADABLE, repr(error))

    async def aclose(self) -> None:
        if self._renderer:
            await self._renderer.aclose()
        await self._fetcher.aclose()

    async def _read_pdf(self, response: Response) -> Reading:
        if not is_installed("pdf"):
            return Reading(Outcome.UNSUPPORTED_TYPE, "a PDF", needs_extra="pdf")
        from semcrawl.web.reading.pdf import read_pdf

        async with self._pdf_readers:
            return await read_pdf(response)

    async def _render(self, job: Job, shell: Response, static: Visit) -> Visit:
        if self._paced is None:
            return static
        from semcrawl.web.browser.chromium import NoBrowser
        from semcrawl.web.browser.renderer import Renderer

        self._renderer = self._renderer or Renderer(self._config, self._paced)
        try:
            rendered = await self._renderer.render(replace(shell, headers=static.headers))
        except NoBrowser as error:
            return replace(static, detail=f"no browser could be started: {error}")
        except Exception as error:  # whatever goes wrong in the browser, the static page stands
            reason = error.detail if isinstance(error, FetchError) else repr(error)
            return replace(static, detail=f"not rendered: {reason}", needs_extra=None)
        visit = await self.lockstep.run(job.url, len(rendered.body), self._visit(job, rendered))
        return replace(visit, detail=visit.detail or "rendered in a browser", status=shell.status, needs_extra=None)

    def _visit(self, job: Job, response: Response, reading: Reading | None = None) -> Stages[Visit]:
        if not response.ok:
            return _without_page(response)
        if job.robots:
            return Visit(Outcome.OK, status=response.status, body=compress(response.body))
        if job.revisit and response.truncated:
            return Visit(Outcome.BAD_RESPONSE, CUT_SHORT, response.status)
        host = self._config.hosts.get(host_of(job.url)) if self._config.hosts else None
        reading = reading or (yield from read_in_stages(response, host.main_text if host else None))
        detail = reading.detail or (CUT_SHORT if response.truncated else "")
        content, body = None, b""
        if reading.document and reading.outcome in (Outcome.OK, Outcome.NOINDEX, Outcome.SITEMAP):
            content = yield from self._content(job, reading.document, is_page=reading.outcome is Outcome.OK)
            yield
            wanted = self._config.crawl.keep_bodies == "all" or content.score.relevance >= self._topic.threshold
            body = compress(response.body) if wanted else b""
        headers, extra = response.headers, reading.needs_extra
        if extra or response.truncated:  # "not modified" would say nothing of the part that we lack
            headers = {name: value for name, value in headers.items() if name not in ("etag", "last-modified")}
        return Visit(reading.outcome, detail, response.status, headers, body, content, reading.redirect, None, extra)

    def _content(self, job: Job, document: Document, is_page: bool) -> Stages[Content]:
        yield
        page = replace(document, links=[]) if is_page else Document(kind="list")
        score = self._topic.score(page) if is_page else UNSCORED
        yield
        sketch = fingerprint(page.title, page.text)
        yield
        found = document.links + [Link(url, "", "", 0, LinkRole.FEED) for url in job.sitemaps]
        if not self._config.crawl.sitemaps:
            found = [link for link in found if link.role != LinkRole.FEED]
        by_key = {_url_keys[link.url]: link for link in found}
        urls, anchors, contexts, groups, roles = zip(*by_key.values(), strict=True) if by_key else [()] * 5
        links = LinkColumns(anchors, contexts, np.array(groups, np.int64).astype(np.uint16), np.array(roles, np.uint8))
        keys, packed = np.fromiter(by_key, np.uint64, len(by_key)), pack_links(links)
        yield
        signals = page_signals(self._topic, page, score.relevance, score.keyword_relevance, links)
        return Content(page, score, sketch, signals, list(urls), keys, packed)


def _without_page(response: Response) -> Visit:
    status, detail = response.status, f"HTTP {response.status}"
    if status == 304:
        return Visit(Outcome.NOT_MODIFIED, status=status)
    if status in REDIRECT_STATUSES:
        location = response.headers.get("location")
        if location is not None and (target := canonical(location, response.url)):
            return Visit(Outcome.REDIRECT, status=status, redirect=target)
        return Visit(Outcome.BAD_REDIRECT, f"{detail} leads to no web address", status)
    if status in (404, 410):
        return Visit(Outcome.NOT_FOUND, detail, status)
    wait = retry_after(response, time.time())
    if status == 429 or (status == 503 and wait is not None):
        return Visit(Outcome.RATE_LIMITED, detail, status, retry_after=wait)
    if status == 401:
        return Visit(Outcome.BLOCKED, f"{detail}: the page asks for a login", status)
    if status in WALL_STATUSES and (reading := read(response)).outcome is Outcome.BLOCKED:
        return Visit(Outcome.BLOCKED, f"{detail}: {reading.detail}", status, retry_after=wait)
    return Visit(Outcome.SERVER_ERROR if status >= 500 or status == 408 else Outcome.CLIENT_ERROR, detail, status)
