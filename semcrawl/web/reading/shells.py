"""Tells a page that is empty without JavaScript from one that is merely short."""

import re

from semcrawl.web.reading.page import Page
from semcrawl.web.reading.tree import Node

MAX_SHELL = 600  # weight of all its text: a name, "please enable JavaScript" in two languages, and a footer
MAX_LINKS = 2  # a page with more is a menu, which is of use as it is

_PLACEHOLDER = re.compile(
    r"加[载載]|[载載]入|稍[候后後等]|loading|please wait|javascript|©|copyright|版权所有|ICP", re.I
)
_COUNTER = re.compile(r"hm\.baidu\.|cnzz\.|51\.la\b|google-?analytics|googletagmanager|\bgtag\(|_hmt\b|_gaq\b|_paq\b")
_WRITES = re.compile(
    r"inner(?:HTML|Text)|textContent|append|insertAdjacent|\.write|\.html\(|fetch\(|import|location|eval"
)


def is_shell(page: Page) -> bool:
    document = page.document
    if page.size > MAX_SHELL or len(document.links) > MAX_LINKS:
        return False
    says_something = any(
        line.strip() not in page.head.title and not _PLACEHOLDER.search(line) for line in document.text.splitlines()
    )
    return not says_something and any(map(_may_fill_page, page.head.scripts))


def _may_fill_page(script: Node) -> bool:
    kind, source, code = (script.attributes.get("type") or "").lower(), script.attributes.get("src"), script.text()
    if kind not in ("", "module") and "script" not in kind:
        return False
    return not _COUNTER.search(source or code) and bool(source or _WRITES.search(code))
