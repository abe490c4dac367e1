"""Which pages speak of which concepts and synonyms, as the scorer found them.

An index makes this quick, and answers are right however far it has come.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from semcrawl.store.arrays import Integers, integers
from semcrawl.store.database import transaction
from semcrawl.store.vocabulary import read_vocabulary
from semcrawl.topic import Term

BATCH = 500  # fetches a transaction, which then keeps a running crawl waiting for some 20 ms
STRETCH = 10_000  # fetch ids a row
_TERM = "= "  # before a term's key, since a concept may have the same name

_REACH = "coalesce((SELECT last_fetch FROM mentions_reach WHERE version = :version), 0)"
_WANTED = "(SELECT value FROM json_each(:keys))"
_KEYS = {"concepts": "value", "matches": f"'{_TERM}' || json_extract(value, '$[0]')"}  # by column of `scores`


def key_of(term: Term) -> str:
    """A concept's names are all indexed under its label, and any other term under itself."""
    return term.concept if term.iri else _TERM + term.term


def _unindexed(keys: Collection[str], condition: str = "1") -> str:
    """A query for the keys and fetches that lie beyond the index."""
    columns = _KEYS if any(key.startswith(_TERM) for key in keys) else ["concepts"]
    return " UNION ALL ".join(
        f"""SELECT {_KEYS[column]} AS concept, fetch_id FROM scores CROSS JOIN json_each({column})
            WHERE version = :version AND fetch_id > {_REACH} AND {condition} AND +concept IN {_WANTED}"""
        for column in columns
    )


def read_mentions(database: sqlite3.Connection, version: int, keys: Collection[str]) -> dict[str, Integers]:
    """The fetches that speak of each concept, or `key_of` a strong term. Keys that have none are left out."""
    rows = database.execute(
        f"""SELECT concept, group_concat(fetches) FROM (
                SELECT concept, fetches FROM mentions WHERE version = :version AND concept IN {_WANTED}
                UNION ALL {_unindexed(keys)}
            ) GROUP BY concept""",
        {"version": version, "keys": json.dumps(list(keys))},
    )
    return {key: integers(fetches) for key, fetches in rows}


def any_of(fetches: Iterable[Integers]) -> NDArray[np.bool_]:
    """By fetch id, whether it is in any of the arrays."""
    joined = np.concatenate([np.zeros(0, np.int64), *fetches])
    found = np.zeros(joined.max(initial=0) + 1, bool)
    found[joined] = True
    return found


def index_mentions(database: sqlite3.Connection, version: int) -> None:
    """Index every full batch of new fetches, each in a short transaction. The rest are quick to read as they are."""
    reach, last = database.execute(
        f"SELECT {_REACH}, coalesce(max(fetch_id), 0) FROM scores WHERE version = :version", {"version": version}
    ).fetchone()
    if last - reach < BATCH:
        return
    vocabulary = read_vocabulary(database, version)
    keys = {*vocabulary.narrower, *(key_of(term) for term in vocabulary.terms if term.is_strong)}
    listed, unindexed = json.dumps(list(keys)), _unindexed(keys, "fetch_id <= :last")
    for end in range(reach + BATCH, last + 1, BATCH):
        values = {"version": version, "last": end, "keys": listed}
        with transaction(database):
            database.execute("DELETE FROM mentions_reach WHERE version < :version", values)
            database.execute("DELETE FROM mentions WHERE version < :version", values)
            database.execute(
                f"""INSERT INTO mentions SELECT :version, concept, fetch_id / {STRETCH}, group_concat(fetch_id)
                    FROM ({unindexed}) GROUP BY 2, 3
                    ON CONFLICT DO UPDATE SET fetches = fetches || ',' || excluded.fetches""",
                values,
            )
            database.execute(f"INSERT OR REPLACE INTO mentions_reach VALUES (:version, max(:last, {_REACH}))", values)
