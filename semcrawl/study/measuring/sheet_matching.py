"""Finds the page that each row of a judged sheet speaks of, in one crawl or several."""

import json
import sqlite3
from collections.abc import Sequence

from semcrawl.errors import InputError
from semcrawl.files import printable
from semcrawl.store.labels import Verdict, settled_labels
from semcrawl.store.samples import page_key
from semcrawl.study.measuring.sheet_reading import JudgedRow
from semcrawl.urls import seed_url

_NOTHING_DONE = "Nothing was imported."


class _Index:
    """One crawl's fetches, by what a row may name them with."""

    def __init__(self, database: sqlite3.Connection, urls: set[str]) -> None:
        sampled = database.execute(
            "SELECT key, fetch_id, url FROM sample_pages JOIN urls ON id = url_id ORDER BY sample_id"
        ).fetchall()
        self.sampled = {url: fetch_id for _, fetch_id, url in sampled}
        self.keyed = {key: (fetch_id, url) for key, fetch_id, url in sampled}
        for url_id in settled_labels(database):  # a sheet of disagreements may hold any labelled page
            fetch_id, key = page_key(database, url_id)
            (url,) = database.execute("SELECT url FROM urls WHERE id = ?", [url_id]).fetchone()
            self.keyed.setdefault(key, (fetch_id, url))
        # A label on a copy, or on a later part of an article, is one on the document.
        stored = database.execute(
            """SELECT url, document.fetch_id FROM urls JOIN pages ON pages.url_id = urls.id
               JOIN pages AS document ON document.url_id = coalesce(pages.part_of, pages.copy_of, pages.url_id)
               WHERE url IN (SELECT value FROM json_each(?))""",
            [json.dumps(sorted(urls))],
        )
        self.stored = dict(stored)


def match_rows(databases: Sequence[sqlite3.Connection], rows: Sequence[JudgedRow]) -> list[dict[int, Verdict]]:
    """For each crawl, the verdicts by fetch. Blank rows are passed over."""
    urls = {url for row in rows if row.url for url in _spellings(row)}
    indexes = [_Index(database, urls) for database in databases]
    matched: list[dict[int, JudgedRow]] = [{} for _ in databases]
    for row in rows:
        if row.verdict is None:
            continue
        for crawl, fetch_id in _find(row, indexes):
            earlier = matched[crawl].setdefault(fetch_id, row)
            if earlier.verdict != row.verdict:
                raise InputError(
                    f"{row.place} labels a page otherwise than {earlier.place}. Keep one of the two. {_NOTHING_DONE}"
                )
    return [{fetch_id: row.verdict for fetch_id, row in found.items() if row.verdict} for found in matched]


def _spellings(row: JudgedRow) -> list[str]:
    return [row.url, seed_url(row.url) or row.url]


def _find(row: JudgedRow, indexes: Sequence[_Index]) -> list[tuple[int, int]]:
    """The crawls that hold a row's page, each with its fetch."""
    if keyed := [(crawl, *index.keyed[row.id]) for crawl, index in enumerate(indexes) if row.id in index.keyed]:
        named = _spellings(row)
        if keyed[0][2] not in named and any(url in index.stored for url in named for index in indexes):
            raise InputError(
                f"{row.place}: its id and url belong to different pages. "
                f"If only some columns were sorted, undo that. {_NOTHING_DONE}"
            )
        return [(crawl, fetch_id) for crawl, fetch_id, _ in keyed]
    for tables in ([index.sampled for index in indexes], [index.stored for index in indexes]):
        for url in _spellings(row):
            if found := [(crawl, table[url]) for crawl, table in enumerate(tables) if url in table]:
                return found
    if not (row.id or row.url):
        raise InputError(f"{row.place} has a label, but no id or url. Restore them, or clear the row. {_NOTHING_DONE}")
    raise InputError(
        f"{row.place}: {printable((row.url or row.id)[:200])} is no page of this crawl. "
        f"Name every folder that the sample was drawn from. {_NOTHING_DONE}"
    )
