"""The iteration, against networkx and the formulas in docs/strategies.md."""

import networkx as nx
import numpy as np
import pytest

from tests.frontier.strategies.small_web import SmallWeb, To

NODES, READ = 25, 15
ELSEWHERE = "elsewhere"  # takes the rank that follows no link, and teleports it


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("strategy", ["pagerank", "content-pagerank", "semantic-pagerank"])
def test_ranks_are_those_of_networkx(strategy, seed):
    dice, web, graph, weights = np.random.default_rng(seed), SmallWeb(strategy), nx.DiGraph(), {}
    graph.add_nodes_from(range(NODES))
    for page in range(READ):
        relevance, by_keywords = dice.random(2)
        targets = dice.choice(NODES, dice.integers(6), replace=False).tolist()
        links = [To(url, scent=dice.random(), by_keywords=dice.random()) for url in targets]
        web.read(page, relevance, links, by_keywords=by_keywords)
        if strategy == "pagerank":
            weights[page] = 1
            graph.add_edges_from((page, url) for url in targets)
            continue
        semantic = strategy == "semantic-pagerank"
        weights[page] = (0.02 + (relevance if semantic else by_keywords)) / 1.02
        pulls = np.array([0.01 + (link.scent if semantic else link.by_keywords) ** 2 for link in links])
        shares = weights[page] * pulls / (5 + pulls.sum())
        graph.add_weighted_edges_from((page, url, share) for url, share in zip(targets, shares, strict=True))
        graph.add_edge(page, ELSEWHERE, weight=1 - shares.sum())

    found = nx.pagerank(graph, 0.85, personalization=weights, tol=1e-12, max_iter=1000)
    expected = np.array([found[url] for url in range(NODES)])
    pagerank = web.frontier.strategy.pagerank
    pagerank.iterate(tolerance=1e-7)
    assert pagerank.rank[:NODES] / pagerank.rank[:NODES].sum() == pytest.approx(expected / expected.sum(), rel=1e-3)


def test_only_semantic_pagerank_follows_an_expanded_term():
    queues = {}
    for strategy in ("pagerank", "content-pagerank", "semantic-pagerank"):
        web = SmallWeb(strategy)
        web.read(0, 0.5, [1, To(2, scent=0.4, by_keywords=0.4), To(3, scent=0.7)])
        queues[strategy] = web.queue()
    assert queues == {"pagerank": [1, 2, 3], "content-pagerank": [2, 1, 3], "semantic-pagerank": [3, 2, 1]}


def test_a_page_that_is_read_again_takes_back_what_it_passed_on():
    twice, once = SmallWeb("semantic-pagerank"), SmallWeb("semantic-pagerank")
    twice.read(0, 1.0, [To(1, scent=1), 2])
    for web in (twice, once):
        web.read(1, 0.5, [0, 3])
        web.frontier.semantic.iterate()
        web.read(0, 0.2, [To(2, scent=1), 4])
        web.frontier.semantic.iterate(tolerance=1e-7)
    assert twice.frontier.semantic.rank[:5] == pytest.approx(once.frontier.semantic.rank[:5], rel=1e-5)
