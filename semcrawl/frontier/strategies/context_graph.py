"""Diligenti's context graphs, built from the crawl's own backlinks."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.naive_bayes import NaiveBayes
from semcrawl.frontier.strategies.published import Learner

KEPT_WORDS = 48  # of each page, to train on again when its layer changes
BATCH = 4096  # pages judged at a time, which bounds the memory


class ContextGraph(Learner):
    """Naive Bayes guesses how many links lie between a page and the topic. The nearest layer's links go first."""

    layers = Parameter(2, (1, 8))
    pages_between_reranks = Learner.pages_between_slow_reranks

    def prepare(self) -> None:
        super().prepare()
        self._other = self.layers + 1  # layer 0 is the topic itself, and this one all the rest
        self._words = self.graph.rows.column("strategy.words", np.uint16, width=KEPT_WORDS)
        self._queue = self.column("queue")
        self._model = NaiveBayes({}, "layers", self._other + 1)  # `rerank` trains it anew

    def learn(self, step: Step) -> None:
        super().learn(step)
        words = step.signals.words[:KEPT_WORDS]
        self._words[-1, : len(words)] = words
        if self._trained and step.unfetched.any():
            self._queue.raise_to(step.targets, self._nearness(words[None])[0])

    def rerank(self) -> None:
        super().rerank()
        graph, words = self.graph, self._words.values
        if not (self._trained and len(graph.links)):
            return
        layers = self._layers()
        self._model.forget()
        for layer in range(self._other + 1):
            self._model.add(words[layers == layer], layer)
        nearness = np.concatenate([self._nearness(words[at : at + BATCH]) for at in range(0, len(words), BATCH)])
        self._queue[:] = 0
        np.maximum.at(self._queue.values, graph.target.values, nearness.repeat(np.diff(graph.row_end[:], prepend=0)))

    def predict(self, urls: Ids) -> Array:
        return self._queue[urls]

    def _layers(self) -> Array:
        graph = self.graph
        links, sources = self.link_matrix(), graph.source.values
        layers = np.where(self.pages_on_topic(), 0, self._other)
        for layer in range(1, self._other):
            parents = sources[links @ (layers == layer - 1).astype(np.float32) > 0]
            layers[parents] = np.minimum(layers[parents], layer)
        return np.asarray(layers[sources])

    def _nearness(self, texts: Array) -> Array:
        """One queue a layer, each in the order of the classifier's confidence."""
        posterior = self._model.posterior(texts)
        layer, confidence = posterior.argmax(axis=0), posterior.max(axis=0)
        nearness: Array = self._other - layer + np.where(layer == self._other, 1 - confidence, confidence)
        return nearness.astype(np.float32)
