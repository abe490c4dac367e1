"""The workbench's views on a crawl of 100,000 pages: `python -m benchmarks.workbench [--keep DIR]`.

A view's time runs from its first request to its last answer, over HTTP, with the requests that the browser sends.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.large_crawl import make_crawl
from benchmarks.large_store import LIMIT_MS, QUERIES, writer_beside
from benchmarks.testweb import SHARED
from semcrawl.api.searching import update_index
from semcrawl.api.workspace import begin_topic
from semcrawl.store.database import holds_crawl
from tests.workbench.support import workbench

LARGE_ONTOLOGY = SHARED / "ontologies/samples/xiangshan-culture.owl"
FILTERS = [{}, {"concept": "戏曲"}, {"host": "site1.example"}, {"low": 0.9}, {"label": "unlabelled"}, {"offset": 2000}]
Views = dict[str, Callable[[], object]]


def crawl_views(client: httpx.Client) -> Views:
    def get(path: str, **params: object) -> dict:
        return client.get(f"api/{path}", params=params).raise_for_status().json()

    def post(path: str, **body: object) -> dict:
        return client.post(f"api/{path}", json=body).raise_for_status().json()

    def together(*requests: Callable[[], object]) -> None:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda request: request(), requests))

    def judge() -> None:
        post("label", url_id=get("judge")["progress"]["page"]["url_id"], verdict=random.choice(verdicts))

    def pages(**params: object) -> None:
        for hit in get("pages", **params)["results"]["hits"][:1]:
            get(f"pages/{hit['url_id']}")

    filters, queries, verdicts = cycle(FILTERS), cycle(QUERIES), ["relevant", "irrelevant"]
    post("sample", size=400, source="fetched")
    return {
        "Crawl": lambda: (get("settings"), get("crawl")),
        "Topic": lambda: together(lambda: post("topic/tree", steps=[]), lambda: get("topic/counts")),
        "Pages": lambda: pages(**next(filters)),
        "Pages, searched": lambda: pages(q=next(queries)),
        "Judge, a label": judge,
        "Judge, precision": lambda: (get("judge"), get("precision")),
        "Map": lambda: get("map"),
        "Export": lambda: get("export/count"),
    }


def ontology_views(client: httpx.Client) -> Views:
    def ask(path: str, steps: list[dict[str, str]], **body: str) -> dict:
        return client.post(f"api/topic/{path}", json={"steps": steps, **body}).raise_for_status().json()

    ids = [row[0] for row in ask("tree", [])["nodes"]]
    print(f"\n{len(ids):,} concepts", end="")
    return {
        "Topic": lambda: ask("tree", []),
        "a concept": lambda: ask("concept", [], id=random.choice(ids)),
        "an edit": lambda: ask("tree", [{"edit": "AddAlias", "concept": random.choice(ids), "alias": "新别名"}]),
    }


def measure(views: Views, repeats: int, caption: str) -> bool:
    (server,) = (child for child in psutil.Process().children() if "ui" in child.cmdline())
    print(f"\n{caption}: milliseconds, over {repeats} calls each\n{'':18} first median   p95   p95 of the server's CPU")
    met = True
    for name, view in views.items():
        times = []
        for _ in range(repeats + 1):
            start, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
            view()
            times.append((1000 * (time.perf_counter() - start), 1000 * (sum(server.cpu_times()[:2]) - cpu)))
        (median, _), (worst, cpu) = np.percentile(times[1:], [50, 95], axis=0)
        late = bool(worst > LIMIT_MS)
        print(f"{name:18}{times[0][0]:6.0f}{median:7.0f}{worst:6.0f}{cpu:6.0f}{'  over the limit' * late}", flush=True)
        met &= not late
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="make or reuse the crawl here; it gains pages and labels"
    )
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=20)
    options = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "crawl")
        if not holds_crawl(folder):
            make_crawl(folder, options.pages)
        update_index(folder)
        with workbench(folder) as client:
            views = crawl_views(client)
            met = [measure(views, options.repeats, "At rest")]
            with writer_beside(folder):
                met.append(measure(views, options.repeats, "While another process adds pages"))
        begin_topic(Path(scratch, "topic"), "香山文化", ontologies=[str(LARGE_ONTOLOGY)])
        with workbench(Path(scratch, "topic")) as client:
            met.append(measure(ontology_views(client), options.repeats, "A large ontology"))
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
