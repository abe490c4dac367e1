"""Quick looks at the many short texts and URLs of a page's links, in one pass and with no dictionary."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from semcrawl.text import folding_lookup, unfolded
from semcrawl.topic.clues import find_clues
from semcrawl.topic.matching import Hit, Matcher, match_terms
from semcrawl.topic.terms import Term, heaviest
from semcrawl.topic.url_terms import decode_url, pinyin_forms

ONE_TERM = 0.7  # the evidence of one full-weight term, which leaves room for a second
WEAK_SHARE = 0.5  # a weak term alone is half as telling as its weight says
EXCLUDED = 0.2  # what an excluded word leaves of the evidence beside it
_STEPS = 255  # characters' weights are held in a byte


class Glancer:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms = [term for term in terms if term.weight > 0]
        self._clues = clues = find_clues(terms)
        self._one_term = ONE_TERM / heaviest(terms)
        words = [term for term in self._terms if term.fields != ("url",)]
        pieces = {piece: weight for piece, weight in clues.items() if len(piece) > 1}
        self._matcher = match_terms(words, list(pieces))
        rows = [(self._evidence(term), self._evidence(term) * (term.source == "keyword"), 0.0) for term in words]
        self._rows = np.array(rows + [(0.0, 0.0, weight) for weight in pieces.values()], np.float32).reshape(-1, 3)
        excluded = [term.term for term in terms if term.weight < 0]
        self._excluded = Matcher(excluded) if excluded else None
        characters = {piece: round(weight * _STEPS) for piece, weight in clues.items() if len(piece) == 1}
        self._characters = folding_lookup(characters, np.uint8) if characters else None

    def glance(self, texts: Sequence[str]) -> NDArray[np.float32]:
        result = np.zeros((len(texts), 3), np.float32)
        if not texts:
            return result
        joined, starts = "\n".join(texts) + "\n", _starts(texts)
        points = unfolded(joined).astype(np.intp)
        if hits := self._matcher.candidates(joined, points):
            _combine(result, starts, hits, self._rows)
        if self._characters is not None:
            best = np.maximum.reduceat(self._characters.take(points), starts)
            np.maximum(result[:, 2], best / np.float32(_STEPS), out=result[:, 2])
        if self._excluded and (hits := self._excluded.candidates(joined, points)):
            result[starts.searchsorted([start for start, _, _ in hits], "right") - 1] *= EXCLUDED
        return result

    def glance_urls(self, urls: Sequence[str]) -> NDArray[np.float32]:
        result = np.zeros(len(urls), np.float32)
        joined = "\n".join(urls)
        if "%" in joined:
            urls = [decode_url(url) if "%" in url else url for url in urls]
            joined = "\n".join(urls)
        matcher, evidence = self._url_words
        if hits := matcher.candidates(joined):
            _combine(result, _starts(urls), hits, evidence)
        return result

    @cached_property
    def _url_words(self) -> tuple[Matcher, NDArray[np.float32]]:
        words = {form: self._one_term * weight for form, weight in pinyin_forms(self._terms).items()}
        words |= {term.term: self._evidence(term) for term in self._terms if not term.fields or "url" in term.fields}
        stems = {piece: ONE_TERM * weight for piece, weight in self._clues.items() if piece.isascii()}
        return Matcher(list(words), list(stems)), np.array([*words.values(), *stems.values()], np.float32)

    def _evidence(self, term: Term) -> float:
        return min(self._one_term * term.weight, ONE_TERM) * (WEAK_SHARE if term.weak else 1.0)


def _starts(texts: Sequence[str]) -> NDArray[np.intp]:
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 1
    starts: NDArray[np.intp] = sizes.cumsum() - sizes
    return starts


def _combine(
    result: NDArray[np.float32], starts: NDArray[np.intp], hits: list[Hit], by_word: NDArray[np.float32]
) -> None:
    """Gives each text 1 - ∏(1 - evidence) over the distinct words in it."""
    offsets = starts.tolist()
    pairs = {(bisect_right(offsets, start) - 1, index): None for start, _, index in hits}
    rows, words = np.array(list(zip(*pairs, strict=True)))
    doubt = np.ones_like(result)
    np.multiply.at(doubt, rows, 1 - by_word[words])
    np.subtract(1, doubt, out=result)
