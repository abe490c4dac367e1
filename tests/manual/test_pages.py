"""Whatever a page names exists: links, files, benchmarks, commands, options and settings."""

import re
import tomllib
from urllib.parse import unquote

import pytest
from rdflib import Graph
from typer.main import get_command

import semcrawl
from semcrawl.cli import load_app
from tests.manual import reference
from tests.manual.pages import PAGES, ROOT, anchors, blocks, inline

each_page = pytest.mark.parametrize("page", PAGES)


def links(page):
    targets = [link.attrs["href"] for link in inline(page, "link_open")]
    targets += [image.attrs["src"] for image in inline(page, "image")]
    for target in targets:
        if not target.startswith("http"):
            file, _, anchor = unquote(target).partition("#")
            yield (PAGES[page].parent / file).resolve() if file else PAGES[page], anchor


def find_command(words):
    command = get_command(load_app())
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        assert words[0] in command.commands, f"there is no command {words[0]}"
        command, words = command.commands[words[0]], words[1:]
    return command, words


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path.relative_to(ROOT).as_posix()), f"{path.name}#{anchor}"


@each_page
def test_source_files_and_benchmarks_exist(page):
    text = PAGES[page].read_text("utf-8")
    named = re.findall(r"`(?:pytest )?((?:semcrawl|tests|benchmarks)/[\w/.]+)`", text)
    named += [f"benchmarks/{name}.py" for name in re.findall(r"python -m benchmarks\.(\w+)", text)]
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_a_readme_leads_to_every_page(readme):
    assert set(PAGES.values()) - {path for path, _ in links(readme)} == {PAGES[readme]}


def test_the_two_readmes_give_the_same_commands_and_figures():
    def facts(readme):
        rows = re.findall(r"^\| \[.*?\)(.*)", PAGES[readme].read_text("utf-8"), re.MULTILINE)
        return [block.commands for block in blocks(readme)], [re.findall(r"\b\d[\d,.]*", row) for row in rows]

    assert facts("README.md") == facts("README.zh.md")


def test_every_benchmark_is_listed():
    runnable = {path.stem for path in ROOT.glob("benchmarks/*.py") if '"__main__"' in path.read_text("utf-8")}
    listed = re.findall(r"python -m benchmarks\.(\w+)", PAGES["docs/benchmarks.md"].read_text("utf-8"))
    assert runnable - set(listed) <= {"large_crawl", "local_cluster"}  # tools of other benchmarks


def test_the_changes_name_this_version():
    assert f"## {semcrawl.__version__}\n" in PAGES["CHANGELOG.md"].read_text("utf-8")


def test_the_command_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.reference(), "run: python -m tests.manual.reference"


def test_the_names_of_the_python_api_exist():
    rows = re.findall(r"^\|.*", PAGES["docs/python.md"].read_text("utf-8"), re.MULTILINE)
    listed = set(re.findall(r"`(\w+)`", "".join(rows)))
    assert listed
    assert listed <= set(semcrawl.__all__)


@each_page
def test_commands_in_blocks_are_accepted(page):
    for block in blocks(page):
        for words in block.commands:
            command, arguments = find_command(words)
            if arguments not in (["--version"], ["--help"]):
                command.make_context("semcrawl", arguments)


@each_page
def test_commands_in_prose_have_those_options(page):
    """They may be fragments, or hold placeholders."""
    names = get_command(load_app()).commands
    for span in inline(page, "code_inline"):
        words = span.content.split()
        if words[0] == "semcrawl" or (words[0] in names and " -" in span.content):
            command, arguments = find_command(words[words[0] == "semcrawl" :])
            options = {name for each in command.params for name in (*each.opts, *each.secondary_opts)} | {"--help"}
            assert {word for word in arguments if re.match(r"--?[a-z]", word)} <= options, span.content


@each_page
def test_configurations_and_ontologies_are_valid(page):
    for block in blocks(page, "toml"):
        settings = tomllib.loads(block.text)
        if "project" not in settings and not block.file:  # a pyproject.toml; a recipe, which is run
            semcrawl.parse_config({"topic": {"keywords": ["戏曲"]}} | settings)
    prefixes = ""
    for block in blocks(page, "turtle"):
        prefixes += "".join(re.findall(r"@prefix.*\n", block.text))
        assert len(Graph().parse(data=prefixes + block.text, format="turtle"))
