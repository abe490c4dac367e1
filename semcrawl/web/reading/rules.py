"""A user's own rule for where a site keeps its main text."""

from functools import lru_cache

from lxml import etree

from semcrawl.errors import InputError
from semcrawl.web.reading.markup import Element

CHOSEN = "data-semcrawl-main"

_TABLE_PARTS = ("caption", "thead", "tbody", "tfoot", "tr", "td", "th")
_KEPT_BLOCKS = ("html", "pre", "h1", "h2", "h3", "table")


def check_rule(rule: str) -> None:
    """Raises InputError unless the rule is a CSS selector, or an XPath that starts with / or (."""
    _compile(rule)


def mark_chosen(root: Element, rule: str) -> None:
    """Marks what the rule selects, and makes it a block so that it has a box in the layout."""
    selected = _compile(rule)(root)
    for node in selected if isinstance(selected, list) else ():
        element = node if isinstance(node, Element) else _holder(node)
        if element is not None:
            _mark(element)


def _mark(element: Element) -> None:
    """A browser's tree has nothing but rows and cells in a table, and none of them outside one."""
    element.set(CHOSEN, "")
    if element.tag in _KEPT_BLOCKS:
        return
    in_table = next(element.iterancestors("table"), None) is not None
    if not (in_table and element.tag in _TABLE_PARTS):
        element.tag = "div"
    if in_table:
        for part in element.iter("tr", "td", "th"):
            part.set(CHOSEN, "")


def _holder(text: object) -> Element | None:
    """The element around a result of `text()`."""
    if not isinstance(text, etree._ElementUnicodeResult) or (element := text.getparent()) is None:
        return None
    return element.getparent() if text.is_tail else element


@lru_cache(maxsize=1024)
def _compile(rule: str) -> etree.XPath:
    from cssselect import SelectorError
    from parsel import css2xpath

    rule = rule.strip()
    try:
        path = etree.XPath(rule if rule.startswith(("/", "(")) else css2xpath(rule))
        if not isinstance(path(etree.fromstring("<html><body><div><p/></div></body></html>")), list):
            raise ValueError("it selects no elements")
    except (SelectorError, etree.XPathError, ValueError) as error:
        raise InputError(
            f"main_text: {rule!r} is neither a CSS selector nor an XPath ({error}). "
            "Write it like div.content or //div[@id='zoom']."
        ) from error
    return path
