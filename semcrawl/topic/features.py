"""The words by which a learned model knows a page: pairs of Han characters, and Latin words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import Document
from semcrawl.text import code_points

OPENING = 3000  # characters of the text that are read: a page has said what it is about by then
TITLE_COUNT = 3  # mentions in the text that one in the title is worth
KEY_BITS = 22  # few words share one of four million keys, and a table by key is still small

_FIRST_HAN, _HAN = np.uint32(0x3400), np.uint32(0xA000 - 0x3400)
_FIRST_LETTER, _LETTERS = np.uint32(ord("a")), np.uint32(26)
_MIX, _HALF, _SPARE = np.uint32(0x9E3779B1), np.uint32(16), np.uint32(32 - KEY_BITS)

Keys = NDArray[np.uint32]


class Words(NamedTuple):
    keys: Keys
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]


def find_words(text: str) -> Words:
    """Every word of a text as a number, which is the same however the word is spelt, and where it stands."""
    codes = code_points(f" {text} ")
    han, letter = codes - _FIRST_HAN < _HAN, codes - _FIRST_LETTER < _LETTERS
    at = (han[:-1] & han[1:]).nonzero()[0]
    edges = (letter[:-1] != letter[1:]).nonzero()[0]
    starts, ends = edges[0::2], edges[1::2]
    # A Latin word's key is the sum over its scrambled pairs of letters, the last of which stands alone.
    pairs = (codes[:-1] << _HALF | codes[1:]) * _MIX
    pairs[ends] = codes[ends]
    pairs = (pairs ^ pairs >> _HALF) * _MIX
    totals = pairs.cumsum(dtype=np.uint32)
    keys = np.concatenate((pairs[at], totals[ends] - totals[starts])) >> _SPARE
    return Words(keys, np.concatenate((at - 1, starts)), np.concatenate((at + 1, ends)))


def readable_text(document: Document) -> str:
    return "\n".join([*[document.title] * TITLE_COUNT, document.text[:OPENING]])


def word_strengths(keys: Keys) -> tuple[Keys, NDArray[np.float32]]:
    """The distinct keys in order, each with the damped count of its mentions."""
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct, 1 + np.log(counts, dtype=np.float32)
