"""What the crawl has learned of words: where anchors with them led, and how much they belong to the topic.

Only the scorer's verdicts and the topic's own terms count as evidence. A learned word never vouches for another, so
the vocabulary cannot drift from the topic.
"""

import numpy as np

from semcrawl.frontier.columns import Array
from semcrawl.frontier.strategies.adaptive.model import OUTCOMES, Slots
from semcrawl.visits import ANCHOR_WORDS, WORD_SLOTS

FEATURES = ("words_find", "words_hub", "words_opening", "vocabulary", "company")
_VOCABULARY, _COMPANY = FEATURES.index("vocabulary"), FEATURES.index("company")
_PAGES_ON_TOPIC, _PAGES, _ANCHOR_EVIDENCE, _ANCHORS = range(4)  # the counts; word 0 holds their totals

ROW_WIDTH = 8  # NumPy gathers rows of 32 bytes nearly twice as fast as rows of 20
VARIANCE = 0.25  # of the log-odds that a whole anchor's words may add
PAGE_DOUBT = 3.0  # pages on topic that are assumed to lack a word, so that the first few do not make a vocabulary
RARE_SHARE = 0.02  # of pages; differences between smaller shares are noise
ANCHORS_A_PAGE = 10  # an opening text has about as many words as this many anchors
ANCHOR_DOUBT = 4.0  # ordinary anchors that are assumed to hold each word
FETCHED_ANCHOR = 2.0  # an anchor whose page has been read is worth two that were only glanced at


class Words:
    def __init__(self, memory: dict[str, Array], learned: bool) -> None:
        self._memory = memory
        self._prior = np.float32(VARIANCE * learned)
        memory["words.facts"] = np.zeros((WORD_SLOTS, ROW_WIDTH), np.float32)
        memory["words.certainty"] = np.zeros((WORD_SLOTS, OUTCOMES), np.float32)
        memory["words.counts"] = np.zeros((4, WORD_SLOTS), np.float32)

    def features(self, anchors: Array) -> Array:
        """The sums over each anchor's words."""
        sums: Array = self._memory["words.facts"].take(anchors.T, axis=0).sum(axis=0)
        return sums[..., : len(FEATURES)]

    def add_pages(self, pages: list[Array], anchors: Array, on_topic: Array) -> None:
        """Take in the words of pages, and of the anchors that led to them."""
        counts = self._memory["words.counts"]
        for words, verdict in zip(pages, on_topic.tolist(), strict=True):
            places = words.astype(np.intp)
            counts[_PAGES][places] += 1  # an index that is repeated adds once
            if verdict:
                counts[_PAGES_ON_TOPIC][places] += verdict
        counts[_PAGES, 0] += len(pages)
        counts[_PAGES_ON_TOPIC, 0] += on_topic.sum()
        self.add_anchors(anchors, on_topic, FETCHED_ANCHOR)

    def add_anchors(self, anchors: Array, evidence: Array, worth: float = 1.0) -> None:
        counts = self._memory["words.counts"]
        places = np.flatnonzero(anchors != 0)
        words = anchors.take(places).astype(np.intp)
        np.add.at(counts[_ANCHOR_EVIDENCE], words, (worth * evidence).take(places // ANCHOR_WORDS))
        np.add.at(counts[_ANCHORS], words, np.float32(worth))
        counts[_ANCHOR_EVIDENCE, 0] += worth * evidence.sum()
        counts[_ANCHORS, 0] += worth * len(anchors)

    def refresh(self) -> None:
        """Turn the counts into features, for the words that stand in some anchor."""
        counts, facts = self._memory["words.counts"], self._memory["words.facts"]
        words = (counts[_ANCHORS, 1:] > 0).nonzero()[0] + 1
        on_topic, pages, evidence, anchors = counts.take(words, axis=1)
        all_on_topic, all_pages, all_evidence, all_anchors = counts[:, 0].tolist()
        inside = on_topic / (all_on_topic + PAGE_DOUBT)
        outside = (pages - on_topic + anchors) / (all_pages - all_on_topic + all_anchors / ANCHORS_A_PAGE + 1)
        lift = np.log((inside + RARE_SHARE) / (outside + RARE_SHARE))
        facts[:, _VOCABULARY][words] = np.minimum(lift, lift * on_topic / (on_topic + 1))  # praise needs witnesses
        usual = all_evidence / (all_anchors + 1)
        facts[:, _COMPANY][words] = np.maximum(evidence - usual * anchors, 0) / (anchors + ANCHOR_DOUBT)

    def touched(self, anchors: Array, shares: Array) -> tuple[Slots, Array]:
        """The anchors' words, and the variances of their weights."""
        used = Slots(anchors, shares * (anchors != 0))
        return used, self._prior * (1 - self._memory["words.certainty"].take(used.slots, axis=0))

    def correct(self, used: Slots, moves: Array, left: Array) -> None:
        certainty = self._memory["words.certainty"]
        self._memory["words.facts"][used.slots, :OUTCOMES] += moves
        certainty[used.slots] = 1 - (1 - certainty.take(used.slots, axis=0)) * left
