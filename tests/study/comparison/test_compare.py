import asyncio
import csv
import json
import subprocess
import sys
from collections import Counter
from io import BytesIO

import pytest
from warcio import StatusAndHeaders, WARCWriter

from semcrawl.api.comparing import compare
from semcrawl.api.crawling import crawl
from semcrawl.api.demonstration import prepare_demo
from semcrawl.api.results import fetch_log
from semcrawl.config import load_config, override
from semcrawl.engine.worker import Worker
from semcrawl.errors import InputError
from semcrawl.extras import install_command
from semcrawl.fingerprints import fingerprint
from semcrawl.frontier.strategies import BUILT_IN
from semcrawl.outcomes import FETCHED
from semcrawl.study.comparison.grading import Result, Tally, pooled_judgments
from semcrawl.study.comparison.judgments import Judgments
from semcrawl.study.comparison.replaying import Fetch

SEED = "http://menhu.example/"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return load_config(prepare_demo(tmp_path_factory.mktemp("demo")))


@pytest.fixture(scope="module")
def everything(demo):
    return {result.name: result for result in compare(demo, strategies=BUILT_IN).results}


def crawled(config, folder, **options):
    crawl(config, folder, **options)
    return [entry.url for entry in fetch_log(folder) if entry.outcome in FETCHED]


@pytest.mark.parametrize("strategy", BUILT_IN)
def test_the_order_is_that_of_a_replayed_crawl(demo, everything, strategy, tmp_path):
    assert everything[strategy].urls == crawled(demo, tmp_path, strategy=strategy)
    assert everything[strategy].recall == 1


def test_session_ids_are_learned_as_in_a_replayed_crawl(tmp_path):
    texts = {f"{page}?sid={sid}": f"<p>京剧第{page}讲。" for page in range(12) for sid in range(3)}
    texts[""] = "".join(f'<li><a href="/{path}">京剧</a>' for path in texts)
    head = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], protocol="HTTP/1.1")
    with (tmp_path / "web.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for path, text in texts.items():
            body = text.encode()
            record = writer.create_warc_record(SEED + path, "response", BytesIO(body), len(body), http_headers=head)
            writer.write_record(record)
    config = {"topic": {"keywords": "京剧"}, "crawl": {"seeds": SEED}, "network": {"replay": tmp_path / "web.warc"}}
    assert compare(config, strategies="adaptive").results[0].urls == crawled(config, tmp_path / "crawl")


def test_another_process_gives_the_same_curves(demo, everything, tmp_path):
    command = [sys.executable, "-m", "semcrawl", "compare", demo.path, "--out", tmp_path, "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True, timeout=120)
    assert {json.loads(line)["strategy"] for line in done.stdout.splitlines()} == set(BUILT_IN)
    assert "own scorer" in done.stderr
    with (tmp_path / "curves.csv").open(encoding="utf-8-sig") as file:
        points = [(row["strategy"], int(row["found"])) for row in csv.DictReader(file)]
    assert points == [(name, found) for name, result in everything.items() for found in result.curve]
    page = (tmp_path / "comparison.md").read_text("utf-8")
    assert all(text in page for text in ("# 中国传统文化", "own scorer", "| ant-colony |", "demo.warc", "SHA-256"))
    assert (tmp_path / "comparison.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "comparison.pdf").read_bytes().startswith(b"%PDF")


def test_a_row_without_the_ontology_is_that_crawl_graded_by_the_full_topic(demo, everything, tmp_path, monkeypatch):
    requests, run = Counter(), Worker.run
    monkeypatch.setattr(Worker, "run", lambda worker, job: requests.update([job.url]) or run(worker, job))
    full, bare = compare(demo, strategies="shark", without="ontology+lexicon").results
    assert set(requests.values()) == {1}

    assert bare.name == "shark without ontology+lexicon"
    keywords_alone = override(demo, "topic", ontologies=[], lexicons=[])
    assert full.urls != bare.urls == crawled(keywords_alone, tmp_path, strategy="shark")
    assert bare.found == full.found == everything["shark"].found


def test_a_signal_is_switched_off_only_where_there_is_one(demo):
    rows = compare(demo, strategies=["adaptive", "bfs"], without=["pagerank"], max_pages=5).results
    assert [(row.name, row.pages) for row in rows] == [("adaptive", 5), ("adaptive without pagerank", 5), ("bfs", 5)]


def test_judgments_grade_and_end_the_run(demo, everything, tmp_path):
    order = everything["bfs"].urls
    judged = {order[1]: "a", order[2]: "?", order[3]: "a", order[5]: "b", order[30]: "c"}
    (tmp_path / "j.tsv").write_text("url\tdocument\n" + "".join(f"{u}\t{d}\n" for u, d in judged.items()), "utf-8")
    found = compare(demo, strategies="bfs", judgments=tmp_path / "j.tsv", stop_at=0.6)
    assert (found.judged, found.relevant, found.results[0].curve) == (True, 3, [0, 1, 1, 1, 2])


def test_figures():
    result = Result("a", "a", (), 4, [], [0, 1, 1, 2, 2, 3])
    assert (result.harvest_at_r, result.pages_to(0.5), result.pages_to(0.8), result.recall) == (0.5, 4, None, 0.75)


def test_a_run_goes_on_until_it_has_r_pages():
    tally = Tally(Judgments({"a": "a", "b": "b"}))
    tally.see("a")
    assert not tally.has_reached(0.5)
    tally.see("c")
    assert tally.has_reached(0.5)


def test_the_scorer_counts_copies_once():
    opera, tea = (fingerprint("", "".join(chr(start + n) for n in range(300))) for start in (0x4E00, 0x6E00))
    fetches = [Fetch("a", 0.9, opera), Fetch("b", 0.9, opera), Fetch("c", 0.9, tea), Fetch("d", 0.1, b"")]
    assert pooled_judgments(fetches, 0.5).documents == {"a": "a", "b": "a", "c": "c"}


def test_it_works_inside_an_event_loop(demo):
    async def notebook():
        return compare(demo, strategies="bfs", max_pages=1)

    assert asyncio.run(notebook()).results[0].urls == [SEED]


def test_without_matplotlib_the_tables_are_still_written(demo, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setitem(sys.modules, "matplotlib.font_manager", None)
    told = []
    found = compare(demo, strategies="bfs", max_pages=3, out=tmp_path, report=told.append)
    assert told[:2] == [found.notes[-1], "1 of 1: bfs fetched 3 pages"]
    assert install_command("plot") in found.notes[-1]
    assert {path.name for path in tmp_path.iterdir()} == {"comparison.csv", "comparison.md", "curves.csv"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": "bfs", "without": "lexicons"}, "Did you mean lexicon"),
        ({"strategies": "adaptive", "without": "nonsense"}, "nonsense"),
        ({"stop_at": 0.8}, "needs --judgments"),
        ({"max_pages": 0}, "max_pages"),
        ({"out": __file__}, "is a file"),
        ({"out": f"{__file__}/results"}, "cannot be written"),
    ],
)
def test_wrong_options_are_refused(demo, options, message):
    with pytest.raises(InputError, match=message):
        compare(demo, **options)


def test_it_needs_an_archive_that_holds_the_seeds(demo):
    with pytest.raises(InputError, match="--replay"):
        compare({"topic": {"keywords": ["书法"]}, "crawl": {"seeds": [SEED]}})
    with pytest.raises(InputError, match="seeds that the archive holds"):
        compare(override(demo, "crawl", seeds=["http://elsewhere.example/"]), strategies="bfs")
