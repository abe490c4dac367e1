"""What each line of a page looks like by itself: prose, a menu, a headline or a byline.

A site repeats its menus and footers on every page, so the verdicts on short lines are cached.
"""

import re
from typing import NamedTuple

from semcrawl.memo import Memo
from semcrawl.web.reading.dates import date_in
from semcrawl.web.reading.text import weight, without_controls

ANCHOR_MARK = "\0"  # stands around the text of each anchor; the parser never gives it, so no page can forge it

# Sizes are weights: three to a Han character.
HEADLINE = 24  # a longer anchor is a headline, and a shorter one a menu's entry
SENTENCE = 45  # a shorter line is a label, a name or a date, unless it ends like a clause
BRIEF = 120  # this much prose makes an article, directly under the page's own headline
ARTICLE = 450  # this much makes one, though nothing else says so
LABEL_WORTH = 0.2  # short lines are as common in templates as in articles
SHORT_LINE = 160  # characters; a longer line is a paragraph, whatever words it holds
MAX_DATE_LINE = 80  # characters; a longer line tells of a date, and is no byline
MAX_CACHED = 400  # characters, blanks included

DATE, BYLINE = 1, 2  # a line with a date, and one with a label such as 来源：

_CLAUSE_ENDS = frozenset("。，！？；：”…、.!?")
_BYLINE_LABEL = re.compile(
    r"(?:发[布表稿](?:时间|日期|者|人)|来源|來源|作者|(?:浏览|点击|访问|阅读)(?:次?数|量)) ?[:：]"
)
_NO_HEADLINE = re.compile(r"\d:\d\d|://")  # a time or an address
# Every branch starts with a plain character, so that `re` can skip ahead to one of them.
_SMALL_PRINT = re.compile(
    r"版[权權]所有|ICP[备证備]|公网安备|©|Copyright|Rights [Rr]eserved|rights [Rr]eserved"
    r"|免责声明|特别声明|郑重声明|版权声明|不代表\w{0,6}(?:观点|立场)|未经\w{0,8}(?:授权|许可)"
    r"|扫一扫|扫描\w{0,4}二维码|分享到|上一[篇条] ?[:：]|下一[篇条] ?[:：]|邮编 ?[:：] ?\d{6}.*(?:电话|传真)"
)


class Lines(NamedTuple):
    """Columns, with one entry for each line."""

    marked: tuple[str, ...]  # with single spaces, and its anchors marked
    shown: tuple[str, ...]  # the same without the marks
    prose: tuple[float, ...]  # its weight as running text
    menu: tuple[int, ...]  # its weight as links
    headline: tuple[bool, ...]  # it is mainly one long anchor
    stamp: tuple[int, ...]  # DATE, BYLINE or 0


def judge_lines(raw: list[str]) -> Lines:
    verdicts = [_verdicts[line] if len(line) <= MAX_CACHED else _judge(line) for line in raw]
    return Lines(*zip(*verdicts, strict=True)) if raw else Lines((), (), (), (), (), ())


def _judge(raw: str) -> tuple[str, str, float, int, bool, int]:
    if len(raw) <= SHORT_LINE or "\n" in raw or "\t" in raw or "\u3000\u3000\u3000" in raw or "\xa0\xa0\xa0" in raw:
        marked = " ".join(raw.split())
        if not marked.replace(ANCHOR_MARK, "").isprintable():
            marked = ANCHOR_MARK.join(map(without_controls, marked.split(ANCHOR_MARK)))
    else:
        marked = raw.strip()
    shown, linked = marked, 0
    if ANCHOR_MARK in marked:
        parts = marked.split(ANCHOR_MARK)
        shown = "".join(parts).strip()
        linked = weight("".join(parts[1::2]).strip())
    size = weight(shown)
    own = size - linked
    short = len(shown) <= SHORT_LINE
    clause = shown[-1:] in _CLAUSE_ENDS
    if linked > own and not (own >= SENTENCE and clause):
        if linked >= HEADLINE:
            longest = shown if len(parts) == 3 and not own else max(parts[1::2], key=len).strip()
            if weight(longest) >= HEADLINE and not (":" in longest and _NO_HEADLINE.search(longest)):
                return marked, shown, 0.0, linked, True, 0
        return marked, shown, 0.0, linked, False, _stamp(shown) if short else 0
    stamp = _stamp(shown) if short else 0
    if short and own > 8 and _SMALL_PRINT.search(shown):
        return marked, shown, 0.0, 0, False, stamp
    return marked, shown, size if (own >= SENTENCE and not stamp) or clause else own * LABEL_WORTH, 0, False, stamp


def _stamp(shown: str) -> int:
    if "。" in shown:
        return 0
    if ("：" in shown or ":" in shown) and _BYLINE_LABEL.search(shown):
        return BYLINE
    return DATE if ("20" in shown or "19" in shown) and len(shown) <= MAX_DATE_LINE and date_in(shown) else 0


_verdicts = Memo(_judge, 16_384)
