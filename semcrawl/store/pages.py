"""Reads stored pages, through the one filter that exports, samples and the workbench share."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from semcrawl.errors import InputError
from semcrawl.records import Match, PageKind
from semcrawl.store.mentions import any_of, read_mentions
from semcrawl.store.parts import later_texts
from semcrawl.store.topics import current_version, parse_matches
from semcrawl.store.vocabulary import read_vocabulary
from semcrawl.urls import host_of, seed_url

Order = Literal["best", "fetched", "newest"]
_ORDERS = {
    "best": "pages.relevance DESC, pages.pagerank DESC, pages.url_id DESC",
    "fetched": "pages.fetch_id",
    "newest": "pages.fetch_id DESC",
}
# To read many pages, one pass in order is several times quicker than jumping about by an index.
ALL_PAGES = "pages NOT INDEXED"
DISTINCT = "pages.copy_of IS NULL AND pages.part_of IS NULL AND pages.gone_at IS NULL"
_CONDITIONS = {
    "kind": "iif(pages.fetch_id IN (SELECT fetch_id FROM documents WHERE kind = 'list'), 'list', 'article') = :kind",
    "host": "substr('.' || pages.host, -length(:host) - 1) = '.' || :host",
    "concept": "substr(:concept, pages.fetch_id + 1, 1) = x'01'",  # a byte for each fetch
    "min_relevance": "pages.relevance >= :min_relevance",
    "max_relevance": "pages.relevance <= :max_relevance",
    "after_fetch": "pages.fetch_id > :after_fetch",
    "url_ids": "pages.url_id IN (SELECT value FROM json_each(:url_ids))",
    "label": """iif(:label = 'unlabelled', pages.url_id NOT IN (SELECT url_id FROM settled_labels),
                    pages.url_id IN (SELECT url_id FROM settled_labels WHERE verdict = :label))""",
    "since": """(SELECT fetched_at FROM fetches WHERE id = pages.fetch_id) >= :since
                AND (SELECT text FROM texts WHERE fetch_id = pages.fetch_id) IS NOT (
                    SELECT text FROM fetches AS old JOIN texts ON texts.fetch_id = old.id
                    WHERE old.url_id = pages.url_id AND fetched_at < :since ORDER BY old.id DESC LIMIT 1)""",
}


@dataclass(frozen=True, slots=True)
class PageFilter:
    """By default, the documents on the topic: copies count once, and an article's parts are one document."""

    on_topic: bool | None = True  # None: on it or not
    every_page: bool = False  # copies, later parts of articles and pages that are gone, each on its own
    kind: PageKind | None = None
    host: str | None = None  # with its subdomains
    concept: str | None = None  # or a narrower one
    min_relevance: float | None = None  # takes the place of the topic's threshold
    max_relevance: float | None = None
    after_fetch: int | None = None
    url_ids: tuple[int, ...] | None = None
    since: datetime | None = None  # first fetched or changed since then; without a zone, in local time
    label: Literal["relevant", "irrelevant", "unsure", "unlabelled"] | None = None


EVERY_PAGE = PageFilter(on_topic=None, every_page=True)


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    text: str
    kind: PageKind
    published: str | None
    author: str | None
    relevance: float
    on_topic: bool
    pagerank: float
    fetched_at: str
    matches: list[Match]
    concepts: list[str]
    copies: list[str]  # other URLs with the same text
    parts: list[str]  # the URLs of the article's later pages, whose text `text` includes
    copy_of: str | None
    topic_version: int
    threshold: float
    url_id: int
    fetch_id: int
    gone_at: str | None = None  # when a refresh found it missing


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def filter_sql(database: sqlite3.Connection, which: PageFilter) -> tuple[str, dict[str, Any]]:
    """A condition on the table `pages`, and its named values, which always include :version."""
    topic = current_version(database)
    values: dict[str, Any] = {"version": topic.version, "threshold": topic.threshold}
    conditions = ["1" if which.every_page else DISTINCT]
    if which.on_topic is False:
        conditions.append("pages.relevance < :threshold")
    elif which.on_topic and which.min_relevance is None:
        conditions.append("pages.relevance >= :threshold")
    for name, condition in _CONDITIONS.items():
        if (value := getattr(which, name)) is not None:
            conditions.append(condition)
            values[name] = value
    if which.host is not None:
        values["host"] = _host(which.host)
    if which.concept is not None:
        branch = read_vocabulary(database, topic.version).branch(which.concept)
        values["concept"] = any_of(read_mentions(database, topic.version, branch).values()).tobytes()
    if which.url_ids is not None:
        values["url_ids"] = json.dumps(which.url_ids)
    if which.since is not None:
        values["since"] = which.since.timestamp()
    return " AND ".join(conditions), values


def _host(typed: str) -> str:
    if url := seed_url(typed):
        return host_of(url)
    raise InputError(f"{typed} is not a host name. Give one such as example.org.")


def count_pages(database: sqlite3.Connection, which: PageFilter) -> int:
    condition, values = filter_sql(database, which)
    return int(database.execute(f"SELECT count(*) FROM {ALL_PAGES} WHERE {condition}", values).fetchone()[0])


def read_pages(
    database: sqlite3.Connection, which: PageFilter, order: Order = "best", limit: int | None = None, offset: int = 0
) -> Iterator[Page]:
    condition, values = filter_sql(database, which)
    # Only ids are sorted, so that memory stays level however much text there is.
    chosen = database.execute(
        f"SELECT url_id FROM pages WHERE {condition} ORDER BY {_ORDERS[order]} LIMIT :limit OFFSET :offset",
        values | {"limit": -1 if limit is None else limit, "offset": offset},
    )
    for (url_id,) in chosen:
        yield read_page(database, url_id, values["version"], values["threshold"], whole=not which.every_page)


def read_page(database: sqlite3.Connection, url_id: int, version: int, threshold: float, whole: bool) -> Page:
    row = database.execute(
        """SELECT url, title, text, kind, published, author, pages.relevance, scores.relevance, pagerank, fetched_at,
                  matches, concepts, (SELECT url FROM urls WHERE id = copy_of), next_id, pages.fetch_id, gone_at
           FROM pages JOIN urls ON urls.id = pages.url_id JOIN fetches ON fetches.id = pages.fetch_id
           JOIN documents USING (fetch_id) JOIN texts USING (fetch_id) JOIN scores USING (fetch_id)
           WHERE pages.url_id = ? AND version = ?""",
        [url_id, version],
    ).fetchone()
    url, title, text, kind, published, author, best, own, pagerank, fetched_at, matches, concepts, *rest = row
    copy_of, next_id, fetch_id, gone_at = rest
    parts = later_texts(database, url_id) if whole and next_id is not None else []
    copies = database.execute("SELECT url FROM pages JOIN urls ON id = url_id WHERE copy_of = ? ORDER BY id", [url_id])
    relevance = best if whole else own
    return Page(
        url=url,
        title=title,
        text="\n".join([text, *(part for _, part in parts if part)]),
        kind=kind,
        published=published,
        author=author,
        relevance=relevance,
        on_topic=relevance >= threshold,
        pagerank=pagerank,
        fetched_at=iso_time(fetched_at),
        matches=parse_matches(matches),
        concepts=json.loads(concepts),
        copies=[copy for (copy,) in copies],
        parts=[part for part, _ in parts],
        copy_of=copy_of,
        topic_version=version,
        threshold=threshold,
        url_id=url_id,
        fetch_id=fetch_id,
        gone_at=None if gone_at is None else iso_time(gone_at),
    )
