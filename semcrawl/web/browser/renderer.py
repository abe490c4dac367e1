"""One worker's browser: started when the first page needs it, and again if it dies."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack, suppress

from playwright.async_api import Browser, Error, async_playwright

from semcrawl.errors import FetchError
from semcrawl.outcomes import Outcome
from semcrawl.records import Response
from semcrawl.settings import Config
from semcrawl.urls import host_of
from semcrawl.web.browser.chromium import NoBrowser, dead_end, launch
from semcrawl.web.browser.pacing import PacedFetcher
from semcrawl.web.browser.resources import Resources
from semcrawl.web.browser.tab import Tab
from semcrawl.web.headers import standard_headers
from semcrawl.web.reading import read

TABS = 2  # each takes a core and some 100 MB
FRUITLESS_TRIES = 3  # in a row on one host, whose shells are then taken for a wall or a broken application
GRACE = 15.0  # seconds for opening a tab and reading it, and again for closing it


class Renderer:
    def __init__(self, config: Config, fetcher: PacedFetcher) -> None:
        self._network = config.network
        self._resources = Resources(config, fetcher)
        self._tabs = asyncio.Semaphore(TABS)
        self._starting = asyncio.Lock()
        self._running = AsyncExitStack()
        self._browser: Browser | None = None
        self._missing: str | None = None
        self._fruitless: Counter[str] = Counter()

    async def render(self, shell: Response) -> Response:
        """The page with its content, or a redirect. Raises NoBrowser, or FetchError if it gains nothing."""
        host = host_of(shell.url)
        async with self._tabs:
            if self._fruitless[host] >= FRUITLESS_TRIES:
                raise FetchError(Outcome.UNREADABLE, "the browser got nothing from this host's last pages")
            browser = await self._start()
            try:
                rendered = await self._open(browser, shell)
            except FetchError:
                self._fruitless[host] += 1
                raise
            del self._fruitless[host]
            return rendered

    async def aclose(self) -> None:
        with suppress(Exception):  # Ctrl-C may have ended the browser already
            async with asyncio.timeout(GRACE):
                await self._running.aclose()

    async def _open(self, browser: Browser, shell: Response) -> Response:
        network, context = self._network, None
        try:
            async with asyncio.timeout(network.timeout + GRACE):
                context = await browser.new_context(
                    user_agent=standard_headers(network.contact)["User-Agent"],
                    locale="zh-CN",
                    service_workers="block",
                    accept_downloads=False,
                )
                tab = Tab(shell, self._resources)
                rendered = await tab.render(context, network.timeout, network.max_body_mb * 2**20)
        except TimeoutError:
            raise FetchError(Outcome.TIMEOUT, "the page kept the browser busy") from None
        except Error as error:
            raise FetchError(Outcome.UNREADABLE, error.message.partition("\n")[0][:200]) from error
        finally:
            if context:
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(context.close(), GRACE)
        if rendered.status == shell.status and read(rendered).needs_extra:
            raise FetchError(Outcome.UNREADABLE, "it stayed empty in the browser")
        return rendered

    async def _start(self) -> Browser:
        async with self._starting:
            if self._missing:
                raise NoBrowser(self._missing)
            if self._browser is None or not self._browser.is_connected():
                await self.aclose()
                try:
                    proxy = self._running.enter_context(dead_end())
                    playwright = await self._running.enter_async_context(async_playwright())
                    self._browser = await launch(playwright, self._network.browser_path, proxy)
                except Exception as error:  # Playwright's driver fails with plain exceptions
                    self._missing = str(error) or repr(error)
                    await self.aclose()
                    raise NoBrowser(self._missing) from error
                self._running.push_async_callback(self._browser.close)
            return self._browser
