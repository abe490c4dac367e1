"""PageRank in which pages and links carry weights, kept up to date as the graph grows.

The ranks solve x = t + d·Pᵀx. Here t is each page's teleport weight, and P holds, for each link, the share of its
page's rank that follows it. Dividing x by its sum gives the usual PageRank, in which all rank that follows no link
teleports in proportion to t. Leaving x undivided lets a new page add to it without changing the scale.

Each page remembers how much rank it has passed on, and passes on only the difference. So the work follows the pages
whose rank has changed, and not the size of the graph.
"""

import numpy as np

from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Graph

DAMPING = 0.85
TOLERANCE = 2e-3  # of a page's rank: the frontier's order has settled long before the values do
MAX_ITERATIONS = 200
ROWS_AT_ONCE = 4096  # bounds the memory of an iteration
PAGE_FLOOR = 0.02  # an off-topic page still passes some rank on, so that the crawl can tunnel
LINK_FLOOR = 0.01  # and a link with no topic words still receives some
# Teleporting pulls like this many perfect links. Or else a page's only link would get all its rank, whatever it said.
TELEPORT_PULL = 5.0


class PageRank:
    def __init__(self, graph: Graph, name: str) -> None:
        self._graph = graph
        self.rank = graph.urls.column(f"{name}.rank", np.float64)  # a hub's is the sum of very many small parts
        self._teleport = graph.rows.column(f"{name}.teleport", np.float64)
        self._passed = graph.rows.column(f"{name}.passed", np.float64)
        self._share = graph.links.column(f"{name}.share", np.float32)

    def add_plain(self, batch: Batch) -> None:
        """Add pages, with all pages and links alike."""
        self._add(batch.rows, np.ones(len(batch.rows)), 1 / np.bincount(batch.page).take(batch.page))

    def add_weighted(self, batch: Batch, relevance: Array, scent: Array) -> None:
        """Add pages: rank flows by their relevance and their links' scent, and teleports by their relevance."""
        weights = (PAGE_FLOOR + relevance) / (PAGE_FLOOR + 1)
        pull = LINK_FLOOR + scent * scent  # squared, so that one clear link outweighs many faint ones
        self._add(batch.rows, weights, pull * (weights / (batch.sum(pull) + TELEPORT_PULL)).take(batch.page))

    def add_redirect(self) -> None:
        """Add the redirect that is the graph's latest row."""
        self._add(np.array([len(self._graph.rows) - 1]), np.zeros(1), np.ones(1))

    def iterate(self, tolerance: float = TOLERANCE) -> None:
        """Pass rank on until no page's has changed by more than `tolerance` of it."""
        graph = self._graph
        current, sources = graph.current_rows(), graph.source.values
        replaced = (~current).nonzero()[0]
        np.subtract.at(self.rank.values, sources.take(replaced), self._teleport[replaced])
        self._teleport[replaced] = 0
        for _ in range(MAX_ITERATIONS):
            rank, passed = self.rank.values.take(sources) * current, self._passed.values
            changed = (np.abs(rank - passed) > tolerance * np.abs(passed)).nonzero()[0]
            if not len(changed):
                break
            for start in range(0, len(changed), ROWS_AT_ONCE):
                rows = changed[start : start + ROWS_AT_ONCE]
                self._pass_on(rows, rank.take(rows), *graph.links_of(rows))

    def _add(self, rows: Ids, teleports: Array, shares: Array) -> None:
        links, counts = self._graph.links_of(rows)
        urls = self._graph.source.values.take(rows)
        self._teleport[rows], self._share[links] = teleports, shares
        np.add.at(self.rank.values, urls, teleports)
        # This values the new links at once; `iterate` carries the change through the rest of the graph.
        self._pass_on(rows, self.rank.values.take(urls), links, counts)

    def _pass_on(self, rows: Ids, ranks: Array, links: Ids, counts: Ids) -> None:
        flow = (DAMPING * (ranks - self._passed.values.take(rows))).repeat(counts) * self._share.values.take(links)
        np.add.at(self.rank.values, self._graph.target.values.take(links), flow)
        self._passed[rows] = ranks
