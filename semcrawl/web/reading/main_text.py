"""Which lines of a page are its main text, or its main list."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress

from semcrawl.records import PageKind
from semcrawl.web.reading.asides import HIDDEN, NAMED, flag_asides, teaser_lines
from semcrawl.web.reading.headline import Headline
from semcrawl.web.reading.layout import Box, Layout
from semcrawl.web.reading.lines import ANCHOR_MARK, ARTICLE, BRIEF, DATE, HEADLINE, SENTENCE, Lines
from semcrawl.web.reading.text import as_shown, without_controls

MIN_HEADLINES = 5  # fewer make a list only on a page that says nothing else
FEWEST_ROWS = 3  # of such a list; two are an article's previous and next
LIST_MAJORITY = 3  # a front page has a few paragraphs too, but its headlines outweigh them by this much
LINK_COST = 0.5  # what a linked character takes from the box that holds it
TIGHTER = 0.85  # an inner box with this share of the best box's worth is the article, without its trimmings
MENU_COST = 0.15  # the same for a list, whose headlines stand among the names of columns
FOOT_LINES = 6  # an address this near the page's end is the site's own
BEFORE_HEADLINE_WORTH = 0.2  # articles follow their headlines
HALVING_LINKS = 400  # text that this weight of links parts from the headline is half as likely its article

# Names of boxes can lie, and scripts show hidden ones, so their text still counts for a little.
_WORTH = {0: 1.0, NAMED: 0.1, HIDDEN: 0.3}
_CONTACT = re.compile(r"(?:地址|电话|热线|传真|邮编|邮箱|Tel|Fax|E-?mail|Address) ?[:：]")
_PUNCTUATED = re.compile("[，。！]")
_NO_WORDS = re.compile(r"https?://\S+|[\d\W]+")


@dataclass(frozen=True, slots=True)
class MainText:
    kind: PageKind
    lines: list[int]
    span: range  # the lines from the first to the last of the main text's box
    aside: bytes = b""  # not 0 for each line that belongs to a menu or the like, though within the span


def find_main_text(layout: Layout, headline: Headline, discussion: bool) -> MainText:
    """On a page of discussion the replies are main text too."""
    lines = layout.lines
    if not lines.prose:
        return MainText("article", [], range(0))
    aside = flag_asides(layout, headline, discussion)
    linked = list(compress(range(len(aside)), lines.headline))
    if discussion and headline.certain:  # the posts of a thread each repeat its title as a link
        linked = [line for line in linked if headline.title not in lines.shown[line]]
    headlines = [line for line in linked if not aside[line]]
    worth = [prose and prose * _WORTH[flag] for prose, flag in zip(lines.prose, aside, strict=True)]
    for line in teaser_lines(lines, linked, headline.line):
        worth[line] = 0.0
    for line in range(max(len(worth) - FOOT_LINES, 0), len(worth)):
        if worth[line] and _CONTACT.search(lines.shown[line], 0, BRIEF):
            worth[line] *= _WORTH[NAMED]
    if headline.line is not None:
        _favour_near(worth, lines, headline.line, fading=headline.certain and not discussion)
    span = _best_span(layout.boxes, worth, lines.menu, LINK_COST)
    if all(aside[line] for line in span if worth[line]) and not _set_aside(lines, aside, span):
        # A footer outweighed a few words.
        worth = [0.0 if flag else value for value, flag in zip(worth, aside, strict=True)]
        span = _best_span(layout.boxes, worth, lines.menu, LINK_COST)
    if not headline.dated and _is_list(lines, worth, aside, span, headlines, headline):
        return _main_list(layout, aside, headlines)
    if not headline.certain and (rows := _short_list(lines, worth, aside)):
        return _main_list(layout, aside, rows)
    kept = [line for line in span if not aside[line] and (worth[line] or _is_inner_link(line, lines, worth, span))]
    if sum(lines.prose[line] for line in kept) < BRIEF and (shown_later := _set_aside(lines, aside, span)):
        return MainText("article", shown_later, span)
    if discussion:
        kept = _without_post_furniture(kept, lines)
    elif not headline.certain and _is_wall_of_headings(layout, kept):
        return MainText("list", kept, span, bytes(aside))
    return MainText("article", _trimmed(kept, lines, headline), span, bytes(aside))


def text_of(layout: Layout, chosen: list[int]) -> str:
    """The chosen lines as a reader sees them: a table's row is one line, and preformatted text keeps its breaks."""
    preformatted: set[int] = set()
    cells: set[int] = set()
    joined: set[int] = set()
    rows: set[int] = set()  # the first line of each, as a cell may hold a table
    for start, end, tag, _ in [box for box in layout.boxes if box[2] in {"pre", "td", "th", "tr"}]:
        if tag == "pre":
            preformatted.update(range(start, end))
        elif tag != "tr":
            if end == start + 1:
                cells.add(start)
        else:
            rows.add(start)
            if cells.issuperset(range(start, end)):
                joined.update(range(start + 1, end))
    joined -= rows
    pieces: list[str] = []
    shown, previous = layout.lines.shown, -1
    for number in chosen:
        raw = layout.raw_lines[number]
        if number in preformatted:
            line = without_controls(raw).strip("\n").rstrip()
        else:
            line = as_shown(raw.replace(ANCHOR_MARK, "").strip() if "\u3000" in raw else shown[number])
        if line:
            pieces += ("\t" if number in joined and previous == number - 1 else "\n", line)
            previous = number
    return "".join(pieces[1:])


def _favour_near(worth: list[float], lines: Lines, headline: int, fading: bool) -> None:
    worth[:headline] = [value * BEFORE_HEADLINE_WORTH for value in worth[:headline]]
    if fading:
        passed = accumulate(lines.menu[headline:])
        worth[headline:] = [
            value and value / (1 + links / HALVING_LINKS) for value, links in zip(worth[headline:], passed, strict=True)
        ]


def _best_span(boxes: list[Box], worth: Sequence[float], links: Sequence[int], cost: float) -> range:
    before = [0, *accumulate([value - cost * linked for value, linked in zip(worth, links, strict=True)])]
    scores = [before[end] - before[start] for start, end, _, _ in boxes]
    best = max(scores)
    first, last = boxes[scores.index(best)][:2]
    enough = TIGHTER * best
    for start, end, tag, _ in compress(boxes, [score >= enough for score in scores]):
        if start >= first and end <= last and tag != "p":
            return range(start, end)
    return range(first, last)


def _is_inner_link(line: int, lines: Lines, worth: list[float], span: range) -> bool:
    """A linked line between two lines of text belongs to the article."""
    return span.start < line < span.stop - 1 and bool(lines.menu[line] and worth[line - 1] and worth[line + 1])


def _set_aside(lines: Lines, aside: bytearray, span: range) -> list[int]:
    """Text that was taken for an aside, if there is much of it: a gallery's captions wait in a hidden box, say."""
    first = {lines.shown[line]: line for line in reversed(span) if lines.prose[line] and not lines.stamp[line]}
    found = sorted(line for text, line in first.items() if not _NO_WORDS.fullmatch(text))
    enough = BRIEF if HIDDEN in aside[span.start : span.stop] else ARTICLE
    return found if sum(lines.prose[line] for line in found) >= enough else []


def _without_post_furniture(kept: list[int], lines: Lines) -> list[int]:
    """Drops the dates, and the ranks and buttons that come again with every post."""
    times = Counter(lines.shown[line] for line in kept)
    return [
        line
        for line in kept
        if lines.prose[line] >= SENTENCE or not (lines.stamp[line] or lines.menu[line] or times[lines.shown[line]] > 1)
    ] or kept


def _trimmed(kept: list[int], lines: Lines, headline: Headline) -> list[int]:
    """Without the headline, the crumbs above it and the byline below it."""
    if headline.line is None or not kept or kept[0] > headline.line + 3:
        return kept
    top = headline.line
    body = [
        line
        for line in kept
        if line > top + 3 or (line > top and not lines.stamp[line]) or (line < top and lines.prose[line] >= BRIEF)
    ]
    return body or kept


def _is_list(
    lines: Lines, worth: list[float], aside: bytearray, span: range, headlines: list[int], headline: Headline
) -> bool:
    prose = sum(worth[line] for line in span if lines.prose[line] >= SENTENCE)
    if headline.certain and prose >= BRIEF:
        return False
    if len(headlines) >= MIN_HEADLINES:
        return sum(lines.menu[line] for line in headlines) > (prose if prose < ARTICLE else LIST_MAJORITY * prose)
    said = [line for line in span if worth[line] and not aside[line]]
    if headline.certain or sum(worth[span.start : span.stop]) >= SENTENCE:
        return False
    if any(_PUNCTUATED.search(lines.shown[line]) for line in said):
        return False
    return bool(headlines) or len(_entries(lines, aside)) >= 2 * MIN_HEADLINES


def _short_list(lines: Lines, worth: list[float], aside: bytearray) -> list[int]:
    """A few headlines or dated links, if the page says next to nothing else."""
    if sum(worth) >= ARTICLE:
        return []
    rows = [
        line
        for line, marked in enumerate(lines.marked)
        if not aside[line] and (lines.headline[line] or (lines.stamp[line] == DATE and ANCHOR_MARK in marked))
    ]
    rest = sum(worth) - sum(worth[line] for line in rows)
    listed = sum(lines.menu[line] or HEADLINE for line in rows)
    return rows if len(rows) >= FEWEST_ROWS and listed > LIST_MAJORITY * rest else []


def _is_wall_of_headings(layout: Layout, kept: list[int]) -> bool:
    """Lists of videos and pictures link the picture, and leave its headline plain."""
    headings = {box[0] for box in layout.headings}.intersection(kept)
    prose = layout.lines.prose
    return len(headings) >= 2 * MIN_HEADLINES and 2 * sum(prose[line] for line in headings) > sum(
        prose[line] for line in kept
    )


def _entries(lines: Lines, aside: bytearray) -> list[int]:
    return [line for line, linked in enumerate(lines.menu) if linked and not aside[line]]


def _with_neighbours(layout: Layout, aside: bytearray, headlines: list[int]) -> list[int]:
    """Where headlines are few, the shorter entries of their lists too: one long name must not hide the others."""
    if len(headlines) >= MIN_HEADLINES:
        return headlines
    lists = [{layout.anchors[anchor][3] for anchor in group} for group in layout.groups[:-1]]
    near = set(headlines).union(*(listed for listed in lists if not listed.isdisjoint(headlines)))
    return sorted(near.intersection([*headlines, *_entries(layout.lines, aside)]))


def _main_list(layout: Layout, aside: bytearray, headlines: list[int]) -> MainText:
    """A page with no headlines lists short things, such as names."""
    lines = layout.lines
    worth = [0] * len(aside)
    menus = list(lines.menu)
    for line in _with_neighbours(layout, aside, headlines) or _entries(lines, aside):
        worth[line], menus[line] = menus[line] or HEADLINE, 0
    span = _best_span(layout.boxes, worth, menus, MENU_COST if headlines else LINK_COST)
    kept = [line for line in span if worth[line] or (lines.prose[line] >= SENTENCE and not aside[line])]
    return MainText("list", kept, span, bytes(aside))
