"""Times every command and its Python call, on the demo and on a large crawl: `python -m benchmarks.commands [DIR]`.

DIR is copied, never changed. Without it a crawl is generated. A command's time includes its start-up; the calls share
one process, which has imported semcrawl. Every fetch is answered from the demo's archive, so nothing uses the network.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import tomlkit

import semcrawl as sc
from benchmarks.large_crawl import make_crawl
from semcrawl.api.demonstration import prepare_demo
from semcrawl.api.topic_files import find_target
from semcrawl.cli.output import show_table
from tests.workbench.support import workbench

DIR, CONFIG, PAGE = "crawl", "topic.toml", "page.txt"
SEED = "http://menhu.example/"
MORE_PAGES = 20  # that a resumed crawl fetches
Steps = dict[str, Callable[[], object] | None]  # a command, or with no command a name in brackets, and its call

WITHOUT_A_CRAWL: Steps = {
    "--help": None,
    "demo --out new-demo": lambda: sc.run_demo("new-demo"),
    "strategies": sc.strategies,
    f"compare {CONFIG} -s bfs,adaptive": lambda: sc.compare(CONFIG, strategies="bfs,adaptive", out="comparison"),
    "topic new 戏曲 --ontology traditional-culture": lambda: sc.new_topic("戏曲", ontologies=["traditional-culture"]),
    f"topic new 京剧 --from {PAGE}": lambda: sc.topic_from_examples(PAGE, "京剧"),
    f"topic show {CONFIG}": lambda: sc.outline_topic(CONFIG),
    f"topic merge {CONFIG} -o merged.owl": lambda: sc.merge_topic(CONFIG, "merged.owl"),
    f"score {CONFIG} {PAGE}": lambda: list(sc.score_files(CONFIG, PAGE)),
    "similar 春节": lambda: sc.similar_words("春节"),
    f"seeds {CONFIG} --from seeds.txt": lambda: sc.find_seeds(CONFIG, "seeds.txt"),
}
ON_A_CRAWL: Steps = {
    f"crawl {CONFIG} --out {DIR}": lambda: sc.crawl(CONFIG, DIR),
    f"status {DIR}": lambda: sc.status(DIR),
    f"why {DIR} {SEED}": lambda: sc.why(DIR, SEED),
    f"log {DIR}": lambda: list(sc.fetch_log(DIR)),
    f"export {DIR}": lambda: sum(1 for _ in sc.pages(DIR)),
    f"export {DIR} -o pages.csv": lambda: sc.export(DIR, "pages.csv"),
    f"search {DIR} 书法": lambda: sc.search(DIR, "书法"),  # it indexes what is new
    f"search {DIR} 京剧": lambda: sc.search(DIR, "京剧"),
    f"search {DIR} 戏曲 --widen": lambda: sc.search(DIR, "戏曲", widen=True),
    "(page_count)": lambda: sc.page_count(DIR),
    "(concept_counts)": lambda: sc.concept_counts(DIR),
    "(best_hosts)": lambda: sc.best_hosts(DIR),
    "(harvest_curve)": lambda: sc.harvest_curve(DIR),
    "(site_graph)": lambda: sc.site_graph(DIR),
    f"sample {DIR} --from fetched -o sheet.csv": lambda: sc.sample(DIR, "sheet.csv", source="fetched"),
    f"label {DIR} sheet.csv": lambda: sc.import_labels(DIR, "sheet.csv"),
    "(next_to_label)": lambda: sc.next_to_label(DIR, "another"),
    f"precision {DIR}": lambda: sc.precision(DIR),
    f"export {DIR} -o report.html": lambda: sc.export(DIR, "report.html"),
    f"ui {DIR}": None,  # until its first answer
    f"refresh {DIR} --max-requests 20": lambda: sc.refresh(DIR, max_requests=20),
    f"suggest {DIR}": lambda: sc.suggest(DIR),
    f"topic show {DIR}": lambda: sc.outline_topic(DIR),
    f"topic add {DIR} 茂腔 柳腔": lambda: sc.add_words(DIR, ["茂腔", "柳腔"]),
    f"topic remove {DIR} 柳腔": lambda: sc.remove_words(DIR, ["柳腔"]),
    "(preview_edits)": lambda: sc.preview_edits(DIR),
    f"rescore {DIR}": lambda: sc.rescore(DIR),
    f"topic history {DIR}": lambda: sc.topic_history(DIR),
    f"topic restore {DIR} 1": lambda: sc.restore_topic(DIR, 1),
}


def prepare(crawl: Path, archive: Path) -> None:
    """Fill the current folder with a copy of a crawl, and the files that the steps name."""
    shutil.copytree(crawl, DIR)
    status, topic = sc.status(DIR), find_target(DIR).config.topic
    settings = {
        "topic": topic.model_dump(mode="json", exclude_none=True, exclude={"refinements"}),
        "crawl": {"seeds": [SEED], "strategy": status.strategy, "max_pages": status.fetched + MORE_PAGES},
        "network": {"replay": str(archive)},
    }
    Path(CONFIG).write_text(tomlkit.dumps(settings), "utf-8")
    Path(PAGE).write_text("\n".join(page.text for page in sc.pages(DIR, limit=3)), "utf-8")
    Path("seeds.txt").write_text(SEED, "utf-8")


def judge(sheet: Path) -> None:
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [f"{row['id']},{number % 2}\n" for number, row in enumerate(csv.DictReader(file))]
    sheet.write_text("".join(["id,relevant\n", *rows]), "utf-8")


def run_command(words: str) -> float:
    start = time.perf_counter()
    if words.startswith("ui "):
        with workbench(DIR) as client:
            client.get("api/state").raise_for_status()
            return time.perf_counter() - start
    command = [sys.executable, "-X", "utf8", "-m", "semcrawl", *words.split()]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8", check=False)
    # Most pages of a large crawl are not in the demo's archive, and a refresh says so with 1.
    if done.returncode > words.startswith("refresh "):
        raise SystemExit(f"semcrawl {words}\n{done.stderr}")
    return time.perf_counter() - start


def run_call(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(steps: Steps, crawl: Path, archive: Path, as_commands: bool) -> dict[str, str]:
    """Each step's elapsed seconds and, in brackets, its CPU seconds. Each step sees what the earlier ones did."""
    times = {}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        prepare(crawl, archive)
        for words, call in steps.items():
            if words.startswith("(") if as_commands else call is None:
                continue
            if words.startswith("label "):
                judge(Path("sheet.csv"))
            cpu = sum(os.times()[:4])
            seconds = run_command(words) if as_commands or call is None else run_call(call)
            times[words] = f"{seconds:.2f} ({sum(os.times()[:4]) - cpu:.2f})"
            print(words, times[words], file=sys.stderr)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", nargs="?", type=Path, metavar="DIR")
    parser.add_argument("--pages", type=int, default=100_000, help="of the generated crawl; 0 for the demo alone")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        config, small = prepare_demo(Path(scratch, "demo")), Path(scratch, "small")
        archive = config.with_suffix(".warc")
        sc.crawl(config, small, max_pages=40)
        crawls = {"demo": (WITHOUT_A_CRAWL | ON_A_CRAWL, small)}
        if options.large or options.pages:
            large = (options.large or Path(scratch, "large")).absolute()
            if not options.large:
                make_crawl(large, options.pages)
            crawls[f"{sc.status(large).fetched:,} pages"] = ON_A_CRAWL, large
        columns = {
            f"{name}: {'command' if as_commands else 'call'}": measure(steps, crawl, archive, as_commands)
            for name, (steps, crawl) in crawls.items()
            for as_commands in (True, False)
        }
    rows = [(words, *(column.get(words, "-") for column in columns.values())) for words in WITHOUT_A_CRAWL | ON_A_CRAWL]
    show_table(("elapsed (CPU) seconds", *columns), rows)


if __name__ == "__main__":
    main()
