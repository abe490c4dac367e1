"""Suggests changes to a topic from a crawl's pages, and from its labels if it has any."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from semcrawl.study.phrases import Clauses, phrases_in, segment_pages, tally_terms
from semcrawl.study.refining.corpus import Corpus
from semcrawl.study.refining.embedding import train_vectors
from semcrawl.study.refining.false_hits import terms_to_drop
from semcrawl.study.refining.learning import beliefs
from semcrawl.study.refining.new_terms import on_probation, terms_to_add
from semcrawl.study.refining.proposals import Suggestion
from semcrawl.topic import Topic
from semcrawl.topic.dictionary import TOTAL_FREQUENCY, frequency
from semcrawl.topic.terms import spelling
from semcrawl.topic.vectors import WordVectors
from semcrawl.topic.word_forms import word_forms

WIDENING = 1.5  # words are sought in this many times the likely pages, to reach those that the topic just misses
FEWEST_PAGES = 3
CONTRAST = 3.0  # times commoner in the likely pages than in the others
KEYNESS = 10.0  # and than in general Chinese
MOST_CANDIDATES = 4000


def find_suggestions(corpus: Corpus, vectors: WordVectors | None) -> tuple[list[Suggestion], WordVectors | None]:
    """The terms to drop, then those to add; and the vectors, which are trained on the pages if none are given."""
    chances = beliefs(corpus)
    order = np.argsort(-chances, kind="stable")
    likely = int((chances >= 0.5).sum())
    reach = min(int(WIDENING * likely), (likely + len(order)) // 2)
    near = segment_pages(corpus.documents[page] for page in order[:reach])
    far = segment_pages(corpus.documents[page] for page in np.random.default_rng(0).permutation(order[reach:]))
    vectors = vectors or train_vectors([*near, *far])
    words = _candidates(near, far, corpus.topic)
    return [*terms_to_drop(corpus), *terms_to_add(corpus, words, chances, vectors)], vectors


def _candidates(likely: Sequence[Clauses], others: Sequence[Clauses], topic: Topic) -> list[str]:
    """The new words and phrases that are much commoner in the likely pages, commonest first."""
    tallies, known = tally_terms(likely, FEWEST_PAGES, FEWEST_PAGES), _known(topic)
    phrases = {tally.phrase for tally in tallies.values()}
    elsewhere = Counter(phrase for page in others for phrase in phrases.intersection(phrases_in(page)))
    words = sum(len(clause) for page in likely for clause in page)
    strong = {term.term for term in topic.terms if term.is_strong}
    found = []
    for term, tally in tallies.items():
        contrasts = tally.pages * len(others) >= CONTRAST * elsewhere[tally.phrase] * len(likely)
        is_key = term.isascii() or tally.mentions >= KEYNESS * frequency(term) / TOTAL_FREQUENCY * words
        # A phrase around a strong term finds no page that the term does not, and would hide it.
        if contrasts and is_key and term not in known and strong.isdisjoint(inner for *_, inner in topic.spans(term)):
            found.append(term)
            known.update(word_forms(term))
    return found[:MOST_CANDIDATES]


def _known(topic: Topic) -> set[str]:
    """A word that only supports a page may be proposed, unless it is an ontology or the user who has it so."""
    ontology = topic.ontology
    taken = {term.term for term in topic.terms if not (term.weak and term.is_guessed)}
    taken.update(name for concept in ontology.concepts.values() for name in concept.names)
    taken -= on_probation(topic).keys()
    taken |= ontology.vetoes | ontology.weakened | ontology.removed_names
    return {form for word in taken for form in word_forms(spelling(word))}
