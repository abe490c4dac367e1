"""Fetches a few named pages, as a crawl that follows no link, so that all its courtesy and guards hold."""

import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from tempfile import TemporaryDirectory

from semcrawl.api.arguments import opened
from semcrawl.api.crawling import crawl
from semcrawl.records import Document
from semcrawl.settings import Config, CrawlSettings
from semcrawl.store.history import stored_documents
from semcrawl.urls import identity

SHOWN_FAILURES = 10


def fetch_pages(urls: Sequence[str], config: Config) -> tuple[dict[str, Document], dict[str, str]]:
    """The page that each URL leads to, and for each of the others why there is none."""
    if not urls:
        return {}, {}
    # The budget is never reached: the depth alone ends this crawl.
    settings = CrawlSettings(seeds=tuple(urls), max_depth=0, max_pages=2 * len(urls), sitemaps=False)
    with TemporaryDirectory(prefix="semcrawl-") as folder:
        crawl(config.model_copy(update={"crawl": settings, "path": None, "ray": None}), folder)
        with opened(folder) as database:
            ends = _ends(database, urls)
    pages = {url: end for url, end in ends.items() if isinstance(end, Document)}
    return pages, {url: end for url, end in ends.items() if isinstance(end, str)}


def failure_notes(failures: Mapping[str, str]) -> list[str]:
    lines = [f"Left out {url} ({reason})" for url, reason in failures.items()]
    more = Counter(reason.partition(":")[0] for reason in list(failures.values())[SHOWN_FAILURES:])
    return lines[:SHOWN_FAILURES] + [f"Left out {count:,} more ({cause})" for cause, count in more.items()]


def _ends(database: sqlite3.Connection, urls: Sequence[str]) -> dict[str, Document | str]:
    documents = dict(stored_documents(database))
    rows = database.execute(
        """SELECT urls.url, fetches.id, outcome, detail, target.url FROM fetches JOIN urls ON urls.id = url_id
           LEFT JOIN urls AS target ON target.id = redirect_id WHERE latest"""
    )
    fetches = {identity(url): rest for url, *rest in rows}

    def end(url: str, passed: frozenset[str]) -> Document | str:
        if (key := identity(url)) not in fetches:
            return "not reached: its host or the network gave no answer, or asked for a long pause"
        fetch_id, outcome, detail, target = fetches[key]
        if target and key not in passed:
            return end(target, passed | {key})
        return documents.get(fetch_id) or f"{outcome}: {detail}".removesuffix(": ")

    return {url: end(url, frozenset()) for url in urls}
