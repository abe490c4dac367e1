"""Crawls that were saved in each released format, and are now in another place than where they were made."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

import semcrawl
from semcrawl.api.exporting import FORMATS
from semcrawl.engine.checkpoint import CHECKPOINT_NAME
from semcrawl.store.database import DATABASE_NAME, FORMAT_VERSION, connect_in_memory, set_meta
from semcrawl.store.pages import EVERY_PAGE
from tests.store.format_fixture import FOLDER, PAGES, facts


def unpacked(version, folder):
    shutil.unpack_archive(FOLDER / f"format-{version}.zip", folder)
    return folder


def database_of(folder):
    return closing(sqlite3.connect(folder / DATABASE_NAME, isolation_level=None))


def resumed(folder, **options):
    """The URLs that a further run tries."""
    before = len(list(semcrawl.fetch_log(folder)))
    semcrawl.crawl(folder / "demo.toml", folder, **options)
    return [entry.url for entry in semcrawl.fetch_log(folder)][before:]


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def version(request):
    return request.param


@pytest.fixture
def folder(version, tmp_path):
    return unpacked(version, tmp_path / "旧的 抓取")


@pytest.fixture
def stated(version):
    return json.loads((FOLDER / f"format-{version}.json").read_text("utf-8"))


def test_it_is_whole(folder, stated):
    assert facts(folder) == stated
    assert set(stated["labels"].values()) == {"relevant", "irrelevant"}
    assert "牡丹亭" in next(page.text for page in semcrawl.pages(folder) if page.url.endswith("kunqu.html"))
    assert semcrawl.why(folder, "wenhua.example/yishu/kunqu.html")[-1].anchor


def test_it_names_no_machines_paths(folder):
    with database_of(folder) as database:
        texts = "\n".join(line for line in database.iterdump() if line.startswith("INSERT"))
    assert not re.findall(r"""["'](?:/\w+/|[A-Za-z]:\\)\S*""", texts)


def test_it_is_searched(folder):
    assert semcrawl.search(folder, "牡丹亭").hits[0].url == "http://wenhua.example/yishu/kunqu.html"
    assert semcrawl.search(folder, "传统节日", widen=True).total > semcrawl.search(folder, "传统节日").total


@pytest.mark.parametrize("format", FORMATS)
def test_it_is_exported(folder, stated, tmp_path, format):
    if format == "parquet":
        pytest.importorskip("pyarrow")
    out = tmp_path / "out"
    assert semcrawl.export(folder, out, format=format) == stated["status"]["on_topic"]
    written = b"".join(path.read_bytes() for path in (out.iterdir() if out.is_dir() else [out]))
    assert written.startswith(b"PAR1") if format == "parquet" else b"http://wenhua.example/" in written


def test_it_is_resumed_to_the_end_and_keeps_its_labels(folder, stated, tmp_path):
    assert stated["status"]["queued"] > 0
    tried, now = resumed(folder), facts(folder)
    assert stated["pages"].keys().isdisjoint(tried)
    semcrawl.crawl(folder / "demo.toml", tmp_path / "at once")
    assert now["pages"].keys() == {page.url for page in semcrawl.pages(tmp_path / "at once", EVERY_PAGE)}
    assert now["status"]["queued"] == 0
    assert now["labels"] == stated["labels"] and stated["pages"].keys() < now["pages"].keys()


def test_the_database_alone_is_rescored_on_another_computer(folder, stated):
    for name in ("demo.toml", "demo.warc"):
        (folder / name).unlink()
    with database_of(folder) as database:
        set_meta(database, config="Q:\\抓取\\demo.toml", replay="Q:\\抓取\\demo.warc")
    semcrawl.rescore(folder)
    assert facts(folder)["labels"] == stated["labels"]
    assert semcrawl.concept_counts(folder)["昆曲"].own > 0


@pytest.mark.parametrize("source", ["another crawl", "this crawl's future", "a copy that went another way"])
def test_a_checkpoint_that_is_not_its_own_is_ignored(tmp_path, source):
    plain, misled, other = (unpacked(FORMAT_VERSION, tmp_path / name) for name in "abc")
    if source == "another crawl":
        (other / DATABASE_NAME).unlink()
        semcrawl.crawl(other / "demo.toml", other, max_pages=5)
    elif source == "this crawl's future":
        resumed(other)
    else:
        resumed(other, max_pages=PAGES + 3)
        semcrawl.refresh(plain, max_requests=10)
        shutil.copy(plain / DATABASE_NAME, misled)
        (plain / CHECKPOINT_NAME).unlink(missing_ok=True)
    shutil.copy(other / CHECKPOINT_NAME, misled)
    assert resumed(plain) == resumed(misled)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    folder = unpacked(FORMAT_VERSION, tmp_path)
    with database_of(folder) as database:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = (folder / DATABASE_NAME).read_bytes()
    for use in (semcrawl.status, semcrawl.rescore, semcrawl.refresh, lambda place: semcrawl.search(place, "茶")):
        with pytest.raises(semcrawl.InputError, match=f"has format {FORMAT_VERSION + 1}.*Upgrade semcrawl"):
            use(folder)
    assert (folder / DATABASE_NAME).read_bytes() == before


def test_the_schema_changes_only_with_the_format(tmp_path):
    def schema(database):
        rows = database.execute("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL")
        return sorted(" ".join(re.sub("--.*", "", sql).split()) for (sql,) in rows)

    with database_of(unpacked(FORMAT_VERSION, tmp_path)) as saved, closing(connect_in_memory()) as new:
        assert schema(new) == schema(saved), "see Versions in docs/format.md"
