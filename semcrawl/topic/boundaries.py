"""Tells whether a Chinese term stands as a word: 中国学生 holds the characters of 国学, but not the word."""

from collections.abc import Mapping
from functools import lru_cache
from math import log

from semcrawl.text import fold
from semcrawl.topic.dictionary import TOTAL_FREQUENCY, frequency, words_starting

LONGEST_DOUBTFUL = 3  # four characters hardly ever meet by chance
_REACH = 3  # characters of context on each side: enough for a four-character word that overlaps the term
_KNOWN = 100  # the least frequency allowed to a term: the dictionary lacks 非遗, and would read 是非 in 是非遗
_WORD_COST = log(TOTAL_FREQUENCY)
# Endings that keep a word's subject: 书法家 is about 书法, while 节气门 is not about 节气.
SUFFIXES = frozenset(
    "家者员人师生迷界圈坛队团社会院校所馆厅室场站店厂园区村城局部系科班课学史论观法术性化式型类品剂费业赛节展奖集书报网片版"
    "曲剧画派风热杯季日周月年期们上中内外里省市县镇街宫数量率额权罪案证金股债组处委库炎病症瘤仪器瓶罐碗壶服鞋车号"
)


def stands_as_word(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is read as a word, or as part of a compound that keeps its meaning."""
    left = max(0, start - _REACH)
    return _judge(text[left : end + _REACH], start - left, end - left)


def cut(clause: str, counts: Mapping[str, int] | None = None) -> list[int]:
    """The offsets between the words of the likeliest reading, as jieba finds it without its hidden Markov model.

    `counts` overrules the dictionary's frequencies of longer words.
    """
    counts = counts or {}
    size = len(clause)
    best = [(0.0, size)] * (size + 1)
    for start in reversed(range(size)):
        choice = (log(frequency(clause[start]) or 1) + best[start + 1][0], start + 1)
        words = words_starting(clause[start : start + 2]) if start + 1 < size else {}
        for end in range(start + 2, size + 1):
            word = clause[start:end]
            if count := counts[word] if word in counts else words.get(word):
                choice = max(choice, (log(count) + best[end][0], end))
        best[start] = (choice[0] - _WORD_COST, choice[1])
    offsets = [0]
    while offsets[-1] < size:
        offsets.append(best[offsets[-1]][1])
    return offsets


@lru_cache(maxsize=1 << 15)
def _judge(clause: str, start: int, end: int) -> bool:
    clause = fold(clause)
    if not _overlapped(clause, start, end):
        return True
    term = clause[start:end]
    offsets = cut(clause, {term: max(frequency(term), _KNOWN)})
    first = max(offset for offset in offsets if offset <= start)
    last = min(offset for offset in offsets if offset >= end)
    if (first, last) == (start, end):
        return True
    if offsets.index(last) == offsets.index(first) + 1:
        return _keeps_meaning(clause[first:last], start - first, end - first)
    return False


def _overlapped(clause: str, start: int, end: int) -> bool:
    """Whether any word of the dictionary reaches across either end of the term."""
    for at in range(min(end, len(clause) - 1)):
        if words := words_starting(clause[at : at + 2]):
            for stop in range(max(at + 1, start if at < start else end) + 1, len(clause) + 1):
                if clause[at:stop] in words:
                    return True
    return False


def _keeps_meaning(compound: str, start: int, end: int) -> bool:
    """Whether a longer word is about the term inside it."""
    if end == len(compound):
        return True  # the end of a compound is its head: 中国画
    offsets = cut(compound, {compound: 0})
    rest = compound[end:]
    return start in offsets and (rest in SUFFIXES or (end in offsets and (len(rest) > 1 or end - start > 2)))
