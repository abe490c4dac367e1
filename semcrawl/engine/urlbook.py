"""Gives URLs and hosts their numbers, and tells the frontier what a new URL's text says."""

import re
import time
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from semcrawl.frontier.columns import Array
from semcrawl.frontier.frontier import Frontier
from semcrawl.frontier.graph import State, UrlFacts
from semcrawl.frontier.keys import ABSENT, KeyIndex
from semcrawl.settings import Config
from semcrawl.store import history
from semcrawl.store.writer import Writer
from semcrawl.topic import Topic
from semcrawl.urls import Scope, host_of, identity

_NUMBERED = re.compile(r"[A-Za-z]*+[0-9][0-9A-Za-z]*+")  # dates, counters and ids
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")  # part of a name, whatever digits it has
_FRONT_PAGES = ("index.", "default.", "main.", "list.")
_QUERY_VALUE = re.compile(r"=[^&]*")


def url_key(url: str) -> int:
    return xxh3_64_intdigest(identity(url).encode())


def url_patterns(url: str) -> tuple[str, str, str]:
    """A URL's section, folder and shape: three ever narrower families of URLs that it belongs to.

    The shape of a folder's front page is the folder itself.
    """
    address, _, query = url.partition("?")
    _, _, site, path = address.split("/", 3)
    section = f"{site}/{path.partition('/')[0]}" if "/" in path else site
    pattern = f"{site}/{_NUMBERED.sub('0', _ESCAPE.sub('%', path) if '%' in path else path)}"
    folder, _, name = pattern.rpartition("/")
    if query:
        return section, folder, f"{pattern}?{_QUERY_VALUE.sub('', query)}"
    if not name or name.startswith(_FRONT_PAGES):
        return section, folder, folder
    # Pages with names of their own are one family, apart from the numbered ones beside them.
    return section, folder, pattern if "0" in name else f"{folder}/*"


class Links(NamedTuple):
    urls: list[str]  # distinct
    keys: NDArray[np.uint64]
    parent: int | None


class UrlBook:
    def __init__(self, config: Config, topic: Topic, frontier: Frontier, writer: Writer) -> None:
        self._config = config
        self._topic = topic
        self._frontier = frontier
        self._writer = writer
        self._scope = Scope(config.crawl)
        self._index = KeyIndex("url_keys")
        self._host_ids: dict[str, int] = {}
        self.hosts: list[str] = []
        self._pauses = history.pauses(writer.database)
        # An earlier run may have asked any host a moment ago.
        self._resumed_at = time.monotonic() if writer.last_fetch or history.seed_ids(writer.database) else None

    def ids(self, pages: Sequence[Links]) -> list[NDArray[np.int32]]:
        """The ids of each page's URLs. Unknown ones are added to the graph and the store."""
        keys = np.concatenate([page.keys for page in pages])
        ids = self._index.find(keys)
        bounds = [0, *accumulate(len(page.urls) for page in pages)]
        if len(unknown := (ids == ABSENT).nonzero()[0]):
            new = unknown[np.sort(np.unique(keys[unknown], return_index=True)[1])] if len(pages) > 1 else unknown
            urls = list(chain.from_iterable(page.urls for page in pages))
            texts = [urls[place] for place in new.tolist()]
            ids[new] = self._add(texts, keys[new])
            if len(new) < len(unknown):
                ids[unknown] = self._index.find(keys[unknown])
            for page, (start, end) in zip(pages, pairwise(new.searchsorted(bounds).tolist()), strict=True):
                self._writer.add_urls(texts[start:end], page.parent)
        return [ids[start:end] for start, end in pairwise(bounds)]

    def id(self, url: str, parent: int | None) -> int:
        return int(self.ids([Links([url], np.array([url_key(url)], np.uint64), parent)])[0][0])

    def read_twin(self, url: str) -> str | None:
        """The URL with or without its final slash, if that has been read: servers give both the same page."""
        if "?" in url or "." in url.rstrip("/").rpartition("/")[2]:
            return None
        twin = url[:-1] if url.endswith("/") else f"{url}/"
        found = self._index.find_one(url_key(twin))
        return twin if found != ABSENT and self._frontier.graph.state[found] == int(State.READ) else None

    def load(self) -> None:
        """Add the stored URLs that the graph lacks."""
        for urls in history.stored_urls(self._writer.database, len(self._frontier.graph.urls)):
            self._add(urls, np.fromiter(map(url_key, urls), np.uint64, len(urls)))

    def _add(self, urls: list[str], keys: NDArray[np.uint64]) -> Array:
        graph = self._frontier.graph
        ids = np.arange(len(graph.urls), len(graph.urls) + len(urls))
        self._index.add(keys, ids)
        hashes = [crc32(pattern.encode()) for url in urls for pattern in url_patterns(url)]
        facts = UrlFacts(
            host=[self.host_id(host_of(url)) for url in urls],
            section=hashes[0::3],
            folder=hashes[1::3],
            shape=hashes[2::3],
            length=[len(url) for url in urls],
            glance=self._topic.glance_urls(urls),
            in_scope=[self._scope.unbounded or self._scope.allows(url) for url in urls],
        )
        graph.add_urls(facts)
        return ids

    def host_id(self, host: str) -> int:
        if host not in self._host_ids:
            self._host_ids[host] = len(self.hosts)
            self.hosts.append(host)
            network, own = self._config.network, self._config.hosts.get(host)
            delay = 0.0 if network.replay else network.delay if own is None or own.delay is None else own.delay
            self._frontier.scheduler.add_host(delay, -np.inf if self._resumed_at is None else self._resumed_at + delay)
            if (pause := self._pauses.get(host, 0) - time.time()) > 0:
                self._frontier.scheduler.advance(time.monotonic())
                self._frontier.scheduler.pause(self._host_ids[host], pause)
        return self._host_ids[host]

    def save(self) -> dict[str, Array]:
        return self._index.save() | {"hosts": np.frombuffer("\n".join(self.hosts).encode(), np.uint8)}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        self._index.restore(arrays)
        for host in arrays["hosts"].tobytes().decode().split():
            self.host_id(host)
