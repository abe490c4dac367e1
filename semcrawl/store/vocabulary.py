"""The concepts and terms of a stored topic, as filters and queries name them."""

import sqlite3
from dataclasses import dataclass
from functools import cached_property, lru_cache

from semcrawl.errors import InputError, did_you_mean
from semcrawl.store.topics import topic_json
from semcrawl.topic import Term, Topic
from semcrawl.topic.ontology.model import reachable
from semcrawl.topic.terms import spelling


@dataclass(frozen=True)
class Vocabulary:
    """Concepts go by their labels, as they do in scores."""

    narrower: dict[str, list[str]]  # of every concept
    iris: dict[str, str]
    terms: list[Term]

    @cached_property
    def by_spelling(self) -> dict[str, Term]:
        return {spelling(term.term): term for term in self.terms}

    @cached_property
    def sure_terms(self) -> dict[str, list[Term]]:
        """The terms that surely speak for each concept or keyword."""
        found: dict[str, list[Term]] = {}
        for term in self.terms:
            if term.is_strong:
                found.setdefault(term.concept, []).append(term)
        return found

    def concept_named(self, name: str) -> str | None:
        """The concept with this label, IRI or alias."""
        if name in self.narrower:
            return name
        wanted = spelling(name)
        for label, iri in self.iris.items():
            if name == iri or spelling(label) == wanted:
                return label
        term = self.by_spelling.get(wanted)
        return term.concept if term and term.iri and term.concept in self.narrower else None

    def below(self, label: str) -> list[str]:
        """A concept and all that are narrower, nearest first."""
        return reachable([label], lambda each: self.narrower.get(each, ()))

    def branch(self, name: str) -> list[str]:
        """As `below`, for a name that a user typed."""
        if label := self.concept_named(name):
            return self.below(label)
        cure = did_you_mean(name, self.narrower) or " `semcrawl topic show` lists its concepts."
        if not self.narrower:
            cure = " It has no ontology; `semcrawl search` finds the pages that hold a word."
        raise InputError(f"The crawl's topic has no concept called {name}.{cure}")


def read_vocabulary(database: sqlite3.Connection, version: int) -> Vocabulary:
    return _vocabulary(topic_json(database, version))


@lru_cache(maxsize=2)  # a server asks again and again
def _vocabulary(stored: str) -> Vocabulary:
    topic = Topic.from_json(stored)
    concepts = topic.ontology.concepts
    narrower: dict[str, list[str]] = {concept.label: [] for concept in concepts.values()}
    for concept in concepts.values():
        for broader in concept.broader:
            narrower[concepts[broader].label].append(concept.label)
    return Vocabulary(narrower, {concept.label: iri for iri, concept in concepts.items()}, list(topic.terms))
