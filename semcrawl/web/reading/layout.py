"""One walk over a page's tree, giving its lines of text, the boxes around them and its anchors.

This loop is the largest cost of a crawl, so it only records; judging is left to those who read the record.
"""

from dataclasses import dataclass
from itertools import islice

from semcrawl.web.reading.lines import ANCHOR_MARK, Lines, judge_lines
from semcrawl.web.reading.tree import ANCHOR_TAG, Attributes, Node, tag_ids

MAX_ANCHOR_LENGTH = 400  # an <a> that holds more was left open by mistake
MIN_GROUP = 3  # fewer links are one item's picture and headline, and no list

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = tag_ids(
    *("html", "body", "div", "p", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "br"),
    *_HEADINGS,
    *("article", "section", "main", "nav", "aside", "header", "footer", "hr"),
    *("form", "blockquote", "pre", "center", "figure", "figcaption", "address", "fieldset", "details", "summary"),
    *("marquee", "dialog", "menu", "legend", "xmp"),
)
_METADATA = ("title", "base", "meta", "link", "script", "input", "time")
_UNSEEN = ("style", "template", "select", "svg", "button", "rt", "rp")
_FALLBACKS = ("object", "video", "audio", "canvas", "noembed", "noframes", "textarea", "noscript")
_POINTERS = {"area": "href", "frame": "src", "iframe": "src"}  # links with no text
_SPECIAL = tag_ids(*_METADATA, *_UNSEEN, *_FALLBACKS, *_POINTERS)
_ITEMS = frozenset({"li", "dd", "dt", "tr", "td"})
_IN_ANCHOR = "a"

Box = tuple[int, int, str, Node]  # first line, the line after the last, tag, element
Anchor = tuple[Node, Attributes, str, int]  # element, its attributes, href and line


@dataclass(frozen=True, slots=True)
class Layout:
    raw_lines: list[str]  # with their anchors marked
    lines: Lines
    boxes: list[Box]  # block elements that hold text, inner ones first
    headings: list[Box]  # those of them that are headings
    anchors: list[Anchor]  # in the order of their marks
    groups: list[list[int]]  # the anchors of each list, menu or paragraph
    unseen: list[tuple[str, Node]]  # scripts, metadata and the like, with their tags


def lay_out(root: Node) -> Layout:
    lines: list[str] = []
    boxes: list[Box] = []
    anchors: list[Anchor] = []
    groups: list[list[int]] = []
    ungrouped: list[int] = []
    unseen: list[tuple[str, Node]] = []
    stack: list[tuple[Node, str | None, int, int]] = []  # open elements, with the lines and anchors before each
    node: Node | None = root
    line = ""
    before: str | None = None  # within an anchor, the line up to it; `line` is then the anchor's text
    wary = False  # an anchor was left open, so each later one may hold all the rest of the page
    while True:
        while node is not None:
            if (text := node.text_content) is not None:
                if line or not text.isspace():
                    line += text
                node = node.next
                continue
            child = node.first_child
            if tag := _BLOCKS.get(node.tag_id):
                if before is not None:
                    tag = None
                elif line:
                    lines.append(line)
                    line = ""
            elif special := _SPECIAL.get(node.tag_id):
                if special not in _POINTERS:
                    unseen.append((special, node))
                elif before is None and (href := (attributes := node.attributes).get(_POINTERS[special])):
                    ungrouped.append(len(anchors))
                    anchors.append((node, attributes, href, len(lines)))
                    line += 2 * ANCHOR_MARK
                if special != "time":
                    child = None
            elif node.tag == ANCHOR_TAG and "href" in (attributes := node.attributes):
                if before is not None:  # the last one was not closed
                    line, before, wary = f"{before}{ANCHOR_MARK}{line.strip()}{ANCHOR_MARK}", None, True
                ungrouped.append(len(anchors))
                anchors.append((node, attributes, attributes["href"] or "", len(lines)))
                if child is not None and child.next is None and (text := child.text_content):
                    line += f"{ANCHOR_MARK}{text}{ANCHOR_MARK}"
                    child = None
                elif child is None:
                    line += 2 * ANCHOR_MARK
                elif (wary or len(node.text_lexbor()) > MAX_ANCHOR_LENGTH) and _is_left_open(node):
                    line, wary = line + 2 * ANCHOR_MARK, True
                else:
                    tag, before, line = _IN_ANCHOR, line, ""
            if child is None:
                node = node.next
            else:
                stack.append((node, tag, len(lines), len(ungrouped)))
                node = child
        if not stack:
            break
        node, tag, first, grouped = stack.pop()
        if tag is _IN_ANCHOR:
            if before is not None:
                line, before = f"{before}{ANCHOR_MARK}{line.strip()}{ANCHOR_MARK}", None
        elif tag:
            if line:
                lines.append(line)
                line = ""
            if len(lines) > first:
                boxes.append((first, len(lines), tag, node))
                if len(ungrouped) - grouped >= (1 if tag == "ul" else MIN_GROUP) and tag not in _ITEMS:
                    groups.append(ungrouped[grouped:])
                    del ungrouped[grouped:]
        node = node.next
    headings = [box for box in boxes if box[2] in _HEADINGS]
    return Layout(lines, judge_lines(lines), boxes, headings, anchors, [*groups, ungrouped], unseen)


def _is_left_open(anchor: Node) -> bool:
    """Whether it holds too much to be a link's text. The next anchor ends it, unless that is in an inner block."""
    length = 0
    for node in islice(anchor.traverse(include_text=True), 1, None):
        if (text := node.text_content) is not None:
            length += len(" ".join(text.split(maxsplit=MAX_ANCHOR_LENGTH)))
            if length > MAX_ANCHOR_LENGTH:
                return True
        elif node.tag == ANCHOR_TAG and "href" in node.attributes:
            holder = node.parent
            while holder is not None and holder.mem_id != anchor.mem_id and holder.tag_id not in _BLOCKS:
                holder = holder.parent
            return holder is not None and holder.tag_id in _BLOCKS
    return False
