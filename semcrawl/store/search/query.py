"""Reads what a user typed. Spaces part the words that must all be found, and quotation marks hold a phrase."""

import re
from dataclasses import dataclass, replace

from semcrawl.store.search.tokens import Phrase, match_expression, units
from semcrawl.store.vocabulary import Vocabulary
from semcrawl.text import HAN, fold, segment
from semcrawl.topic.terms import Term, spelling

LONGEST_QUERY = 1000  # characters; a page that holds this much of a pasted passage is the one that was meant
SENTENCE = 3  # Han characters in a row that may be several words
_PIECE = re.compile(r'["“「『]([^"”」』]*)["”」』]?|([^\s"“「『,，、;；]+)')
_PARTICLES = frozenset("的地得了着和与及之是在吗呢")


@dataclass(frozen=True, slots=True)
class Wanted:
    """One thing that a page must hold, in the typed form or in one of the others."""

    typed: str
    quoted: bool = False
    others: tuple[Term, ...] = ()

    @property
    def phrase(self) -> Phrase:
        return tuple(units(self.typed))


def parse_query(text: str) -> list[Wanted]:
    pieces = (Wanted(found[1] or found[2] or "", found[2] is None) for found in _PIECE.finditer(text[:LONGEST_QUERY]))
    return [wanted for wanted in dict.fromkeys(pieces) if wanted.phrase]


def in_words(query: list[Wanted]) -> list[Wanted]:
    """The query with its unquoted runs of Chinese cut into words."""
    found = []
    for wanted in query:
        if wanted.quoted or len(HAN.findall(wanted.typed)) < SENTENCE:
            found.append(wanted)
            continue
        words = [word for word in segment(fold(wanted.typed)) if word not in _PARTICLES and units(word)]
        found += map(Wanted, words) if len(words) > 1 else [wanted]
    return found


def widened(wanted: Wanted, vocabulary: Vocabulary) -> Wanted:
    """With the topic's other names for a word, and the names of narrower concepts. A quoted phrase stays as it is."""
    term = vocabulary.by_spelling.get(spelling(wanted.typed))
    concept = vocabulary.concept_named(wanted.typed) or (term.concept if term and term.is_strong else None)
    if wanted.quoted or concept is None:
        return wanted
    terms = (term for label in vocabulary.below(concept) for term in vocabulary.sure_terms.get(label, ()))
    named = (term for term in terms if term.iri or term.concept == concept)  # a synonym of a part strays too far
    return replace(wanted, others=tuple(other for other in named if other is not term))


def typed_expression(query: list[Wanted]) -> str:
    return " AND ".join(match_expression(wanted.phrase) for wanted in query)
