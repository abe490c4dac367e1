"""Reads a stored crawl, which may be running."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from semcrawl.api.arguments import Location, opened
from semcrawl.errors import InputError
from semcrawl.store import overview
from semcrawl.store.database import snapshot
from semcrawl.store.overview import ConceptCount, HarvestPoint, HostYield
from semcrawl.store.pages import Order, Page, PageFilter, count_pages, read_page, read_pages
from semcrawl.store.sites import SiteGraph, read_site_graph
from semcrawl.store.status import DeadSeed, Status, read_dead_seeds, read_status
from semcrawl.store.topics import TopicVersion, current_version, load_topic
from semcrawl.store.trail import Hop, LogEntry, find_url, path_from_seed, read_log
from semcrawl.topic import Term, Topic
from semcrawl.urls import seed_url

__all__ = ["DeadSeed", "Page", "PageFilter", "Status"]  # the store's types that the faces name

ON_TOPIC = PageFilter()
Span = tuple[int, int, str]  # start and end, in code points, and the term


def status(folder: Location) -> Status:
    with opened(folder) as database:
        return read_status(database)


def dead_seeds(folder: Location) -> list[DeadSeed]:
    with opened(folder) as database:
        return read_dead_seeds(database)


def pages(
    folder: Location, which: PageFilter = ON_TOPIC, order: Order = "best", limit: int | None = None, offset: int = 0
) -> Iterator[Page]:
    """By default the documents on the topic, best first."""
    with opened(folder) as database:
        yield from read_pages(database, which, order, limit, offset)


def fetch_log(folder: Location) -> Iterator[LogEntry]:
    """Every try at every URL, in order."""
    with opened(folder) as database:
        yield from read_log(database)


def why(folder: Location, url: str) -> list[Hop]:
    """The path from a seed to a URL, with the signals behind each fetch on it."""
    with opened(folder) as database:
        url_id = find_url(database, seed_url(url) or url)
        if url_id is None:
            raise InputError(f"The crawl in {folder} has not seen {url}. Give a URL as `export` or `log` prints it.")
        return path_from_seed(database, url_id)


def page_count(folder: Location, which: PageFilter = ON_TOPIC) -> int:
    with opened(folder) as database:
        return count_pages(database, which)


def concept_counts(folder: Location, which: PageFilter = ON_TOPIC) -> dict[str, ConceptCount]:
    """For every concept, by its label. On a large crawl, `update_index` makes this quick."""
    with opened(folder) as database, snapshot(database):
        return overview.count_concepts(database, which)


def best_hosts(folder: Location, limit: int = 10) -> list[HostYield]:
    """The hosts with the most pages on the topic."""
    with opened(folder) as database:
        return overview.read_best_hosts(database, limit, ON_TOPIC)


def harvest_curve(folder: Location, points: int = 200) -> list[HarvestPoint]:
    """How many of the pages now on the topic had been found, at even steps from the first fetch to the last."""
    with opened(folder) as database, snapshot(database):
        return overview.read_harvest_curve(database, points)


def site_graph(folder: Location, limit: int = 60) -> SiteGraph:
    """The hosts with the most pages on the topic, and the links between them."""
    with opened(folder) as database, snapshot(database):
        return read_site_graph(database, limit)


@dataclass(frozen=True, slots=True)
class PageDetail:
    """One stored page, with all that explains its score and how it was found."""

    page: Page
    title_spans: list[Span]
    text_spans: list[Span]
    terms: dict[str, Term]  # those that stand in the page
    path: list[Hop]  # from a seed


def page_detail(folder: Location, url_id: int) -> PageDetail:
    with opened(folder) as database, snapshot(database):
        if not database.execute("SELECT 1 FROM pages WHERE url_id = ?", [url_id]).fetchone():
            raise InputError(f"This crawl has no page with the number {url_id}.")
        version = current_version(database)
        page = read_page(database, url_id, version.version, version.threshold, whole=True)
        path = path_from_seed(database, url_id)
    topic = _stored_topic(folder, version)
    title_spans, text_spans = topic.spans(page.title), topic.spans(page.text)
    found = {match.term for match in page.matches} | {term for _, _, term in title_spans + text_spans}
    terms = {term.term: term for term in topic.terms if term.term in found}
    return PageDetail(page, title_spans, text_spans, terms, path)


@lru_cache(maxsize=2)  # a reader opens page after page
def _stored_topic(folder: Location, version: TopicVersion) -> Topic:
    with opened(folder) as database:
        return load_topic(database, version.version)
