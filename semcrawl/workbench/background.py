"""The crawl runs in one process, and indexing and counting in another, so that views never wait for the interpreter.

Both end when their pipe to the workbench closes, however the workbench itself ends.
"""

import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import Any

from semcrawl.api import results
from semcrawl.api.crawling import Crawler, CrawlOptions, Progress
from semcrawl.api.searching import update_index
from semcrawl.api.workspace import Workspace, read_workspace
from semcrawl.errors import SemcrawlError

REPORT_SECONDS = 0.3
INDEX_SECONDS = 1.0  # of work, between looks at the pipe; and of rest, when nothing is left
CLOSING_SECONDS = 30  # a crawl stores what it has within a few
COUNTING_REST = 9  # times as long as the figures took, so that they cost a tenth of a core at most
HOSTS_SHOWN = 8

# Each reads the whole crawl, which takes too long for a view of a large one to wait for.
FIGURES: dict[str, Callable[[Path], Any]] = {
    "status": results.status,
    "harvest": results.harvest_curve,
    "hosts": lambda folder: results.best_hosts(folder, HOSTS_SHOWN),
    "map": results.site_graph,
}


@dataclass(frozen=True, slots=True)
class Report:
    progress: Progress | None = None  # None until the crawl is under way
    error: str | None = None
    counted: Workspace | None = None  # as it was when the figures were read
    figures: dict[str, Any] = field(default_factory=dict)


class Child:
    """Runs `work(orders, reports, *arguments)`, and keeps the last thing that it reported."""

    def __init__(self, work: Callable[..., None], *arguments: Any) -> None:
        context = multiprocessing.get_context("spawn")
        orders, self._orders = context.Pipe(duplex=False)
        self._reports, reports = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(work, orders, reports, *arguments))
        self.report = Report()
        with orders, reports:
            self._process.start()
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def running(self) -> bool:
        return self._listener.is_alive()

    @property
    def stopping(self) -> bool:
        return self._orders.closed

    def stop(self) -> None:
        self._orders.close()

    def close(self) -> None:
        self.stop()
        self._listener.join(CLOSING_SECONDS)
        if self.running:
            self._process.kill()

    def _listen(self) -> None:
        with self._reports, suppress(EOFError, OSError):
            while True:
                self.report = self._reports.recv()
        self._process.join()
        if self._process.exitcode:
            self.report = Report(error="The crawl ended unexpectedly. What it stored is safe: start it again.")


def _run(work: Callable[..., None], orders: Connection, reports: Connection, *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the workbench ends them in order
    with suppress(BrokenPipeError):  # the workbench has gone
        try:
            work(orders, reports, *arguments)
        except SemcrawlError as error:
            reports.send(Report(error=str(error)))


def crawl(orders: Connection, reports: Connection, config: Path, folder: Path, options: CrawlOptions) -> None:
    with Crawler(config, folder, **options) as crawler:
        while not crawler.join(REPORT_SECONDS) and not orders.poll():
            reports.send(Report(crawler.progress))
    crawler.wait()  # raises what went wrong


def keep_ready(orders: Connection, reports: Connection, folder: Path) -> None:
    """Keeps the search index and the figures in step with the crawl."""
    indexed: Workspace | None = None
    counted: Workspace | None = None
    rest = next_count = 0.0
    while not orders.poll(rest):
        rest = INDEX_SECONDS
        with suppress(SemcrawlError):  # a view meets the same fault, and shows it
            if not (workspace := read_workspace(folder)).last_fetch:
                continue
            if workspace != counted and time.monotonic() >= next_count:
                start, counted = time.process_time(), workspace
                reports.send(Report(counted=workspace, figures={name: read(folder) for name, read in FIGURES.items()}))
                next_count = time.monotonic() + COUNTING_REST * (time.process_time() - start)
            if workspace != indexed:
                if update_index(folder, INDEX_SECONDS):
                    rest = 0
                else:
                    indexed = workspace
