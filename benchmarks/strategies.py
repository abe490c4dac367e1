"""Every strategy on the six judged tasks. It rewrites the tables and the plot in docs/strategies.md.

python -m benchmarks.strategies              all strategies from five choices of seeds: some twenty CPU minutes
python -m benchmarks.strategies NAME ...     only these, whose new runs take the place of their stored ones
python -m benchmarks.strategies --speed      `compare` with all strategies on one web, timed
"""

import argparse
import asyncio
import csv
import lzma
import random
import re
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import geometric_mean, mean

from benchmarks.kept_pages import TESTWEB
from benchmarks.testweb import TASKS
from semcrawl.api.comparing import compare
from semcrawl.config import load_config, override
from semcrawl.frontier.strategies import BUILT_IN
from semcrawl.settings import Config
from semcrawl.study.comparison.contenders import Contender, line_up
from semcrawl.study.comparison.judgments import Judgments, read_judgments
from semcrawl.study.comparison.report import markdown_table, write_plot
from semcrawl.study.comparison.running import Comparison, run_comparison
from semcrawl.urls import identity
from semcrawl.web.replay import ReplayTransport

DOCS = Path(__file__).parents[1] / "docs"
RUNS = DOCS / "strategies.csv"
CHINESE_TASKS = [task for task in TASKS if not task.startswith("wiki")]
SEMANTIC = "semantic-pagerank"
CLASSIC = ("bfs", "pagerank", "content-pagerank", SEMANTIC)  # from the task's own seed, these run without a cap
FIGURES = ("harvest_at_r", "pages_to_50", "pages_to_80")
COLUMNS = ("strategy", "task", "choice", "seed", *FIGURES)
SEED_CHOICES = 5
CAP = 1500  # pages a run; one that has not reached a recall by then counts as this many
TRIAL_PAGES = 60  # a seed from which a crawl ends sooner is a dead end, and is passed over
SHOWN_TASK = "portal-culture"

_scratch = tempfile.TemporaryDirectory()


@cache
def archive(web: str) -> Path:
    path = Path(_scratch.name, f"{web}.warc")
    with lzma.open(TESTWEB / "webs" / f"{web}.warc.xz") as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)
    return path


def open_task(task: str) -> tuple[Config, Judgments]:
    config = override(load_config(TESTWEB / "tasks" / f"{task}.toml"), "network", replay=archive(task.split("-")[0]))
    return config, read_judgments(TESTWEB / "judgments" / f"{task}.tsv")


def run(config: Config, contenders: list[Contender], judgments: Judgments) -> Comparison:
    return asyncio.run(run_comparison(config, contenders, judgments, stop_at=0.8))


def seeded(config: Config, judgments: Judgments, count: int) -> list[Config]:
    """The task's own seed, and then pages off the topic, drawn at random."""
    if count == 1:
        return [config]
    urls = sorted(ReplayTransport([config.network.replay]).urls())
    random.Random(0).shuffle(urls)
    judged = {*judgments.documents, *judgments.borderline}
    drawn = [override(config, "crawl", seeds=[url]) for url in urls[:60] if identity(url) not in judged]
    trials = [line_up(override(each, "crawl", max_pages=TRIAL_PAGES), ["bfs"])[0] for each in drawn[: 3 * count]]
    results = run(config, trials, judgments).results
    alive = [each for each, result in zip(drawn, results, strict=False) if len(result.urls) == TRIAL_PAGES]
    return [config, *alive][:count]


def publish(name: str, text: str) -> None:
    """Print the text, and put it between its two marks in the docs."""
    print(text)
    page = DOCS / "strategies.md"
    between = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page.write_text(between.sub(lambda _: f"\n{text}\n", page.read_text("utf-8")), "utf-8")


def measure(task: str, strategies: list[str], seed_count: int) -> Iterator[dict]:
    config, judgments = open_task(task)
    sources = ["lexicon", "ontology"] if config.topic.ontologies else ["lexicon"]
    choices, contenders = [], []
    for number, choice in enumerate(seeded(config, judgments, seed_count)):
        for name in strategies:
            capped = choice if name in CLASSIC and not number else override(choice, "crawl", max_pages=CAP)
            rows = line_up(capped, [name], sources if name == SEMANTIC and task in CHINESE_TASKS else [])
            contenders += rows
            choices += [number] * len(rows)
    found = run(config, contenders, judgments)
    if task == SHOWN_TASK and set(strategies) == set(BUILT_IN):
        shown = [row for number, row in zip(choices, found.results, strict=True) if not (number or row.without)]
        write_plot(replace(found, results=shown), DOCS / "images" / "strategies.png")
    for number, contender, result in zip(choices, contenders, found.results, strict=True):
        figures = round(result.harvest_at_r, 3), result.pages_to(0.5), result.pages_to(0.8)
        yield dict(zip(COLUMNS, (result.name, task, number, contender.config.crawl.seeds[0], *figures), strict=True))


def stored() -> list[dict]:
    return list(csv.DictReader(RUNS.read_text("utf-8").splitlines())) if RUNS.exists() else []


def store(rows: list[dict]) -> None:
    """In place of the earlier runs of those strategies on those tasks."""
    renewed = {(row["strategy"], row["task"]) for row in rows}
    kept = [row for row in stored() if (row["strategy"], row["task"]) not in renewed]
    with RUNS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted(kept + rows, key=lambda row: (row["strategy"], row["task"])))


class Runs:
    """The stored runs, from the choices of seeds that every strategy has tried on every task."""

    def __init__(self) -> None:
        rows = stored()
        self.seed_count = min(Counter((row["strategy"], row["task"]) for row in rows).values())
        self.rows = [row for row in rows if int(row["choice"]) < self.seed_count]
        self.tasks = sorted({row["task"] for row in rows})

    def of(self, strategy: str, task: str | None = None) -> list[dict]:
        """The first is from the task's own seed."""
        return [row for row in self.rows if row["strategy"] == strategy and task in (None, row["task"])]

    def pages(self, figure: str, strategy: str, task: str | None = None) -> list[int]:
        return [min(int(row[figure] or CAP), CAP) for row in self.of(strategy, task)]

    def to_80(self, strategy: str, task: str | None = None) -> float:
        return geometric_mean(self.pages("pages_to_80", strategy, task))


def harvest(rows: list[dict]) -> float:
    return mean(float(row["harvest_at_r"]) for row in rows)


def ranking_table(runs: Runs) -> str:
    ranking = sorted(filter(runs.of, BUILT_IN), key=runs.to_80)
    rows = [
        [
            name,
            f"{harvest(runs.of(name)):.2f}",
            round(geometric_mean(runs.pages("pages_to_50", name))),
            round(runs.to_80(name)),
            f"{runs.pages('pages_to_80', name).count(CAP)} of {len(runs.of(name))}",
            *(round(runs.to_80(name, task)) for task in runs.tasks),
        ]
        for name in ranking
    ]
    if "adaptive" in ranking:
        ratios = (runs.to_80("adaptive", task) / min(runs.to_80(name, task) for name in ranking) for task in runs.tasks)
        rows.append(["adaptive ÷ the task's best", "", "", "", "", *(f"{ratio:.2f}" for ratio in ratios)])
    header = ["Strategy", *FIGURES, "capped", *runs.tasks]
    return f"Choices of seeds for each task: {runs.seed_count}.\n\n{markdown_table(header, rows)}"


def classic_table(runs: Runs) -> str:
    def cell(row: dict) -> str:
        return f"{harvest([row]):.2f} / {row['pages_to_50'] or '-'} / {row['pages_to_80'] or '-'}"

    rows = ([task, *(cell(runs.of(name, task)[0]) for name in CLASSIC)] for task in runs.tasks)
    return markdown_table(["Task", *CLASSIC], rows)


def expansion_table(runs: Runs) -> str:
    names = ["content-pagerank", f"{SEMANTIC} without ontology", f"{SEMANTIC} without lexicon", SEMANTIC]
    # A topic that names no ontology is as it would be without one.
    chinese = [task for task in runs.tasks if task in CHINESE_TASKS]
    table = {task: [runs.of(name, task) or runs.of(SEMANTIC, task) for name in names] for task in chinese}
    rows = [[task, *(f"{harvest(cell[:1]):.3f}" for cell in cells)] for task, cells in table.items()]
    for count in sorted({1, runs.seed_count}):
        label = "mean" if count == 1 else f"mean over {count} choices of seeds"
        base, *means = (mean(harvest(cell[:count]) for cell in column) for column in zip(*table.values(), strict=True))
        rows.append([label, f"{base:.3f}", *(f"{value:.3f} ({value / base - 1:+.1%})" for value in means)])
    return markdown_table(["Task", "keywords", "lexicon alone", "ontology alone", "both"], rows)


def speed() -> None:
    config, _ = open_task(SHOWN_TASK)
    wall, cpu = time.monotonic(), time.process_time()
    found = compare(config, judgments=TESTWEB / "judgments" / f"{SHOWN_TASK}.tsv")
    wall, cpu = time.monotonic() - wall, time.process_time() - cpu
    pages = sum(len(result.urls) for result in found.results)
    publish(
        "speed",
        f"`compare` ran {len(found.results)} strategies on `{SHOWN_TASK}`, each until it had found everything or run "
        f"out of links:\n{pages:,} fetches in {cpu:.0f} CPU seconds, and {wall:.0f} seconds by the clock.\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("strategies", nargs="*", metavar="NAME", default=list(BUILT_IN))
    parser.add_argument("--seeds", type=int, default=SEED_CHOICES, help="choices of seeds")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    if options.speed:
        speed()
        return
    for task in TASKS:
        store(list(measure(task, options.strategies, options.seeds)))
        print(f"{task} is done, after {time.process_time():.0f} CPU seconds", flush=True)
    for name, table in (("all", ranking_table), ("classic", classic_table), ("expansion", expansion_table)):
        publish(name, table(Runs()))


if __name__ == "__main__":
    main()
