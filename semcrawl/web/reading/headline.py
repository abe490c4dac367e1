"""A page's own headline, told apart from the name of its site."""

import re
from dataclasses import dataclass
from itertools import compress

from semcrawl.web.reading.head import MAX_TITLE, Head
from semcrawl.web.reading.layout import Layout
from semcrawl.web.reading.lines import ANCHOR_MARK, BYLINE, DATE, Lines
from semcrawl.web.reading.text import one_line, weight

MIN_HEADLINE = 18  # weight: six Han characters; a shorter part of a title is as likely the site's or column's name
SURE_HEADLINE = 30  # weight: columns and sites seldom have names this long
BYLINE_REACH = 4  # how many lines below the headline its date may stand
LIST_REACH = 12  # lines in which a list would show more dates

_SEPARATOR = re.compile(r"\s*[_|｜]\s*|\s+[-–—·»]+\s+|(?<=[^\x00-\x7f])\s*-+\s*(?=\D)|-+(?=[\u4e00-\u9fff]{4})|--+")
_TITLE_CLASS = re.compile(r"tit|head|subject|biaoti|(?<![a-z])bt", re.I)


@dataclass(frozen=True, slots=True)
class Headline:
    title: str
    line: int | None = None  # where the page shows it
    dated: bool = False  # a byline stands with it, as in an article
    certain: bool = False  # it heads an article, and is no site's or column's name


def find_headline(head: Head, layout: Layout) -> Headline:
    lines = layout.lines
    pieces = _SEPARATOR.split(head.title)
    longest = max(pieces, key=weight)
    own = pieces[0] if weight(pieces[0]) >= min(MIN_HEADLINE, weight(longest)) else longest
    headings = {start: tag for start, end, tag, _ in layout.headings if end <= start + 2}
    line = _line_in_title(head, own, pieces[0], lines, headings)
    if line is None or not _has_byline(lines, line):
        # Many sites give all their pages one <title>.
        above = _line_above_byline(layout, headings)
        if above is not None and weight(lines.shown[above]) < MIN_HEADLINE and weight(own) >= SURE_HEADLINE:
            above = None
        if above is not None and (line is None or weight(lines.shown[line]) < SURE_HEADLINE or line not in headings):
            line = above
    if line is None:
        return Headline(_without_site(head.title) or _first_heading(lines, headings))
    title, dated = one_line(lines.shown[line]), _has_byline(lines, line)
    return Headline(title, line, dated, dated or (line in headings and weight(title) >= SURE_HEADLINE))


def better_title(layout: Layout, headline: Headline, article: range) -> str:
    """The heading that opens the article, where the page shows no <title> and the heading says more."""
    if headline.line is not None:
        return headline.title
    for start, end, _, _ in layout.headings:
        if article.start - 2 <= start <= article.start and end == start + 1:
            shown = layout.lines.shown[start]
            if layout.lines.prose[start] and max(weight(headline.title), MIN_HEADLINE) < weight(shown) <= MAX_TITLE:
                return one_line(shown)
    return headline.title


def _without_site(title: str) -> str:
    """The title up to the first separator at which it has said enough, and no much longer part follows."""
    for separator in _SEPARATOR.finditer(title):
        said = weight(title[: separator.start()])
        if said >= MIN_HEADLINE and max(map(weight, _SEPARATOR.split(title[separator.end() :]))) < 1.5 * said:
            return title[: separator.start()]
    return title


def _line_in_title(head: Head, own: str, first: str, lines: Lines, headings: dict[int, str]) -> int | None:
    """The line that best repeats the title."""
    known = "\n".join(
        [head.title, *(one_line(head.metas.get(name, "")[:MAX_TITLE]) for name in ("og:title", "articletitle"))]
    )
    best, best_rank = None, 0.0
    for line in [number for number, shown in enumerate(lines.shown) if len(shown) > 1 and shown in known]:
        shown, tag = lines.shown[line], headings.get(line)
        size = weight(shown)
        if tag is None and ANCHOR_MARK in lines.marked[line]:
            continue
        dated = _has_byline(lines, line)
        opens = any(title.startswith(shown) for title in known.split("\n"))
        if not (dated or opens or (tag and size >= SURE_HEADLINE)):
            continue  # the site's name, in a banner or a footer
        if (
            shown != own
            and size < max(MIN_HEADLINE, weight(own) / 2)
            and not (shown == first and (dated or tag == "h1"))
        ):
            continue
        rank = size * (2 if tag == "h1" else 1.5 if tag else 1) * (4 if dated else 1)
        if rank > best_rank:
            best, best_rank = line, rank
    return best


def _line_above_byline(layout: Layout, headings: dict[int, str]) -> int | None:
    """A heading, by tag or by class, just above one of the page's first bylines."""
    lines = layout.lines
    for stamp in list(compress(range(len(lines.stamp)), lines.stamp))[:3]:
        above = [
            line
            for line in range(max(stamp - BYLINE_REACH + 1, 0), stamp)
            if lines.prose[line]
            and not lines.stamp[line]
            and len(lines.shown[line]) <= MAX_TITLE // 2
            and ANCHOR_MARK not in lines.marked[line]
            and not lines.shown[line].endswith(("。", "：", ":"))
        ]
        if lines.stamp[stamp] == BYLINE and above:
            named = {
                start
                for start, end, _, node in layout.boxes
                if start in above
                and end == start + 1
                and _TITLE_CLASS.search(node.attributes.get("class") or node.id or "")
            }
            above = [line for line in above if line in headings or line in named]
        else:
            above = [line for line in above if line in headings and weight(lines.shown[line]) >= SURE_HEADLINE]
        if above and _has_byline(lines, line := max(above, key=lambda line: len(lines.shown[line]))):
            return line
    return None


def _has_byline(lines: Lines, headline: int) -> bool:
    """Whether a byline or one date stands just below this line. A list has many, each with a linked headline."""
    for line in range(headline + 1, min(headline + 1 + BYLINE_REACH, len(lines.stamp))):
        if lines.headline[line]:
            return False
        if lines.stamp[line] == BYLINE:
            return True
        if lines.stamp[line] == DATE:
            return lines.stamp[line : line + LIST_REACH].count(DATE) < 3 and True not in lines.headline[line : line + 2]
    return False


def _first_heading(lines: Lines, headings: dict[int, str]) -> str:
    return one_line(lines.shown[min(headings)])[:MAX_TITLE] if headings else ""
