"""The link graph, and the signals that every strategy shares. URLs are row numbers."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from semcrawl.frontier.columns import Array, Ids, Table
from semcrawl.visits import ALL_TERMS, Signals

NOWHERE = -1
UNREACHED = np.iinfo(np.int16).max
CONTEXT_SHARE = 0.4  # the text around a link also speaks of its neighbours
URL_SHARE = 0.7  # a term in a URL may be an accident of spelling


class State(IntEnum):
    QUEUED = 0
    TAKEN = 1
    READ = 2
    REDIRECTED = 3
    FAILED = 4


@dataclass(frozen=True, slots=True)
class UrlFacts:
    """What the text of some URLs says, one row a URL. Sections and shapes are 32-bit hashes that include the host."""

    host: list[int]
    section: list[int]  # the first folder of the path
    folder: list[int]  # all of its folders, numbers aside
    shape: list[int]  # path and query, with numbers and ids blanked
    length: list[int]
    glance: NDArray[np.float32]  # topic terms in the URL
    in_scope: list[bool]


@dataclass(frozen=True, slots=True)
class Step:
    """A page that has been read, and added to the graph. The arrays have one row a link."""

    url: int
    row: int  # in the graph
    signals: Signals
    is_copy: bool  # an earlier page had the same text
    targets: Ids
    url_glance: NDArray[np.float32]  # topic terms in the target's URL
    first_seen: NDArray[np.bool_]  # no earlier page linked to the target
    unfetched: NDArray[np.bool_]

    @property
    def scent(self) -> Array:
        """How relevant each link looks, from its anchor, context and URL."""
        return scent_of(self.signals.anchor[:, ALL_TERMS], self.signals.context[:, ALL_TERMS], self.url_glance)


def scent_of(anchor: Array, context: Array, url: Array | float) -> Array:
    scent: Array = np.maximum(np.maximum(anchor, CONTEXT_SHARE * context), URL_SHARE * url)
    return scent


class Graph:
    """Links lie in the order of their pages: row r holds `target[row_end[r - 1]:row_end[r]]`."""

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold

        self.urls = Table("urls")
        self.state = self.urls.column("state", np.uint8)
        self.host = self.urls.column("host", np.int32)
        self.section = self.urls.column("section", np.uint32)
        self.folder = self.urls.column("folder", np.uint32)
        self.shape = self.urls.column("shape", np.uint32)
        self.url_length = self.urls.column("url_length", np.uint16)
        self.url_glance = self.urls.column("url_glance", np.float32)
        self.in_scope = self.urls.column("in_scope", np.bool_)
        self.depth = self.urls.column("depth", np.int16, UNREACHED)  # seeds have 0
        self.parent = self.urls.column("parent", np.int32, NOWHERE)  # the first page that linked to it
        self.in_degree = self.urls.column("in_degree", np.int32)
        self.relevance = self.urls.column("relevance", np.float32)
        self.row = self.urls.column("row", np.int32, NOWHERE)  # of its latest links

        self.rows = Table("rows")
        self.source = self.rows.column("source", np.int32)
        self.row_end = self.rows.column("end", np.int32)

        self.links = Table("links")
        self.target = self.links.column("target", np.int32)

    @property
    def tables(self) -> list[Table]:
        return [self.urls, self.rows, self.links]

    def add_urls(self, facts: UrlFacts) -> None:
        new = self.urls.grow(len(facts.host))
        self.host[new] = facts.host
        self.section[new] = facts.section
        self.folder[new] = facts.folder
        self.shape[new] = facts.shape
        self.url_length[new] = facts.length
        self.url_glance[new] = facts.glance
        self.in_scope[new] = facts.in_scope

    def add_page(self, url: int, signals: Signals, targets: NDArray[np.int32], is_copy: bool) -> Step:
        """The targets must be distinct."""
        self.state[url] = State.READ
        self.relevance[url] = signals.relevance
        places = targets.astype(np.intp)  # any other type is converted at each use
        first_seen = self._link(url, places, self.depth.values.item(url) + 1, parent=url)
        unfetched = self.state.values.take(places) <= int(State.TAKEN)
        glance = self.url_glance.values.take(places)
        return Step(url, len(self.rows) - 1, signals, is_copy, places, glance, first_seen, unfetched)

    def add_redirect(self, url: int, target: int) -> None:
        """The target takes the URL's place: it has the same depth and parent."""
        self.state[url] = State.REDIRECTED
        self._link(url, np.array([target]), self.depth.values.item(url), parent=self.parent[url])

    def _link(self, url: int, targets: Ids, depth: int, parent: int) -> NDArray[np.bool_]:
        depths = self.depth[targets]
        first_seen: NDArray[np.bool_] = depths == UNREACHED
        self.parent[targets[first_seen]] = parent
        self.depth[targets] = np.minimum(depths, min(depth, UNREACHED - 1))
        if self.row[url] != NOWHERE:
            self.in_degree[self.children(url)] -= 1
        self.in_degree[targets] += 1
        new = self.links.grow(len(targets))
        self.target[new] = targets
        row = self.rows.grow(1).start
        self.source[row], self.row_end[row], self.row[url] = url, new.stop, row
        return first_seen

    def children(self, url: int) -> Ids:
        row = self.row[url]
        if row == NOWHERE:
            return np.empty(0, np.int32)
        return self.target[self.row_end[row - 1] if row else 0 : self.row_end[row]]

    def links_of(self, rows: Ids) -> tuple[Ids, Ids]:
        """The places of these rows' links, row after row, and how many each row has."""
        ends = self.row_end.values.take(rows)
        counts = ends - self.row_end.values.take(rows - 1) * (rows > 0)
        places = (ends - counts.cumsum()).repeat(counts)
        return places + np.arange(len(places)), counts

    def current_rows(self) -> NDArray[np.bool_]:
        """Which rows no later fetch of the same URL has replaced."""
        current: NDArray[np.bool_] = self.row[self.source.values] == np.arange(len(self.rows))
        return current
