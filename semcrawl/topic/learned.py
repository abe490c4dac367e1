"""Applies a model that was learned from labels: a logistic function of the semantic score and the page's words."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import sqrt, tanh
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import Document, Match, PageField, Score
from semcrawl.text import fold
from semcrawl.topic.features import KEY_BITS, Keys, Words, find_words, readable_text, word_strengths

LEARNED = "(learned)"  # in the place of a concept, in the matches that explain the model's part
MARGIN = 0.02  # keeps the log-odds of a semantic score of 0 or 1 finite
SHORT_TEXT = 5.0  # added to a text's length, so that a few words never speak as loudly as an article
REASONS = 8  # words shown for a page
WORTH_EXPLAINING = 0.1  # pages that both scores put lower are the many that nobody asks about

_ARRAYS = {"keys": "<u4", "rarity": "<f2", "weights": "<f2"}


def log_odds(relevance: Any) -> Any:
    return np.log((relevance + MARGIN) / (1 - relevance + MARGIN))


@dataclass(frozen=True, eq=False)
class LearnedModel:
    labels: int  # how many taught it
    validated: dict[str, Any]  # its figures in cross-validation
    bias: float
    slope: float  # of the semantic score's log-odds
    keys: Keys  # of its words
    rarity: NDArray[np.float16]  # each word's inverse document frequency
    weights: NDArray[np.float16]

    def adjust(self, document: Document, semantic: Score) -> Score:
        """The score with the model's relevance. Its matches gain the words that weighed most, for or against."""
        text = readable_text(document)
        words = find_words(text)
        keys, strengths = word_strengths(words.keys)
        places, rarity, weights = self._tables
        at = places.take(keys)
        values = strengths * rarity.take(at)
        shares = values * weights.take(at) / (sqrt(values @ values) + SHORT_TEXT)
        odds = self.bias + self.slope * float(log_odds(semantic.relevance)) + float(shares.sum())
        relevance = round((1 + tanh(odds / 2)) / 2, 4)
        if max(relevance, semantic.relevance) < WORTH_EXPLAINING:
            return replace(semantic, relevance=relevance)
        reasons = _reasons(document, text, words, keys, shares)
        return replace(semantic, relevance=relevance, matches=[*semantic.matches, *reasons])

    @cached_property
    def _tables(self) -> tuple[NDArray[np.uint16], NDArray[np.float32], NDArray[np.float32]]:
        """Each key's place, and by place the rarity and weight. Place 0 is that of all unknown words."""
        places = np.zeros(1 << KEY_BITS, np.uint16)
        places[self.keys] = np.arange(1, len(self.keys) + 1)
        return places, np.append(np.float32(0), self.rarity), np.append(np.float32(0), self.weights)

    def to_dict(self) -> dict[str, Any]:
        arrays = {
            name: b64encode(getattr(self, name).astype(kind).tobytes()).decode() for name, kind in _ARRAYS.items()
        }
        return {field.name: getattr(self, field.name) for field in fields(self)} | arrays

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        arrays: dict[str, Any] = {name: np.frombuffer(b64decode(stored[name]), kind) for name, kind in _ARRAYS.items()}
        return cls(**stored | arrays)


def _reasons(document: Document, text: str, words: Words, keys: Keys, shares: NDArray[np.floating]) -> list[Match]:
    """Each word's weight is what it added to the log-odds. Pairs that overlap are joined: 京剧 and 剧团 give 京剧团."""
    loudest = [at for at in np.argsort(-np.abs(shares), kind="stable")[:REASONS] if shares[at]]
    firsts = sorted((int((words.keys == keys[at]).argmax()), float(shares[at])) for at in loudest)
    spans: list[tuple[int, int, float]] = []
    for first, share in firsts:
        start, end = int(words.starts[first]), int(words.ends[first])
        if spans and spans[-1][0] < start < spans[-1][1] and share * spans[-1][2] > 0:
            start, _, earlier = spans.pop()
            share += earlier
        spans.append((start, end, share))
    texts: dict[PageField, str] = {"title": fold(document.title), "body": fold(document.text)}
    reasons = []
    for start, end, share in sorted(spans, key=lambda span: -abs(span[2])):
        word = fold(text[start:end])
        counts = {field: count for field, content in texts.items() if (count := content.count(word))}
        reasons.append(Match(word, LEARNED, round(share, 2), counts))
    return reasons
