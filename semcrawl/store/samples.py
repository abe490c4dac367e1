"""Samples, with all that is needed to weight them later: the population that each was drawn from, and its strata."""

import json
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from hashlib import sha256
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.errors import InputError
from semcrawl.store.database import transaction
from semcrawl.store.labels import settled_labels
from semcrawl.store.pages import PageFilter, filter_sql, iso_time

Source = Literal["kept", "fetched"]
Ids = NDArray[np.int64]
KEY_DIGITS = 12  # two of 10,000 pages share a key once in five million samples


class Stratum(NamedTuple):
    lowest: float  # relevance
    population: int
    drawn: int


@dataclass(frozen=True, slots=True)
class Design:
    """How a sample is drawn."""

    source: Source
    which: PageFilter
    seed: int
    topic_version: int
    threshold: float
    strata: list[Stratum]


class Member(NamedTuple):
    url_id: int
    fetch_id: int
    key: str
    labelled_before: bool


@dataclass(frozen=True, slots=True)
class Sample(Design):
    id: int
    created_at: str
    population: int
    size: int
    labelled: int  # by any judge


def read_population(database: sqlite3.Connection, which: PageFilter) -> tuple[Ids, NDArray[np.float64]]:
    """The URL ids of the pages, in rising order, and the relevance of each."""
    condition, values = filter_sql(database, which)
    rows = database.execute(f"SELECT url_id, relevance FROM pages WHERE {condition} ORDER BY url_id", values)
    table = np.fromiter(rows, dtype=[("url_id", np.int64), ("relevance", np.float64)])
    return table["url_id"], table["relevance"]


def page_key(database: sqlite3.Connection, url_id: int) -> tuple[int, str]:
    """A page's latest fetch, and its id in sheets, which begins with a letter lest it be taken for a number."""
    fetch_id, url, fingerprint = database.execute(
        """SELECT fetch_id, url, fingerprint FROM pages JOIN urls ON urls.id = url_id
           JOIN documents USING (fetch_id) WHERE url_id = ?""",
        [url_id],
    ).fetchone()
    return fetch_id, "p" + sha256(url.encode() + fingerprint).hexdigest()[:KEY_DIGITS]


def add_sample(database: sqlite3.Connection, design: Design, frame: Ids, strata: Ids, drawn: Sequence[int]) -> int:
    """`frame` holds the population's URL ids, `strata` the stratum of each, and `drawn` the chosen ones in order."""
    labelled = settled_labels(database)
    members = [Member(url_id, *page_key(database, url_id), url_id in labelled) for url_id in drawn]
    row = (
        *(time.time(), design.source, json.dumps(asdict(design.which), default=datetime.isoformat), design.seed),
        *(design.topic_version, design.threshold, json.dumps(design.strata)),
        np.column_stack([frame, strata]).astype("<i4").tobytes(),
    )
    with transaction(database):
        insert = "INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
        sample_id: int = database.execute(insert, row).fetchall()[0][0]
        database.executemany(
            "INSERT INTO sample_pages VALUES (?, ?, ?, ?, ?, ?)",
            [(sample_id, position, *member) for position, member in enumerate(members)],
        )
    return sample_id


def delete_sample(database: sqlite3.Connection, sample_id: int) -> None:
    with transaction(database):
        database.execute("DELETE FROM sample_pages WHERE sample_id = ?", [sample_id])
        database.execute("DELETE FROM samples WHERE id = ?", [sample_id])


def read_samples(database: sqlite3.Connection) -> list[Sample]:
    """Oldest first."""
    rows = database.execute(
        """SELECT id, created_at, source, filter, seed, version, threshold, strata,
                  (SELECT count(*) FROM sample_pages
                   WHERE sample_id = id AND url_id IN (SELECT url_id FROM page_labels))
           FROM samples ORDER BY id"""
    )
    samples = []
    for sample_id, created_at, source, which, seed, version, threshold, stored, labelled in rows:
        strata = [Stratum(*stratum) for stratum in json.loads(stored)]
        counts = sum(stratum.population for stratum in strata), sum(stratum.drawn for stratum in strata), labelled
        design = source, _parse_filter(which), seed, version, threshold, strata
        samples.append(Sample(*design, sample_id, iso_time(created_at), *counts))
    return samples


def _parse_filter(stored: str) -> PageFilter:
    values = json.loads(stored)
    for name, parse in (("since", datetime.fromisoformat), ("url_ids", tuple)):
        if values[name] is not None:
            values[name] = parse(values[name])
    return PageFilter(**values)


def find_sample(database: sqlite3.Connection, sample_id: int | None = None) -> Sample:
    """By default the newest."""
    samples = {sample.id: sample for sample in read_samples(database)}
    if not samples:
        raise InputError("This crawl has no sample yet. Draw one with `semcrawl sample`.")
    if sample_id is not None and sample_id not in samples:
        raise InputError(f"This crawl has no sample {sample_id}. It has: {', '.join(map(str, samples))}.")
    return samples[sample_id or max(samples)]


def read_members(database: sqlite3.Connection, sample_id: int) -> list[Member]:
    rows = database.execute(
        "SELECT url_id, fetch_id, key, labelled_before FROM sample_pages WHERE sample_id = ? ORDER BY position",
        [sample_id],
    )
    return [Member(*row) for row in rows]


def read_frame(database: sqlite3.Connection, sample_id: int) -> tuple[Ids, Ids]:
    """The URL ids of a sample's population, in rising order, and the stratum of each."""
    (packed,) = database.execute("SELECT frame FROM samples WHERE id = ?", [sample_id]).fetchone()
    frame = np.frombuffer(packed, "<i4").astype(np.int64)
    return frame[::2], frame[1::2]
