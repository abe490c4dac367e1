"""What the links to a URL have said about it: one byte a feature, and the words of its most telling anchor."""

from dataclasses import dataclass

import numpy as np

from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.strategies.base import Strategy
from semcrawl.records import LinkRole
from semcrawl.visits import ALL_TERMS, ANCHOR_WORDS, PARTIAL

# A feature keeps the mean over all links to the URL, the greatest value of any link, or the latest value.
MEAN = ("parents_relevance", "cocitation", "context")
GREATEST = ("anchor", "partial", "label_anchor", "label", "headline", "no_anchor", "neighbours", "in_main_text")
ONCE = ("other_host", "parent_gain", "next_page_gain")  # only some links set these
LATEST = ("url", "home_page", "near_seed", "url_length", "depth", "in_degree", "pagerank")
FEATURES = (*MEAN, *GREATEST, *ONCE, *LATEST)
_AT = {name: place for place, name in enumerate(FEATURES)}
_OF_LINKS = len(MEAN) + len(GREATEST)
_LATEST = slice(-len(LATEST), None)

STEPS = 255  # features run from 0 to 1 in this many
STEP = np.float32(1 / STEPS)
LABEL_WORDS = 5  # an anchor this short names a section rather than an article
MEAN_DOUBT = 0.5  # links that are assumed to have said nothing, so that two good ones say more than one
MEAN_LINKS = 8  # a mean favours about this many latest links: a smaller share would be lost in a byte
LEAST_RANK = 1e-5  # below it, ranks differ only by the number of links on the parent
# URL length, depth, in-degree and rank count by their logarithms, which run from 0 to 1 between these.
_LEAST, _MOST = np.array([[16, 1, 1, LEAST_RANK], [256, 16, 1000, 1]], np.float32)[:, :, None]
_SPAN = np.log(_MOST / _LEAST)
_LOGGED = slice(_AT["url_length"], None)

_COUNTS = np.arange(ANCHOR_WORDS + 1, dtype=np.float32)
_LABEL_HEADLINE_NONE = np.array([(_COUNTS > 0) & (_COUNTS <= LABEL_WORDS), _COUNTS / ANCHOR_WORDS, _COUNTS == 0])
_WORD_SHARE = np.maximum(_COUNTS, 1)[:, None] ** -0.5  # so that a headline and a label are equally uncertain
_ONES = np.ones(ANCHOR_WORDS, np.float32)


@dataclass(frozen=True, slots=True)
class Links:
    """What a batch's links say, beyond what every strategy is given."""

    words: Array
    group: Array
    role: Array

    @classmethod
    def of(cls, batch: Batch) -> "Links":
        pages = [step.signals for step in batch.steps]
        return cls(
            batch.join((page.anchor_words for page in pages), np.uint16, ANCHOR_WORDS),
            batch.join((page.group for page in pages), np.intp),
            batch.join((page.role for page in pages), np.uint8),
        )


class Evidence:
    def __init__(self, strategy: Strategy) -> None:
        self._graph = strategy.graph
        self._rank = strategy.semantic.rank
        self.features = strategy.column("features", np.uint8, width=len(FEATURES))
        self.words = strategy.column("words", np.uint16, width=ANCHOR_WORDS)
        self._word_count = strategy.column("word_count", np.uint8)
        self._anchor_worth = strategy.column("anchor_worth", np.uint8)

    def word_share(self, urls: Ids) -> Array:
        """The weight of each word in a URL's anchor."""
        return _WORD_SHARE.take(self._word_count[urls], axis=0)

    def add_links(self, batch: Batch, links: Links) -> None:
        """Take in the links to unfetched URLs."""
        urls, leads_to = batch.waiting, batch.leads_to
        words = links.words.take(batch.open, axis=0)
        word_count = ((words != 0) @ _ONES).astype(np.intp)
        said = STEPS * self._describe_links(batch, links, word_count)
        self._keep_best_anchors(urls.take(leads_to), said, words, word_count)

        rows = self.features.values.take(urls, axis=0).T.astype(np.float32, order="C")
        in_degree, added = self._graph.in_degree.values.take(urls), np.bincount(leads_to)
        weight = np.clip(in_degree - added + MEAN_DOUBT, MEAN_DOUBT, MEAN_LINKS - 1)  # of what was known
        for place in range(len(MEAN)):
            rows[place] = (weight * rows[place] + np.bincount(leads_to, said[place])) / (weight + added)
        for place in range(len(MEAN), _OF_LINKS):
            np.maximum.at(rows[place], leads_to, said[place])
        self._describe_urls(rows, urls, in_degree)
        self.features[urls] = np.rint(rows).astype(np.uint8).T

    def add_sources(self, batch: Batch, new: Ids) -> None:
        """Note which of the URLs that these links have found lie on another host."""
        host, urls = self._graph.host.values, batch.targets.take(new)
        abroad = host.take(urls) != host.take(batch.urls).take(batch.page.take(new))
        self.features[urls[abroad], _AT["other_host"]] = STEPS

    def add_gains(self, batch: Batch, links: Links, new: Ids, hubs: Array) -> None:
        """Tell each page's new links, and the other pages of its list, how good a hub it was."""
        strength = (STEPS * np.sqrt(hubs)).astype(np.uint8).take(batch.page)
        self.features[batch.targets.take(new), _AT["parent_gain"]] = strength.take(new)
        pages = (links.role == int(LinkRole.PAGINATION)).nonzero()[0]
        np.maximum.at(self.features[:, _AT["next_page_gain"]], batch.targets.take(pages), strength.take(pages))

    def refresh_ranks(self) -> None:
        ranks = self._rank.values.astype(np.float32)
        self.features[:, _AT["pagerank"]] = np.rint(STEPS * _logged(ranks, _LEAST[-1], _SPAN[-1]))

    def _keep_best_anchors(self, urls: Ids, said: Array, words: Array, word_count: Array) -> None:
        worth = ((2 * said[_AT["anchor"]] + said[_AT["partial"]] + said[_AT["headline"]]) / 4).astype(np.uint8)
        better = (worth > self._anchor_worth.values.take(urls)).nonzero()[0][::-1]
        better = better.take(worth.take(better).argsort(kind="stable"))  # of several writes to a row, the last stands
        chosen = urls.take(better)
        self._anchor_worth[chosen], self._word_count[chosen] = worth.take(better), word_count.take(better)
        self.words[chosen] = words.take(better, axis=0)

    def _describe_links(self, batch: Batch, links: Links, word_count: Array) -> Array:
        places, page = batch.open, batch.page.take(batch.open)
        rows = np.empty((_OF_LINKS, len(places)), np.float32)
        rows[_AT["anchor"]] = anchor = batch.anchor[:, ALL_TERMS].take(places)
        rows[_AT["partial"]] = batch.anchor[:, PARTIAL].take(places)
        rows[_AT["label"] : _AT["no_anchor"] + 1] = _LABEL_HEADLINE_NONE.take(word_count, axis=1)
        rows[_AT["label_anchor"]] = rows[_AT["label"]] * anchor
        rows[_AT["context"]] = np.maximum(anchor, batch.context[:, ALL_TERMS].take(places))
        rows[_AT["in_main_text"]] = links.role.take(places) == int(LinkRole.MAIN)
        rows[_AT["parents_relevance"]] = batch.relevance.take(page)
        # The mean relevance of the pages already read that a page links to: in all, and in the link's own list.
        read = ~batch.unfetched
        relevance = self._graph.relevance.values.take(batch.targets) * read
        rows[_AT["cocitation"]] = (batch.sum(relevance) / (batch.sum(read) + 2)).take(page)
        lists = links.group * len(batch.steps) + batch.page
        own = lists.take(places)
        rows[_AT["neighbours"]] = np.bincount(lists, relevance).take(own) / (np.bincount(lists, read).take(own) + 1)
        return rows

    def _describe_urls(self, rows: Array, urls: Ids, in_degree: Array) -> None:
        graph = self._graph
        depth = graph.depth.values.take(urls)
        rows[_AT["url"]] = graph.url_glance.values.take(urls)
        rows[_AT["home_page"]] = graph.shape.values.take(urls) == graph.section.values.take(urls)
        rows[_AT["near_seed"]] = depth <= 1
        rows[_LOGGED] = graph.url_length.values.take(urls), depth, in_degree, self._rank.values.take(urls)
        rows[_LOGGED] = _logged(rows[_LOGGED], _LEAST, _SPAN)
        rows[_LATEST] *= STEPS


def _logged(values: Array, least: Array, span: Array) -> Array:
    scaled: Array = np.minimum(np.log(np.maximum(values / least, 1)) / span, 1)
    return scaled
