"""The manual's examples run, as a reader would run them. None reaches the network."""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

import semcrawl
from semcrawl.cli import load_app
from semcrawl.store.database import DATABASE_NAME
from tests.manual.pages import PAGES, ROOT, blocks

TUTORIAL, RECIPES = "docs/tutorial.md", "CONTRIBUTING.md"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(words):
    result = CliRunner().invoke(load_app(), words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def read_sheet(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_tutorial_runs_in_order_and_prints_what_it_shows():
    printed = ""
    for block in blocks(TUTORIAL):
        if block.language == "python":
            exec(block.text, {})
        elif block.language == "text":
            for line in block.text.splitlines():
                assert " ".join(line.split()) in " ".join(printed.split())
        else:
            printed = "".join(run(words) for words in block.commands if words[0] != "ui")  # that one never ends
    assert "http://wenhua.example/jieri/jieqi.html" in {row["url"] for row in read_sheet("festivals.csv")}
    assert list(Path("corpus").rglob("*.txt"))
    assert Path("report.html").exists()


def test_the_quick_start_runs_with_the_demo_site_for_the_web():
    for words in (words for block in blocks("README.md") for words in block.commands):
        if words[0] == "crawl":
            words += ["--replay", "semcrawl-demo/demo.warc"]
        elif words[0] == "label":
            judged = "".join(f"{row['url']},1\n" for row in read_sheet(words[-1]))
            Path(words[-1]).write_text("url,relevant\n" + judged, "utf-8")
        run([word.replace("https://example.org/", "http://menhu.example/") for word in words])
    assert any("昆曲" in row["title"] for row in read_sheet("opera.csv"))
    assert semcrawl.precision("opera").precision == 1


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python") and page not in (TUTORIAL, RECIPES)])
def test_python_examples_run(page):
    """They may count on a crawl in the folder `crawl`, and on the page's own ontology."""
    examples = [block.text for block in blocks(page, "python")]
    if "run_demo" not in examples[0]:
        semcrawl.run_demo("crawl")
    for ontology in blocks(page, "turtle")[:1]:
        Path("opera.ttl").write_text(ontology.text, "utf-8")
    names = {}
    for example in examples:
        exec(example, names)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sql")])
def test_sql_examples_find_rows(page):
    semcrawl.run_demo("crawl")
    with closing(sqlite3.connect(Path("crawl", DATABASE_NAME))) as database:
        for block in blocks(page, "sql"):
            assert database.execute(block.text).fetchall()


def insert_lines(text, diff):
    """Puts each added line after the line that the diff shows before it."""
    lines, at = text.splitlines(), 0
    for line in diff.splitlines()[1:]:
        if line.startswith("+"):
            lines.insert(at := at + 1, line[1:])
        else:
            at = lines.index(line[1:])
    return "\n".join(lines)


def test_the_recipes_add_a_strategy_an_export_and_an_ontology():
    for folder in ("semcrawl", "configs", "lexicons", "ontologies"):
        shutil.copytree(ROOT / folder, folder)

    def run_copy(*words):
        variables = os.environ | {"PYTHONPATH": str(Path.cwd()), "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", "semcrawl", *words]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=variables, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    printed = {}
    for block in blocks(RECIPES):
        if block.language == "diff":
            Path(block.file).write_text(insert_lines(Path(block.file).read_text("utf-8"), block.text), "utf-8")
        elif block.file:
            Path(block.file).write_text(block.text, "utf-8")
        for words in block.commands:
            printed[words[0]] = run_copy(*words, *["--json"] * (words[0] == "compare"))

    added, blind = map(json.loads, printed["compare"].splitlines())
    assert added["harvest_at_r"] > blind["harvest_at_r"]
    assert Path("pages.urls").read_text("utf-8").split() == [page.url for page in semcrawl.pages("demo")]
    assert "西湖龙井" in printed["topic"]
