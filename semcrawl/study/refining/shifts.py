"""Which pages come in and go out when a crawl's topic changes."""

import json
import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import islice

from semcrawl.store.documents import article_relevance, articles_holding, articles_matching, stored_pages
from semcrawl.store.topics import current_version, load_topic
from semcrawl.topic import Topic
from semcrawl.topic.terms import spelling

RING = 100  # pages scored at a time, outwards from the threshold
SAFETY = 2.0  # the search ends this many times further from the threshold than any page has moved


@dataclass(frozen=True, slots=True)
class MovedPage:
    url_id: int
    url: str
    title: str
    before: float  # its relevance
    after: float


@dataclass(frozen=True, slots=True)
class Shift:
    on_topic_before: int
    on_topic_after: int
    came_in: list[MovedPage]  # the furthest moved first
    went_out: list[MovedPage]


@dataclass(frozen=True, slots=True)
class Verdicts:
    """Every document's relevance under one topic, by URL id."""

    relevance: Mapping[int, float]
    threshold: float

    @property
    def kept(self) -> set[int]:
        return {url_id for url_id, relevance in self.relevance.items() if relevance >= self.threshold}


def stored_verdicts(database: sqlite3.Connection) -> Verdicts:
    return Verdicts(article_relevance(database), current_version(database).threshold)


def shift_between(database: sqlite3.Connection, before: Verdicts, after: Verdicts) -> Shift:
    def moved(url_ids: set[int]) -> list[MovedPage]:
        rows = database.execute(
            """SELECT url_id, url, title FROM pages JOIN urls ON id = url_id JOIN documents USING (fetch_id)
               WHERE url_id IN (SELECT value FROM json_each(?))""",
            [json.dumps(list(url_ids))],
        )
        pages = [MovedPage(at, url, title, before.relevance[at], after.relevance[at]) for at, url, title in rows]
        return sorted(pages, key=lambda page: -abs(page.after - page.before))

    old, new = before.kept, after.kept
    return Shift(len(old), len(new), moved(new - old), moved(old - new))


def score_articles(database: sqlite3.Connection, topic: Topic, articles: Collection[int]) -> dict[int, float]:
    """The relevance of each article's best part."""
    relevance = dict.fromkeys(articles, 0.0)
    for page in stored_pages(database, articles):
        if page.article in relevance:
            relevance[page.article] = max(relevance[page.article], topic.score(page.document).relevance)
    return relevance


def foresee(database: sqlite3.Connection, topic: Topic, before: Verdicts) -> Verdicts:
    """The verdicts under a topic with the same model or none, from scoring only the pages that could cross over."""
    version = current_version(database).version
    current = load_topic(database, version)
    old, new = ({term._replace(via="") for term in each.terms} for each in (current, topic))
    known = {(spelling(term.term), term.fields) for term in old}
    arrivals = [term for term in new if (spelling(term.term), term.fields) not in known]
    if any("url" in term.fields for term in arrivals):
        return Verdicts(score_articles(database, topic, before.relevance.keys()), topic.threshold)
    touched = articles_holding(database, [term.term for term in arrivals])
    if current.model and not topic.model:  # every score changes, and is 0 where no term stands
        touched |= articles_matching(database, version, {term.term for term in old})
        scored = score_articles(database, topic, touched & before.relevance.keys())
        return Verdicts(dict.fromkeys(before.relevance, 0.0) | scored, topic.threshold)
    touched |= articles_matching(database, version, {term.term for term in old - new})
    relevance = {**before.relevance, **score_articles(database, topic, touched & before.relevance.keys())}

    # The evidence that a topic demands grows with its breadth, so the other pages all drift a little.
    others = (url_id for url_id, value in before.relevance.items() if value and url_id not in touched)
    nearest = iter(sorted(others, key=lambda url_id: abs(before.relevance[url_id] - topic.threshold)))
    drift = 0.0
    while ring := list(islice(nearest, RING)):
        relevance |= score_articles(database, topic, ring)
        drift = max(drift, *(abs(relevance[url_id] - before.relevance[url_id]) for url_id in ring))
        if abs(before.relevance[ring[-1]] - topic.threshold) >= SAFETY * drift:
            break
    return Verdicts(relevance, topic.threshold)
