"""What belongs to no one command: the version, help and shell completion."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import semcrawl
from tests.manual.reference import commands


def run(*arguments, **variables):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=os.environ | variables)
    assert done.returncode == 0, done.stderr
    return done


def test_version():
    assert run("-m", "semcrawl", "--version").stdout == f"semcrawl {semcrawl.__version__}\n"


def test_help_begins_with_the_demo_and_loads_no_slow_library():
    done = run("-X", "importtime", "-m", "semcrawl", "-h")
    assert done.stdout.partition("Commands:")[2].split()[0] == "demo"
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"aiohttp", "httpx", "lxml", "numpy", "pydantic", "rdflib", "rich"}


def test_messages_name_only_options_that_exist():
    parameters = (parameter for command in commands().values() for parameter in command.params)
    known = {name for parameter in parameters for name in parameter.opts} | {"--help", "--version"}
    for path in Path(semcrawl.__file__).parent.rglob("*.py"):
        if path.name not in ("chromium.py", "extras.py"):  # they give other programs' options
            assert set(re.findall(r"--[a-z][a-z-]+", path.read_text("utf-8"))) <= known, path


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("pre", ["precision"]), ("topic sh", ["show"]), ("crawl a.toml --max-p", ["--max-pages"])],
)
def test_completion(typed, offered):
    shell = {
        "_SEMCRAWL_COMPLETE": "complete_bash",
        "COMP_WORDS": f"semcrawl {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert run("-m", "semcrawl", **shell).stdout.split() == offered
