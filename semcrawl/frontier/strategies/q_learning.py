"""Reinforcement learning: a link is worth the discounted reward that lies behind it."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import NOWHERE, Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.classifiers import PAGE_WORDS
from semcrawl.frontier.strategies.naive_bayes import NaiveBayes
from semcrawl.frontier.strategies.published import SHARE, Learner, LinkWords

HORIZON = 3  # a reward goes back to its own link and two more; each has a bin, and a last one is for no reward
DOUBTFUL = 0.5  # a page with this share of the threshold, but below it, is left for the classifier to label
_UNTRIED = -1


class QLearning(Learner):
    """Naive Bayes sorts anchors into bins by discounted reward, and a link is worth its expected bin."""

    discount = Parameter(0.5, SHARE)
    reward = Parameter("classifier", choices=("classifier", "scorer"))
    patience = 0.25

    def prepare(self) -> None:
        super().prepare()
        self._links = LinkWords(self)
        self._bin = self.graph.urls.column("strategy.bin", np.int8, _UNTRIED)  # steps from the URL to a reward
        self._bins = NaiveBayes(self.memory, "links", HORIZON + 1)
        self._pages = NaiveBayes(self.memory, "pages", 2)
        self._worth = np.append(self.discount ** np.arange(HORIZON), 0)

    def learn(self, step: Step) -> None:
        super().learn(step)
        self._links.keep_anchors(step)
        if step.is_copy or not self._is_rewarded(step):
            self._lower_bin(step.url, HORIZON)
            return
        url = step.url
        for distance in range(HORIZON):
            self._lower_bin(url, distance)
            if (url := self.graph.parent[url]) == NOWHERE:
                break

    def learn_miss(self, url: int) -> None:
        self._lower_bin(url, HORIZON)

    def predict(self, urls: Ids) -> Array:
        values: Array = self._worth @ self._bins.posterior(self._links.words[urls])
        return values

    def _is_rewarded(self, step: Step) -> bool:
        """Semi-supervised: the scorer labels the clear pages, and the classifier labels the rest for itself."""
        share, words = float(self.is_on_topic(step)), step.signals.words[:PAGE_WORDS]
        if self.reward == "classifier":
            if not share and step.signals.relevance >= DOUBTFUL * self.graph.threshold and self.memory["on_topic"][0]:
                share = float(self._pages.posterior(words[None])[1, 0])
            self._pages.add(words, 1, share)
            self._pages.add(words, 0, 1 - share)
        return share > 0.5

    def _lower_bin(self, url: int, distance: int) -> None:
        old, words = int(self._bin[url]), self._links.words[url]
        if old == _UNTRIED or distance < old:
            if old != _UNTRIED:
                self._bins.add(words, old, -1)
            self._bins.add(words, distance)
            self._bin[url] = distance
