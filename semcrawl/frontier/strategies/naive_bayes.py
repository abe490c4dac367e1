"""Multinomial naive Bayes over hashed words, which learns one example at a time."""

import numpy as np

from semcrawl.frontier.columns import Array
from semcrawl.visits import WORD_SLOTS

# Each class is smoothed towards all classes' words, as if it had this many more of them. Adding one to every count
# would make any rare word speak for the smallest class.
PRIOR_WORDS = 200.0
_TINY = np.float32(1e-6)


class NaiveBayes:
    """Its counts live in a strategy's `memory`. Word 0 is padding."""

    def __init__(self, memory: dict[str, Array], name: str, classes: int) -> None:
        self._memory, self._counts, self._totals = memory, f"{name}.counts", f"{name}.totals"
        memory[self._counts] = np.zeros((classes, WORD_SLOTS), np.float32)
        memory[self._totals] = np.zeros(classes)

    def add(self, words: Array, label: int, weight: float = 1.0) -> None:
        """A negative weight takes an example back."""
        if weight:
            words = words[words > 0]
            np.add.at(self._memory[self._counts][label], words, np.float32(weight))
            self._memory[self._totals][label] += weight * len(words)

    def forget(self) -> None:
        self._memory[self._counts].fill(0)
        self._memory[self._totals].fill(0)

    def posterior(self, texts: Array) -> Array:
        """Classes by texts, with equal priors. A text is a row of words.

        Log-likelihoods are divided by the root of the length: neighbouring words are far from independent, and
        undivided, nearly every posterior would be exactly 0 or 1.
        """
        totals = self._memory[self._totals].astype(np.float32)
        counts = self._memory[self._counts].take(texts, axis=1)
        usual = counts.sum(axis=0) / max(totals.sum(), 1)
        # Relative to the word's usual share, so that padding and unseen words count for nothing.
        lifts = (counts + PRIOR_WORDS * usual) / ((totals + PRIOR_WORDS)[:, None, None] * np.maximum(usual, _TINY**2))
        known = usual > 0
        logs = np.log(np.where(known, lifts, np.float32(1))).sum(axis=2) / np.sqrt(np.maximum(known.sum(axis=1), 1))
        odds: Array = np.exp(logs - logs.max(axis=0))
        odds /= odds.sum(axis=0)
        return odds
