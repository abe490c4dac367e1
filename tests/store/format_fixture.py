"""Saves a small crawl in today's format, for later releases to open: `python -m tests.store.format_fixture`.

It is the demo site, stopped midway, under two versions of its topic, with a model-labelled sample.
"""

import json
import sqlite3
import tempfile
import zlib
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import semcrawl
from semcrawl.api.demonstration import ARCHIVE_NAME, CONFIG_NAME, prepare_demo
from semcrawl.store.database import DATABASE_NAME, FORMAT_VERSION, set_meta
from semcrawl.store.pages import EVERY_PAGE

FOLDER = Path(__file__).with_name("formats")
PAGES = 40
SAMPLED = 20
JUDGE = "model"
# The model's labels: the other sites are about the topic throughout, and the general portal only in these pages.
PORTAL = "http://menhu.example/"
RELEVANT_IN_PORTAL = {f"{PORTAL}wenhua/jieqi.html", f"{PORTAL}wenhua/miaohui.html"}


def facts(folder):
    """What a crawl holds, as it must be read by every later release."""
    status, labels = semcrawl.status(folder), semcrawl.settled_labels(folder)
    pages = list(semcrawl.pages(folder, EVERY_PAGE))
    return {
        "status": {
            name: getattr(status, name) for name in ("fetched", "on_topic", "copies", "queued", "topic_version")
        },
        "tries": len(list(semcrawl.fetch_log(folder))),
        "samples": [[each.source, each.seed, each.size, each.population] for each in semcrawl.samples(folder)],
        "precision": semcrawl.precision(folder).precision,
        "pages": {page.url: f"{page.title} {page.relevance} {zlib.crc32(page.text.encode())}" for page in pages},
        "labels": {page.url: labels[page.url_id].verdict for page in pages if page.url_id in labels},
    }


def make_crawl(folder):
    config = prepare_demo(folder)
    semcrawl.crawl(config, folder, max_pages=PAGES // 2)
    config.write_text(config.read_text("utf-8").replace("[topic]", '[topic]\nexclude = ["招聘"]'), "utf-8")
    semcrawl.crawl(config, folder, max_pages=PAGES)
    semcrawl.refresh(folder, max_requests=5)
    semcrawl.sample(folder, size=SAMPLED, source="fetched", seed=1)
    while page := semcrawl.next_to_label(folder, JUDGE).page:
        relevant = page.url in RELEVANT_IN_PORTAL or not page.url.startswith(PORTAL)
        semcrawl.set_label(folder, page.url_id, "relevant" if relevant else "irrelevant", JUDGE)
    with closing(sqlite3.connect(folder / DATABASE_NAME, isolation_level=None)) as database:
        set_meta(database, config=CONFIG_NAME, replay=ARCHIVE_NAME)  # in place of this machine's paths
        database.execute("VACUUM")


def main():
    saved = FOLDER / f"format-{FORMAT_VERSION}.zip"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_crawl(folder)
        stated = json.dumps(facts(folder), ensure_ascii=False, indent=1)
        FOLDER.mkdir(exist_ok=True)
        with ZipFile(saved, "w", ZIP_DEFLATED) as archive:
            for name in (DATABASE_NAME, CONFIG_NAME, ARCHIVE_NAME):
                archive.write(folder / name, name)
    saved.with_suffix(".json").write_text(stated + "\n", "utf-8", newline="\n")
    print(f"Wrote {saved} and its facts beside it.")


if __name__ == "__main__":
    main()
