"""What is known of the families that a URL belongs to: host, section, shape, first parent and list on that parent."""

import numpy as np

from semcrawl.frontier.batch import Batch
from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.strategies.adaptive.model import OUTCOMES, Slots
from semcrawl.frontier.strategies.base import Strategy

# How far a family's log-odds may be expected to stray from what the wider ones and the link itself say.
VARIANCES = {"host": 0.4, "section": 0.3, "shape": 0.5, "parent": 0.2, "list": 0.5}
FAMILIES = tuple(VARIANCES)
FACTS = ("find", "hub", "opening", "tried", "size")  # three learned weights, and two counts squeezed into [0, 1]
FEATURES = tuple(f"{family}_{fact}" for family in FAMILIES for fact in FACTS)
_TRIED, _SIZE = FACTS.index("tried"), FACTS.index("size")

HUB_SPREAD = 2.5  # families differ more in their links than in their subjects
SLOT_BITS = 17  # families are held by hash; a collision only shares a weight that keeps being relearned
FORGETTING = 0.02  # certainty lost with each page, so that the crawl can turn away from an exhausted section
LARGE_FAMILY = 1000  # URLs; larger families are all alike
_MIXERS = np.array([[0x9E3779B1], [0x85EBCA6B], [0xC2B2AE35], [0x27D4EB2F], [0x165667B1]], np.uint32)


class Families:
    def __init__(self, strategy: Strategy, learned: list[str]) -> None:
        self._graph = strategy.graph
        self._memory = strategy.memory
        self._slots = strategy.column("families", np.int32, width=len(FAMILIES))
        variances = [VARIANCES[family] * (family in learned) for family in FAMILIES]
        self._prior = np.outer(variances, [1, HUB_SPREAD, HUB_SPREAD]).astype(np.float32)
        self._memory["families.facts"] = np.zeros((1 << SLOT_BITS, len(FACTS)), np.float32)
        self._memory["families.certainty"] = np.zeros((1 << SLOT_BITS, OUTCOMES), np.float32)
        self._memory["families.sizes"] = np.zeros(1 << SLOT_BITS, np.int64)

    def add_links(self, batch: Batch, links: Ids, groups: Array) -> None:
        """Enrol the URLs at these places, which no earlier page has linked to."""
        graph, urls = self._graph, batch.targets.take(links)
        keys = np.empty((len(FAMILIES), len(urls)), np.uint32)
        keys[0], keys[1], keys[2] = graph.host[urls], graph.section[urls], graph.shape[urls]
        keys[3], keys[4] = batch.urls.take(batch.page.take(links)), groups.take(links)
        keys[4] += keys[3] * _MIXERS[0]
        slots = ((keys + _MIXERS) * _MIXERS >> (32 - SLOT_BITS)).astype(np.intp)
        self._slots[urls] = slots.T
        sizes = self._memory["families.sizes"]
        np.add.at(sizes, slots, 1)
        self._memory["families.facts"][slots, _SIZE] = np.minimum(np.log(sizes.take(slots)) / np.log(LARGE_FAMILY), 1)

    def features(self, urls: Ids) -> Array:
        facts: Array = self._memory["families.facts"].take(self._slots.values.take(urls, axis=0), axis=0)
        return facts.reshape(*facts.shape[:-2], len(FEATURES))

    def touched(self, urls: Ids) -> tuple[Slots, Array]:
        """The URLs' families, and the variances of their weights."""
        used = Slots(self._slots[urls], 1)
        doubt = 1 - self._memory["families.certainty"].take(used.slots, axis=0)
        return used, self._prior.take(used.first_use % len(FAMILIES), axis=0) * doubt

    def correct(self, used: Slots, moves: Array, left: Array) -> None:
        facts, certainty = self._memory["families.facts"], self._memory["families.certainty"]
        rows, pages = facts.take(used.slots, axis=0), used.features.sum(axis=0)
        rows[:, :OUTCOMES] += moves
        untried = 1 - rows[:, _TRIED]
        rows[:, _TRIED] = 1 - untried / (1 + pages * untried)  # n / (n + 1) after n pages
        facts[used.slots] = rows
        remembered = certainty.take(used.slots, axis=0) * ((1 - FORGETTING) ** pages)[:, None]
        certainty[used.slots] = 1 - (1 - remembered) * left
