"""Runs crawls."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event, Thread
from typing import Self, TypedDict, Unpack

from semcrawl.api.arguments import ConfigLike, Location, as_config, listed, opened
from semcrawl.config import override
from semcrawl.engine.control import Control, Progress, StopReason
from semcrawl.engine.run import run_crawl, run_in_new_loop
from semcrawl.errors import InputError, did_you_mean
from semcrawl.outcomes import SUCCESSES, TRANSIENT, Outcome
from semcrawl.settings import Config
from semcrawl.store.database import get_meta, holds_crawl
from semcrawl.store.pages import Page, PageFilter, read_pages
from semcrawl.store.status import Status, read_status

__all__ = ["Progress", "StopReason"]  # the engine's types that the faces name

POLL = 0.1  # seconds; a wait without a limit cannot be interrupted on Windows
BEST_PAGES = 5
# What `retry="failed"` tries again: the failures that time or a changed setting may have cured.
CURABLE = TRANSIENT | {Outcome.BLOCKED, Outcome.BAD_CERTIFICATE, Outcome.OLD_TLS, Outcome.PRIVATE_ADDRESS}


class CrawlOptions(TypedDict, total=False):
    """Those named like a setting take its place."""

    strategy: str | None
    max_pages: int | None
    max_minutes: float | None
    delay: float | None
    replay: Location | None
    workers: int | None
    browser: bool | None  # False: render no page
    live: bool  # use the network, although the configuration or the folder's last run names an archive
    ray: str | None  # the address of a running Ray cluster, on which the workers are to run
    retry: str | Iterable[str]  # "failed", or the outcomes whose URLs are to be tried again
    force: bool  # go on in a folder that holds a crawl of another topic or strategy


@dataclass(frozen=True, slots=True)
class Summary:
    reason: StopReason
    status: Status
    progress: Progress
    best: list[Page]
    notes: list[str]


class Crawler:
    """A crawl that runs in a thread of its own, so it works alike in a script, a notebook or a server.

    Iterate over it, with `for` or `async for`, to get the pages on the topic as they arrive. Leaving the loop, or a
    `with` block, stops the crawl; it can be resumed later.
    """

    _keeps_to_archive = True

    def __init__(self, config: ConfigLike, out: Location, **options: Unpack[CrawlOptions]) -> None:
        if unknown := options.keys() - CrawlOptions.__annotations__.keys():
            name = unknown.pop()
            raise TypeError(f"A crawl has no option {name}.{did_you_mean(name, CrawlOptions.__annotations__)}")
        budget = {name: options.get(name) for name in ("strategy", "max_pages", "max_minutes", "workers")}
        config = override(as_config(config), "crawl", **budget)
        config = config.model_copy(update={"ray": options.get("ray", config.ray)})
        network = {name: options.get(name) for name in ("delay", "replay", "browser")}
        self.folder, self._control = Path(out).absolute(), Control()
        self.config = self._with_source(override(config, "network", **network), options)
        self._retry = _outcomes(options.get("retry", ()))
        self._force = options.get("force", False)
        self._thread = Thread(target=self._run, name="semcrawl", daemon=True)
        self._ended = Event()
        self._result: StopReason | BaseException = StopReason.STOPPED

    def _with_source(self, config: Config, options: CrawlOptions) -> Config:
        """A crawl of an archive never turns to the network unasked."""
        if options.get("live"):
            if options.get("replay"):
                raise InputError("--live reads the network and --replay an archive. Give one of the two.")
            return config.model_copy(update={"network": config.network.model_copy(update={"replay": None})})
        if config.network.replay or not (archive := _last_archive(self.folder)):
            return config
        if not (self._keeps_to_archive and archive.is_file()):
            raise InputError(
                f"This crawl was read from the archive {archive}{'' if archive.is_file() else ', which is gone'}. "
                "Name an archive with --replay, or add --live to fetch its pages from the network."
            )
        self._control.notes.append(f"Going on in the archive {archive}. For the network, add --live.")
        return override(config, "network", replay=archive)

    def start(self) -> Self:
        """Start crawling, unless it has begun. Returns once the folder is ready, and raises if it cannot be."""
        if self._thread.ident is None:
            self._thread.start()
        while not self._control.started.wait(POLL):
            if self._ended.is_set():
                self._reason()
        return self

    def stop(self) -> None:
        """Ask the crawl to stop. It ends within a few seconds, with everything stored."""
        self._control.stop.set()

    @property
    def running(self) -> bool:
        return self._thread.ident is not None and not self._ended.is_set()

    @property
    def progress(self) -> Progress:
        return self._control.progress

    @property
    def notes(self) -> list[str]:
        return list(self._control.notes)

    def join(self, timeout: float = POLL) -> bool:
        """Wait for the end, for so many seconds at most. Returns whether it has come."""
        return self._ended.wait(timeout)

    def wait(self) -> Summary:
        """Run to the end. Ctrl-C stops the crawl cleanly before it is raised."""
        with self:
            while not self.join():
                pass
        reason = self._reason()
        with opened(self.folder) as database:
            best = list(read_pages(database, PageFilter(), limit=BEST_PAGES))
            return Summary(reason, read_status(database), self.progress, best, self.notes)

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        self.stop()
        while self.running:
            self.join()

    def __iter__(self) -> Iterator[Page]:
        with self:
            for page in self._arrivals():
                if page is None:
                    self.join()
                else:
                    yield page

    async def __aiter__(self) -> AsyncIterator[Page]:
        try:
            await asyncio.to_thread(self.start)
            for page in self._arrivals():
                if page is None:
                    await asyncio.sleep(POLL)
                else:
                    yield page
        finally:
            self.stop()
            await asyncio.to_thread(self.__exit__)

    def _arrivals(self) -> Iterator[Page | None]:
        """This run's pages on the topic, with None whenever there is none yet."""
        which = PageFilter(after_fetch=self._control.first_fetch)
        with opened(self.folder) as database:
            while True:
                ended = self._ended.is_set()
                # Read whole, so that a slow consumer holds no snapshot open.
                if batch := list(read_pages(database, which, "fetched", limit=100)):
                    which = replace(which, after_fetch=batch[-1].fetch_id)
                    yield from batch
                elif ended:
                    self._reason()
                    return
                else:
                    yield None

    async def _work(self) -> StopReason:
        return await run_crawl(self.config, self.folder, self._control, self._force, self._retry)

    def _run(self) -> None:
        try:
            self._result = run_in_new_loop(self._work())
        except BaseException as error:
            self._result = error
        finally:
            self._ended.set()

    def _reason(self) -> StopReason:
        if isinstance(self._result, BaseException):
            raise self._result
        return self._result


def crawl(config: ConfigLike, out: Location, **options: Unpack[CrawlOptions]) -> Summary:
    """Crawl into the folder `out`, or resume the crawl that it holds, and return when it ends."""
    return Crawler(config, out, **options).wait()


def _last_archive(folder: Path) -> Path | None:
    if not holds_crawl(folder):
        return None
    with opened(folder) as database:
        archive = get_meta(database, "replay")
    return Path(archive) if archive else None


def _outcomes(retry: str | Iterable[str]) -> set[Outcome]:
    choices = {"failed": CURABLE} | {outcome.value: frozenset({outcome}) for outcome in set(Outcome) - SUCCESSES}
    outcomes: set[Outcome] = set()
    for name in listed(retry):
        if name not in choices:
            raise InputError(
                f'{name} is no kind of failure.{did_you_mean(name, choices)} Give "failed", or one that `status` lists.'
            )
        outcomes |= choices[name]
    return outcomes
