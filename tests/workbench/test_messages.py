"""The workbench knows semcrawl's messages by their wording, so a reworded one would lose its Chinese."""

import ast
import re
from pathlib import Path

import semcrawl
from semcrawl.workbench.app import STATIC


def test_the_words_of_every_pattern_stand_in_the_source():
    sources = (path.read_text("utf-8") for path in Path(semcrawl.__file__).parent.rglob("*.py"))
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    texts = "\n".join(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    patterns = re.findall(r'^  \[/(.+?)/, "', (STATIC / "messages.js").read_text("utf-8"), re.MULTILINE)
    phrases = [phrase for pattern in patterns for phrase in re.findall(r"\b[A-Za-z]+(?: [A-Za-z]+){1,3}", pattern)]
    assert phrases
    assert [phrase for phrase in phrases if phrase not in texts] == []
