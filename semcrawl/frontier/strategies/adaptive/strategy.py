"""Values a URL by its chances of being on topic, of leading to the topic, and of opening new ground."""

from itertools import compress
from typing import Any

import numpy as np

from semcrawl.errors import InputError, did_you_mean
from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.strategies.adaptive import evidence, families, model, words
from semcrawl.frontier.strategies.adaptive.model import OUTCOMES, chance
from semcrawl.frontier.strategies.adaptive.priors import SIGNALS, Prior
from semcrawl.frontier.strategies.base import Parameter, Strategy
from semcrawl.visits import ALL_TERMS

FEATURES = (*evidence.FEATURES, *families.FEATURES, *words.FEATURES, "base")

WORTH = {"find": 1.0, "hubs": 1.0, "exploration": 0.3}  # of each outcome, in pages on topic
PARTS = ("as a find", "as a hub", "as an opening")
SHARPNESS = 1.5  # turns relevance into a verdict that still tells a near miss from a wide one
ONWARD = np.array([1.0, 0.5, 0.05], np.float32)  # what a link to a find, a hub and an opening is worth to its page
GAIN_POWER = 1.3  # above 1, since a hundred long shots cost more to try than one sure find
GOOD_HUB = 3.0  # sure finds among its new links make a page half a hub
MANY_LINKS = 20.0  # new links make a page half an opening
RERANK_GROWTH = 12  # re-rank when the crawl has grown by a twelfth: more often finds no more
FEWEST_BETWEEN_RERANKS = 3  # pages
BATCH_GROWTH = 30  # a batch of pages is this small a share of the crawl, so that a good link never waits for long
LARGEST_BATCH = 64  # pages: more would save no time
URLS_AT_ONCE = 4096  # their features fit in the processor's cache


class Adaptive(Strategy):
    without = Parameter[Any]([])  # signals, in a list or with commas between them
    checkpoints = True
    patience = 0.75  # values are chances, so a link worth less would waste a quarter of its page

    def prepare(self) -> None:
        without = _signals_named(self.without)
        prior = Prior(FEATURES, without)
        self._signals, self._membership = prior.signals, prior.membership
        self._worth = np.array([worth * (name not in without) for name, worth in WORTH.items()], np.float32)
        self._evidence = evidence.Evidence(self)
        self._families = families.Families(self, [name for name in families.FAMILIES if prior.uses(f"{name}_find")])
        self._words = words.Words(self.memory, prior.uses("words_find"))
        self.memory["weights"], self.memory["variances"] = prior.weights, prior.variances
        self.memory["pages_to_refresh"] = np.array([FEWEST_BETWEEN_RERANKS])

    def batch_size(self) -> int:
        return min(len(self.graph.rows) // BATCH_GROWTH, LARGEST_BATCH)

    def learn_batch(self, batch: Batch) -> None:
        urls = np.array([*batch.urls.tolist(), *batch.misses])
        features = self._features(urls)  # before their own links change their families
        outcomes = np.zeros((len(urls), OUTCOMES), np.float32)
        if batch.steps:
            outcomes[: len(batch.steps)].T[:] = self._add_pages(batch), *self._add_links(batch)
        if len(judged := self.graph.depth[urls].nonzero()[0]):  # no link was judged in choosing a seed
            self._train(urls.take(judged), features.take(judged, axis=0), outcomes.take(judged, axis=0))
        self.memory["pages_to_refresh"] -= len(batch.steps)
        if self.pages_between_reranks() <= 0:
            self._refresh()

    def pages_between_reranks(self) -> int:
        return int(self.memory["pages_to_refresh"][0])

    def value(self, urls: Ids) -> Array:
        if len(urls) > URLS_AT_ONCE:
            return np.concatenate([self.value(part) for part in np.array_split(urls, len(urls) // URLS_AT_ONCE + 1)])
        values: Array = self._chances(urls) @ self._worth
        return values

    def explain_batch(self, urls: Ids) -> list[dict[str, float]]:
        """The three parts of each priority, then what each signal added to the log-odds of the largest part."""
        sums = self._membership @ (self._features(urls)[:, :, None] * self.memory["weights"])
        parts = self._worth * chance(sums[:, 0])
        added = sums[np.arange(len(urls)), 1:, parts.argmax(axis=1)]
        return [
            dict(zip(PARTS, own, strict=True)) | dict(compress(zip(self._signals, signals, strict=True), signals))
            for own, signals in zip(parts.tolist(), added.tolist(), strict=True)
        ]

    def _refresh(self) -> None:
        """Part of learning, not of `rerank`: a stored crawl is shown again with no reranks, and must teach the same."""
        if "pagerank" in self._signals:
            self.semantic.iterate()
            self._evidence.refresh_ranks()
        self._words.refresh()
        self.memory["pages_to_refresh"][0] = max(FEWEST_BETWEEN_RERANKS, len(self.graph.rows) // RERANK_GROWTH)

    def _add_pages(self, batch: Batch) -> Array:
        """Returns how much of a find each page was, from 0 to 1."""
        originals = [place for place, step in enumerate(batch.steps) if not step.is_copy]
        finds = np.zeros(len(batch.steps), np.float32)
        finds[originals] = [_verdict(batch.steps[place].signals.relevance, self.graph.threshold) for place in originals]
        texts = [batch.steps[place].signals.words for place in originals]
        self._words.add_pages(texts, self._evidence.words[batch.urls[originals]], finds[originals])
        return finds

    def _add_links(self, batch: Batch) -> tuple[Array, Array]:
        """Returns how good a hub and an opening each page was, from 0 to 1."""
        links, new = evidence.Links.of(batch), batch.first_seen.nonzero()[0]
        if len(batch.open):
            self._evidence.add_links(batch, links)
        if not len(new):
            return np.zeros(len(batch.steps)), np.zeros(len(batch.steps))
        self._evidence.add_sources(batch, new)
        self._families.add_links(batch, new, links.group)
        self._words.add_anchors(links.words.take(new, axis=0), batch.anchor[:, ALL_TERMS].take(new))
        promise = np.minimum(self._chances(batch.targets.take(new)) @ ONWARD, 1)
        gains, counts = batch.sum(promise**GAIN_POWER, new), batch.sum(batch.first_seen)
        hubs = gains / (gains + GOOD_HUB)
        self._evidence.add_gains(batch, links, new, hubs)
        return hubs, counts / (counts + MANY_LINKS)

    def _features(self, urls: Ids) -> Array:
        known = self._evidence
        own, share = known.features.values.take(urls, axis=0) * evidence.STEP, known.word_share(urls)
        anchor = self._words.features(known.words.values.take(urls, axis=0)) * share
        return np.concatenate([own, self._families.features(urls), anchor, np.ones(share.shape, np.float32)], axis=-1)

    def _chances(self, urls: Ids) -> Array:
        return chance(self._features(urls) @ self.memory["weights"])

    def _train(self, urls: Ids, features: Array, outcomes: Array) -> None:
        weights, variances = self.memory["weights"], self.memory["variances"]
        kin, of_kin = self._families.touched(urls)
        anchors, of_anchors = self._words.touched(self._evidence.words[urls], self._evidence.word_share(urls))
        moves, left = model.learn(
            np.concatenate([features, kin.features, anchors.features], axis=1),
            np.concatenate([variances, of_kin, of_anchors]),
            features @ weights,
            outcomes,
        )
        own, others = len(weights), len(weights) + len(of_kin)
        weights += moves[:own]
        variances *= left[:own]
        self._families.correct(kin, moves[own:others], left[own:others])
        self._words.correct(anchors, moves[others:], left[others:])


def _verdict(relevance: float, threshold: float) -> float:
    """From 0 to 1, and a half at the threshold."""
    above, below = (relevance * (1 - threshold)) ** SHARPNESS, (threshold * (1 - relevance)) ** SHARPNESS
    return float(above / (above + below)) if above + below else float(relevance > 0)


def _signals_named(names: str | list[str]) -> set[str]:
    named = {name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names)} - {""}
    if unknown := named - SIGNALS.keys():
        name = min(unknown)
        raise InputError(
            f"[crawl.parameters] without: no signal is named {name}.{did_you_mean(name, list(SIGNALS))} "
            f"There are: {', '.join(SIGNALS)}."
        )
    return named
