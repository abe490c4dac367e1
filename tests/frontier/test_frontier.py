"""Batches, re-rankings in steps, and suspicion: what only shows once a crawl has some size."""

import numpy as np
import pytest

from semcrawl.engine.refresh.frontier import RefreshFrontier
from semcrawl.frontier import frontier
from semcrawl.frontier.graph import State
from semcrawl.frontier.strategies.adaptive import Adaptive
from semcrawl.frontier.strategies.adaptive.evidence import FEATURES
from semcrawl.frontier.traps import LIMITS, SUSPECT
from tests.frontier.strategies.small_web import SmallWeb, To


def in_batches_of(size, links):
    web = SmallWeb("adaptive")
    web.frontier.rerank()
    web.frontier.take()
    web.read(0, 0, links)
    web.frontier.strategy.batch_size = lambda: size
    return web


def test_links_are_queued_once_their_batch_is_full():
    web = in_batches_of(3, [1, 2, 3, 4])
    web.read(1, 0.9, [To(10, scent=1)])
    web.frontier.add_failure(2, holds_no_page=True)
    assert web.frontier._queues.priority[10] == -np.inf
    web.read(3, 0)
    assert web.frontier.take()[0] == 10


def test_a_batch_is_not_waited_for_when_nothing_else_is_queued():
    web = in_batches_of(30, [1])
    for page in range(1, 6):
        assert web.frontier.take()[0] == page
        web.read(page, 0, [page + 1])


def test_a_batch_is_not_waited_for_when_only_suspects_are_queued():
    web = in_batches_of(30, [To(1, scent=1), 2])
    web.frontier.traps.mark_aliases(np.array([2]), np.array([True]))
    web.frontier.rerank()
    assert web.frontier.take()[0] == 1
    web.read(1, 0, [3])
    assert web.frontier.take()[0] == 3


def test_a_batch_goes_on_gathering_for_a_busy_host_but_not_for_an_idle_one():
    web = in_batches_of(30, [1, 2, 3])
    scheduler = web.frontier.scheduler
    scheduler.add_host(1.0, -np.inf)
    web.graph.host[11] = 1
    scheduler.advance(0)
    scheduler.slow_down(0, 60)
    web.read(1, 0, [10])
    assert web.frontier.take() is None
    assert web.frontier._queues.priority[10] == -np.inf
    web.read(2, 0, [11])
    assert web.frontier.take()[0] == 11


def test_a_checkpoint_holds_the_batch_that_was_being_gathered():
    web, resumed = in_batches_of(30, [1]), SmallWeb("adaptive")
    web.read(1, 0, [2, To(3, scent=1)])
    resumed.frontier.restore(web.frontier.save())
    assert resumed.queue() == [3, 2]


def test_the_ranks_that_are_stored_hold_the_batch_that_was_being_gathered():
    def ranks(size):
        web = in_batches_of(size, [To(1, scent=1)])
        web.read(1, 0.9, [To(2, scent=1)])
        return web.frontier.settled_ranks()[:3].tolist()

    assert ranks(30) == pytest.approx(ranks(1))
    assert all(ranks(30))


def test_a_revisit_that_a_batch_sets_free_stays_a_page_that_was_read(monkeypatch):
    monkeypatch.setattr("tests.frontier.strategies.small_web.Frontier", RefreshFrontier)
    web = in_batches_of(30, [1])
    scheduler = web.frontier.scheduler
    for host in (1, 2):
        scheduler.add_host(1.0, 1.0)
        web.graph.host[10 + host] = host
    scheduler.advance(0)
    scheduler.start(0)
    scheduler.set_best(1, 2.0)  # a link that has since fallen, as the batch's re-ranking will show
    web.frontier.plan_revisits(np.array([0]), np.array([0.1]))
    for page in (1, 2, 3):
        web.read(page, 0, [12])
    assert web.frontier.take()[0] == 0
    assert web.graph.state[0] == State.READ


@pytest.mark.parametrize("seed", range(3))
def test_links_say_the_same_in_one_batch_as_page_by_page(seed):
    def known(size):
        dice, web = np.random.default_rng(seed), in_batches_of(size, range(1, 7))
        for page in range(1, 7):
            targets = dice.choice(np.arange(7, 40), dice.integers(25), replace=False)
            links = [To(url, "戏曲讲座"[: dice.integers(5)], *dice.random(2), dice.integers(3)) for url in targets]
            web.read(page, dice.random(), [0, *links])
        return web.frontier.save()

    singly, together = known(1), known(6)
    # These two depend on what had been learned when the link was met.
    plain = [place for place, name in enumerate(FEATURES) if name not in ("pagerank", "parent_gain")]
    features = "urls.strategy.features"
    assert together[features][7:, plain] == pytest.approx(singly[features][7:, plain].astype(int), abs=2)
    for name in ("urls.strategy.words", "urls.strategy.families", "memory.families.sizes"):
        assert (together[name] == singly[name]).all()


def test_a_large_frontier_is_ranked_in_steps_between_pages(monkeypatch):
    monkeypatch.setattr(frontier, "SWEEP_STEP", 100)
    web, valued = in_batches_of(1, range(1, 400)), []
    monkeypatch.setattr(Adaptive, "value", lambda _, urls: valued.append(len(urls)) or urls.astype(float))
    for _ in range(5):  # the second page starts it, and it takes four steps
        web.read(web.frontier.take()[0], 0)
    assert max(valued) <= 100
    assert web.frontier.take()[0] == 399


def test_a_host_whose_best_url_has_fallen_gives_way():
    web = SmallWeb("dfs")
    web.frontier.scheduler.add_host(0.0, -np.inf)
    web.graph.host[2] = 1
    web.read(0, 0, [1, 2])
    web.frontier.rerank()
    web.frontier.traps.mark_aliases(np.array([1]), np.array([True]))
    web.frontier.revalue(np.array([1]))
    assert [url for url, _ in iter(web.frontier.take, None)] == [2, 1]


def test_a_family_that_turns_suspect_is_put_back_at_once():
    web = SmallWeb("bfs")
    web.graph.shape[1:50] = 1000
    web.read(0, 0, range(1, 52))
    web.frontier.rerank()
    for _ in range(LIMITS[-1]):
        web.frontier.add_failure(web.frontier.take()[0], holds_no_page=True)
    assert [web.frontier.take()[0] for _ in range(2)] == [50, 51]
    assert web.frontier.take()[1] < SUSPECT
