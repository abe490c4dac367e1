from datetime import UTC, datetime

import networkx
import numpy as np
import pytest

from semcrawl.api import results
from semcrawl.api.labelling import set_label
from semcrawl.api.results import pages
from semcrawl.api.searching import update_index
from semcrawl.errors import InputError
from semcrawl.store import mentions
from semcrawl.store.overview import HarvestPoint
from semcrawl.store.pages import PageFilter
from semcrawl.store.sites import SiteGraph, SiteLink, hubs_and_authorities


def chosen(stored, **conditions):
    return sorted(page.url_id for page in pages(stored.folder, PageFilter(**conditions)))


@pytest.mark.parametrize("indexed_after", [(), (1,), (0, 1, 3)])
def test_concepts_take_in_narrower_ones_however_far_the_index_has_come(stored, monkeypatch, indexed_after):
    monkeypatch.setattr(mentions, "BATCH", 1)
    for number, words in enumerate([["昆曲"], ["昆曲", "京剧"], ["书法"], ["戏曲"]]):
        stored.add_about(*words)
        if number in indexed_after:
            update_index(stored.folder)
    stored.add_about("昆曲", copy_of=0)
    assert chosen(stored, concept="戲曲") == chosen(stored, concept="urn:test#opera") == [0, 1, 3]
    assert chosen(stored, concept="昆剧") == [0, 1]
    counts = {name: (count.own, count.total) for name, count in results.concept_counts(stored.folder).items()}
    assert counts == {"戏曲": (1, 3), "昆曲": (2, 2), "京剧": (1, 1), "书法": (1, 1)}


def test_an_unknown_concept_gets_a_suggestion(stored):
    with pytest.raises(InputError, match="Did you mean 书法"):
        chosen(stored, concept="书发")


def test_host_kind_and_label(stored):
    stored.add_about("昆曲", url="http://www.b.example/")
    stored.add_about("京剧", url="http://ab.example/", kind="list")
    assert chosen(stored, host="https://B.example/x") == chosen(stored, kind="article") == [0]
    assert chosen(stored, kind="list", on_topic=None) == [1]
    set_label(stored.folder, 0, "irrelevant")
    labels = [chosen(stored, label=label, on_topic=None) for label in ("relevant", "irrelevant", "unlabelled")]
    assert labels == [[], [0], [1]]


def test_since_means_new_or_changed(stored):
    same, changed, _ = (stored.add("", text * 30, at=100) for text in ("山水花鸟", "梅兰竹菊", "琴棋书画"))
    stored.add("", "山水花鸟" * 30, stored.urls[same], at=300)
    stored.add("", "春夏秋冬" * 30, stored.urls[changed], at=300)
    new = stored.add("", "东南西北", at=300)
    assert chosen(stored, on_topic=None, since=datetime.fromtimestamp(200, UTC)) == [changed, new]


def test_hosts_curve_and_graph(stored):
    stored.add_about("昆曲", url="http://b.example/1")
    stored.add("天气", "晴", "http://b.example/2")
    stored.add_about("京剧", url="http://a.example/1", links=[0, 1])
    stored.add_about("书法", url="http://a.example/2", links=[1, 2])
    hosts = [(row.host, row.pages, row.on_topic) for row in results.best_hosts(stored.folder)]
    assert hosts == [("a.example", 2, 2), ("b.example", 2, 1)]
    assert [point.on_topic for point in results.harvest_curve(stored.folder)] == [0, 1, 1, 2, 3]
    graph = results.site_graph(stored.folder)
    assert graph.links == [SiteLink("a.example", "b.example", 2)]
    assert [(site.hub, site.authority) for site in graph.sites] == [(1, 0), (0, 1)]


def test_an_empty_crawl_has_empty_figures(stored):
    assert results.site_graph(stored.folder) == SiteGraph([], [], False)
    assert results.harvest_curve(stored.folder) == [HarvestPoint(0, 0)]
    assert results.concept_counts(stored.folder)["戏曲"].total == 0


def test_hubs_and_authorities_agree_with_networkx():
    weights = np.random.default_rng(0).random((8, 8)) ** 4
    expected = networkx.hits(networkx.from_numpy_array(weights, create_using=networkx.DiGraph))
    for ours, theirs in zip(hubs_and_authorities(weights), expected, strict=True):
        assert ours == pytest.approx([theirs[node] / max(theirs.values()) for node in range(8)], abs=1e-3)
