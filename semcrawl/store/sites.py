"""The topic's sites as a graph, with Kleinberg's hubs and authorities."""

import json
import sqlite3
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semcrawl.outcomes import Outcome
from semcrawl.store.arrays import Integers, integers, link_targets, read_columns
from semcrawl.store.pages import ALL_PAGES, PageFilter, filter_sql

LINKING_PAGES = 3000  # of a larger crawl, the links of an even sample of this many pages are counted
MOST_HOPS = 5  # of a redirect; longer chains are rare
HITS_ROUNDS = 100  # the order has long settled by then


@dataclass(frozen=True, slots=True)
class Site:
    host: str
    pages: int
    on_topic: int
    hub: float  # it links to good authorities; the best has 1
    authority: float  # good hubs link to it


@dataclass(frozen=True, slots=True)
class SiteLink:
    source: str
    target: str
    pages: int  # of the source's pages on the topic, those that link to the target


@dataclass(frozen=True, slots=True)
class SiteGraph:
    sites: list[Site]  # most pages on the topic first
    links: list[SiteLink]
    sampled: bool  # whether the links' counts are estimates


def read_site_graph(database: sqlite3.Connection, limit: int) -> SiteGraph:
    condition, values = filter_sql(database, PageFilter())
    hosts = database.execute(
        f"""SELECT host, count(*), sum({condition}) AS on_topic, group_concat(url_id) FROM pages
            GROUP BY host HAVING on_topic ORDER BY on_topic DESC, host LIMIT :limit""",
        values | {"limit": limit},
    ).fetchall()
    site_of = np.full(len(landing := landing_urls(database)), -1)
    for number, (*_, url_ids) in enumerate(hosts):
        site_of[integers(url_ids)] = number
    url_ids, fetches = read_columns(database, ["url_id", "fetch_id"], f"{ALL_PAGES} WHERE {condition}", values)
    homes, linked_site = site_of[url_ids], site_of[landing]
    sources = [np.sort(fetches[homes == number]) for number in range(len(hosts))]
    share = LINKING_PAGES // max(len(hosts), 1) + 1 if sum(map(len, sources)) > LINKING_PAGES else LINKING_PAGES
    counts = np.zeros((len(hosts), len(hosts)))
    for number, pages in enumerate(sources):
        counts[number] = _count_links(database, pages, share, linked_site, len(hosts))
    np.fill_diagonal(counts, 0)
    hubs, authorities = hubs_and_authorities(np.log1p(counts))  # a link in a site's footer is not a thousand votes
    return SiteGraph(
        [Site(host, read, kept, hubs[at], authorities[at]) for at, (host, read, kept, _) in enumerate(hosts)],
        [SiteLink(hosts[a][0], hosts[b][0], round(counts[a, b])) for a, b in np.argwhere(counts)],
        sampled=any(len(pages) > share for pages in sources),
    )


def landing_urls(database: sqlite3.Connection) -> Integers:
    """For each URL's id, the id at the end of its redirects."""
    landing = np.arange(database.execute("SELECT coalesce(max(id) + 1, 0) FROM urls").fetchone()[0])
    source = f"fetches WHERE latest AND outcome = '{Outcome.REDIRECT}' AND redirect_id IS NOT NULL"
    redirects, targets = read_columns(database, ["url_id", "redirect_id"], source)
    landing[redirects] = targets
    for _ in range(MOST_HOPS):
        landing[redirects] = landing[landing[redirects]]
    return landing


def _count_links(
    database: sqlite3.Connection, pages: Integers, most: int, site_of: Integers, sites: int
) -> NDArray[np.float64]:
    sample = pages[np.linspace(0, len(pages) - 1, min(most, len(pages))).round().astype(int)]
    linked = np.zeros((len(sample), sites + 1), bool)  # the last column takes links that lead elsewhere
    query = "SELECT targets FROM links WHERE fetch_id IN (SELECT value FROM json_each(?))"
    for row, (targets,) in enumerate(database.execute(query, [json.dumps(sample.tolist())])):
        linked[row, site_of[link_targets(targets)]] = True
    return np.asarray(linked[:, :sites].mean(axis=0) * len(pages))


def hubs_and_authorities(weights: NDArray[np.float64]) -> tuple[list[float], list[float]]:
    hubs = authorities = np.full(len(weights), float(weights.any()))
    for _ in range(HITS_ROUNDS if weights.any() else 0):
        authorities = weights.T @ hubs
        authorities /= authorities.max()
        hubs = weights @ authorities
        hubs /= hubs.max()
    return hubs.round(4).tolist(), authorities.round(4).tolist()
