"""Reads a stored crawl back in the order in which it happened, to resume or rescore it."""

import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semcrawl.outcomes import FETCHED, SUCCESSES, Outcome
from semcrawl.packing import LinkColumns, unpack_links
from semcrawl.records import Document
from semcrawl.store.arrays import link_targets

URL_BATCH = 10_000


@dataclass(frozen=True, slots=True)
class PastFetch:
    url_id: int
    outcome: Outcome
    redirect_id: int | None
    document: Document
    relevance: float
    keyword_relevance: float
    is_copy: bool
    next_id: int | None
    targets: NDArray[np.int32]
    links: LinkColumns | None


def stored_urls(database: sqlite3.Connection, first: int) -> Iterator[list[str]]:
    """Batches of URLs, from the id `first` on."""
    rows = database.execute("SELECT url FROM urls WHERE id >= ? ORDER BY id", [first])
    while batch := rows.fetchmany(URL_BATCH):
        yield [url for (url,) in batch]


def seed_ids(database: sqlite3.Connection) -> list[int]:
    return [url_id for (url_id,) in database.execute("SELECT url_id FROM seeds")]


def settled_fetches(database: sqlite3.Connection, version: int, after_fetch: int) -> Iterator[PastFetch]:
    rows = database.execute(
        """SELECT url_id, outcome, redirect_id, coalesce(title, ''), coalesce(text, ''), coalesce(kind, 'list'),
                  coalesce(relevance, 0), coalesce(keyword_relevance, 0), is_copy, next_id, targets, packed
           FROM fetches LEFT JOIN links ON links.fetch_id = id LEFT JOIN documents ON documents.fetch_id = id
           LEFT JOIN texts ON texts.fetch_id = id LEFT JOIN scores ON version = ? AND scores.fetch_id = id
           WHERE id > ? AND settled AND (NOT revisit OR targets IS NOT NULL OR redirect_id IS NOT NULL)
           ORDER BY id""",
        [version, after_fetch],
    )
    for url_id, outcome, redirect, title, text, kind, relevance, by_keywords, is_copy, next_id, ids, packed in rows:
        targets = link_targets(ids or b"")
        links = None if packed is None else unpack_links(packed, len(targets))
        document = Document(title=title, text=text, kind=kind)
        yield PastFetch(
            url_id, Outcome(outcome), redirect, document, relevance, by_keywords, bool(is_copy), next_id, targets, links
        )


def stored_documents(database: sqlite3.Connection) -> Iterator[tuple[int, Document]]:
    """Every version of every page, by fetch id, with all that the scorer reads."""
    rows = database.execute(
        """SELECT fetch_id, url, title, text, headings, meta, kind FROM documents JOIN texts USING (fetch_id)
           JOIN fetches ON fetches.id = fetch_id JOIN urls ON urls.id = url_id ORDER BY fetch_id"""
    )
    for fetch_id, *fields in rows:
        yield fetch_id, Document(*fields)


def original_fingerprints(database: sqlite3.Connection, after_fetch: int) -> Iterator[tuple[int, bytes]]:
    return database.execute(
        "SELECT url_id, fingerprint FROM pages JOIN documents USING (fetch_id) "
        "WHERE fetch_id > ? AND copy_of IS NULL AND gone_at IS NULL ORDER BY fetch_id",
        [after_fetch],
    )


def sql_list(outcomes: Collection[Outcome]) -> str:
    return "(" + ", ".join(f"'{outcome}'" for outcome in sorted(outcomes)) + ")"


def fetched_by_host(database: sqlite3.Connection) -> dict[str, int]:
    """How many URLs of each host have cost a page of the budget."""
    return dict(
        database.execute(
            f"""SELECT host, count(*) FROM (
                    SELECT host FROM fetches WHERE latest AND outcome IN {sql_list(FETCHED)} AND NOT revisit
                    UNION ALL
                    SELECT host FROM fetches WHERE latest AND revisit
                ) GROUP BY host"""
        )
    )


def failed_urls(database: sqlite3.Connection, outcomes: Collection[Outcome]) -> list[int]:
    """The URLs that have no page, and whose last try ended in one of these outcomes."""
    rows = database.execute(
        f"""SELECT url_id FROM fetches WHERE latest AND outcome IN {sql_list(set(outcomes) - SUCCESSES)}
            AND url_id NOT IN (SELECT url_id FROM pages)"""
    )
    return [url_id for (url_id,) in rows]


def turned_away(database: sqlite3.Connection) -> list[int]:
    """The URLs whose redirects ended at a wall, or were never followed to their end."""
    rows = database.execute(
        """WITH RECURSIVE
           hops AS MATERIALIZED (SELECT url_id, redirect_id FROM fetches WHERE latest AND outcome = 'redirect'),
           sources (url_id) AS (
               SELECT url_id FROM hops WHERE NOT EXISTS (
                   SELECT 1 FROM fetches WHERE url_id = hops.redirect_id AND +latest AND +outcome != 'blocked'
               )
               UNION
               SELECT hops.url_id FROM sources JOIN hops ON redirect_id = sources.url_id
           )
           SELECT url_id FROM sources EXCEPT SELECT url_id FROM pages"""
    )
    return [url_id for (url_id,) in rows]


def stored_robots(database: sqlite3.Connection, origin: str) -> tuple[float, bytes] | None:
    row: tuple[float, bytes] | None = database.execute(
        "SELECT fetched_at, body FROM robots WHERE origin = ?", [origin]
    ).fetchone()
    return row


def latest_origins(database: sqlite3.Connection, count: int) -> list[str]:
    """Origins that have answered, the most recent last."""
    rows = database.execute("SELECT origin FROM robots ORDER BY fetched_at DESC LIMIT ?", [count]).fetchall()
    return [origin for (origin,) in reversed(rows)]


def pauses(database: sqlite3.Connection) -> dict[str, float]:
    return dict(database.execute("SELECT host, until FROM pauses"))
