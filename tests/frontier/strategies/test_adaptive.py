from typing import NamedTuple
from zlib import crc32

import numpy as np
import pytest

from semcrawl.engine.signals import page_signals
from semcrawl.engine.urlbook import url_patterns
from semcrawl.errors import InputError
from semcrawl.frontier.frontier import Frontier
from semcrawl.frontier.graph import UrlFacts
from semcrawl.frontier.strategies.adaptive import strategy
from semcrawl.frontier.strategies.adaptive.model import chance, learn
from semcrawl.frontier.strategies.adaptive.priors import SIGNALS
from semcrawl.packing import LinkColumns
from semcrawl.records import Document, LinkRole
from semcrawl.settings import CrawlSettings, TopicSettings
from semcrawl.topic import build_topic

TOPIC = build_topic(TopicSettings(keywords={word: {} for word in ("药物", "医学", "医院", "治疗")}, lexicons=()))


class To(NamedTuple):
    url: str
    anchor: str = "消息"
    context: str = ""
    group: int = 0
    role: int = LinkRole.AROUND


class Crawl:
    """A real frontier, shown made-up pages. URLs are written without their scheme."""

    def __init__(self, *without, threshold=0.5):
        settings = CrawlSettings(strategy="adaptive", parameters={"without": list(without)})
        self.frontier = Frontier(settings, threshold)
        self.ids, self.hosts = {}, {}
        self.frontier.add_seeds(np.array([self.id("a/")]))

    def id(self, url):
        if url not in self.ids:
            self.ids[url] = len(self.ids)
            host = self.hosts.setdefault(url.partition("/")[0], len(self.hosts))
            if host == len(self.frontier.scheduler):
                self.frontier.scheduler.add_host(0.0, -np.inf)
            patterns = [[crc32(pattern.encode())] for pattern in url_patterns(f"http://{url}")]
            self.frontier.graph.add_urls(UrlFacts([host], *patterns, [len(url)], TOPIC.glance_urls([url]), [True]))
        return self.ids[url]

    def read(self, url, relevance, links=(), text="", is_copy=False):
        links = [link if isinstance(link, To) else To(link) for link in links]
        urls, anchors, contexts, groups, roles = zip(*links, strict=True) if links else [()] * 5
        columns = LinkColumns(anchors, contexts, np.array(groups, np.uint16), np.array(roles, np.uint8))
        signals = page_signals(TOPIC, Document(text=text), relevance, relevance, columns)
        self.frontier.add_page(self.id(url), signals, np.array([self.id(url) for url in urls], np.int32), is_copy)

    def values(self, *urls):
        return self.frontier.strategy.value(np.array([self.ids[url] for url in urls]))

    def ratio(self, better, worse):
        return np.divide(*self.values(better, worse))


def numbered(pattern, count):
    return [pattern.format(number) for number in range(10, 10 + count)]


# Each story ends with two URLs that differ only in what one signal can see.


def anchor(crawl):
    crawl.read("a/", 0, [To("a/1", "医院"), To("a/2", "食堂")])
    return "a/1", "a/2"


def partial(crawl):
    crawl.read("a/", 0, [To("a/1", "新的药房今天开始对外开放"), To("a/2", "新的书房今天开始对外开放")])
    return "a/1", "a/2"


def context(crawl):
    crawl.read("a/", 0, [To("a/1", "详情", "医院的药物治疗"), To("a/2", "详情", "食堂的新菜")])
    return "a/1", "a/2"


def url(crawl):
    crawl.read("a/", 0, ["a/yiyuan/1", "a/shitan/1"])
    return "a/yiyuan/1", "a/shitan/1"


def parents(crawl):
    crawl.read("a/", 0, ["a/1", "a/2"])
    crawl.read("a/1", 0.9, ["a/3"])
    crawl.read("a/2", 0.0, ["a/4"])
    return "a/3", "a/4"


def pagerank(crawl):
    crawl.read("a/", 0, ["a/1", "a/2", "a/3", "a/4", *numbered("a/{}", 900)])
    crawl.read("a/1", 0.1, [To("a/3", "医院")])
    crawl.read("a/2", 0.1, [To(url, "医院") for url in ["a/4", *numbered("a/{}", 900)]])
    return "a/3", "a/4"


def anchor_words(crawl):
    good, bad = numbered("a/1{}", 6), numbered("a/2{}", 6)
    crawl.read("a/", 0, [*(To(url, "门诊") for url in good), *(To(url, "球赛") for url in bad)])
    for one, other in zip(good[1:], bad[1:], strict=True):
        crawl.read(one, 0.9)
        crawl.read(other, 0.0)
    return good[0], bad[0]


def vocabulary(crawl):
    crawl.read("a/", 0, [To("a/1", "阿司匹林"), To("a/2", "学校新闻"), *numbered("a/{}", 20)])
    for number, url in enumerate(numbered("a/{}", 20)):
        crawl.read(url, 0.9 * (number < 5), text="学校新闻。" + "阿司匹林" * (number < 5))
    return "a/1", "a/2"


def yields(crawl):
    good, bad = numbered("a/x/{}", 6), numbered("a/y/{}", 6)
    crawl.read("a/", 0, good + bad)
    for one, other in zip(good[1:], bad[1:], strict=True):
        crawl.read(one, 0.9)
        crawl.read(other, 0.0)
    return good[0], bad[0]


def siblings(crawl):
    good, bad = numbered("a/1{}", 6), numbered("a/2{}", 6)
    crawl.read("a/", 0, [*good, *(To(url, group=1) for url in bad)])
    for one, other in zip(good[1:], bad[1:], strict=True):
        crawl.read(one, 0.9)
        crawl.read(other, 0.0)
    return good[0], bad[0]


def hubs(crawl):
    crawl.read("a/", 0, ["a/1", "a/2"])
    for page, following, subject in (("a/1", "a/3", "医院的药物治疗"), ("a/2", "a/4", "食堂的新式菜谱")):
        items = [To(url, subject, group=1) for url in numbered(page + "/{}", 10)]
        crawl.read(page, 0, [*items, To(following, "下一页", role=LinkRole.PAGINATION)])
    return "a/3", "a/4"


def exploration(crawl):
    crawl.read("a/", 0, numbered("b/x/{}", 6) + numbered("c/x/{}", 6))
    for url in numbered("c/x/{}", 5):
        crawl.read(url, 0.1)
    return "b/x/15", "c/x/15"


def layout(crawl):
    crawl.read("a/", 0, [To("b/", "院系"), To("c/news/2024/0101/123456.html", "学校召开本学期第一次工作会议")])
    return "b/", "c/news/2024/0101/123456.html"


STORIES = {"anchor-words": anchor_words, "yield": yields} | {
    story.__name__: story
    for story in (anchor, partial, context, url, parents, pagerank, vocabulary, siblings, hubs, exploration, layout)
}


@pytest.mark.parametrize("signal", SIGNALS)
def test_each_signal_tells_two_urls_apart_and_can_be_switched_off(signal):
    whole, lacking = Crawl(), Crawl(signal)
    ratio = whole.ratio(*STORIES[signal](whole))
    assert ratio > 1.05
    assert lacking.ratio(*STORIES[signal](lacking)) < ratio / 1.02


def test_the_next_page_of_a_good_list_goes_before_ordinary_links():
    crawl = Crawl()
    following, _ = hubs(crawl)
    crawl.read("a/2/10", 0, [To("a/5", "上一篇")])
    assert crawl.ratio(following, "a/5") > 3


def test_a_copy_is_no_find():
    crawl = Crawl()
    crawl.read("a/", 0, numbered("a/x/{}", 6) + numbered("a/y/{}", 6))
    for number in range(11, 16):
        crawl.read(f"a/x/{number}", 0.9)
        crawl.read(f"a/y/{number}", 0.9, is_copy=True)
    assert crawl.ratio("a/x/10", "a/y/10") > 2


@pytest.mark.parametrize("missing", [False, True])
def test_it_turns_away_from_a_section_that_is_exhausted(missing):
    crawl = Crawl()
    urls = numbered("a/x/{}", 300)
    crawl.read("a/", 0, urls)
    for url in urls[1:200]:
        crawl.read(url, 0.9)
    before = crawl.values(urls[0])
    for url in urls[200:230]:
        crawl.frontier.add_failure(crawl.ids[url], True) if missing else crawl.read(url, 0.0)
    assert before > 0.8
    assert crawl.values(urls[0]) < 0.35


def test_a_misleading_signal_is_unlearned():
    crawl = Crawl()
    baits, plain = numbered("a/1{}", 30), numbered("a/2{}", 30)
    crawl.read("a/", 0, [*(To(url, "医院的药物治疗") for url in baits), *(To(url, "食堂的新式菜谱") for url in plain)])
    assert crawl.ratio(baits[0], plain[0]) > 2
    trust = crawl.frontier.strategy.explain_batch(np.array([crawl.ids[baits[0]]]))[0]["anchor"]
    for bait, other in zip(baits[1:], plain[1:], strict=True):
        crawl.read(bait, 0.0)
        crawl.read(other, 0.9)
    assert crawl.ratio(baits[0], plain[0]) < 0.5
    assert crawl.frontier.strategy.explain_batch(np.array([crawl.ids[baits[0]]]))[0]["anchor"] < trust


def test_learned_words_do_not_vouch_for_others():
    crawl = Crawl()
    vocabulary(crawl)
    beside = [To(url, "阿司匹林，期货") for url in numbered("b/{}", 20)]
    alone = [To(url, "股票") for url in numbered("c/{}", 20)]
    crawl.read("a/2", 0, [*beside, *alone, To("a/3", "期货"), To("a/4", "股票")])
    assert crawl.ratio("a/3", "a/4") == pytest.approx(1, abs=0.01)


def test_a_redirect_credits_the_link_that_led_to_it():
    crawl = Crawl()
    crawl.read("a/", 0, numbered("a/go/{}", 6) + numbered("a/to/{}", 6))
    for number in range(11, 16):
        crawl.frontier.add_redirect(crawl.ids[f"a/go/{number}"], crawl.id(f"b/{number}"))
        crawl.read(f"b/{number}", 0.9)
        crawl.read(f"a/to/{number}", 0.0)
    assert crawl.ratio("a/go/10", "a/to/10") > 2


def test_the_reasons_add_up_to_the_priority_and_name_the_signal():
    crawl = Crawl("url")
    better, _ = anchor(crawl)
    (priority,) = crawl.values(better)
    reasons = crawl.frontier.strategy.explain_batch(np.array([crawl.ids[better]]))[0]
    assert sum(reasons.pop(part) for part in strategy.PARTS) == pytest.approx(priority, rel=1e-5)
    assert set(reasons) <= set(SIGNALS) - {"url"}
    assert max(reasons, key=reasons.get) == "anchor"


def test_values_do_not_depend_on_the_batch(monkeypatch):
    crawl = Crawl()
    hubs(crawl)
    whole = crawl.values(*crawl.ids)
    monkeypatch.setattr(strategy, "URLS_AT_ONCE", 4)
    assert crawl.values(*crawl.ids) == pytest.approx(whole, rel=1e-5)


@pytest.mark.parametrize(("seed", "threshold"), list(enumerate([0.0, 0.01, 0.5, 0.99, 1.0])))
def test_any_web_and_threshold_give_finite_positive_values(seed, threshold):
    rng, crawl = np.random.default_rng(seed), Crawl(threshold=threshold)
    anchors = ["", "医院" * 40, "药", "the quick fox", "消息"]
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        for _ in range(150):
            urls = {f"{rng.choice(list('abc'))}/{rng.integers(200)}" for _ in range(rng.integers(20))}
            links = [To(url, rng.choice(anchors), "", rng.integers(65536), rng.integers(6)) for url in sorted(urls)]
            crawl.read(rng.choice(list(crawl.ids)), float(rng.choice([0, 0.3, 1])), links, rng.choice(anchors))
        values = crawl.values(*crawl.ids)
    assert np.isfinite(values).all()
    assert (values > 0).all()


@pytest.mark.parametrize("pages", [1, 30])
def test_the_filter_finds_the_true_weights(pages):
    rng, truth = np.random.default_rng(0), np.array([[2.0], [-1.0], [0.5]])
    weights, variances = np.zeros((3, 1)), np.ones((3, 1))
    for features in rng.normal(size=(3000 // pages, pages, 3)):
        outcomes = rng.random((pages, 1)) < chance(features @ truth)
        moves, left = learn(features, variances, features @ weights, outcomes)
        weights += moves
        variances *= left
    assert weights == pytest.approx(truth, abs=0.2)


def test_many_like_pages_in_one_batch_do_not_overshoot():
    moves, _ = learn(np.ones((32, 1)), np.ones((1, 1)), np.full((32, 1), -5.0), np.full((32, 1), 0.5))
    assert moves.item() == pytest.approx(5, abs=0.1)


def test_it_holds_under_80_bytes_a_url_and_nothing_a_link():
    crawl = Crawl()
    hubs(crawl)
    own = {name: array for name, array in crawl.frontier.save().items() if ".strategy." in name}
    assert all(name.startswith("urls.") for name in own)
    assert 0 < sum(array.nbytes for array in own.values()) <= 80 * len(crawl.ids)


def test_an_unknown_signal_is_refused_with_the_nearest_name():
    with pytest.raises(InputError, match=r"no signal is named pagernak.*pagerank"):
        Crawl("pagernak")


def test_signals_may_be_named_in_one_string():
    settings = CrawlSettings(strategy="adaptive", parameters={"without": "Anchor, url"})
    assert (
        Frontier(settings, 0.5).strategy.memory["weights"] == Crawl("anchor", "url").frontier.strategy.memory["weights"]
    ).all()


@pytest.mark.parametrize(
    ("one", "other", "same_shape"),
    [
        ("a/2024/0101/c1a2.htm", "a/2023/1231/c7a9.htm", True),
        ("a/wiki/%E4%BA%AC%E5%89%A7", "a/wiki/Opera", True),
        ("a/news/", "a/news/index.shtml", True),
        ("a/news/", "a/news/about.html", False),
        ("a/view?id=1", "a/view?id=2", True),
        ("a/view?id=1", "a/view?page=1", False),
    ],
)
def test_shapes(one, other, same_shape):
    assert (url_patterns(f"http://{one}")[2] == url_patterns(f"http://{other}")[2]) == same_shape
