"""Reads stored documents as the scorer sees them, and finds those that hold some words."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from ahocorasick_rs import BytesAhoCorasick

from semcrawl.records import Document
from semcrawl.store.pages import DISTINCT
from semcrawl.text import folding_lookup
from semcrawl.topic.terms import spelling
from semcrawl.topic.word_forms import word_forms

PROBE = 4  # characters of a word that are looked for, in every spelling: each further one multiplies the spellings


@dataclass(frozen=True, slots=True)
class StoredPage:
    url_id: int
    fetch_id: int
    article: int  # the URL id of the first page of its article, which is mostly its own
    document: Document


def stored_pages(database: sqlite3.Connection, articles: Collection[int]) -> Iterator[StoredPage]:
    """The pages with these URL ids, and the later parts of their articles."""
    rows = database.execute(
        """SELECT url_id, fetch_id, coalesce(part_of, url_id), url, title, text, headings, meta, kind
           FROM pages JOIN urls ON id = url_id JOIN documents USING (fetch_id) JOIN texts USING (fetch_id)
           WHERE url_id IN (SELECT value FROM json_each(:ids)) OR part_of IN (SELECT value FROM json_each(:ids))""",
        {"ids": json.dumps(list(articles))},
    )
    for url_id, fetch_id, article, *fields in rows:
        yield StoredPage(url_id, fetch_id, article, Document(*fields))


def article_relevance(database: sqlite3.Connection) -> dict[int, float]:
    """Each distinct document's relevance, by URL id."""
    return dict(database.execute(f"SELECT url_id, relevance FROM pages WHERE {DISTINCT}"))


def articles_matching(database: sqlite3.Connection, version: int, terms: Collection[str]) -> set[int]:
    """The articles in whose stored scores any of these terms counted."""
    if not terms:
        return set()
    automaton = BytesAhoCorasick([b"[%s," % json.dumps(term, ensure_ascii=False).encode() for term in terms])
    rows = database.execute(
        """SELECT coalesce(part_of, url_id), CAST(matches AS BLOB) FROM pages JOIN scores USING (fetch_id)
           WHERE version = ? AND matches != '[]'""",
        [version],
    )
    return {article for article, matches in rows if automaton.find_matches_as_indexes(matches)}


def articles_holding(database: sqlite3.Connection, words: Sequence[str]) -> set[int]:
    """The articles that may hold any of these words. It reads bytes, undecoded, and errs only by including too many."""
    if not words:
        return set()
    automaton = BytesAhoCorasick(list(_probes(words)))
    rows = database.execute(
        """SELECT coalesce(part_of, url_id), CAST(title || ' ' || headings || ' ' || meta AS BLOB), CAST(text AS BLOB)
           FROM pages JOIN documents USING (fetch_id) JOIN texts USING (fetch_id) WHERE copy_of IS NULL"""
    )
    find = automaton.find_matches_as_indexes
    return {article for article, head, text in rows if find(text) or find(head)}


def _probes(words: Iterable[str]) -> set[bytes]:
    starts = {form[:PROBE] for word in words for form in word_forms(spelling(word))}
    alphabet = {char: symbol for symbol, char in enumerate(set("".join(starts)), 1)}
    table = folding_lookup(alphabet, np.uint32)
    variants: dict[int, list[bytes]] = {symbol: [] for symbol in alphabet.values()}
    for point in table.nonzero()[0].tolist():
        variants[table[point]].append(chr(point).encode())
    return {b"".join(spelt) for start in starts for spelt in product(*(variants[alphabet[char]] for char in start))}


def pages_by_term(database: sqlite3.Connection, version: int) -> Counter[str]:
    """On how many pages each term counted, copies aside."""
    rows = database.execute(
        """SELECT json_extract(value, '$[0]'), count(*) FROM pages JOIN scores USING (fetch_id), json_each(matches)
           WHERE version = ? AND copy_of IS NULL GROUP BY 1""",
        [version],
    )
    return Counter(dict(rows))
