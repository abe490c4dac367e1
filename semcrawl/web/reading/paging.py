"""Articles that are split over several pages."""

import re
from itertools import islice

from semcrawl.urls import canonical, origin_of
from semcrawl.web.reading.layout import Layout
from semcrawl.web.reading.lines import SHORT_LINE
from semcrawl.web.reading.links import label_of
from semcrawl.web.reading.tree import Node

PAGER_REACH = 6  # lines below an article's end in which its pager may stand
LABEL_NODES = 12  # that hold a pager's words; an anchor left open holds all the rest of the page

_NEXT = re.compile(r"\W*(?:下一?[页頁]|[后後]一?[页頁]|next page)\W*", re.I)
_PAGER_WORD = re.compile("页|頁|Next|next")
_NO_WORDS = re.compile(r"[\d\W]*")
_PAGE_NUMBER = re.compile(
    r"(?:[-_/]|[?&/_-](?:\w{0,8}page\w{0,5}|part|pn?)[=/_-]?|(?<=[a-z]))(\d{1,3})(?=(?:\.\w+|/)?(?:$|[?&]))", re.I
)
_EXTENSION = re.compile(r"(?:/index)?\.\w+(?=$|\?)|/$")


def find_next_page(layout: Layout, main: range, url: str, base: str, encoding: str) -> str | None:
    """Where an article goes on: a 下一页 link at its end, to the same address with the next page number."""
    shown = layout.lines.shown
    near = range(main.start, min(main.stop + PAGER_REACH, len(shown)))
    below = "".join(shown[near.start : near.stop])
    if not ("页" in below or "頁" in below or "ext " in below or "" in shown[main.stop - 1 : near.stop]):
        return None
    pagers = {line for line in near if len(shown[line]) <= SHORT_LINE and _may_be_pager(shown[line])}
    for node, attributes, href, line in layout.anchors if pagers else ():
        if line in pagers and _NEXT.fullmatch(_opening_text(node) or label_of(node, attributes)):
            target = canonical(href, base, encoding)
            if target and _continues(url, target):
                return target
    return None


def _opening_text(anchor: Node) -> str:
    return "".join(node.text_content or "" for node in islice(anchor.traverse(include_text=True), LABEL_NODES)).strip()


def _may_be_pager(shown: str) -> bool:
    return bool(_NO_WORDS.fullmatch(shown) or _PAGER_WORD.search(shown))


def _continues(url: str, target: str) -> bool:
    """Picture sites label the next article 下一页 too, so the address must agree."""
    if any(stem.rstrip("/") == origin_of(url) for stem, _ in _paged(target)):
        return False  # the pages of a site's front page are a list
    here = {(_stem(url), 1)} | _paged(url)
    return any((stem, number - 1) in here or (number == 1 and stem == _stem(url)) for stem, number in _paged(target))


def _paged(url: str) -> set[tuple[str, int]]:
    """Each way to read a URL as an article's address and a page number."""
    return {(_stem(url[: found.start()] + url[found.end() :]), int(found[1])) for found in _PAGE_NUMBER.finditer(url)}


def _stem(url: str) -> str:
    return _EXTENSION.sub("", url.replace("&", "?")).removesuffix("/index")
