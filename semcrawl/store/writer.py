"""Writes a running crawl. Rows wait in memory, and `commit` stores them all or none."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semcrawl.outcomes import Outcome
from semcrawl.store.database import set_meta, transaction
from semcrawl.store.parts import join_parts
from semcrawl.store.topics import INSERT_SCORE, score_row, to_json
from semcrawl.visits import Visit

# The headers that say what a body is and when it changed. Others may hold sessions and credentials.
KEPT_HEADERS = ("content-type", "content-language", "etag", "last-modified", "x-robots-tag")
CACHE_KB = 64_000  # holds the indexes of half a million pages, which are written all over
LOG_PAGES = 4000  # 64 MB: each time that the log is emptied, the crawl waits for the disk
REASON_DIGITS = 4  # significant ones; more would only fill the disk

_INSERTS = {
    "seeds": "INSERT OR IGNORE INTO seeds VALUES (?)",
    "fetches": "INSERT INTO fetches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1, ?, ?, ?, ?)",
    "earlier fetches": "UPDATE fetches SET latest = 0 WHERE url_id = ? AND id < ? AND latest",
    "responses": "INSERT INTO responses VALUES (?, ?, ?)",
    "documents": "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    "texts": "INSERT INTO texts VALUES (?, ?, ?, ?)",
    "links": "INSERT INTO links VALUES (?, ?, ?)",
    "scores": INSERT_SCORE,
    "pages": """INSERT INTO pages (url_id, fetch_id, host, relevance, copy_of) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET fetch_id = excluded.fetch_id, relevance = excluded.relevance,
                                          copy_of = excluded.copy_of, gone_at = NULL""",
    "robots": "INSERT OR REPLACE INTO robots VALUES (?, ?, ?)",
    "pauses": "INSERT OR REPLACE INTO pauses VALUES (?, ?)",
}


@dataclass(slots=True)
class Attempt:
    """One try at a URL, and why it was chosen."""

    url_id: int
    url: str
    host: str
    priority: float
    reasons: dict[str, float] = field(default_factory=dict)
    revisit: bool = False


@lru_cache(maxsize=1024)
def _reasons_format(names: tuple[str, ...]) -> str:
    """A JSON object with a slot for each number: filling it is five times quicker than encoding one."""
    return "{" + ",".join(f"{to_json(name).replace('%', '%%')}:%.{REASON_DIGITS}g" for name in names) + "}"


class Writer:
    def __init__(self, database: sqlite3.Connection, topic_version: int) -> None:
        self.database = database
        database.execute(f"PRAGMA cache_size = -{CACHE_KB}")
        database.execute(f"PRAGMA wal_autocheckpoint = {LOG_PAGES}")
        self._version = topic_version
        self._rows: dict[str, list[Sequence[Any]]] = {name: [] for name in _INSERTS}
        self._new_urls: list[tuple[int, str, int | None]] = []
        self._new_fingerprints: dict[int, bytes] = {}
        self._stored_urls: int = database.execute("SELECT coalesce(max(id) + 1, 0) FROM urls").fetchone()[0]
        self.last_fetch: int = database.execute("SELECT coalesce(max(id), 0) FROM fetches").fetchone()[0]
        self._committed_fetch = self.last_fetch
        self.with_commit: Callable[[], None] | None = None  # further writes for the same transaction

    def add_urls(self, urls: list[str], parent: int | None) -> None:
        """They take the next ids."""
        first = self._stored_urls + len(self._new_urls)
        self._new_urls += [(url_id, url, parent) for url_id, url in enumerate(urls, first)]

    def url(self, url_id: int) -> str:
        if url_id >= self._stored_urls:
            return self._new_urls[url_id - self._stored_urls][1]
        return str(self.database.execute("SELECT url FROM urls WHERE id = ?", [url_id]).fetchone()[0])

    def fingerprint(self, url_id: int) -> bytes:
        """Of an original: empty if a refresh has found the page gone, or turned into a copy."""
        if url_id in self._new_fingerprints:
            return self._new_fingerprints[url_id]
        query = """SELECT iif(gone_at IS NULL AND copy_of IS NULL, fingerprint, x'')
                   FROM pages JOIN documents USING (fetch_id) WHERE url_id = ?"""
        return bytes(self.database.execute(query, [url_id]).fetchone()[0])

    def add_seeds(self, url_ids: Iterable[int]) -> None:
        self._rows["seeds"] += [(url_id,) for url_id in url_ids]

    def add_robots(self, origin: str, fetched_at: float, body: bytes) -> None:
        self._rows["robots"].append((origin, fetched_at, body))

    def add_pause(self, host: str, until: float) -> None:
        self._rows["pauses"].append((host, until))

    def add_fetch(
        self, attempt: Attempt, visit: Visit, fetched_at: float, settled: bool, redirect_id: int | None = None
    ) -> None:
        self.last_fetch += 1
        priority = attempt.priority if isfinite(attempt.priority) else None
        finite = {name: value for name, value in attempt.reasons.items() if isfinite(value)}
        reasons = _reasons_format(tuple(finite)) % tuple(finite.values())
        self._rows["fetches"].append(
            (
                *(self.last_fetch, attempt.url_id, attempt.host, fetched_at),
                *(visit.outcome.value, visit.detail, visit.status, settled, attempt.revisit),
                *(redirect_id, priority, reasons, visit.needs_extra),
            )
        )
        self._rows["earlier fetches"].append((attempt.url_id, self.last_fetch))

    def add_content(
        self, attempt: Attempt, visit: Visit, targets: NDArray[np.int32], copy_of: int | None, next_id: int | None
    ) -> None:
        """Store what the last fetch brought. Of a sitemap or a `noindex` page, that is only its links."""
        assert visit.content
        content, fetch_id, rows = visit.content, self.last_fetch, self._rows
        rows["links"].append((fetch_id, targets.astype("<i4", copy=False).tobytes(), content.packed_links))
        if visit.outcome is not Outcome.OK:
            return
        page, is_copy = content.document, copy_of is not None
        headers = {name: visit.headers[name] for name in KEPT_HEADERS if name in visit.headers}
        rows["responses"].append((fetch_id, to_json(headers), visit.body or None))
        rows["documents"].append(
            (fetch_id, page.title, page.kind, page.published, page.author, next_id, is_copy, content.fingerprint)
        )
        rows["texts"].append((fetch_id, page.headings, page.meta, page.text))
        rows["scores"].append(score_row(self._version, fetch_id, content.score))
        rows["pages"].append((attempt.url_id, fetch_id, attempt.host, content.score.relevance, copy_of))
        self._new_fingerprints[attempt.url_id] = content.fingerprint

    def commit(self, **meta: Any) -> None:
        with transaction(self.database):
            self.database.executemany("INSERT INTO urls VALUES (?, ?, ?)", self._new_urls)
            for name, rows in self._rows.items():
                if rows:
                    self.database.executemany(_INSERTS[name], rows)
            join_parts(self.database, self._version, self._committed_fetch)
            set_meta(self.database, **meta)
            if self.with_commit:
                self.with_commit()
        self._stored_urls += len(self._new_urls)
        self._committed_fetch = self.last_fetch
        self._new_urls, self._new_fingerprints = [], {}
        self._rows = {name: [] for name in _INSERTS}

    def write_pageranks(self, ranks: NDArray[np.float32]) -> None:
        """Store each page's entry of `ranks`, scaled so that their mean is 1."""
        pages = [url_id for (url_id,) in self.database.execute("SELECT url_id FROM pages")]
        if pages:
            scaled = (ranks[pages].astype(np.float64) / ranks[pages].mean()).round(6).tolist()
            with transaction(self.database):
                update = "UPDATE pages SET pagerank = ? WHERE url_id = ?"
                self.database.executemany(update, zip(scaled, pages, strict=True))
