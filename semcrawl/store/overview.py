"""Figures over a whole crawl: pages by concept and by host, and the harvest curve."""

import sqlite3
from dataclasses import dataclass

import numpy as np

from semcrawl.outcomes import FETCHED
from semcrawl.store.arrays import read_columns
from semcrawl.store.history import sql_list
from semcrawl.store.mentions import any_of, read_mentions
from semcrawl.store.pages import ALL_PAGES, PageFilter, filter_sql
from semcrawl.store.vocabulary import read_vocabulary


@dataclass(frozen=True, slots=True)
class ConceptCount:
    own: int  # pages that speak of the concept itself
    total: int  # of it or a narrower one, each page once


@dataclass(frozen=True, slots=True)
class HostYield:
    host: str
    pages: int
    on_topic: int


@dataclass(frozen=True, slots=True)
class HarvestPoint:
    fetched: int
    on_topic: int


def count_concepts(database: sqlite3.Connection, which: PageFilter) -> dict[str, ConceptCount]:
    condition, values = filter_sql(database, which)
    (fetches,) = read_columns(database, ["fetch_id"], f"{ALL_PAGES} WHERE {condition}", values)
    chosen = np.append(any_of([fetches]), False)  # the last entry stands for all later fetches
    vocabulary = read_vocabulary(database, values["version"])
    mentions = read_mentions(database, values["version"], vocabulary.narrower)
    own = {concept: found[chosen.take(found, mode="clip")] for concept, found in mentions.items()}
    counts = {}
    for label in vocabulary.narrower:
        branch = [own[each] for each in vocabulary.below(label) if each in own]
        total = int(np.count_nonzero(any_of(branch))) if len(branch) > 1 else sum(map(len, branch))
        counts[label] = ConceptCount(len(own.get(label, ())), total)
    return counts


def read_best_hosts(database: sqlite3.Connection, limit: int, which: PageFilter) -> list[HostYield]:
    condition, values = filter_sql(database, which)
    rows = database.execute(
        f"SELECT host, count(*), sum({condition}) FROM pages GROUP BY host ORDER BY 3 DESC, 2, 1 LIMIT :limit",
        values | {"limit": limit},
    )
    return [HostYield(*row) for row in rows]


def read_harvest_curve(database: sqlite3.Connection, points: int) -> list[HarvestPoint]:
    condition, values = filter_sql(database, PageFilter())
    (on_topic,) = read_columns(database, ["url_id"], f"{ALL_PAGES} WHERE {condition}", values)
    source = f"fetches NOT INDEXED WHERE outcome IN {sql_list(FETCHED)} AND NOT revisit"
    ids, urls = read_columns(database, ["id", "url_id"], source)
    urls = urls[np.argsort(ids)]
    urls = urls[np.sort(np.unique(urls, return_index=True)[1])]  # a URL that was tried again counts once
    found = np.concatenate([[0], np.isin(urls, on_topic).cumsum()])
    steps = np.unique(np.linspace(0, len(urls), max(points, 2)).round().astype(int))
    return [HarvestPoint(int(step), int(found[step])) for step in steps]


def count_by_relevance(database: sqlite3.Connection, bins: int) -> list[int]:
    condition, values = filter_sql(database, PageFilter(on_topic=None))
    (found,) = read_columns(
        database, [f"CAST(relevance * {bins} AS INTEGER)"], f"{ALL_PAGES} WHERE {condition}", values
    )
    return [int(count) for count in np.bincount(found.clip(0, bins - 1), minlength=bins)]
