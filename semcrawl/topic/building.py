"""Builds a topic from its settings: keywords, the ontology's names, then the words of lexicons and vectors."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.settings import TopicSettings
from semcrawl.text import HAN
from semcrawl.topic.dictionary import EVERYDAY, frequency
from semcrawl.topic.expansion import lexicon_terms
from semcrawl.topic.lexicon import load_lexicon
from semcrawl.topic.matching import Matcher
from semcrawl.topic.model import Topic
from semcrawl.topic.ontology import Ontology, load_ontology
from semcrawl.topic.spreading import ontology_terms
from semcrawl.topic.terms import Term, merge, spelling
from semcrawl.topic.vectors import load_vectors, vector_terms

FEW = 0.1  # if more of an ontology's names are everyday words, they are what the topic is about
HIDING = 0.5  # a longer term is more telling than the keyword inside it, unless it is this much lighter


def build_topic(settings: TopicSettings, ontology: Ontology | None = None) -> Topic:
    """Reads the topic's files and expands its terms. Raises InputError for a bad file or an unknown concept.

    An `ontology` stands in the place of the settings' ontologies and refinements, to try edits that are not saved.
    """
    ontology = ontology or load_ontology(settings.ontologies, settings.refinements)
    vetoes, weakened = (set(map(spelling, words)) for words in (ontology.vetoes, ontology.weakened))

    def allowed(terms: Iterator[Term]) -> list[Term]:
        kept = (term for term in terms if not vetoes or spelling(term.term) not in vetoes)
        return [term.weakened() if weakened and spelling(term.term) in weakened else term for term in kept]

    named = ontology_terms(ontology, settings.concepts, settings.spread)
    terms = merge(allowed(_own_terms(settings, ontology)) + allowed(named))
    if not any(term.is_strong for term in terms):
        raise InputError("[topic] has no terms to look for. Add `keywords`, or an ontology with named concepts.")
    everyday = set() if settings.concepts else _everyday_names(terms, ontology)
    terms = [term._replace(weak=True) if term.term in everyday else term for term in terms]
    if settings.lexicons:
        terms = merge(terms + allowed(lexicon_terms(load_lexicon(settings.lexicons), terms)))
    if settings.vectors:
        terms = merge(terms + allowed(vector_terms(load_vectors(settings.vectors), terms, settings.vectors.name)))

    terms = [term._replace(frequency=_frequency(term)) for term in _unobstructed(terms)]

    files = [*ontology.files, *settings.lexicons, *([settings.vectors] if settings.vectors else [])]
    return Topic(
        name=settings.name or terms[0].term,
        threshold=settings.threshold,
        terms=tuple(terms),
        ontology=ontology,
        notes=(*ontology.notes, *_conflicts(settings, vetoes), *_everyday_note(everyday)),
        inputs=tuple((path.name, _sha256(path)) for path in files),
    )


def with_terms(topic: Topic, terms: Iterable[Term]) -> Topic:
    """The topic with some more terms, unexpanded: a quick trial of what adding them would do."""
    added = [term._replace(frequency=_frequency(term)) for term in terms]
    return replace(topic, terms=tuple(_unobstructed(merge([*topic.terms, *added]))))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _own_terms(settings: TopicSettings, ontology: Ontology) -> Iterator[Term]:
    """A weight that the refinements give to the concept of a keyword's name takes the place of the keyword's."""
    reweighted = (ontology.concepts[iri] for iri in ontology.reweighted & ontology.concepts.keys())
    refined = {spelling(concept.label): concept.weight for concept in reweighted}
    heaviest = max([1.0, *(keyword.weight for keyword in settings.keywords.values())])
    for word, keyword in settings.keywords.items():
        weight = refined.get(spelling(word))
        if weight is None:
            yield Term(word, keyword.weight / heaviest, "keyword", "keywords", word, fields=keyword.fields)
        elif weight:
            yield Term(word, weight, "keyword", "keywords, weighted in the refinements", word, fields=keyword.fields)
    for word in settings.exclude:
        yield Term(word, -1.0, "exclude", "exclude", word)


def _everyday_names(terms: list[Term], ontology: Ontology) -> set[str]:
    """Ontologies made for other ends name concepts such as 时间 and 中国. A weight set on one vouches for it."""
    names = [term for term in terms if term.source == "ontology" and term.is_strong]
    unweighted = (term.term for term in names if ontology.concepts[term.iri].weight is None)
    everyday = {name for name in unweighted if HAN.match(name) and frequency(spelling(name)) >= EVERYDAY}
    return everyday if len(everyday) <= FEW * len(names) else set()


def _everyday_note(names: set[str]) -> Iterator[str]:
    if names:
        yield (
            f"Names in the ontology that are everyday words ({'、'.join(sorted(names)[:5])}{'…' * (len(names) > 5)}) "
            "can support a page but not carry it. To let one carry a page, add it to `keywords`."
        )


def _unobstructed(terms: list[Term]) -> list[Term]:
    """Without the faint terms that hold a keyword: the longest match wins, so 公共汽车 would hide 汽车."""
    keywords = [term for term in terms if term.source == "keyword" and not term.fields]
    matcher = Matcher([keyword.term for keyword in keywords])
    beginnings = {spelling(keyword.term)[0] for keyword in keywords}

    def hides_keyword(term: Term) -> bool:
        if beginnings.isdisjoint(spelling(term.term)):
            return False
        hits = matcher.choose(term.term, matcher.candidates(term.term))
        return any(term.weak or term.weight < HIDING * keywords[index].weight for _, _, index in hits)

    return [term for term in terms if term.source in ("keyword", "exclude") or not hides_keyword(term)]


def _frequency(term: Term) -> int:
    if term.source == "exclude":
        return 0
    word = spelling(term.term)
    if HAN.search(word):
        return min(frequency(word), EVERYDAY)  # doubted any further, a word could never carry a page
    # There is no table for English. Phrases and abbreviations are rare, and any other word may be an everyday one.
    return EVERYDAY if word.isalpha() and not term.term.isupper() else 0


def _conflicts(settings: TopicSettings, vetoes: set[str]) -> Iterator[str]:
    excluded = {spelling(word) for word in settings.exclude}
    if vetoed := [word for word in settings.keywords if spelling(word) in vetoes]:
        yield f"Keywords that are vetoed in the refinements, and so not used: {'、'.join(vetoed)}."
    for word in settings.keywords:
        if spelling(word) in excluded - vetoes:
            yield f"“{word}” is both a keyword and excluded, so it counts against a page."
