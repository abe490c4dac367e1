"""Finds the pages that match a query, and orders them by text match, relevance and PageRank."""

import json
import sqlite3
from collections.abc import Iterable
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from semcrawl.store.arrays import Integers, read_columns
from semcrawl.store.mentions import any_of, key_of, read_mentions
from semcrawl.store.pages import ALL_PAGES, PageFilter, filter_sql
from semcrawl.store.search.query import Wanted, typed_expression
from semcrawl.store.search.tokens import match_expression
from semcrawl.store.topics import current_version

# What a page can gain. The words as typed outweigh relevance and PageRank together, so widening only adds to the end.
AS_TYPED = 1.0
IN_TITLE = 0.5
BM25 = 1.0
RELEVANCE = 0.6
PAGERANK = 0.2
TITLE_WEIGHT = 5.0  # in BM25, against a mention in the text
BM25_PAGES = 3000  # only the most promising pages get a BM25 score, which is the costly part
COMMON_MATCHES = 20_000  # words on more pages tell them apart too little to be worth BM25's two further passes
FEW_MATCHES = 3000  # fewer are looked up one by one; for more, one pass over the pages is quicker
_SCALE = 10_000  # relevance and PageRank are worth less than 1, and are read as the last digits of a fetch id


def rank(
    database: sqlite3.Connection, index: sqlite3.Connection, query: list[Wanted], which: PageFilter
) -> tuple[Integers, NDArray[np.float64]]:
    """The fetch of each matching page, best first, and its score."""
    owners = _Owners(database, which)
    typed = typed_expression(query)
    if any(wanted.others for wanted in query):
        as_typed = [_matching(index, "words", match_expression(wanted.phrase)) for wanted in query]
        exact, matches = _in_all(as_typed), _in_all(map(partial(_in_any_form, database), query, as_typed))
    else:
        exact = matches = _matching(index, "words", typed)
    fetches, scores = _standing(database, owners.of(matches), which)
    scores += AS_TYPED * np.isin(fetches, owners.of(exact))
    scores += IN_TITLE * np.isin(fetches, _matching(index, "titles", typed))

    order = np.argsort(-scores, kind="stable")
    leading = np.sort(order[:BM25_PAGES])
    scored = exact[np.isin(owners.of(exact), fetches[leading])]
    if len(scored) and len(exact) <= COMMON_MATCHES:
        parts, values = _bm25(index, typed, scored)
        best = np.zeros(len(fetches))
        np.maximum.at(best, np.searchsorted(fetches, owners.of(parts)), values)
        scores += BM25 * best / best.max()
        order[:BM25_PAGES] = leading[np.argsort(-scores[leading], kind="stable")]
    return fetches[order], scores[order]


class _Owners:
    """Leads from a later part of an article to its first page, which stands for the whole."""

    def __init__(self, database: sqlite3.Connection, which: PageFilter) -> None:
        parts, firsts = read_columns(
            database,
            ["part.fetch_id", "first.fetch_id"],
            """pages AS part CROSS JOIN pages AS first ON first.url_id = part.part_of
               WHERE part.part_of IS NOT NULL AND NOT :every_page""",
            {"every_page": which.every_page},
        )
        self._firsts = np.arange(parts.max(initial=0) + 1)
        self._firsts[parts] = firsts

    def of(self, fetches: Integers) -> Integers:
        return np.where(fetches < len(self._firsts), self._firsts.take(fetches, mode="clip"), fetches)


def _matching(index: sqlite3.Connection, table: str, expression: str) -> Integers:
    return read_columns(index, ["rowid"], f"{table} WHERE {table} MATCH :expression", {"expression": expression})[0]


def _bm25(index: sqlite3.Connection, expression: str, fetches: Integers) -> tuple[Integers, NDArray[np.float64]]:
    rows = index.execute(
        """SELECT rowid, -bm25(words, 1, ?) FROM words
           WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))""",
        [TITLE_WEIGHT, expression, json.dumps(fetches.tolist())],
    )
    found, values = zip(*rows, strict=True)
    return np.array(found), np.array(values)


def _in_all(fetches: Iterable[Integers]) -> Integers:
    return reduce(lambda some, others: some[np.isin(some, others)], fetches)


def _in_any_form(database: sqlite3.Connection, wanted: Wanted, as_typed: Integers) -> Integers:
    """A word may have a thousand other forms, so their pages come from the scores, where they were found already."""
    found = read_mentions(database, current_version(database).version, set(map(key_of, wanted.others)))
    return np.flatnonzero(any_of([as_typed, *found.values()]))


def _standing(
    database: sqlite3.Connection, matches: Integers, which: PageFilter
) -> tuple[Integers, NDArray[np.float64]]:
    """Those of the fetches that pass the filter, in rising order, and what each is worth whatever the query."""
    condition, values = filter_sql(database, which)
    source = ALL_PAGES
    if len(matches) < FEW_MATCHES:
        source = "pages INDEXED BY pages_by_fetch"
        condition += " AND pages.fetch_id IN (SELECT value FROM json_each(:matches))"
        values["matches"] = json.dumps(matches.tolist())
    worth = f"CAST({_SCALE} * ({RELEVANCE} * relevance + {PAGERANK} * pagerank / (pagerank + 1)) AS INTEGER)"
    (packed,) = read_columns(database, [f"fetch_id * {_SCALE} + {worth}"], f"{source} WHERE {condition}", values)
    fetches, scores = np.divmod(np.sort(packed), _SCALE)
    kept = np.isin(fetches, matches)
    return fetches[kept], scores[kept] / _SCALE
