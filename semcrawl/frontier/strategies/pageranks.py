"""Three strategies in which an unfetched URL's PageRank is its priority."""

import numpy as np

from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.pagerank import PageRank
from semcrawl.frontier.strategies.base import Strategy


class SemanticPageRank(Strategy):
    """Rank flows by the relevance of pages and links, judged with all the topic's terms."""

    checkpoints = True
    patience = 0.25

    def prepare(self) -> None:
        self.pagerank = self.semantic

    def rerank(self) -> None:
        self.pagerank.iterate()

    def value(self, urls: Ids) -> Array:
        return self.pagerank.rank[urls]

    def explain(self, url: int) -> dict[str, float]:
        return {"pagerank": self.pagerank.rank[url], "links": self.graph.in_degree[url]}


class ContentPageRank(SemanticPageRank):
    """The same flow, judged with the keywords alone."""

    def prepare(self) -> None:
        self.pagerank = PageRank(self.graph, "strategy")

    def learn_batch(self, batch: Batch) -> None:
        relevance = np.array([step.signals.keyword_relevance for step in batch.steps])
        self.pagerank.add_weighted(batch, relevance, batch.keyword_scent)

    def learn_redirect(self, url: int, target: int) -> None:
        self.pagerank.add_redirect()


class PlainPageRank(ContentPageRank):
    """All pages and links count alike."""

    def learn_batch(self, batch: Batch) -> None:
        self.pagerank.add_plain(batch)
