"""Pages fetched until half and four fifths of a topic are found, live, with the Scrapy peer beside it.

python -m benchmarks.yields --peer-python PYTHON      a Python that has scrapy and jieba; the peer takes minutes
python -m benchmarks.yields --no-peer --delay 0.05 --latency 0.05

testweb serves each web on loopback, port 8800, and judges a crawler by the requests that reach it.
"""

import argparse
import subprocess
import sys
from statistics import geometric_mean, mean, median

from benchmarks.testweb import CRAWL, TASKS, scrapy, until_80

AVERAGES = {"harvest_at_r": mean, "pages_to_50": geometric_mean, "pages_to_80": geometric_mean, "wall_s": mean}


def cell(figures: dict[str, float]) -> str:
    return "{harvest_at_r:.2f} / {pages_to_50:.0f} / {pages_to_80:.0f} / {wall_s:.1f}".format_map(figures)


def commands(options: argparse.Namespace) -> dict[str, list[str]]:
    ours = list(CRAWL)
    ours += ["--strategy", options.strategy] if options.strategy else []
    ours += ["--delay", str(options.delay)] if options.delay else []
    found = {options.strategy or "semcrawl": ours}
    if not options.no_peer:
        if subprocess.run([options.peer_python, "-c", "import scrapy, jieba"], capture_output=True).returncode:
            sys.exit(f"{options.peer_python} lacks scrapy or jieba. Give --peer-python, or --no-peer.")
        found["Scrapy"] = scrapy(options.peer_python, "focused")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="*", metavar="TASK", default=TASKS)
    parser.add_argument("--runs", type=int, default=3, help="of each task; the median counts")
    parser.add_argument("--strategy", help="in place of the default")
    parser.add_argument("--delay", type=float, default=0, help="seconds between semcrawl's requests to one host")
    parser.add_argument("--latency", type=float, default=0, help="seconds before each answer")
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    crawlers = commands(options)

    print(f"Each cell is {' / '.join(AVERAGES)}.\n\n| Task | {' | '.join(crawlers)} |")
    print("|---" * (len(crawlers) + 1) + "|")
    medians = {name: [] for name in crawlers}
    for task in options.tasks:
        for name, command in crawlers.items():
            runs = [until_80(task, command, options.latency) for _ in range(options.runs)]
            medians[name].append({figure: median(each[figure] for each in runs) for figure in AVERAGES})
        print(f"| {task} | {' | '.join(cell(rows[-1]) for rows in medians.values())} |", flush=True)
    ours, *peers = means = [
        {figure: average([row[figure] for row in rows]) for figure, average in AVERAGES.items()}
        for rows in medians.values()
    ]
    print(f"| mean | {' | '.join(map(cell, means))} |")
    for peer in peers:
        to_50, to_80 = (peer[figure] / ours[figure] for figure in ("pages_to_50", "pages_to_80"))
        print(f"\nScrapy fetches {to_50:.1f} times as many pages to reach 50%, and {to_80:.1f} times to reach 80%.")


if __name__ == "__main__":
    main()
