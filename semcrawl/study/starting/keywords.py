"""Weighted keywords out of example pages alone, with no pages to contrast them with."""

import html
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import log, sqrt

from semcrawl.records import Document
from semcrawl.study.background import UNSEEN
from semcrawl.study.phrases import OPENING_BYTES, Clauses, opening, segment_pages, tally_terms
from semcrawl.topic.dictionary import TOTAL_FREQUENCY
from semcrawl.topic.matching import Matcher
from semcrawl.topic.terms import spelling
from semcrawl.topic.word_forms import word_forms

MOST_KEYWORDS = 80  # more add little, and nobody would read them
KEYWORDS_AN_EXAMPLE = 15  # a single page has no more to say
MANY_EXAMPLES = 5  # from here on, a word must stand in two of them and a phrase in three
LEAST_LIFT = 6.0  # times commoner in the examples than is usual
NO_LIFT = 4.0  # the lift that any text's words reach by chance
FLATTENING = 0.25  # a few examples rank words only roughly, so their weights stay close
# The most that a drawn word weighs beside one, two, and more of the user's own: those say more than examples do.
BELOW_OWN = (0.9, 0.5, 0.3)


def extract_keywords(examples: Iterable[Document]) -> tuple[dict[str, float], int]:
    """Keywords with weights up to 1, heaviest first, and how many of the examples were read for them."""
    documents = [replace(example, text=html.unescape(example.text)) for example in examples]
    pages = segment_pages(documents)
    full = [page for page in pages if page]
    scores = _best(_scores(full), min(MOST_KEYWORDS, KEYWORDS_AN_EXAMPLE * len(full)))
    written, top = _as_written(list(scores), documents[: len(pages)]), max(scores.values(), default=1.0)
    return {written[term]: round((score / top) ** FLATTENING, 2) for term, score in scores.items()}, len(pages)


def merge_keywords(own: Mapping[str, float], extracted: Mapping[str, float]) -> dict[str, float]:
    """The user's keywords as they are, and the others below them all."""
    scale = BELOW_OWN[: len(own)][-1] * min(own.values()) if own else 1.0
    taken = {form for word in own for form in word_forms(spelling(word))}
    others = {word: float(f"{weight * scale:.2g}") for word, weight in extracted.items() if spelling(word) not in taken}
    return {**own, **others}


def _scores(pages: Sequence[Clauses]) -> dict[str, float]:
    """A term counts by how many pages hold it, how far it exceeds its usual share, and how it recurs in a page."""
    words = Counter(word.isascii() for page in pages for clause in page for word in clause)
    scores = {}
    for term, tally in tally_terms(pages, *((2, 3) if len(pages) >= MANY_EXAMPLES else (1, 1))).items():
        # An English word is no rarer in Chinese pages than an unknown Chinese one.
        expected = max(tally.usual * words[term.isascii()], UNSEEN / TOTAL_FREQUENCY * words.total())
        # Examples mostly come from a few sites, and a site's town and owner stand on its other pages too.
        if (lift := tally.mentions / expected) >= LEAST_LIFT and not tally.is_place:
            support = tally.pages - 1 + 1 / len(pages)
            scores[term] = support * log(lift / NO_LIFT) * sqrt(tally.mentions / tally.pages)
    return scores


def _best(scores: Mapping[str, float], limit: int) -> dict[str, float]:
    """The best terms, each in one form only: the scorer finds the plural by itself."""
    best: dict[str, float] = {}
    for term in sorted(scores, key=lambda term: -scores[term]):
        if len(best) < limit and best.keys().isdisjoint(word_forms(term)):
            best[term] = scores[term]
    return best


def _as_written(terms: Sequence[str], documents: Sequence[Document]) -> dict[str, str]:
    """Each folded term in the examples' commonest spelling of it: NBA, 乾隆, 崑曲."""
    text = "\n".join(opening(document, OPENING_BYTES) for document in documents)
    spellings = Counter(text[start:end] for start, end, _ in Matcher(terms).candidates(text)) if terms else Counter()
    written = {spelling(form): form for form, _ in reversed(spellings.most_common())}
    return {term: written.get(term, term) for term in terms}
