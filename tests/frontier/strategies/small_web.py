"""Shows a real frontier pages that a test makes up. URLs are numbers, and 0 is the seed."""

from typing import NamedTuple

import numpy as np

from semcrawl.engine.signals import hashed_words
from semcrawl.frontier.frontier import Frontier
from semcrawl.frontier.graph import UrlFacts
from semcrawl.settings import CrawlSettings
from semcrawl.visits import ANCHOR_WORDS, Signals

URLS = 400


class To(NamedTuple):
    """A link."""

    url: int
    anchor: str = ""
    scent: float = 0.0
    context: float = 0.0
    group: int = 0
    by_keywords: float = 0.0


def words_of(text):
    return hashed_words([text])[0]


class SmallWeb:
    def __init__(self, strategy, random_seed=0, **parameters):
        self.frontier = Frontier(CrawlSettings(strategy=strategy, parameters=parameters, random_seed=random_seed), 0.5)
        self.graph = self.frontier.graph
        zeros, own = [0] * URLS, list(range(URLS))
        self.graph.add_urls(UrlFacts(zeros, zeros, own, own, zeros, np.zeros(URLS, np.float32), [False] * URLS))
        self.frontier.scheduler.add_host(0.0, -np.inf)
        self.frontier.add_seeds(np.array([0]))

    def read(self, url, relevance, links=(), text="", by_keywords=0.0):
        links = [link if isinstance(link, To) else To(link) for link in links]
        anchor, context = np.zeros((2, len(links), 3), np.float32)
        words = np.zeros((len(links), ANCHOR_WORDS), np.uint16)
        for place, link in enumerate(links):
            anchor[place, :2], context[place, 0] = (link.scent, link.by_keywords), link.context
            hashes = words_of(link.anchor)[:ANCHOR_WORDS]
            words[place, : len(hashes)] = hashes
        groups, roles = np.array([link.group for link in links], np.uint16), np.zeros(len(links), np.uint8)
        signals = Signals(relevance, by_keywords, words_of(text), anchor, context, words, groups, roles)
        targets = np.array([link.url for link in links], np.int32)
        self.graph.in_scope[targets] = True
        self.frontier.add_page(url, signals, targets, is_copy=False)

    def values(self, *urls):
        self.frontier.rerank()
        return self.frontier.strategy.value(np.array(urls)).tolist()

    def prefers(self, *urls):
        """Whether their values fall strictly in this order."""
        return bool((np.diff(self.values(*urls)) < 0).all())

    def queue(self):
        self.frontier.rerank()
        return [url for url, _ in iter(self.frontier.take, None)]
