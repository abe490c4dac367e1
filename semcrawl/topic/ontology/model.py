"""What semcrawl keeps of an ontology, and the statements from which it is built."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from semcrawl.errors import InputError, did_you_mean
from semcrawl.topic.terms import spelling

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SC = "urn:semcrawl:"
TYPE = RDF + "type"
LITERAL_FORM = SKOSXL + "literalForm"
WEIGHT, WEAK_LABEL = SC + "weight", SC + "weakLabel"
# What a merged copy says of sc:topic, by the field of `Ontology` that it fills.
WORD_SETS = {"vetoes": SC + "veto", "weakened": SC + "weaken"}
CONCEPT_SETS = {"reweighted": SC + "reweighted", "added": SC + "added"}
BLANK = "_:"  # starts the name of a node without an IRI


class Literal(NamedTuple):
    text: str
    language: str = ""  # in lower case
    datatype: str = ""


Statement = tuple[str, str, str | Literal]


@dataclass(frozen=True, slots=True)
class Concept:
    iri: str
    label: str  # Chinese where there is one, else English
    aliases: tuple[str, ...] = ()
    weak_aliases: tuple[str, ...] = ()  # may support a page but not carry it; a weak label is among them
    english: tuple[str, ...] = ()
    weight: float | None = None
    broader: tuple[str, ...] = ()  # IRIs, all of concepts in the same ontology
    related: tuple[str, ...] = ()  # likewise, and in the direction stated only
    source: str = ""  # a file name

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.label, *self.aliases, *self.weak_aliases, *self.english)))


@dataclass(frozen=True)
class Ontology:
    concepts: dict[str, Concept] = field(default_factory=dict)  # by IRI
    vetoes: frozenset[str] = frozenset()  # words that must never become terms
    notes: tuple[str, ...] = ()  # what the user should know, such as imports that were not fetched
    files: tuple[Path, ...] = ()
    weakened: frozenset[str] = frozenset()  # words that may support a page but not carry it, whatever their source
    reweighted: frozenset[str] = frozenset()  # IRIs of the concepts whose weight the refinements set
    added: frozenset[str] = frozenset()  # IRIs of the concepts that the refinements add
    removed_names: frozenset[str] = frozenset()  # the names that the refinements take away

    def named(self, name: str) -> list[Concept]:
        """The concept with this IRI, else those with this label, else those with this alias."""
        if name in self.concepts:
            return [self.concepts[name]]
        concepts, wanted = self.concepts.values(), spelling(name)
        return [concept for concept in concepts if spelling(concept.label) == wanted] or [
            concept for concept in concepts if wanted in map(spelling, concept.names)
        ]

    def hint(self, name: str) -> str:
        """A sentence that offers the label nearest to a mistyped one, or nothing."""
        return did_you_mean(name, dict.fromkeys(concept.label for concept in self.concepts.values()))

    def find(self, name: str) -> Concept:
        """The one concept that is so named."""
        found = self.named(name)
        if not found:
            raise InputError(f"No concept is called {name}.{self.hint(name)}")
        if len(found) > 1:
            raise InputError(
                f"Several concepts are called {name}. Name one of: {', '.join(each.iri for each in found)}"
            )
        return found[0]


def reachable(starts: Iterable[str], onward: Callable[[str], Iterable[str]]) -> list[str]:
    """The starts and every node that `onward` leads to, nearest first. Cycles are harmless."""
    order = list(dict.fromkeys(starts))
    seen = set(order)
    for node in order:
        for other in onward(node):
            if other not in seen:
                seen.add(other)
                order.append(other)
    return order
