"""Proposes terms from the contrast between the pages that are likely to be on the topic and the others."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from semcrawl.study.phrases import opening
from semcrawl.study.refining.corpus import Corpus
from semcrawl.study.refining.learning import Vector, beliefs, can_teach
from semcrawl.study.refining.placing import Placer
from semcrawl.study.refining.proposals import Suggestion, examples_of
from semcrawl.topic import Term
from semcrawl.topic.building import with_terms
from semcrawl.topic.features import TITLE_COUNT
from semcrawl.topic.matching import Matcher
from semcrawl.topic.ontology.edits import AddConcept
from semcrawl.topic.relevance import REPETITION
from semcrawl.topic.scoring import BYTES_A_WORD
from semcrawl.topic.vectors import WordVectors

COUNTED_BYTES = 18_000  # of each page
SHORTEST = 100  # words; a shorter page is counted as this long
LOUDEST = 0.3  # of mentions for each root of a word: one page that repeats a word is still one page
DOUBT = 3  # pages off the topic that every word is presumed to stand on
LEAST_PURITY = 0.25  # the share of a word's evidence that must lie in likely pages, beyond any word's
SURE_PURITY, SURE_PURITY_UNLABELLED = 0.4, 0.6  # without labels, likely pages may only be the topic's own mistakes
SURE_PAGES = 3  # likely ones
SURE_DEVIATIONS = 5  # standard ones: among thousands of words, some always favour the likely pages by chance
MOST_TERMS = 150
ROUNDS = 2  # the first round's terms find more of the topic's pages, which the second learns from
VECTOR_BONUS = 0.5  # how far likeness to a term moves a word up the list


def terms_to_add(
    corpus: Corpus, words: Sequence[str], chances: Vector, vectors: WordVectors | None
) -> list[Suggestion]:
    """The most useful first. `chances` is how likely each page is to be relevant."""
    if not words:
        return []
    evidence = _evidence(words, corpus)
    placer = Placer(corpus, vectors)
    likeness = np.array([placer.nearest_term(word)[1] for word in words])
    taught = can_teach(corpus)
    sure = SURE_PURITY if taught else SURE_PURITY_UNLABELLED
    for _ in range(ROUNDS - 1 if taught else 0):
        trial = [
            Term(words[at], purity, "ontology", "", words[at])
            for at, purity in _ranked(evidence, chances, likeness)
            if purity >= sure
        ]
        chances = beliefs(corpus.under(with_terms(corpus.topic, trial)))

    iris = {term.concept: term.iri for term in corpus.topic.terms if term.iri}  # concepts may share a label
    suggestions = []
    for at, purity in _ranked(evidence, chances, likeness):
        column = slice(evidence.indptr[at], evidence.indptr[at + 1])
        word, pages, amounts = words[at], evidence.indices[column], evidence.data[column]
        likely = int((chances[pages] >= 0.5).sum())
        # First the pages that it would help: likely ones that are not kept yet.
        helped = pages[np.argsort(-amounts * chances[pages] * (2 - corpus.kept[pages]), kind="stable")]
        concept = placer.concept_for(word, pages, amounts)
        suggestions.append(
            Suggestion(
                "add",
                word,
                concept,
                round(purity, 2),
                confident=purity >= sure and likely >= SURE_PAGES and _beyond_chance(chances, pages),
                reason=_reason(likely, corpus.labels[pages], placer.nearest_term(word)[0]),
                pages=len(pages),
                examples=examples_of(corpus, word, helped.tolist()),
                edit=AddConcept(word, iris.get(concept, concept), weight=round(purity, 2)),
            )
        )
    return suggestions


def _evidence(words: Sequence[str], corpus: Corpus) -> csc_array:
    """What each word would say for each page, roughly as the scorer would have it."""
    matcher, rows, lengths = Matcher(words), [], []
    for document in corpus.documents:
        text = f"{document.title}\n" * (TITLE_COUNT - 1) + opening(document, COUNTED_BYTES)
        rows.append(np.array([index for _, _, index in matcher.candidates(text)], np.int32))
        lengths.append(len(text.encode("utf-8", "ignore")) / BYTES_A_WORD)
    columns = np.concatenate(rows)
    counts = csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(words)))
    counts.sum_duplicates()
    evidence, roots = counts.tocsc(), np.sqrt(np.clip(lengths, SHORTEST, None))
    evidence.data = (evidence.data**REPETITION / roots[evidence.indices]).clip(max=LOUDEST)
    return evidence


def _ranked(evidence: csc_array, chances: Vector, likeness: Vector) -> Iterator[tuple[int, float]]:
    """The best words' columns, with their purity."""
    useful, pages = evidence.T @ chances, np.diff(evidence.indptr)
    usual = min(chances.mean(), 1 - 1e-9)
    purity = (useful / evidence.sum(axis=0).clip(min=1e-9) - usual) / (1 - usual) * pages / (pages + DOUBT)
    order = np.argsort(-useful * purity * (1 + VECTOR_BONUS * likeness), kind="stable")
    return ((int(at), float(purity[at])) for at in order[purity[order] >= LEAST_PURITY][:MOST_TERMS])


def _beyond_chance(chances: Vector, pages: NDArray[np.int32]) -> bool:
    usual = chances.mean()
    return bool((chances[pages].mean() - usual) * np.sqrt(len(pages)) > SURE_DEVIATIONS * np.sqrt(usual * (1 - usual)))


def _reason(likely: int, labels: Vector, like: str | None) -> str:
    reason = f"{likely} of its {len(labels)} pages look on topic"
    if judged := int((labels >= 0).sum()):
        reason += f"; {int((labels == 1).sum())} of {judged} labelled are"
    return reason + (f"; like {like}" if like else "")
