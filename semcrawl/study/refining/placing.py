"""Finds the concept that a new word belongs under."""

from collections import defaultdict
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from semcrawl.study.refining.corpus import Corpus
from semcrawl.topic import Term
from semcrawl.topic.terms import spelling
from semcrawl.topic.vectors import LEAST_SIMILARITY, WordVectors

LIKENESS = 0.3  # what the most similar term adds to its concept's claim, beside sharing pages with the word


class Placer:
    def __init__(self, corpus: Corpus, vectors: WordVectors | None) -> None:
        self._terms = [term for term in corpus.topic.terms if term.is_strong]
        self._vectors = vectors
        rows = vectors.rows if vectors else {}
        self._embedded = [term for term in self._terms if spelling(term.term) in rows]
        self._matrix = vectors.matrix[[rows[spelling(term.term)] for term in self._embedded]] if vectors else None

        strong = {term.term for term in self._terms}
        self._mentions: list[dict[str, float]] = []
        self._squares: dict[str, float] = defaultdict(float)
        for score in corpus.scores:
            counts: dict[str, float] = defaultdict(float)
            for match in score.matches:
                if match.term in strong:
                    counts[match.concept] += sum(match.fields.values())
            self._mentions.append({concept: sqrt(count) for concept, count in counts.items()})
            for concept, count in counts.items():
                self._squares[concept] += count

    def nearest_term(self, word: str) -> tuple[str | None, float]:
        """The term whose vector is most like the word's, and how like; none if none is close."""
        term, similarity = self._nearest(word)
        return term.term if term else None, similarity

    def concept_for(self, word: str, pages: NDArray[np.int32], amounts: NDArray[np.float64]) -> str:
        """The one that shares the word's pages most, or has a term most like it."""
        claims = defaultdict(float, {self._terms[0].concept: 0.0})
        for page, amount in zip(pages.tolist(), (amounts / np.linalg.norm(amounts)).tolist(), strict=True):
            for concept, mentions in self._mentions[page].items():
                claims[concept] += amount * mentions / sqrt(self._squares[concept])
        term, similarity = self._nearest(word)
        if term:
            claims[term.concept] += LIKENESS * similarity
        return max(claims, key=claims.__getitem__)

    def _nearest(self, word: str) -> tuple[Term | None, float]:
        if self._vectors is None or self._matrix is None or not self._embedded or word not in self._vectors.rows:
            return None, 0.0
        similarity = self._matrix @ self._vectors.matrix[self._vectors.rows[word]]
        best = int(similarity.argmax())
        return (self._embedded[best], float(similarity[best])) if similarity[best] >= LEAST_SIMILARITY else (None, 0.0)
