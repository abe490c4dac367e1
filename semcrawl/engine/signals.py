"""Turns a page's text into the numbers that strategies see."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from semcrawl.packing import LinkColumns
from semcrawl.records import Document
from semcrawl.text import code_points
from semcrawl.topic import Topic
from semcrawl.visits import ANCHOR_WORDS, Signals

OPENING = 1000  # characters of the text that stand for a page's vocabulary
_FIRST_IDEOGRAPH, _IDEOGRAPHS = np.uint32(0x3040), np.uint32(0xD7B0 - 0x3040)  # kana, Han and Hangul
_FIRST_LETTER, _LETTERS = np.uint32(ord("a")), np.uint32(26)
_MIX = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)


def hashed_words(texts: Sequence[str]) -> tuple[NDArray[np.uint16], NDArray[np.intp]]:
    """The hash of every Latin word and Han bigram, and where each text's hashes start and end in that array."""
    codes = code_points("\n".join(texts) + "\n\n")
    ideograph = codes - _FIRST_IDEOGRAPH < _IDEOGRAPHS
    letter = codes - _FIRST_LETTER < _LETTERS
    letters = codes * letter
    kept = letters + codes * ideograph
    pairs = kept[:-1] * _MIX[0] + np.where(letter[:-1], letters[1:], kept[1:])
    pairs ^= pairs >> 15
    pairs *= _MIX[1]
    wanted = ideograph[:-1] & ideograph[1:]
    word_ends = (letter[:-1] > letter[1:]).nonzero()[0]
    if len(word_ends):
        # A word's hash is the sum over its pairs of letters.
        totals = (pairs * letter[:-1]).cumsum(dtype=np.uint32)[word_ends]
        totals[1:] -= totals[:-1].copy()
        pairs[word_ends] = totals
        wanted[word_ends] = True
    places = wanted.nonzero()[0]
    starts = np.zeros(len(texts) + 1, np.intp)
    (np.fromiter(map(len, texts), np.intp, len(texts)) + 1).cumsum(out=starts[1:])
    return np.maximum((pairs[places] >> 16).astype(np.uint16), 1), places.searchsorted(starts)


def page_signals(topic: Topic, page: Document, relevance: float, by_keywords: float, links: LinkColumns) -> Signals:
    count = len(links.anchors)
    glances = topic.glance([*links.anchors, *links.contexts])
    words, bounds = hashed_words([*links.anchors, f"{page.title} {page.text[:OPENING]}"])
    slots = bounds[:count, None] + np.arange(ANCHOR_WORDS)
    anchor_words = np.append(words, np.uint16(0))[np.where(slots < bounds[1 : count + 1, None], slots, -1)]
    return Signals(
        relevance=relevance,
        keyword_relevance=by_keywords,
        words=words[bounds[count] :],
        anchor=glances[:count],
        context=glances[count:],
        anchor_words=anchor_words,
        group=links.groups,
        role=links.roles,
    )
