"""Search, overviews and exports on a crawl of 100,000 pages: `python -m benchmarks.large_store [--keep DIR]`."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from multiprocessing.synchronize import Event
from pathlib import Path

import numpy as np
import psutil

from benchmarks.large_crawl import PageMaker, make_crawl
from semcrawl.api import results
from semcrawl.api.exporting import FORMATS
from semcrawl.api.searching import search, update_index
from semcrawl.store.database import holds_crawl, own_folder
from semcrawl.store.pages import PageFilter
from semcrawl.store.search.index import INDEX_NAME

LIMIT_MS = 300
LIMIT_MB = 300
PAGES_A_SECOND = 100  # that the writer adds: a brisk polite crawl
QUERIES = [
    "的",
    "茶",
    "中国",
    "京剧",
    "戲曲",
    "传统文化",
    "中华人民共和国",
    "中国 发展 问题",
    '"Peking opera"',
    "china",
]


def questions(folder: Path) -> dict[str, list[Callable[[], object]]]:
    ask = partial(search, folder)
    filters = [PageFilter(concept="戏曲"), PageFilter(host="site1.example"), PageFilter(kind="article")]
    filters += [PageFilter(label="unlabelled"), PageFilter(concept="中国传统文化")]
    return {
        "search": [partial(ask, query) for query in QUERIES],
        "search, widened": [partial(ask, query, widen=True) for query in ("戏曲", "传统节日 中国", "中国传统文化")],
        "search, filtered": [partial(ask, "中国", which, offset=100) for which in filters],
        "pages": [lambda which=which: list(results.pages(folder, which, limit=20)) for which in filters],
        "page count": [partial(results.page_count, folder, which) for which in filters],
        "status": [partial(results.status, folder)],
        "concept counts": [partial(results.concept_counts, folder)],
        "best hosts": [partial(results.best_hosts, folder)],
        "harvest curve": [partial(results.harvest_curve, folder)],
        "site graph": [partial(results.site_graph, folder)],
    }


def time_questions(folder: Path, repeats: int, caption: str) -> bool:
    print(f"\n{caption}: milliseconds, over {repeats} calls each\n{'':18}median   p95   p95 of CPU")
    met = True
    for name, calls in questions(folder).items():
        times = []
        for number in range(repeats):
            start, cpu = time.perf_counter(), time.process_time()
            calls[number % len(calls)]()
            times.append((1000 * (time.perf_counter() - start), 1000 * (time.process_time() - cpu)))
        (median, _), (worst, cpu) = np.percentile(times, [50, 95], axis=0)
        print(f"{name:18}{median:6.0f}{worst:6.0f}{cpu:6.0f}{'  over the limit' * bool(worst > LIMIT_MS)}", flush=True)
        met &= bool(worst <= LIMIT_MS)
    return met


def keep_writing(folder: Path, started: Event, stop: Event) -> None:
    with own_folder(folder) as database:
        maker = PageMaker(database)
        started.set()
        while not stop.wait(0.2):
            for _ in range(PAGES_A_SECOND // 5):
                maker.add_page()
            maker.writer.commit()


@contextmanager
def writer_beside(folder: Path) -> Iterator[None]:
    """Another process adds pages to the crawl meanwhile."""
    context = get_context("spawn")
    started, stop = context.Event(), context.Event()
    writer = context.Process(target=keep_writing, args=(folder, started, stop))
    writer.start()
    try:
        if not started.wait(60):
            raise SystemExit("The writer did not start.")
        yield
    finally:
        stop.set()
        writer.join()


def measure_export(folder: Path, format: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        arguments = ["export", str(folder), "--all", "--format", format, "-o", str(Path(scratch, "out"))]
        process = psutil.Popen([sys.executable, "-m", "semcrawl", *arguments], stderr=subprocess.DEVNULL)
        peak = cpu = 0.0
        while process.poll() is None:
            peak, cpu = max(peak, process.memory_info().rss / 1e6), sum(process.cpu_times()[:2])
            time.sleep(0.05)
    print(f"{format:18}{peak:6.0f} MB{cpu:6.0f} s of CPU{'  failed' * bool(process.returncode)}", flush=True)
    return peak <= LIMIT_MB and not process.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the crawl here, or reuse it; it grows a little")
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=["queries", *FORMATS], default=["queries", *FORMATS])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, met = options.keep or Path(scratch), []
        if not holds_crawl(folder):
            make_crawl(folder, options.pages)
        print(f"{results.status(folder).pages:,} pages")
        if "queries" in options.only:
            start = time.process_time()
            update_index(folder)
            size = (folder / INDEX_NAME).stat().st_size / 1e6
            print(
                f"Indexing what was new took {time.process_time() - start:.1f} s of CPU. The index has {size:.0f} MB."
            )
            met.append(time_questions(folder, options.repeats, "At rest"))
            with writer_beside(folder):
                met.append(time_questions(folder, options.repeats, "While another process adds pages"))
        if formats := [name for name in options.only if name in FORMATS]:
            print("\nExports of every page: peak resident memory, sampled every 50 ms")
            met += [measure_export(folder, format) for format in formats]
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
