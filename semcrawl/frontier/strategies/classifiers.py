"""Crawlers that a text classifier guides. The topic's scorer labels the pages that it learns from."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.naive_bayes import NaiveBayes
from semcrawl.frontier.strategies.published import SHARE, Learner, LinkWords
from semcrawl.visits import WORD_SLOTS

PAGE_WORDS = 256  # the title and the first paragraphs say what a page is about


class ClassifierGuided(Learner):
    """A link's value blends the classifier's verdicts on its page and on its anchor."""

    page = Parameter(0.25, SHARE)
    patience = 0.25

    def prepare(self) -> None:
        super().prepare()
        self._links = LinkWords(self)
        self._parent = self.column("parent")

    def learn(self, step: Step) -> None:
        super().learn(step)
        words = step.signals.words[:PAGE_WORDS]
        if len(words) and not step.is_copy:
            self.train(words, self.is_on_topic(step))
        if step.unfetched.any():
            self._links.keep_anchors(step)
            # With one class alone, a verdict says nothing.
            self._parent.raise_to(step.targets, self.judge(words[None])[0] if self.memory["on_topic"][0] else 0)

    def predict(self, urls: Ids) -> Array:
        return self.page * self._parent[urls] + (1 - self.page) * self.judge(self._links.words[urls])

    def explain(self, url: int) -> dict[str, float]:
        return super().explain(url) | {"parent": self._parent[url]}

    def train(self, words: Array, on_topic: bool) -> None:
        raise NotImplementedError

    def judge(self, texts: Array) -> Array:
        """From 0 to 1, for each row of words."""
        raise NotImplementedError


class Bayes(ClassifierGuided):
    """Naive Bayes learns the topic's vocabulary from the pages read, and judges each page and anchor."""

    def prepare(self) -> None:
        super().prepare()
        self._model = NaiveBayes(self.memory, "pages", 2)

    def train(self, words: Array, on_topic: bool) -> None:
        self._model.add(words, int(on_topic))

    def judge(self, texts: Array) -> Array:
        return np.asarray(self._model.posterior(texts)[1])


class Svm(ClassifierGuided):
    """A linear support vector machine learns from the pages near its margin, and judges each page and anchor."""

    regularisation = Parameter(0.001, (1e-6, 10))

    def prepare(self) -> None:
        super().prepare()
        self.memory["support"] = np.zeros(WORD_SLOTS, np.float32)  # the signed sum of the support vectors
        self.memory["examples"] = np.zeros(2)

    def train(self, words: Array, on_topic: bool) -> None:
        """One step of Pegasos, with both classes weighing the same."""
        words, sign, examples = np.unique(words), 1 if on_topic else -1, self.memory["examples"]
        inside_margin = sign * self._margins(words[None])[0] < 1
        examples[int(on_topic)] += 1
        if inside_margin:
            self.memory["support"][words] += sign * examples.mean() / examples[int(on_topic)] / np.sqrt(len(words))

    def judge(self, texts: Array) -> Array:
        margins = self._margins(texts)
        verdicts: Array = (1 + margins / (1 + np.abs(margins))) / 2
        return verdicts

    def _margins(self, texts: Array) -> Array:
        scale = self.regularisation * max(self.memory["examples"].sum(), 1)
        lengths = np.sqrt(np.maximum((texts > 0).sum(axis=1), 1))
        margins: Array = self.memory["support"][texts].sum(axis=1) / (scale * lengths)
        return margins
