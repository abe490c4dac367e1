"""Memory, speed, disk and resuming in a large crawl of the generated web, with no sockets.

`python -m benchmarks.scale` really crawls 500,000 pages, which takes a core for most of an hour and 12 GB of disk.
Two options make it quick:

- `--inflate` crawls 15,000 pages, repeats them in the store and the frontier up to `--pages`, and crawls 15,000 more.
- `--unread` reads only a few pages, which lend their text to all others. What is left is the coordinator.

The crawl ends by dying, is resumed and stopped, and is resumed again. Making the pages is not counted in any figure,
but its cost is shown: it never changes, so it tells whether the computer was slower in one stretch than in another.
"""

import argparse
import asyncio
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from dataclasses import replace
from math import inf
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np

from benchmarks.generated_web import GeneratedTransport, GeneratedWeb
from benchmarks.inflation import inflate
from semcrawl.api.arguments import opened
from semcrawl.api.crawling import Crawler
from semcrawl.engine.checkpoint import CHECKPOINT_NAME
from semcrawl.engine.urlbook import url_key
from semcrawl.engine.worker import Worker
from semcrawl.garbage import collect_seldom
from semcrawl.store.database import DATABASE_NAME
from semcrawl.visits import Job, Visit
from semcrawl.web.fetching import Fetcher

HOSTS = 20_000
PAGES = 400_000_000  # so many that a crawl of 500,000 comes to know 5 million
STRETCH = 5_000  # pages between looks at the clock
FIRST_FIGURE = 3 * STRETCH  # for the pages around the 10,000th
LENT_PAGES = 300  # of each subject


class Meter(Worker):
    """The real worker on the generated web, which notes the CPU as it goes and dies at the last page."""

    def __init__(self, config, topic, web: GeneratedWeb, options: argparse.Namespace, die_at: float) -> None:
        self._web, self._options, self._die_at = web, options, die_at
        started = time.process_time()
        self._transport = GeneratedTransport(web)
        self._transport.cpu_seconds += time.process_time() - started
        super().__init__(config, topic, Fetcher(config.network, config.hosts, self._transport))
        self._lenders: dict[bool, list[Visit]] = {False: [], True: []}
        self._random = Random(0)
        self._pages = 0
        self._last_page_at, self._longest_pause = inf, 0.0
        self._marks: list[tuple[float, float]] = []

    def cpu_seconds(self) -> float:
        return time.process_time() - self._transport.cpu_seconds

    async def run(self, job: Job) -> Visit:
        if self._web.place(job.url) is None:
            return await super().run(job)
        visit = await (self._borrow(job) if self._options.unread else super().run(job))
        self._pages += 1
        now = time.thread_time()
        self._longest_pause, self._last_page_at = max(self._longest_pause, now - self._last_page_at), now
        if self._pages % STRETCH == 0:
            self._mark()
        return visit

    async def _borrow(self, job: Job) -> Visit:
        place = self._web.place(job.url)
        lenders = self._lenders[self._web.is_on_topic(place)]
        if len(lenders) < LENT_PAGES:
            lenders.append(await super().run(job))
            return lenders[-1]
        await asyncio.sleep(0)
        started = time.thread_time()
        visit, urls = self._random.choice(lenders), list(map(self._web.url, self._web.links(place)))
        urls = urls[: len(visit.content.link_urls)]
        content = replace(
            visit.content,
            document=replace(visit.content.document, url=job.url, title=job.url),
            link_urls=urls,
            link_keys=np.fromiter(map(url_key, urls), np.uint64),
            fingerprint=self._random.randbytes(len(visit.content.fingerprint)),
        )
        visit = replace(visit, content=content)
        self._transport.cpu_seconds += time.thread_time() - started
        return visit

    def _mark(self) -> None:
        self._marks.append((self.cpu_seconds(), self._transport.cpu_seconds))
        if self._pages == FIRST_FIGURE or self._pages % (10 * STRETCH) == 0 or self._pages >= self._die_at:
            # Over a fifth of the crawl, so that the rare rankings and checkpoints count in their true share.
            stretches = min(max(2, len(self._marks) // 5), len(self._marks) - 1)
            ours, making = np.subtract(self._marks[-1], self._marks[-1 - stretches]) / (stretches * STRETCH)
            print(
                f"pages {self._pages - stretches * STRETCH:,} to {self._pages:,} of this run: "
                f"{1 / ours:.0f} per CPU-second ({ours * 1000:.2f} ms each; making one took {making * 1000:.3f}), "
                f"peak {peak_megabytes():.0f} MB, longest pause {self._longest_pause:.2f} CPU s",
                flush=True,
            )
        if self._pages >= self._die_at:
            os._exit(0)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def crawl(folder: Path, options: argparse.Namespace, name: str, max_pages: int = PAGES, die_at: float = inf) -> None:
    """With no limit, it only starts and stops."""
    collect_seldom()  # as the command does
    web = GeneratedWeb(HOSTS, PAGES)
    config = web.config(seeds=20, delay=0)  # with no allow_networks, so nothing can reach a socket
    meters = []

    def make_worker(config, topic) -> Meter:
        meters.append(Meter(config, topic, web, options, die_at))
        return meters[0]

    with patch("semcrawl.engine.placement.make_worker", make_worker):
        started = time.monotonic()
        with Crawler(config, folder, strategy=options.strategy, max_pages=max_pages) as crawler:
            cpu, wall = meters[0].cpu_seconds(), time.monotonic() - started
            print(f"{name}: {cpu:.1f} s of CPU ({wall:.1f} s by the clock), peak {peak_megabytes():.0f} MB", flush=True)
            if max_pages < PAGES or die_at < inf:
                crawler.wait()


def in_new_process(work, *arguments, **options) -> None:
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments, kwargs=options)
    process.start()
    process.join()
    if process.exitcode:
        sys.exit(process.exitcode)


def describe(folder: Path, with_disk: bool = True) -> None:
    with opened(folder) as database:
        pages, on_topic = database.execute("SELECT count(*), sum(relevance >= 0.5) FROM pages").fetchone()
        (urls,) = database.execute("SELECT max(id) + 1 FROM urls").fetchone()
        (links,) = database.execute("SELECT sum(length(targets)) / 4 FROM links").fetchone()
    files = folder / DATABASE_NAME, folder / CHECKPOINT_NAME
    print(f"{pages:,} pages ({on_topic / pages:.0%} on topic), {urls:,} URLs, {links:,} links")
    if with_disk:
        print(", ".join(f"{path.name}: {path.stat().st_size / pages / 1000:.1f} KB a page" for path in files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500_000, help=f"a multiple of {STRETCH}, and at least twice that")
    parser.add_argument("--inflate", action="store_true")
    parser.add_argument("--unread", action="store_true")
    parser.add_argument("--strategy")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.inflate:
            in_new_process(crawl, folder, options, "start", max_pages=FIRST_FIGURE)
            describe(folder)
            in_new_process(inflate, folder, options.pages // FIRST_FIGURE)
            in_new_process(crawl, folder, options, "resume after a stop", die_at=FIRST_FIGURE)
        else:
            in_new_process(crawl, folder, options, "start", die_at=options.pages)
        in_new_process(crawl, folder, options, "resume after a kill")
        if not options.inflate:
            in_new_process(crawl, folder, options, "resume after a stop")
        describe(folder, with_disk=not options.inflate)


if __name__ == "__main__":
    main()
