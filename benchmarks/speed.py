"""Pages per CPU-second over whole webs, start-up included, beside Scrapy.

`python -m benchmarks.speed --peer-python PYTHON`, where that Python has `scrapy` and `jieba`. It also times `--help`
and the first request, and checks that no page was fetched twice.
"""

import argparse
import socket
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.testweb import CRAWL, judged, scrapy

TASKS = ("portal-culture", "campus-culture", "wiki-astronomy")
SEMCRAWL = [sys.executable, "-m", "semcrawl"]


def seconds_to_help() -> float:
    started = time.perf_counter()
    subprocess.run([*SEMCRAWL, "--help"], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def seconds_to_first_request() -> float:
    with socket.create_server(("127.0.0.1", 0)) as server, tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "topic.toml")
        config.write_text(
            f'[topic]\nkeywords = ["传统文化", "国学"]\nontologies = ["traditional-culture"]\n'
            f'[crawl]\nseeds = ["http://127.0.0.1:{server.getsockname()[1]}/"]\n'
            f'[network]\nallow_networks = ["127.0.0.1/32"]\n',
            "utf-8",
        )
        server.settimeout(30)
        started = time.perf_counter()
        with subprocess.Popen([*SEMCRAWL, "crawl", config, "--out", Path(scratch, "crawl")]) as crawler:
            try:
                with server.accept()[0] as connection:
                    connection.recv(1)
                    return time.perf_counter() - started
            finally:
                crawler.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", help="without it, only semcrawl is run")
    parser.add_argument("--peers", nargs="+", default=["plain", "focused"], choices=["plain", "focused"])
    parser.add_argument("--runs", type=int, default=3, help="in turn with the peer; the focused one runs once")
    options = parser.parse_args()
    print(f"--help: {median(seconds_to_help() for _ in range(5)):.2f} s")
    print(f"first request: {median(seconds_to_first_request() for _ in range(5)):.2f} s")
    commands = {"semcrawl": [*CRAWL, "--no-browser"]}  # as without the extra
    for mode in options.peers if options.peer_python else ():
        commands[f"Scrapy {mode}"] = scrapy(options.peer_python, mode)
    rates: dict[str, list[float]] = {name: [] for name in commands}
    for task in TASKS:
        runs: dict[str, list[float]] = {name: [] for name in commands}
        for turn, name in product(range(options.runs), commands):
            if turn == 0 or name != "Scrapy focused":
                figures = judged(task, commands[name])
                runs[name].append(figures["pages"] / figures["cpu_s"])
                counts = ", ".join(f"{key} {figures[key]}" for key in ("pages", "repeats", "missing", "cpu_s"))
                print(f"{task}, {name}: {runs[name][-1]:.0f} pages per CPU-second ({counts})", flush=True)
        for name, values in runs.items():
            rates[name].append(median(values))
        print(f"{task}, medians:", ", ".join(f"{name} {values[-1]:.0f}" for name, values in rates.items()))
    ours = geometric_mean(rates["semcrawl"])
    for name, values in rates.items():
        print(f"geometric mean, {name}: {geometric_mean(values):.0f} (semcrawl: {ours / geometric_mean(values):.2f}×)")


if __name__ == "__main__":
    main()
