"""Each format is read back by a reader that shares no code with its writer."""

import csv
import json
import re
from pathlib import Path, PureWindowsPath

import lxml.html
import networkx
import pytest
import rdflib
from markdown_it import MarkdownIt

from semcrawl.api import labelling, sheets
from semcrawl.api.demonstration import ARCHIVE_NAME, run_demo
from semcrawl.api.exporting import EVERY_PAGE, FORMATS, export
from semcrawl.errors import InputError
from semcrawl.store.exports.selection import Selection
from semcrawl.web.reading import read_file
from tests.store.stored_crawl import StoredCrawl

ODD_URL = "http://a.example/a|b^c?q=[1]{2}%zz&x=`"
ODD_TITLE = '=昆曲<script>alert("1")</script>\\ & CON:*?'
ODD_TEXT = "昆曲，昆剧。\n# 昆曲 *不是* ![图](http://a.example/x.png) <img src=x>\n1. 昆曲\n- 昆曲"
LONG_TEXT = "书法很好。" * 15_000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    crawl = StoredCrawl(tmp_path_factory.mktemp("formats"))
    odd = crawl.add(ODD_TITLE, ODD_TEXT, ODD_URL)
    copy = crawl.add(ODD_TITLE, ODD_TEXT, copy_of=odd)
    weather = crawl.add("天气", "今天晴")
    crawl.add("书法", LONG_TEXT, links=[copy, weather])
    return crawl.folder


def written(folder, path, **options):
    assert export(folder, path, **options) == 2
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_lines(folder, tmp_path):
    records = [json.loads(line) for line in written(folder, tmp_path / "a.jsonl").read_text("utf-8").splitlines()]
    assert records[0]["relevance"] > records[1]["relevance"]
    (odd,) = (record for record in records if record["url"] == ODD_URL)
    assert (odd["title"], odd["text"], odd["concepts"]) == (ODD_TITLE, ODD_TEXT, ["昆曲"])
    assert (odd["topic_version"], odd["threshold"], odd["random_seed"]) == (1, 0.5, 77)
    assert [name.split()[0] for name in odd["input_files"]] == ["arts.ttl", "words.txt"]
    assert export(folder, tmp_path / "a.jsonl", EVERY_PAGE) == 4


def test_csv_keeps_long_texts_and_no_formulas(folder, tmp_path):
    rows = {row["title"]: row for row in read_csv(written(folder, tmp_path / "a.CSV"))}
    assert rows["'" + ODD_TITLE]["text"] == ODD_TEXT
    assert "".join(rows["书法"][name] for name in ("text", "text_2", "text_3")) == LONG_TEXT


def test_parquet_holds_what_json_lines_hold(folder, tmp_path):
    pytest.importorskip("pyarrow")
    duckdb = pytest.importorskip("duckdb")
    table = duckdb.read_parquet(str(written(folder, tmp_path / "a.parquet")))
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
    for match in (match for row in rows for match in row["matches"]):
        match["fields"] = {field: count for field, count in match["fields"].items() if count}
    assert rows == list(map(json.loads, written(folder, tmp_path / "a.jsonl").read_text("utf-8").splitlines()))


def test_markdown_renders_as_the_text_that_was_crawled(folder, tmp_path):
    out = written(folder, tmp_path / "md", format="markdown")
    (row,) = (row for row in read_csv(out / "metadata.csv") if row["url"] == ODD_URL)
    _, front, body = (out / row["file"]).read_text("utf-8").split("---\n", 2)
    assert pytest.importorskip("yaml").safe_load(front)["title"] == ODD_TITLE
    blocks = list(lxml.html.fromstring(MarkdownIt().render(body)))
    assert [(block.tag, block.text) for block in blocks] == [
        ("h1", ODD_TITLE),
        *(("p", line) for line in ODD_TEXT.splitlines()),
    ]
    assert not re.search(r'[<>:"/\\|?*]', row["file"]) and PureWindowsPath(row["file"]).stem[0].isdigit()


def test_segmented_text(stored, tmp_path):
    stored.add("昆曲", "我们喜欢昆曲。\n昆曲很美")
    (tmp_path / "empty").mkdir()
    assert export(stored.folder, tmp_path / "empty", format="text", segment=True) == 1
    assert (tmp_path / "empty" / "1-昆曲.txt").read_text("utf-8").startswith("我们 喜欢 昆曲 。\n昆曲 ")


def test_the_manuals_sparql_query_finds_pages_under_a_concept(folder, tmp_path):
    path = written(folder, tmp_path / "a.ttl")
    manual = (Path(__file__).parents[3] / "docs" / "exports.md").read_text("utf-8")
    (row,) = rdflib.Graph().parse(path).query(re.search(r"```sparql(.*?)```", manual, re.S)[1])
    assert str(row.title) == ODD_TITLE
    oxigraph = pytest.importorskip("pyoxigraph")  # it checks IRIs strictly
    assert oxigraph.NamedNode("urn:test#kunqu") in {triple.object for triple in oxigraph.parse(path=path)}


def test_graphml_leads_links_to_copies_to_their_original(folder, tmp_path):
    graph = networkx.read_graphml(written(folder, tmp_path / "a.graphml"))
    assert [(graph.nodes[a]["label"], graph.nodes[b]["url"]) for a, b in graph.edges] == [("书法", ODD_URL)]
    assert graph.nodes["0"]["on_topic"] is True
    assert graph.graph["random_seed"] == "77"


def test_the_report_is_self_contained_and_shows_crawled_markup_as_text(folder, tmp_path):
    page = lxml.html.fromstring(written(folder, tmp_path / "a.html").read_bytes())
    assert page.xpath("//script | //img | //link | //*[@src]") == []
    assert page.findtext(".//h1") == "艺术<b>"
    assert page.xpath("//a[@href=$url]/text()", url=ODD_URL) == [ODD_TITLE]
    assert "precision not measured" in page.text_content()


def test_the_report_opens_in_the_topics_language_and_holds_both(folder, tmp_path):
    page = lxml.html.fromstring(written(folder, tmp_path / "a.html").read_bytes())
    assert page.get("lang") == "zh" and page.get_element_by_id("chinese").checked
    assert page.xpath("//h2[not(*[@class='en'] and *[@class='zh'])] | //dt[not(*[@class='zh'])]") == []
    assert "准确率尚未测量" in page.text_content()


def test_the_report_gives_measured_precision(stored, tmp_path):
    pages = [stored.add_about(word) for word in ("昆曲", "京剧", "书法", "戏曲")]
    labelling.draw_sample(stored.folder, seed=5)
    for page in pages:
        labelling.set_label(stored.folder, page, "relevant" if page else "irrelevant")
    export(stored.folder, tmp_path / "a.html")
    assert "75.0%precision, exact" in lxml.html.fromstring((tmp_path / "a.html").read_bytes()).text_content()


@pytest.mark.parametrize("format", FORMATS)
def test_a_crawl_without_pages_can_be_exported(stored, tmp_path, format):
    assert export(stored.folder, tmp_path / "out", format=format) == 0
    assert (tmp_path / "out").exists()


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet", "rdf", "graphml", "text"])
def test_a_failure_midway_leaves_everything_as_it_was(folder, tmp_path, monkeypatch, format):
    def failing(selection, pages=Selection.pages):
        yield next(pages(selection))
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Selection, "pages", failing)
    (tmp_path / "old").write_bytes(b"mine")
    with pytest.raises(InputError, match="No space"):
        export(folder, tmp_path / ("new" if format == "text" else "old"), format=format)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old": b"mine"}


@pytest.mark.parametrize("name", ["crawl.sqlite", "CRAWL.SQLITE-wal", "../crawl/crawl.lock", "search.sqlite"])
def test_the_crawls_own_files_are_refused(folder, name):
    with pytest.raises(InputError, match="part of a crawl"):
        export(folder, folder / name, format="jsonl")


@pytest.mark.parametrize("name", ["arts.ttl", "words.txt", "any.toml"])
def test_a_topics_files_are_refused(stored, name):
    path = stored.folder.parent / name
    path.touch()
    before = path.read_bytes()
    with pytest.raises(InputError, match="one of a topic's files"):
        export(stored.folder, path)
    assert path.read_bytes() == before


def test_the_crawls_seed_list_is_refused(tmp_path):
    run_demo(tmp_path)
    (tmp_path / "种子.csv").write_text("http://menhu.example/\n", "utf-8")
    (tmp_path / "demo.toml").write_text('[topic]\nkeywords = ["茶"]\n[crawl]\nseeds = "种子.csv"\n', "utf-8")
    with pytest.raises(InputError, match="for its seeds"):
        export(tmp_path, tmp_path / "种子.csv")
    assert (tmp_path / "种子.csv").read_text("utf-8") == "http://menhu.example/\n"


def test_the_archive_that_was_crawled_is_refused(tmp_path):
    run_demo(tmp_path)
    before = (tmp_path / ARCHIVE_NAME).read_bytes()
    with pytest.raises(InputError, match="was read from"):
        export(tmp_path, tmp_path / ARCHIVE_NAME)
    assert (tmp_path / ARCHIVE_NAME).read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_an_export_replaces_an_export_but_no_judged_sheet(stored, tmp_path, encoding):
    stored.add_about("昆曲", "relevant")
    sheet = tmp_path / "sample.csv"
    sheets.sample(stored.folder, sheet)
    sheet.write_bytes(judged := sheet.read_text("utf-8-sig").encode(encoding))
    with pytest.raises(InputError, match="may hold labels"):
        export(stored.folder, sheet)
    assert sheet.read_bytes() == judged
    assert [export(stored.folder, tmp_path / "pages.csv") for _ in range(2)] == [1, 1]


def test_exported_markdown_is_read_back_without_its_front_matter(stored, tmp_path):
    stored.add_about("昆曲")
    export(stored.folder, tmp_path / "pages", format="markdown")
    document = read_file(next((tmp_path / "pages").glob("*.md")))
    assert (document.title, document.text.split()) == ("谈昆曲", ["谈昆曲", "第0篇讲昆曲，昆曲很好。" * 4])


def test_a_folder_with_files_is_refused(folder, tmp_path):
    (tmp_path / "metadata.csv").write_bytes(b"mine")
    with pytest.raises(InputError, match="new or empty folder"):
        export(folder, tmp_path, format="markdown")
    assert (tmp_path / "metadata.csv").read_bytes() == b"mine"
