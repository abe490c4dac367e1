"""Spreads weight from the chosen concepts over an ontology, and turns the concepts' names into terms."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semcrawl.errors import InputError
from semcrawl.settings import Spread
from semcrawl.text import HAN
from semcrawl.topic.ontology import Concept, Ontology
from semcrawl.topic.terms import Term

NAMED = 0.8  # for the concepts of an ontology that is taken whole; a chosen concept weighs as a keyword does
NARROWER = 0.9  # a page on 京剧 is a page on 戏曲
BROADER = 0.4  # a page on 戏曲 may never touch 京剧
RELATED = 0.5  # about as loose a tie as a broader concept's
FAINTEST = 0.15  # lighter concepts would add terms and change no score
WEAK_ALIAS = 0.5  # an ambiguous name means something else about half the time
SHORT_LATIN = 2  # letters: like one Han character, they mean too many things
TRANSLATION = 0.8  # English names are often everyday words, too


class _Reach(NamedTuple):
    weight: float
    path: str  # from the starting concept
    inside: bool  # the concept is a starting one, or lies under one


def ontology_terms(ontology: Ontology, chosen: Sequence[str], spread: Spread) -> Iterator[Term]:
    """The names of the chosen concepts and of those that their weight reaches; with none chosen, of all concepts."""
    starts = [concept.iri for name in chosen for concept in _chosen(ontology, name)] or list(ontology.concepts)
    # What the user added at the top is wanted, whichever concepts are chosen.
    starts += [iri for iri in ontology.added & ontology.concepts.keys() if not ontology.concepts[iri].broader]
    for iri, reach in _spread(ontology, starts, 1.0 if chosen else NAMED, spread).items():
        yield from _names(ontology.concepts[iri], reach)


def _chosen(ontology: Ontology, name: str) -> list[Concept]:
    if found := ontology.named(name):
        return found
    if not ontology.files:
        raise InputError(f"[topic] concepts names “{name}”, but there is no ontology. Add one to `ontologies`.")
    files = ", ".join(path.name for path in ontology.files)
    cure = ontology.hint(name) or " Use a concept's label, or its IRI."
    raise InputError(f"[topic] concepts: there is no concept “{name}” in {files}.{cure}")


def _spread(ontology: Ontology, starts: list[str], weight: float, spread: Spread) -> dict[str, _Reach]:
    """The best path to each concept. Paths that stay inside the chosen branches come before those that leave them."""
    concepts = ontology.concepts
    narrower, related = defaultdict(list), defaultdict(list)
    for concept in concepts.values():
        for other in concept.broader:
            narrower[other].append(concept.iri)
        for other in concept.related if spread == "relational" else ():
            related[concept.iri].append(other)
            related[other].append(concept.iri)

    reached: dict[str, _Reach] = {}
    queue = sorted((False, -weight, iri, concepts[iri].label) for iri in starts)
    while queue:
        outside, negated, iri, path = heapq.heappop(queue)
        if iri in reached:
            continue
        reached[iri] = _Reach(-negated, path, not outside)
        if spread == "direct":
            continue
        # Never down again after leaving: that would take in every sibling of the chosen concept.
        steps = (
            (() if outside else narrower[iri], NARROWER, ">", False),
            (concepts[iri].broader, BROADER, "<", True),
            (related[iri], RELATED, "~", True),
        )
        for others, decay, sign, leaves in steps:
            for other in others:
                if other in concepts and other not in reached and (not leaves or -negated * decay >= FAINTEST):
                    heapq.heappush(queue, (leaves, negated * decay, other, f"{path} {sign} {concepts[other].label}"))
    return reached


def _names(concept: Concept, reach: _Reach) -> Iterator[Term]:
    weight = reach.weight * (1.0 if concept.weight is None else min(concept.weight, 1.0))
    if weight <= 0:
        return
    via = f"{concept.source}: {reach.path}"
    translation = TRANSLATION if HAN.search(concept.label) else 1.0
    names = dict.fromkeys(concept.english, translation) | dict.fromkeys((concept.label, *concept.aliases), 1.0)
    for name, share in (names | dict.fromkeys(concept.weak_aliases, WEAK_ALIAS)).items():
        is_short = len(name) <= (SHORT_LATIN if name.isascii() else 1)
        weak = not reach.inside or name in concept.weak_aliases or is_short
        yield Term(name, round(weight * share, 4), "ontology", via, concept.label, weak, iri=concept.iri)
