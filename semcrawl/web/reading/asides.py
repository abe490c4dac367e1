"""The parts of a page that stand beside its content: named boxes such as footers, and teasers for other pages."""

import re
from functools import lru_cache
from itertools import accumulate, pairwise

from semcrawl.web.reading.headline import Headline
from semcrawl.web.reading.layout import Layout
from semcrawl.web.reading.lines import ARTICLE, BRIEF, SENTENCE, Lines
from semcrawl.web.reading.tree import Attributes

NAMED, HIDDEN, COMMENT = 1, 2, 3  # why a box stands aside
MAX_ASIDE_SHARE = 0.8  # a box with more of the page's content is the page, whatever its name
LEAD_REACH = 8  # lines below the headline in which an article's first paragraph stands
MAX_TEASER_LINES = 8  # a headline, a summary, and labels such as date, author and column
MAX_TEASER = 1800  # weight of a summary; some sites cut theirs only with a style sheet
MIN_TEASERS = 3  # in a row; fewer are an article's own links

_TAGS = frozenset({"nav", "aside", "footer", "dialog", "menu"})
_NAME = re.compile(
    r"foot(?!ball)|copyright|side[-_]?bar|crumb|related|recommend|share|sharing|social|cookie|consent|popup|popover|modal"
    r"|login|signature|newsletter|subscribe|disclaimer|advert|sponsor|promo|toolbar|tooltip|pagination|banquan|reflist"
    r"|dropdown|teaser|player|navbox"
)
# These count only as whole words, since `ad` stands in `head` and `hot` in `photo`.
_WORDS = frozenset(
    {"nav", "navbar", "menu", "ad", "ads", "tags", "hot", "rank", "side", "aside", "meta", "byline", "author", "sign"}
    | {"qrcode", "hidden", "hide"}
)
_LETTERS = re.compile("[a-z]+")
# A class such as `has-sidebar` tells of a box's state, and does not name it.
_STATES = tuple(
    word + joint
    for word in ("has", "with", "no", "is", "tag", "category", "js", "overflow", "hidden")
    for joint in "-_"
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)


def flag_asides(layout: Layout, headline: Headline, with_comments: bool) -> bytearray:
    """For each line, HIDDEN, NAMED if its box is named as a menu, a footer, comments or the like, or else 0."""
    lines = layout.lines
    flags = bytearray(len(lines.prose))
    prose_before = [0.0, *accumulate(lines.prose)]
    menu_before = [0, *accumulate(lines.menu)]
    title = -1 if headline.line is None else headline.line
    near = range(title + 1, min(title + LEAD_REACH, len(flags))) if headline.certain else ()
    lead = next((line for line in near if lines.prose[line] >= BRIEF), -1)
    most = MAX_ASIDE_SHARE * (prose_before[-1] + menu_before[-1])
    for start, end, tag, node in reversed(layout.boxes):  # outer boxes first, which spares a look at the inner ones
        if flags[start] or (end == start + 1 and not (lines.prose[start] or lines.headline[start])):
            continue
        if not (role := NAMED if tag in _TAGS else _role(node.attributes)):
            continue
        if tag in ("body", "html") or (role == COMMENT and with_comments):
            continue
        if start <= title < end and not (role == HIDDEN and _is_data(lines, start, end)):
            continue
        prose = prose_before[end] - prose_before[start]
        if role != HIDDEN and start <= lead < end and prose >= ARTICLE:
            continue
        if role != HIDDEN and lead < 0 and prose >= BRIEF and prose + menu_before[end] - menu_before[start] >= most:
            continue
        flags[start:end] = bytes([HIDDEN if role == HIDDEN else NAMED]) * (end - start)
    return flags


def teaser_lines(lines: Lines, headlines: list[int], own_headline: int | None) -> list[int]:
    """The lines of summaries that follow linked headlines, several in a row."""
    found: list[int] = []
    row: list[int] = []
    for start, end in pairwise([*headlines, len(lines.prose) + MAX_TEASER_LINES]):
        row.append(start)
        if end == start + 1 or (
            end - start <= MAX_TEASER_LINES and not start < (own_headline or 0) < end and _is_summary(lines, start, end)
        ):
            continue
        if len(row) >= MIN_TEASERS:
            last = min(2 * start - row[-2], end, len(lines.prose))  # the last teaser is as long as the one before
            found += range(row[0], last if _is_summary(lines, start, last) else start)
        row = []
    return found


def _is_data(lines: Lines, start: int, end: int) -> bool:
    """Whether a hidden box opens with bare addresses, as a script's table of pictures does."""
    return any(shown.startswith(("http://", "https://")) for shown in lines.shown[start : min(end, start + LEAD_REACH)])


def _is_summary(lines: Lines, start: int, end: int) -> bool:
    sentences = [size for size in lines.prose[start:end] if size >= SENTENCE]
    return sum(sentences) < MAX_TEASER and len(sentences) <= (2 if any(lines.stamp[start:end]) else 1)


def _role(attributes: Attributes) -> int:
    role = 0
    for name, value in attributes.items():
        if name == "class" or name == "id":
            role = (value and _named_role(value[:200])) or role
            if role == NAMED:
                break
        elif name == "hidden" or (name == "style" and value and _HIDDEN.search(value)):
            return HIDDEN
    return role


@lru_cache(maxsize=8192)
def _named_role(names: str) -> int:
    roles = set(map(_word_role, names.lower().split()))
    return NAMED if NAMED in roles else max(roles, default=0)


@lru_cache(maxsize=8192)
def _word_role(name: str) -> int:
    if ":" in name or "--" in name or name.startswith(_STATES):
        return 0
    if not _WORDS.isdisjoint(_LETTERS.findall(name)) or _NAME.search(name):
        return NAMED
    return COMMENT if "comment" in name else 0
