import numpy as np
import pytest

from semcrawl.frontier.graph import Graph
from semcrawl.frontier.queues import HostQueues


@pytest.mark.parametrize("seed", range(12))
def test_each_host_offers_its_best_url_and_the_oldest_among_equals(seed, monkeypatch):
    monkeypatch.setattr("semcrawl.frontier.queues.FIRST_DRAW", 1 + seed % 3)
    rng = np.random.default_rng(seed)
    graph = Graph(0.5)
    queues = HostQueues(graph)
    graph.urls.grow(60)
    hosts, queued = rng.integers(0, 4, 60), {}
    graph.host[:] = hosts
    for _ in range(300):
        urls = np.sort(rng.choice(60, rng.integers(1, 50), replace=False))
        priorities = rng.integers(0, 5, len(urls)).astype(float)
        priorities[priorities == 0], priorities[priorities == 4] = -np.inf, np.inf
        action = rng.random()
        if action < 0.1:
            queues.drop_heaps()
        if action < 0.25:
            queues.update(urls, priorities)
            queued.update(zip(urls.tolist(), priorities, strict=True))
        for host in range(4):
            waiting = [url for url in queued if hosts[url] == host and queued[url] > -np.inf]
            priority, url = queues.best(host)
            assert queues.best_of_all(4)[host] == priority
            if not waiting:
                assert priority == -np.inf
                continue
            assert url == min(waiting, key=lambda other: (-queued[other], other))
            assert priority == queued[url]
            if action > 0.3:
                queues.remove(url)
                del queued[url]
