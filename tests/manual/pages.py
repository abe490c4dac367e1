"""The manual's pages, as blocks of code and the commands in them."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = {path.relative_to(ROOT).as_posix(): path for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}


@dataclass(frozen=True)
class Block:
    language: str
    text: str

    @property
    def file(self):
        """The file that its first line names, in a recipe."""
        named = re.match(r"# (\S+/\S+)\n", self.text)
        return named and named[1]

    @property
    def commands(self):
        """The arguments of each call of semcrawl."""
        if self.language not in ("sh", ""):
            return []
        calls = re.findall(r"(?:^|&& |\| )semcrawl (.*)", self.text.replace("\\\n", " "), re.MULTILINE)
        return [shlex.split(re.split(r" (?:&&|\||>) ", call)[0], comments=True) for call in calls]


def tokens(page):
    return MarkdownIt().enable("table").parse(PAGES[page].read_text("utf-8"))


def blocks(page, language=None):
    fences = [Block(token.info, token.content) for token in tokens(page) if token.type == "fence"]
    return [block for block in fences if language in (None, block.language)]


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def anchors(page):
    """As GitHub names them."""
    found = tokens(page)
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
