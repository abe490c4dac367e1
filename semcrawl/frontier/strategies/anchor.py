"""Anchor texts in the vector space model."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.base import NEVER, Parameter
from semcrawl.frontier.strategies.published import SHARE, LinkWords, Published
from semcrawl.visits import ALL_TERMS, WORD_SLOTS


class Anchor(Published):
    """The tf-idf cosine of the anchor and the topic, where it reaches a threshold."""

    threshold = Parameter(0.05, SHARE)
    below = Parameter("last", choices=("last", "never"))
    patience = 0.25

    def prepare(self) -> None:
        self._links = LinkWords(self)
        self.memory["anchors"] = np.zeros(1)
        self.memory["frequency"] = np.zeros(WORD_SLOTS, np.float32)
        # Strategies see no text, so the topic's vector is the sum of the anchors that hold its terms.
        self.memory["topic"] = np.zeros(WORD_SLOTS, np.float32)

    def learn(self, step: Step) -> None:
        self._links.keep_anchors(step)
        if step.first_seen.any():
            words, evidence = _once(step.signals.anchor_words[step.first_seen]), step.signals.anchor[step.first_seen]
            self.memory["anchors"] += len(words)
            np.add.at(self.memory["frequency"], words.ravel(), np.float32(1))
            np.add.at(self.memory["topic"], words.ravel(), evidence[:, ALL_TERMS].repeat(words.shape[1]))

    def rerank(self) -> None:
        self._idf = np.log((np.float32(self.memory["anchors"][0]) + 2) / (self.memory["frequency"] + 1)).clip(0)
        self._idf[0] = 0  # padding
        topic = self.memory["topic"] * self._idf
        self._topic = topic / (np.linalg.norm(topic) or 1)

    def value(self, urls: Ids) -> Array:
        words = _once(self._links.words[urls])
        weights = self._idf[words]
        lengths = np.sqrt((weights**2).sum(axis=1))
        cosines = (weights * self._topic[words]).sum(axis=1) / np.where(lengths > 0, lengths, 1)
        below = NEVER if self.below == "never" else 0
        return np.where(cosines >= self.threshold, cosines, below)


def _once(anchors: Array) -> Array:
    """With repeats of a word turned into padding."""
    anchors = np.sort(anchors, axis=1)
    anchors[:, 1:] *= anchors[:, 1:] != anchors[:, :-1]
    return anchors
