"""The gain from more workers, the coordinator's CPU a page, and the yield with workers and on Ray.

`python -m benchmarks.workers` needs a quiet Linux machine. It runs in a network namespace of its own, as Ray must.
Other options, such as `--strategy NAME`, go to every crawl.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean, mean

import psutil

from benchmarks.generated_web import serving
from benchmarks.local_cluster import SEALED, is_sealed, two_nodes
from benchmarks.slow_servers import crawl_command
from benchmarks.testweb import CRAWL, TASKS, until_80

HOSTS = 1000
RUNS = 2  # of each task


def measure_speed(name: str, pages: int, options: list[str]) -> tuple[float, float]:
    """Pages a second with start-up, and in the last three quarters of the crawl."""
    with serving(HOSTS, 10_000_000, skewed=False) as served, tempfile.TemporaryDirectory() as scratch:
        config = served.web.config(seeds=20, delay=0, allow_networks=["127.0.0.0/8"])
        command = crawl_command(config, Path(scratch), "--max-pages", str(pages), *options)
        samples, started = [], time.monotonic()
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as crawler:
            while crawler.poll() is None:
                with suppress(psutil.Error):
                    samples.append((time.monotonic(), sum(crawler.cpu_times()[:2])))
                time.sleep(0.05)
        seconds = time.monotonic() - started
    starts = sorted(exchange.start for exchange in served.log if served.web.place(exchange.url))
    if len(starts) < pages:
        sys.exit(f"{name}: the crawl failed")
    steady = starts[pages // 4 :]
    own = [cpu for at, cpu in samples if steady[0] <= at <= steady[-1]]
    rates = pages / seconds, len(steady) / (steady[-1] - steady[0])
    print(
        f"{name}: {rates[0]:.0f} pages a second with start-up, {rates[1]:.0f} under way; the coordinator's process "
        f"{(own[-1] - own[0]) / len(steady) * 1000:.2f} ms a page; "
        f"the server {served.cpu_seconds / seconds / os.cpu_count():.0%} of all CPU",
        flush=True,
    )
    return rates


def measure_yield(name: str, tasks: list[str], options: list[str]) -> tuple[float, float]:
    runs = [until_80(task, [*CRAWL, *options]) for task in tasks for _ in range(RUNS)]
    harvest, pages = mean(run["harvest_at_r"] for run in runs), geometric_mean(run["pages_to_80"] for run in runs)
    print(f"{name}: harvest {harvest:.3f}, {pages:.0f} pages to 80% recall", flush=True)
    return harvest, pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--tasks", nargs="+", default=TASKS)
    parser.add_argument("--only", choices=["speed", "yield"])
    parser.add_argument("--no-ray", action="store_true")
    options, common = parser.parse_known_args()
    if not is_sealed():
        sys.exit(subprocess.run([*SEALED, sys.executable, "-m", "benchmarks.workers", *sys.argv[1:]]).returncode)
    figures: dict[str, dict[str, float]] = {}

    def measure(name: str, *own: str) -> None:
        found = figures[name] = {}
        if options.only != "yield":
            found["speed with start-up"], found["under way"] = measure_speed(name, options.pages, [*own, *common])
        if options.only != "speed":
            found["harvest"], found["pages to 80%"] = measure_yield(name, options.tasks, [*own, *common])

    measure("one process", "--workers", "1")
    measure("two workers", "--workers", "2")
    if find_spec("ray") and not options.no_ray:
        with two_nodes() as (cluster, _):
            measure("Ray, two nodes", "--ray", cluster.address)
    alone = figures.pop("one process")
    for name, found in figures.items():
        print(f"{name} over one process:", ", ".join(f"{key} {found[key] / alone[key]:.2f}×" for key in found))


if __name__ == "__main__":
    main()
