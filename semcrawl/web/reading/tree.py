"""A page's tree, built by lexbor as a browser builds it, but in bounded time and memory."""

import re
from itertools import pairwise

import numpy as np
from lxml import etree
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from semcrawl.web.reading import markup, rules

__all__ = ["ANCHOR_TAG", "Attributes", "Node", "build_tree", "may_hide_content", "safe_source", "tag_ids", "unspoiled"]

MANY_TAGS = 20_000  # lexbor's time grows with the square of the nesting, and is a second at this depth
FEW_LINES = 5  # a page that shows no more may have lost the rest to a fault in its markup
ENDING = 200  # bytes in which the end tag of a page's last element stands

# A browser repeats an unclosed <b> or <a> in every later paragraph. That would turn whole articles into links, and lets
# 100 KB ask for gigabytes. A control character in their names makes them plain tags, and is dropped from any text.
_SPOILER = b"\x01"
_REPEATED = ("a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
ANCHOR_TAG = "a" + _SPOILER.decode()

# Left open, or closed as in XML, these hide all that follows them. And frames count only on a page with no body.
_HIDING = (
    *("script", "style", "title", "iframe", "textarea", "noscript", "noembed", "noframes"),
    *("select", "button", "object", "video", "audio", "canvas", "template", "svg"),
)
_MAY_HIDE = re.compile(rf"<(?:frame\s|noscript|(?:{'|'.join(_HIDING)})\b[^<>]*/>)".encode(), re.I)
_VERBATIM = "semcrawl-verbatim-"
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")  # lxml refuses to set these

Attributes = dict[str, str | None]

_FIRST_THREE = np.arange(3)[:, None]
_LETTERS = np.array([code & 31 if bytes([code]).isalpha() else 0 for code in range(256)], np.intp)
_IS_REPEATED = np.zeros((32, 32, 32), np.bool_)  # by the first three letters, or the fewer that a name has
for _name in _REPEATED:
    _IS_REPEATED[tuple(_LETTERS[list(f"{_name} "[:3].encode())])] = True


def safe_source(html: str, rule: str | None, mend: bool = False) -> bytes:
    """The page in a form that lexbor may be given. What the rule for main text selects is marked in it."""
    source = markup.within_limits(html).encode("utf-8", "replace")
    names = _name_places(source)
    if rule or mend or len(names) > MANY_TAGS:
        source = _rewritten(html, rule)
        names = _name_places(source)
    return _unrepeated(source, names)


def build_tree(source: bytes) -> Node:
    root = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS, scripting=True).root
    assert root is not None
    return root


def may_hide_content(source: bytes, root: Node, line_count: int) -> bool:
    """Whether the page may say more once it is mended."""
    node = root.last_child
    while node is not None:
        if node.tag in _HIDING and f"</{node.tag}".encode() not in source[-ENDING:].lower():
            return True
        node = node.last_child
    return line_count <= FEW_LINES and bool(_MAY_HIDE.search(source))


def unspoiled(value: str) -> str:
    return value.replace(_SPOILER.decode(), "")


def _rewritten(html: str, rule: str | None) -> bytes:
    """By libxml2, which has XPath and a limit on nesting, and ends an element with its parent or at `/>`."""
    root = markup.parse(html)
    if rule:
        rules.mark_chosen(root, rule)
    for element in root.iter("a", "area", "base", "link", "frameset", "frame", "iframe"):
        element.tag = {"frameset": "div", "frame": "iframe"}.get(element.tag, element.tag)
        for name in ("href", "src"):  # under these names, it would escape blanks, and queries as UTF-8
            if (address := element.get(name)) is not None:
                del element.attrib[name]
                element.set(_VERBATIM + name, _NOT_XML.sub("", address))
    return etree.tostring(root, method="html", encoding="utf-8").replace(_VERBATIM.encode(), b"")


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
