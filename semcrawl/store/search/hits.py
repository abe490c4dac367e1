"""Answers a query with one page of hits."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import PageKind
from semcrawl.store.arrays import Integers
from semcrawl.store.pages import Page, PageFilter, filter_sql, read_page
from semcrawl.store.search.chance import chance_places
from semcrawl.store.search.query import Wanted, in_words, parse_query, widened
from semcrawl.store.search.ranking import rank
from semcrawl.store.search.snippets import Span, find_spans, snippet
from semcrawl.store.search.tokens import Phrase, phrases_pattern, units
from semcrawl.store.vocabulary import read_vocabulary
from semcrawl.text import fold
from semcrawl.topic.terms import spelling


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str
    snippet: str
    title_spans: list[Span]  # where the query stands: start and end, in code points
    snippet_spans: list[Span]
    score: float
    relevance: float
    on_topic: bool
    pagerank: float
    kind: PageKind
    published: str | None
    concepts: list[str]
    url_id: int


@dataclass(frozen=True, slots=True)
class SearchResults:
    hits: list[Hit]
    total: int
    words: list[str]  # what was looked for: as typed or, if no page holds that, cut into words
    widened_to: list[str]  # what else was accepted
    unindexed: int  # pages that could not be searched yet


def find_hits(
    database: sqlite3.Connection,
    index: sqlite3.Connection,
    text: str,
    which: PageFilter,
    widen: bool,
    window: slice,
    unindexed: int,
) -> SearchResults:
    _, values = filter_sql(database, which)
    query = parse_query(text)
    if not query:
        return SearchResults([], 0, [], [], unindexed)

    def ranked(words: list[Wanted]) -> tuple[list[Wanted], Integers, NDArray[np.float64]]:
        if widen:
            words = [widened(wanted, read_vocabulary(database, values["version"])) for wanted in words]
        return words, *rank(database, index, words, which)

    query, fetches, scores = ranked(query)
    if not len(fetches) and len(words := in_words(query)) > len(query):
        query, fetches, scores = ranked(words)

    @cache
    def page_at(place: int) -> Page:
        (url_id,) = database.execute("SELECT url_id FROM fetches WHERE id = ?", [int(fetches[place])]).fetchone()
        return read_page(database, url_id, values["version"], values["threshold"], whole=not which.every_page)

    by_chance = chance_places(query, lambda place: _whole_text(page_at(place)), len(fetches), window.stop)
    scores[by_chance] = 0
    places = np.append(np.delete(np.arange(len(fetches)), by_chance), np.array(by_chance, np.int64))
    others = dict.fromkeys(term.term for wanted in query for term in wanted.others)
    phrases = [wanted.phrase for wanted in query]
    hits = [_hit(page_at(place), round(float(scores[place]), 4), phrases, others) for place in places[window].tolist()]
    typed = [wanted.typed for wanted in query]
    return SearchResults(hits, len(fetches), typed, list(others), unindexed)


def _whole_text(page: Page) -> str:
    return f"{page.title}\n{page.text}"


def _hit(page: Page, score: float, typed: list[Phrase], others: Collection[str]) -> Hit:
    folded = fold(_whole_text(page))
    # A page's matches are those of its first part alone.
    likely = others if page.parts else [match.term for match in page.matches if match.term in others]
    present = [phrase for other in likely if spelling(other) in folded and (phrase := tuple(units(other)))]
    every_form = phrases_pattern(typed + present)
    passage, spans = snippet(page.text, phrases_pattern(typed), every_form)
    return Hit(
        url=page.url,
        title=page.title,
        snippet=passage,
        title_spans=find_spans(page.title, every_form),
        snippet_spans=spans,
        score=score,
        relevance=page.relevance,
        on_topic=page.on_topic,
        pagerank=page.pagerank,
        kind=page.kind,
        published=page.published,
        concepts=page.concepts,
        url_id=page.url_id,
    )
