"""A page's tree, built by lexbor as a browser builds it, but in bounded time and memory."""

from itertools import pairwise

import numpy as np
from lxml import etree
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from semcrawl.web.reading import markup, rules

__all__ = ["ANCHOR_TAG", "Attributes", "Node", "build_tree", "safe_source", "tag_ids"]

MANY_TAGS = 20_000  # lexbor's time grows with the square of the nesting, and is a second at this depth

# A browser repeats an unclosed <b> or <a> in every later paragraph. That would turn whole articles into links, and lets
# 100 KB ask for gigabytes. A control character in their names makes them plain tags, and is dropped from any text.
_SPOILER = b"\x01"
_REPEATED = ("a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
ANCHOR_TAG = "a" + _SPOILER.decode()

Attributes = dict[str, str | None]

_FIRST_THREE = np.arange(3)[:, None]
_LETTERS = np.array([code & 31 if bytes([code]).isalpha() else 0 for code in range(256)], np.intp)
_IS_REPEATED = np.zeros((32, 32, 32), np.bool_)  # by the first three letters, or the fewer that a name has
for _name in _REPEATED:
    _IS_REPEATED[tuple(_LETTERS[list(f"{_name} "[:3].encode())])] = True


def safe_source(html: str, rule: str | None) -> bytes:
    """The page in a form that lexbor may be given. What the rule for main text selects is marked in it."""
    source = markup.within_limits(html).encode("utf-8", "replace")
    names = _name_places(source)
    if rule or len(names) > MANY_TAGS:  # libxml2 has XPath, and a limit on nesting
        parsed = markup.parse(html)
        if rule:
            rules.mark_chosen(parsed, rule)
        source = etree.tostring(parsed, method="html", encoding="utf-8")
        names = _name_places(source)
    return _unrepeated(source, names)


def build_tree(source: bytes) -> Node:
    root = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS, scripting=True).root
    assert root is not None
    return root


def _name_places(source: bytes) -> NDArray[np.intp]:
    """Where the name of each start or end tag may begin."""
    codes = np.frombuffer(source, np.uint8)
    places: NDArray[np.intp] = (codes == ord("<")).nonzero()[0] + 1
    places += codes.take(places, mode="clip") == ord("/")
    return places


def _unrepeated(source: bytes, names: NDArray[np.intp]) -> bytes:
    """With the spoiler after the first letter of each such name. A regular expression takes as long as the parse."""
    letters = _LETTERS[np.frombuffer(source, np.uint8).take(names + _FIRST_THREE, mode="clip")]
    cuts = (names[_IS_REPEATED[tuple(letters)]] + 1).tolist()
    return _SPOILER.join([source[start:end] for start, end in pairwise([0, *cuts, len(source)])])


def tag_ids(*names: str) -> dict[int, str]:
    """The names of standard tags, by the numbers that lexbor gives them in every page."""
    page = LexborHTMLParser("")
    return {page.create_node(name).tag_id: name for name in names}
