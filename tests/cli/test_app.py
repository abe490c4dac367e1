"""What belongs to no one command: the version, help and shell completion."""

import os
import subprocess
import sys

import pytest

import semcrawl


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
