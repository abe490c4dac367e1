"""Searches the text of a crawl, which may be running."""

from math import inf
from pathlib import Path

from semcrawl.api.arguments import Location, opened
from semcrawl.errors import InputError
from semcrawl.store.database import snapshot
from semcrawl.store.mentions import index_mentions
from semcrawl.store.pages import PageFilter
from semcrawl.store.search.hits import Hit, SearchResults, find_hits
from semcrawl.store.search.index import Progress, catch_up, open_index
from semcrawl.store.topics import current_version

__all__ = ["Hit", "SearchResults", "search", "update_index"]

EVERY_DOCUMENT = PageFilter(on_topic=None)


def search(
    folder: Location,
    query: str,
    which: PageFilter = EVERY_DOCUMENT,
    *,
    widen: bool = False,
    limit: int = 20,
    offset: int = 0,
    wait: float = inf,
    progress: Progress | None = None,
) -> SearchResults:
    """The pages that hold every word of the query, best first. With `widen`, synonyms and narrower concepts do too.

    New pages are indexed first, for up to `wait` seconds. The results say how many were left.
    """
    if limit < 0 or offset < 0:
        raise InputError("A search's limit and offset cannot be negative.")
    with opened(folder) as database, open_index(Path(folder)) as index:
        unindexed = catch_up(database, index, wait, progress)
        if wait == inf and (widen or which.concept):
            index_mentions(database, current_version(database).version)
        with snapshot(database):
            return find_hits(database, index, query, which, widen, slice(offset, offset + limit), unindexed)


def update_index(folder: Location, seconds: float = inf) -> int:
    """Index new pages by concept, and then by text for about that long. Returns how many are left.

    A server calls this in the background, so that searches and concept counts find little to do.
    """
    with opened(folder) as database, open_index(Path(folder)) as index:
        index_mentions(database, current_version(database).version)
        return catch_up(database, index, seconds)
