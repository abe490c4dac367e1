"""A topic as a tree of concepts, with the terms that deserve a second look."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from semcrawl.api.arguments import ConfigLike, opened
from semcrawl.api.editing import Edit, edited_topic
from semcrawl.api.topic_files import find_target
from semcrawl.store.documents import pages_by_term
from semcrawl.store.topics import current_version, load_topic
from semcrawl.text import HAN
from semcrawl.topic import Term, Topic
from semcrawl.topic.dictionary import EVERYDAY
from semcrawl.topic.lexicon import Lexicon, load_lexicon
from semcrawl.topic.ontology.model import reachable
from semcrawl.topic.terms import spelling

__all__ = ["ConceptNode", "Doubt", "Outline", "outline_topic"]


@dataclass(frozen=True, slots=True)
class ConceptNode:
    """A concept, or a keyword that names none."""

    id: str  # what edits call it: its IRI, or the keyword
    label: str
    aliases: tuple[str, ...]  # English names too
    weak_aliases: tuple[str, ...]
    weight: float | None  # as set on the concept
    source: str  # a file name, or "keywords"
    is_keyword: bool
    terms: list[Term]  # all that speak for it, synonyms too; none if the topic does not reach it
    broader: tuple[str, ...]  # ids; it may stand under several
    narrower: list[str]


@dataclass(frozen=True, slots=True)
class Doubt:
    term: str
    kind: Literal["ambiguous", "unmatched"]
    reason: str


@dataclass(frozen=True, slots=True)
class Outline:
    topic: Topic
    nodes: dict[str, ConceptNode]  # by id
    roots: list[str]
    vetoes: list[str]
    weakened: list[str]
    pages: dict[str, int]  # for a crawl: on how many pages each term of its current version counted
    doubts: list[Doubt]


def outline_topic(target: ConfigLike, edits: Sequence[Edit] = ()) -> Outline:
    """The concept tree of a configuration's topic, or of a crawl's, with any unsaved edits made."""
    found = find_target(target)
    topic, pages = edited_topic(found.config, edits), {}
    if found.folder:
        with opened(found.folder) as database:
            version = current_version(database).version
            counts = pages_by_term(database, version)
            pages = {term.term: counts[term.term] for term in load_topic(database, version).terms}
    nodes = _nodes(topic)
    doubts = [*_ambiguous(topic, load_lexicon(found.config.topic.lexicons)), *_unmatched(topic, pages)]
    ontology = topic.ontology
    return Outline(topic, nodes, _roots(nodes), sorted(ontology.vetoes), sorted(ontology.weakened), pages, doubts)


def _nodes(topic: Topic) -> dict[str, ConceptNode]:
    concepts = topic.ontology.concepts
    ids = {concept.label: iri for iri, concept in concepts.items()}
    terms: dict[str, list[Term]] = defaultdict(list)
    for term in topic.terms:
        if term.source != "exclude":
            terms[term.iri or ids.get(term.concept, term.concept)].append(term)
    nodes = {
        word: ConceptNode(word, word, (), (), None, "keywords", True, own, (), [])
        for word, own in terms.items()
        if word not in concepts
    }
    for iri, concept in concepts.items():
        aliases = tuple(name for name in concept.names[1:] if name not in concept.weak_aliases)
        is_keyword = any(term.source == "keyword" for term in terms[iri])
        described = concept.label, aliases, concept.weak_aliases, concept.weight, concept.source
        nodes[iri] = ConceptNode(iri, *described, is_keyword, terms[iri], concept.broader, [])
    for node in nodes.values():
        for parent in node.broader:
            nodes[parent].narrower.append(node.id)
    return nodes


def _roots(nodes: dict[str, ConceptNode]) -> list[str]:
    """The nodes at the top, and one of each cycle that stands under none of them."""
    roots: list[str] = []
    placed: set[str] = set()
    for node in sorted(nodes.values(), key=lambda node: bool(node.broader)):
        if node.id not in placed:
            roots.append(node.id)
            placed.update(reachable([node.id], lambda each: nodes[each].narrower))
    return roots


def _ambiguous(topic: Topic, lexicon: Lexicon) -> Iterator[Doubt]:
    names = Counter(spelling(name) for concept in topic.ontology.concepts.values() for name in concept.names)
    for term in topic.terms:
        if not term.is_strong or term.is_guessed:
            continue
        word = spelling(term.term)
        fields = {(sense.source, sense.code[:2]) for sense in lexicon.senses(word) if sense.code}
        if HAN.fullmatch(word):
            yield Doubt(term.term, "ambiguous", "one character, which stands in many words")
        elif len(fields) > len({source for source, _ in fields}):
            yield Doubt(term.term, "ambiguous", "has senses in several fields of the lexicon")
        elif HAN.match(word) and term.frequency >= EVERYDAY:
            yield Doubt(term.term, "ambiguous", "an everyday word")
        elif names[word] > 1 and HAN.match(word):
            yield Doubt(term.term, "ambiguous", f"names {names[word]} concepts")


def _unmatched(topic: Topic, pages: dict[str, int]) -> Iterator[Doubt]:
    """Of the user's own words, and of concepts none of whose names was found. A rare alias is no cause for doubt."""
    found = {term.iri for term in topic.terms if term.iri and pages.get(term.term)}
    for term in topic.terms:
        is_own = term.source in ("keyword", "exclude")
        if pages.get(term.term) == 0 and (is_own or (term.term == term.concept and term.iri not in found)):
            yield Doubt(term.term, "unmatched", "found on no page of this crawl")
