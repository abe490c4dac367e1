"""Finds the parts of a site that go on without end, and puts their URLs behind all others.

Each page is graded by how little it brought. A family of URLs (one shape, or one section) whose pages keep getting a
grade is suspect to that degree, and better pages clear it again. Suspects wait in the order of their degrees, so a
real site that only looks monotonous still comes before a trap beside it.
"""

import re
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import NOWHERE, Graph, State, Step

Hash = TypeVar("Hash", int, Array)

# The grades of a page. Pages that lead to new URLs of another kind, as lists do, are always sound.
SOUND = 0
DULL = 1  # it repeats its neighbours' words, or leads only to more of its kind
IDLE = 2  # both
BARREN = 3  # a copy, a missing page, a leaf of a calendar, or one more step of a growing URL
LIMITS = (12, 6, 6)  # pages of at least each grade, more or less in a row, that make a family suspect

SLOTS = 1 << 18  # families are counted by hash
WORD_SLOTS = 1 << 18  # for the words of the last few pages of the sections that are being crawled
RECENT_PAGES = 8  # in a longer stretch, any section would have used every common word
STALE_SHARE = 0.9  # articles on one subject share about half their words
GROWING_STEPS = 3  # home, section, column and list are each longer than the last, and then it ends
PENALTY = 1e9  # for each degree of suspicion: more than any value that a strategy gives
SUSPECT = -PENALTY / 2  # suspects' priorities lie below this
_DEGREE = BARREN + 1  # the origin's grade then orders the suspects of one degree
_ALIAS = _DEGREE**2  # nothing is less promising than a page that we have under another address

_YEAR, _MONTH, _DAY = r"(?:1[89]|2\d)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:[0-2]?\d|3[01])"
# A date that no article's number follows.
_CALENDAR = re.compile(
    rf"\D{_YEAR}(?:[-/_.]{_MONTH}(?:[-/_.]{_DAY})?|(?:0[1-9]|1[0-2])(?:[0-3]\d)?)(?:\D*$|&)"
    r"|[?&](?:year|month|week|day|date)=-?\d|calendar|rili\b|[?&]y=\d{4}\b",
    re.I,
)


def is_less_suspect(priority: float, than: float) -> bool:
    return priority - than > PENALTY / 2


class TrapWatch:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.alias = graph.urls.column("alias", np.bool_)  # another URL is known to give the same page
        self._dated = graph.urls.column("dated", np.bool_)
        self._growth = graph.urls.column("growth", np.uint8)  # steps in which the URL grew from its ancestors'
        self._origin = graph.urls.column("origin", np.uint8, BARREN)  # the best grade of the pages that link to it
        self._runs: Array = np.zeros((SLOTS, len(LIMITS)), np.uint8)
        self._degree: Array = np.zeros(SLOTS, np.uint8)
        self._pages: Array = np.zeros(SLOTS, np.uint32)  # of each section, whose words were noted
        self._last_use: Array = np.zeros(WORD_SLOTS, np.uint16)
        self._wary = False  # something is, or was, suspect

    def read_address(self, url: int, text: str) -> None:
        """Call it before the page is learned."""
        self._dated[url] = _CALENDAR.search(text, 10) is not None

    def mark_aliases(self, urls: Ids, are_aliases: Array) -> None:
        self.alias[urls] = are_aliases
        self._wary = True

    def learn(self, step: Step) -> bool:
        """Like the two that follow, it returns whether the suspicion of the URL's family has changed."""
        grade = self._grade(step)
        self._origin[step.targets] = np.minimum(self._origin[step.targets], grade) if grade else SOUND
        return self._count(step.url, grade)

    def learn_miss(self, url: int) -> bool:
        return self._count(url, BARREN)

    def learn_redirect(self, url: int, target: int) -> bool:
        graph = self._graph
        self._origin[target] = min(self._origin[target], self._origin[url])
        # Many sites send every missing page to their front page, or to one error page.
        is_miss = graph.state[target] in (State.READ, State.FAILED) and graph.shape[target] != graph.shape[url]
        return bool(is_miss) and self.learn_miss(url)

    def are_family(self, urls: Ids, url: int) -> Array:
        shape, section = self._graph.shape, self._graph.section
        family: Array = (shape[urls] == shape[url]) | (section[urls] == section[url])
        return family

    def demote(self, urls: Ids, values: Array, urgent: Array) -> Array:
        """The priorities of URLs with these values. Urgent ones come first, unless they are plainly in a trap."""
        if self._wary:
            suspicion = self._suspicion(urls)
            values = values - PENALTY * suspicion
            urgent = urgent & ((suspicion < IDLE * _DEGREE) | (self._graph.depth[urls] == 0))
        values[urgent] = np.inf
        return values

    def _suspicion(self, urls: Ids) -> Array:
        shape = self._degree[self._graph.shape[urls] % SLOTS]
        section = self._degree[_section_slot(self._graph.section[urls])]
        # A section may hold real pages too, so it counts only against URLs that no sound page links to.
        by_origin = np.minimum(self._origin[urls], np.maximum(shape, section))
        return np.where(self.alias[urls], _ALIAS, _DEGREE * np.maximum(shape, by_origin) + by_origin)

    def _grade(self, step: Step) -> int:
        graph, url = self._graph, step.url
        shape, section = graph.shape.values.item(url), graph.section.values.item(url)
        length, parent = graph.url_length.values.item(url), graph.parent.values.item(url)
        growth = 0
        if parent != NOWHERE and graph.section[parent] == section and graph.url_length[parent] < length:
            self._growth[url] = growth = min(self._growth.values.item(parent) + 1, GROWING_STEPS)
        dated = self._dated.values.item(url)
        if step.is_copy or (dated and self._is_stale(section, step.signals.words)):
            return BARREN
        new = step.targets[step.first_seen]
        breeds = grows = False
        if len(new):
            kin = graph.shape[new] == shape
            if growth:
                longer = (graph.section[new] == section) & (graph.url_length[new] > length)
                grows = bool(longer.any() and longer[kin].all())
                kin |= longer
            if not kin.all() and not (self._wary and self._suspicion(new[~kin]).all()):
                return SOUND
            breeds = bool((kin & ~self.alias[new]).any())
            grows &= breeds
        stale = not dated and self._is_stale(section, step.signals.words)
        if (dated and len(new)) or (grows and (stale or growth == GROWING_STEPS)):
            return BARREN
        if stale:
            return IDLE if breeds else DULL
        # Real pages also link to what others have linked to. A maze only opens up.
        return DULL if breeds and not self._meets_others(step, shape) else SOUND

    def _meets_others(self, step: Step, shape: int) -> bool:
        known = step.targets[step.unfetched & ~step.first_seen]
        return bool((self._graph.shape[known] == shape).any())

    def _is_stale(self, section: int, words: Array) -> bool:
        """Whether the last few pages of the section that came here held nearly all these words."""
        slot = _section_slot(section)
        self._pages[slot] += 1
        stamp = np.uint16((section + self._pages.item(slot)) & 0xFFFF)
        places = words.astype(np.intp) ^ (section % WORD_SLOTS)
        seen = np.count_nonzero(stamp - self._last_use.take(places) <= RECENT_PAGES)
        self._last_use[places] = stamp
        return bool(seen >= STALE_SHARE * len(words))

    def _count(self, url: int, grade: int) -> bool:
        graph = self._graph
        if self.alias[url]:  # its fault is known, and is not its family's
            return False
        shape, section = graph.shape.values.item(url), graph.section.values.item(url)
        changed = self._extend_run(shape % SLOTS, grade) | self._extend_run(_section_slot(section), grade)
        self._wary |= changed
        return changed

    def _extend_run(self, slot: int, grade: int) -> bool:
        """Returns whether the family's degree has changed."""
        if not grade and not self._runs.item(slot, 0):
            return False
        degree = SOUND
        for level, limit in enumerate(LIMITS):
            run = self._runs.item(slot, level)
            self._runs[slot, level] = run = min(run + 1, limit) if grade > level else run // 2
            degree = level + 1 if run == limit else degree
        changed: bool = degree != self._degree.item(slot)
        self._degree[slot] = degree
        return changed

    def save(self) -> dict[str, Array]:
        return {f"traps.{name}": getattr(self, f"_{name}") for name in _SAVED}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        for name in _SAVED:
            setattr(self, f"_{name}", arrays[f"traps.{name}"])
        self._wary = True


_SAVED = ("runs", "degree", "pages", "last_use")


def _section_slot(section: Hash) -> Hash:
    """A section's front page has the section's own hash as its shape, so the two are kept apart."""
    return (section >> 7) % SLOTS
