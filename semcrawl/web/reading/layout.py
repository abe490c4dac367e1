"""One walk over a page's tree, giving its lines of text, the boxes around them and its anchors.

This loop is the largest cost of a crawl, so it only records; judging is left to those who read the record.
"""

from dataclasses import dataclass

from lxml import etree

from semcrawl.web.reading.lines import ANCHOR_MARK, Lines, judge_lines
from semcrawl.web.reading.markup import LARGE_PAGE, Element

MAX_ANCHOR_LENGTH = 400  # an <a> that holds more was left open by mistake
MIN_GROUP = 3  # fewer links are one item's picture and headline, and no list

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_UNSEEN = ("script", "style", "template", "select", "svg", "title", "meta", "link", "input", "button", "rt", "rp")
_FALLBACKS = ("object", "video", "audio", "canvas", "noembed", "noframes", "textarea", "noscript")
_INLINE = (
    *("span", "font", "b", "strong", "i", "em", "u", "s", "small", "big", "sub", "sup", "code", "tt", "abbr", "cite"),
    *("mark", "time", "label", "ins", "del", "strike", "q", "nobr", "wbr", "ruby", "rb", "kbd", "var", "bdi", "o:p"),
    *("acronym", "dfn", "samp", "tbody", "picture", "source"),
)
_BLOCKS = {  # each name to itself: boxes that share these strings are quicker to look through
    name: name
    for name in (
        *("html", "body", "div", "p", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "br"),
        *_HEADINGS,
        *("article", "section", "main", "nav", "aside", "header", "footer", "hr"),
        *("form", "blockquote", "pre", "center", "figure", "figcaption", "address", "fieldset", "details", "summary"),
        *("marquee", "dialog", "menu", "legend", "xmp"),
    )
}
_ITEMS = frozenset({"li", "dd", "dt", "tr", "td"})
_FRAMES = frozenset({"frame", "iframe"})

Box = tuple[int, int, str, Element]  # first line, the line after the last, tag, element


@dataclass(frozen=True, slots=True)
class Layout:
    raw_lines: list[str]  # with their anchors marked
    lines: Lines
    boxes: list[Box]  # block elements that hold text, inner ones first
    headings: list[Box]  # those of them that are headings
    anchors: list[tuple[Element, str, int]]  # element, href and line, in the order of their marks
    groups: list[list[int]]  # the anchors of each list, menu or paragraph


def lay_out(root: Element, size: int) -> Layout:
    """The layout of a tree, which loses its scripts and metadata on the way. `size` is the length of its source."""
    if size <= LARGE_PAGE:  # stripping speeds the walk, but lxml rejoins the pieces of text in quadratic time
        etree.strip_elements(root, *_UNSEEN, *_FALLBACKS, with_tail=False)
        etree.strip_tags(root, *_INLINE)
    else:
        for element in list(root.iter(*_UNSEEN, *_FALLBACKS)):
            element.clear(keep_tail=True)  # type: ignore[call-arg]
    lines: list[str] = []
    boxes: list[Box] = []
    anchors: list[tuple[Element, str, int]] = []
    groups: list[list[int]] = []
    ungrouped: list[int] = []
    stack: list[tuple[Element, str | None, int, int]] = []  # open elements, with the lines and anchors before each
    element: Element | None = root
    line = ""
    while element is not None:  # by siblings, since lxml is slow to make an iterator over children
        tag, text, enters = element.tag, element.text, len(element)
        if block := _BLOCKS.get(tag):
            if line:
                lines.append(line)
                line = ""
            if text and not text.isspace():
                if enters:
                    line = text
                else:
                    lines.append(text)
                    boxes.append((len(lines) - 1, len(lines), block, element))
        elif (href := element.get("href") if tag == "a" else _other_target(element, tag)) is not None:
            ungrouped.append(len(anchors))
            anchors.append((element, href, len(lines)))
            if tag != "a":
                text, enters = "", False
            elif enters:
                text = etree.tostring(element, method="text", encoding="unicode", with_tail=False).strip()
                enters = len(text) > MAX_ANCHOR_LENGTH and len(" ".join(text.split())) > MAX_ANCHOR_LENGTH
            line += ANCHOR_MARK * 2 + (element.text or "") if enters else f"{ANCHOR_MARK}{text or ''}{ANCHOR_MARK}"
        elif text and (line or not text.isspace()):
            line += text
        if enters:
            stack.append((element, block, len(lines), len(ungrouped)))
            element = element[0]
            continue
        while True:
            if (text := element.tail) and (line or not text.isspace()):
                line += text
            if (following := element.getnext()) is not None or not stack:
                break
            element, block, first, grouped = stack.pop()
            if block:
                if line:
                    lines.append(line)
                    line = ""
                if len(lines) > first:
                    boxes.append((first, len(lines), block, element))
                    if len(ungrouped) - grouped >= (1 if block == "ul" else MIN_GROUP) and block not in _ITEMS:
                        groups.append(ungrouped[grouped:])
                        del ungrouped[grouped:]
        element = following
    headings = [box for box in boxes if box[2] in _HEADINGS]
    return Layout(lines, judge_lines(lines), boxes, headings, anchors, [*groups, ungrouped])


def _other_target(element: Element, tag: str) -> str | None:
    if tag == "area":
        return element.get("href")
    return element.get("src") if tag in _FRAMES else None
