"""An HTML page as a document, with the facts that decide its outcome."""

import re
from dataclasses import dataclass

from semcrawl.records import Document
from semcrawl.stages import Stages
from semcrawl.urls import canonical
from semcrawl.web.reading.byline import read_byline
from semcrawl.web.reading.head import Head, description, read_head
from semcrawl.web.reading.headline import better_title, find_headline
from semcrawl.web.reading.layout import Layout, lay_out
from semcrawl.web.reading.links import find_links
from semcrawl.web.reading.main_text import MainText, find_main_text, text_of
from semcrawl.web.reading.paging import find_next_page
from semcrawl.web.reading.rules import CHOSEN
from semcrawl.web.reading.text import one_line, weight
from semcrawl.web.reading.tree import Node, build_tree, may_hide_content, safe_source

AMPLE = 1000  # characters: a page with more is no notice or shell, however many more

_DISCUSSION_URL = re.compile(r"bbs|forum|discuss|community|thread|viewtopic|/(?:questions?|topics?|comments|t)/", re.I)
_DISCUSSION_SITE = re.compile(r"论坛$|論壇$|贴吧|Discuz|phpwind|phpBB|Discourse|vBulletin|\b[Ff]orums?$")


@dataclass(frozen=True, slots=True)
class Page:
    document: Document
    head: Head
    base: str  # what its links are resolved against
    size: int  # the weight of its text up to AMPLE, menus included
    dated: bool  # it has a headline with a byline, as an article does


def read_page(html: str, url: str, encoding: str, rule: str | None = None, *, with_links: bool = True) -> Stages[Page]:
    own = canonical(url) or url
    yield
    source = safe_source(html, rule)
    yield
    root = build_tree(source)
    layout = lay_out(root)
    if may_hide_content(source, root, len(layout.raw_lines)):
        mended = build_tree(safe_source(html, rule, mend=True))
        root, layout = max((root, layout), (mended, lay_out(mended)), key=_amount_shown)
    yield
    head = read_head(root, layout.unseen)
    headline = find_headline(head, layout)
    main = find_main_text(layout, headline, _is_discussion(head, url))
    if rule and (chosen := _chosen_lines(layout)):
        main = MainText("article", chosen, range(chosen[0], chosen[-1] + 1))
    yield
    base = (head.base and canonical(head.base, url, encoding)) or own
    links = find_links(layout, main, own, base, encoding, head.feeds) if with_links else []
    yield
    document = Document(
        url=url,
        title=better_title(layout, headline, main.span) if main.kind == "article" else headline.title,
        text=text_of(layout, main.lines),
        headings=_headings(layout, main, headline.line),
        meta=description(head),
        kind=main.kind,
        links=links,
    )
    if main.kind == "article":
        document.published, document.author = read_byline(head, layout.lines, headline, main.span)
        document.next_page = find_next_page(layout, main.span, url, base, encoding)
    return Page(document, head, base, weight("".join(layout.lines.shown)[:AMPLE]), headline.dated)


def _amount_shown(reading: tuple[Node, Layout]) -> int:
    return sum(map(len, reading[1].lines.marked))


def _chosen_lines(layout: Layout) -> list[int]:
    """Those that the user's rule for main text selects."""
    spans = (range(start, end) for start, end, _, node in layout.boxes if CHOSEN in node.attributes)
    return sorted({line for span in spans for line in span})


def _is_discussion(head: Head, url: str) -> bool:
    return (
        head.discussion
        or bool(_DISCUSSION_URL.search(url or head.metas.get("og:url", "")))
        or bool(_DISCUSSION_SITE.search(head.metas.get("generator") or head.metas.get("og:site_name") or ""))
    )


def _headings(layout: Layout, main: MainText, headline: int | None) -> str:
    """The headings within the main text. A list's headlines are its text, and would otherwise count twice."""
    kept = set(main.lines) if main.kind == "article" else set()
    lines = kept.intersection(box[0] for box in layout.headings)
    return "\n".join(one_line(layout.lines.shown[line]) for line in sorted(lines - {headline}))
