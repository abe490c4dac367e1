"""The record of fetches: the log of all, and why one URL was fetched."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from semcrawl.packing import unpack_links
from semcrawl.store.arrays import link_targets
from semcrawl.store.pages import iso_time
from semcrawl.store.topics import current_version


@dataclass(frozen=True, slots=True)
class LogEntry:
    number: int
    fetched_at: str
    url: str
    outcome: str
    detail: str
    status: int | None
    retried: bool
    redirect: str | None
    relevance: float | None
    priority: float | None  # None for seeds, redirects and later pages of an article, which skip the queue
    signals: dict[str, float]


@dataclass(frozen=True, slots=True)
class Hop:
    """One URL on the way from a seed."""

    url: str
    anchor: str  # of the link that led to it
    title: str
    fetch: LogEntry | None  # its last try; None while it is queued


def read_log(database: sqlite3.Connection, url_id: int | None = None) -> Iterator[LogEntry]:
    """Every try, in order: at one URL, or at all."""
    rows = database.execute(
        f"""SELECT fetches.id, fetched_at, url, outcome, detail, status, settled,
                   (SELECT url FROM urls WHERE id = redirect_id), relevance, priority, reasons
            FROM fetches JOIN urls ON urls.id = url_id LEFT JOIN scores ON version = :version AND fetch_id = fetches.id
            WHERE {"1" if url_id is None else "url_id = :url_id"} ORDER BY fetches.id""",
        {"version": current_version(database).version, "url_id": url_id},
    )
    for number, at, url, outcome, detail, status, settled, redirect, relevance, priority, reasons in rows:
        signals = {name: float(f"{value:.4g}") for name, value in json.loads(reasons).items()}
        yield LogEntry(
            number, iso_time(at), url, outcome, detail, status, not settled, redirect, relevance, priority, signals
        )


def find_url(database: sqlite3.Connection, url: str) -> int | None:
    row = database.execute("SELECT id FROM urls WHERE url = ?", [url]).fetchone()
    return row[0] if row else None


def path_from_seed(database: sqlite3.Connection, url_id: int) -> list[Hop]:
    """The links by which a URL was first found, the seed first."""
    hops = []
    current: int | None = url_id
    while current is not None:
        url, parent, title = database.execute(
            """SELECT url, parent, coalesce(title, '') FROM urls LEFT JOIN pages ON url_id = id
               LEFT JOIN documents USING (fetch_id) WHERE id = ?""",
            [current],
        ).fetchone()
        tries = list(read_log(database, current))
        hops.append(Hop(url, _anchor(database, parent, current), title, tries[-1] if tries else None))
        current = parent
    return hops[::-1]


def _anchor(database: sqlite3.Connection, parent: int | None, url_id: int) -> str:
    query = "SELECT targets, packed FROM fetches JOIN links ON fetch_id = id WHERE url_id = ? ORDER BY id"
    for stored, packed in database.execute(query, [parent]).fetchall():
        targets: list[int] = link_targets(stored).tolist()
        if url_id in targets:
            return unpack_links(packed, len(targets)).anchors[targets.index(url_id)]
    return ""
