"""A missing extra names a command that installs it. `python -m benchmarks.installs` runs that command."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

from semcrawl import extras
from semcrawl.errors import InputError


def test_the_libraries_are_those_of_the_package():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {
        extra: [re.match(r"[\w-]+", each)[0] for each in requirements]
        for extra, requirements in project["optional-dependencies"].items()
        if extra != "dev"
    }
    assert declared == {extra: [library] for extra, library in extras.LIBRARIES.items()}


@pytest.mark.parametrize(
    ("python", "has_pip", "command"),
    [
        ("/env/bin/python", True, "/env/bin/python -m pip install matplotlib"),
        ("/env/bin/python", False, "uv pip install --python /env/bin/python matplotlib"),
        (r"C:\Program Files\python.exe", True, r'"C:\Program Files\python.exe" -m pip install matplotlib'),
    ],
)
def test_a_missing_extra_names_a_command_for_this_environment(monkeypatch, python, has_pip, command):
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr(extras, "find_spec", lambda name: object() if has_pip else None)
    with pytest.raises(InputError) as refusal:
        extras.require("no_such_module", "plot")
    assert str(refusal.value).endswith(f": {command}")
