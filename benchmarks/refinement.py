"""What one round of refinement gains on the six judged tasks, with the judgments playing the judge.

`python -m benchmarks.refinement round|two-keywords|no-labels|speed [TASK...]`

Each web is crawled once from its archive, and split in two by a hash of each document. A round sees one half and is
graded on the other. It takes some 20 seconds of CPU a task. The variable CRAWLS may name a folder in which the whole
crawls are kept for the next run.
"""

import lzma
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from zlib import crc32

import numpy as np
import tomlkit

from benchmarks.kept_pages import BORDERLINE, TESTWEB, grade, judgments
from semcrawl.api.crawling import crawl
from semcrawl.api.editing import AddConcept, preview_edits, save_edits
from semcrawl.api.refining import rescore
from semcrawl.api.suggesting import suggest
from semcrawl.config import load_config, override
from semcrawl.records import Document
from semcrawl.store.database import connect, transaction
from semcrawl.store.documents import stored_pages
from semcrawl.store.labels import write_labels
from semcrawl.store.pages import PageFilter
from semcrawl.store.samples import read_members
from semcrawl.store.topics import current_version, load_topic
from semcrawl.study.measuring.sampling import draw_sample
from semcrawl.topic import Topic, build_topic

LABELS = 200
SEED = int(os.environ.get("SEED", "0"))  # chooses the split, and the sample


def task_file(task: str) -> Path:
    return TESTWEB / "tasks" / f"{task}.toml"


def whole_crawl(task: str, scratch: Path) -> Path:
    """A crawl of all of a task's web."""
    web = task.partition("-")[0]
    folder, archive = scratch / web, scratch / f"{web}.warc"
    if not folder.exists():
        with lzma.open(TESTWEB / "webs" / f"{web}.warc.xz") as packed, archive.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        crawl(override(load_config(task_file(task)), "crawl", keep_bodies="on-topic"), folder, replay=archive)
        archive.unlink()
    return folder


def own_copy(task: str, scratch: Path, keywords: int | None = None) -> tuple[Path, Path]:
    """A copy of the whole crawl, and of the task's configuration in it. With fewer keywords, it has no ontology."""
    (crawls := Path(os.environ.get("CRAWLS", scratch))).mkdir(parents=True, exist_ok=True)
    folder = shutil.copytree(whole_crawl(task, crawls), scratch / task)
    config = tomlkit.parse(task_file(task).read_text("utf-8")).unwrap()
    if keywords:
        config["topic"] = {"name": config["topic"]["name"], "keywords": config["topic"]["keywords"][:keywords]}
    (folder / "task.toml").write_text(tomlkit.dumps(config), "utf-8")
    return folder, folder / "task.toml"


def hold_out_half(folder: Path) -> list[Document]:
    """Take half of the pages out of a crawl. Copies of a document, and its parts, go with it."""
    with closing(connect(folder)) as database:
        rows = database.execute(
            """SELECT pages.url_id, title || text FROM pages
               JOIN pages AS first ON first.url_id = coalesce(pages.copy_of, pages.part_of, pages.url_id)
               JOIN documents ON documents.fetch_id = first.fetch_id JOIN texts ON texts.fetch_id = first.fetch_id"""
        )
        held = {url_id for url_id, text in rows if crc32(text.encode()) >> SEED // 2 & 1 != SEED % 2}
        pages = [page for page in stored_pages(database, held) if page.url_id in held]
        with transaction(database):
            for table in ("pages", "documents", "texts"):
                database.executemany(f"DELETE FROM {table} WHERE fetch_id = ?", [[page.fetch_id] for page in pages])
            # No figure depends on the frontier, which takes time to rebuild.
            database.execute("DELETE FROM links WHERE fetch_id != (SELECT min(fetch_id) FROM pages)")
    return [page.document for page in pages]


def judge_a_sample(folder: Path, judged: dict[str, str]) -> None:
    with closing(connect(folder)) as database:
        members = read_members(database, draw_sample(database, LABELS, "fetched", True, PageFilter(), SEED))
        urls = dict(database.execute("SELECT id, url FROM urls"))
        verdicts = {None: "irrelevant", BORDERLINE: "unsure"}
        labels = {member.fetch_id: verdicts.get(judged.get(urls[member.url_id]), "relevant") for member in members}
        write_labels(database, "judgments", labels)


def current_topic(folder: Path) -> Topic:
    with closing(connect(folder)) as database:
        return load_topic(database, current_version(database).version)


def one_round(task: str, scratch: Path, keywords: int | None = None, labels: bool = True) -> list[float]:
    folder, config = own_copy(task, scratch, keywords)
    unseen = hold_out_half(folder)
    settings, vectors = load_config(config).topic, folder / "words.vec"
    rescore(folder, config)
    if labels:
        judge_a_sample(folder, judgments(task))
    suggest(folder, accept=True, save_vectors=vectors)
    rescore(folder, learn=labels)

    variants = settings, settings.model_copy(update={"vectors": vectors}), load_config(config).topic
    topics = [*map(build_topic, variants), current_topic(folder)]
    kept = [[page.url for page in unseen if topic.score(page).relevance >= topic.threshold] for topic in topics]
    urls = {page.url for page in unseen}
    judged = {url: document for url, document in judgments(task).items() if url in urls}
    start, with_vectors, suggested, learned = (grade(urls, judged) for urls in kept)
    strict = grade(kept[-1], judged, strict=True)
    return [start[2], suggested[2], learned[2], strict[2], start[0], with_vectors[0], with_vectors[2]]


def timed(*arguments: object) -> tuple[float, float]:
    """The wall and CPU seconds of a command, start-up included. Windows does not tell the second."""
    start, spent = perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "semcrawl", *map(str, arguments)], check=True, capture_output=True)
    return perf_counter() - start, sum(os.times()[2:4]) - spent


def speeds(task: str, scratch: Path) -> Iterator[tuple[str, Sequence[float]]]:
    folder, config = own_copy(task, scratch)
    rescore(folder, config)
    judge_a_sample(folder, judgments(task))
    edits = [AddConcept("校史")]
    start, spent = perf_counter(), sum(os.times()[:2])
    preview_edits(folder, edits)
    yield "preview of a new term", (perf_counter() - start, sum(os.times()[:2]) - spent)
    save_edits(folder, edits)
    yield "rescore", timed("rescore", folder)
    yield "suggest --accept", timed("suggest", folder, "--accept")
    yield "rescore --learn", timed("rescore", folder, "--learn")


def print_table(columns: str, rows: Iterator[tuple[str, Sequence[float]]], mean: bool = True) -> None:
    print(f"| | {columns} |\n" + "|---" * (columns.count("|") + 2) + "|")
    seen = []
    for name, figures in rows:
        seen.append(figures)
        print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in figures), "|", flush=True)
    if mean:
        print("| mean |", " | ".join(f"{figure:.3f}" for figure in np.mean(seen, axis=0)), "|")


def main(part: str, tasks: Sequence[str], scratch: Path) -> None:
    every = tasks or sorted(path.stem for path in (TESTWEB / "tasks").glob("*.toml"))
    if part in ("round", "two-keywords", "no-labels"):
        columns = "F1 | With suggestions | And a model | Strict F1 | Precision | Precision, vectors | F1, vectors"
        keywords = 2 if part == "two-keywords" else None
        print_table(columns, ((task, one_round(task, scratch, keywords, part != "no-labels")) for task in every))
    elif part == "speed":
        print_table("Wall, s | CPU, s", speeds(every[0], scratch), mean=False)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main("".join(sys.argv[1:2]), sys.argv[2:], Path(temporary))
