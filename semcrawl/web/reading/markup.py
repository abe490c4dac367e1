"""Bytes to text, the limits on a page's markup, and its tree for XPath."""

import re

from lxml import etree
from w3lib.encoding import html_to_unicode

from semcrawl.errors import FetchError
from semcrawl.outcomes import Outcome

Element = etree._Element

MAX_TAGS = 500_000  # a hundred times a heavy portal page; the tree of more would not fit a worker's memory

_PROBE = 5000  # half of a bloated tag's length
_BLOATED_TAG = re.compile(r"(<[a-zA-Z]\w{0,20}+)\s[^<>]{10000,}+")
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:a|p|br|h[1-6]|title|meta|base|link|img|i?frame|script|style|noscript|textarea|select)\b)([a-z]\w*)[^<>]*>",
    re.I,
)
_LINE_TAGS = frozenset({"div", "li", "tr", "dd", "dt", "section", "article", "blockquote", "center"})


def decode(content_type: str | None, body: bytes) -> tuple[str, str]:
    """The encoding and the text, as a browser finds them."""
    # w3lib is not told the URL: it would then take all Big5 under .cn for GBK, and all GBK under .tw for Big5.
    # The line end keeps w3lib from a panic on a body that ends in `<meta`.
    return html_to_unicode(content_type, body + b"\n" if body[-5:].lower() == b"<meta" else body)


def parse(html: str) -> Element:
    """The tree of a page, however broken."""
    html = within_limits(html)
    root, complete = _parse(html)
    if complete:
        return root
    # libxml2 gives up at about 2,000 levels, where a browser goes on with a flat tree.
    return _parse(_NESTING_TAG.sub(lambda tag: "<br>" if tag[2].lower() in _LINE_TAGS else "", html))[0]


def within_limits(html: str) -> str:
    """The page without the attributes of its bloated tags, as a parser compares each attribute with all others."""
    if len(html) > 3 * MAX_TAGS and html.count("<") > MAX_TAGS:
        raise FetchError(Outcome.TOO_LARGE, f"more than {MAX_TAGS:,} tags")
    pieces, done, searched = [], 0, 0
    for start in range(0, len(html), _PROBE):  # far quicker than a search
        if html.find("<", start, start + _PROBE) < 0 and html.find(">", start, start + _PROBE) < 0:
            opening, searched = html.rfind("<", searched, start), start
            if opening >= 0 and (tag := _BLOATED_TAG.match(html, opening)):
                pieces.append(html[done : tag.end(1)])
                done = tag.end()
    return "".join([*pieces, html[done:]])


def _parse(html: str) -> tuple[Element, bool]:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(html.encode("utf-8", "replace").replace(b"\0", b"") or b" ", parser)
    if root is None:
        return etree.Element("html"), True
    for sibling in list(root.itersiblings()):  # what stood after </html>
        root.append(sibling)
    return root, not parser.error_log.filter_from_fatals()
