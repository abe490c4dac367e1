"""Proposes terms from the contrast between the pages that are likely to be on the topic and the others."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from semcrawl.study.phrases import opening
from semcrawl.study.refining.corpus import Corpus
from semcrawl.study.refining.learning import Vector, beliefs, can_teach, quality
from semcrawl.study.refining.placing import Placer
from semcrawl.study.refining.proposals import Suggestion, examples_of
from semcrawl.topic import Term, Topic
from semcrawl.topic.building import with_terms
from semcrawl.topic.features import TITLE_COUNT
from semcrawl.topic.matching import Matcher
from semcrawl.topic.ontology.edits import AddAlias, AddConcept
from semcrawl.topic.relevance import REPETITION
from semcrawl.topic.scoring import BYTES_A_WORD
from semcrawl.topic.spreading import NAMED
from semcrawl.topic.vectors import WordVectors

if TYPE_CHECKING:
    from scipy.sparse import csc_array

COUNTED_BYTES = 18_000  # of each page
SHORTEST = 100  # words; a shorter page is counted as this long
LOUDEST = 0.3  # of mentions for each root of a word: one page that repeats a word is still one page
DOUBT = 3  # pages off the topic that every word is presumed to stand on
LEAST_PURITY = 0.25  # the share of a word's evidence that must lie in likely pages, beyond any word's
SURE_PURITY = 0.4  # from here on, a word can be confident
SURE_PAGES = 3  # likely ones
SURE_DEVIATIONS = 5  # standard ones: among thousands of words, some always favour the likely pages by chance
MOST_TERMS = 150
CARRIERS = (40, 10, 0)  # the numbers of strong terms that are tried, beside all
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
    if taught:  # the best terms find more of the topic's pages, which then show further terms
        best = {words[at]: purity for at, purity in _ranked(evidence, chances, likeness) if purity >= SURE_PURITY}
        chances = beliefs(corpus.under(_trial(corpus.topic, best, len(best))))

    ranked = []
    for at, purity in _ranked(evidence, chances, likeness):
        column = slice(evidence.indptr[at], evidence.indptr[at + 1])
        ranked.append((words[at], round(purity, 2), evidence.indices[column], evidence.data[column]))
    confident = {
        word: purity for word, purity, pages, _ in ranked if purity >= SURE_PURITY and _is_proven(chances, pages)
    }
    # Without labels, the likely pages may only be the topic's own mistakes.
    supporting = list(confident)[_carriers(corpus, confident) if taught else 0 :]

    iris = {term.concept: term.iri for term in corpus.topic.terms if term.iri}  # concepts may share a label
    probation, suggestions = on_probation(corpus.topic), []
    for word, purity, pages, amounts in ranked:
        weak = word in supporting
        if word in probation and (weak or not taught):
            continue
        concept = placer.concept_for(word, pages, amounts)
        addition = AddConcept(word, iris.get(concept, concept), weight=purity, weak=weak)
        edit = AddAlias(probation[word], word) if word in probation else addition
        reason = _reason(chances[pages], corpus.labels[pages], placer.nearest_term(word)[0])
        # First the pages that it would help: likely ones that are not kept yet.
        helped = pages[np.argsort(-amounts * chances[pages] * (2 - corpus.kept[pages]), kind="stable")]
        examples = examples_of(corpus, word, helped.tolist())
        suggestions.append(
            Suggestion("add", word, concept, purity, weak, word in confident, reason, len(pages), examples, edit)
        )
    return suggestions


def on_probation(topic: Topic) -> dict[str, str]:
    """The IRIs, by label, of the concepts that were added as weak. Labels may later show that they can carry a page."""
    added = (topic.ontology.concepts[iri] for iri in topic.ontology.added & topic.ontology.concepts.keys())
    return {concept.label: concept.iri for concept in added if concept.label in concept.weak_aliases}


def _trial(topic: Topic, weights: Mapping[str, float], carriers: int) -> Topic:
    """The topic about as it would be with these words, of which only the first few can carry a page."""
    terms = [Term(word, NAMED * weight, "ontology", "", word) for word, weight in weights.items()]
    return with_terms(topic, [*terms[:carriers], *map(Term.weakened, terms[carriers:])])


def _carriers(corpus: Corpus, weights: Mapping[str, float]) -> int:
    """How many of the words do best as strong ones. Each raises the evidence that the topic demands of every page."""
    pages, relevant = [corpus.documents[page] for page in corpus.labelled], corpus.labels[corpus.labelled] == 1

    def f1(carriers: int) -> float:
        topic = _trial(corpus.topic, weights, carriers)
        return quality(np.array([topic.score(page).relevance for page in pages]), topic.threshold, relevant).f1

    return max((len(weights), *(count for count in CARRIERS if count < len(weights))), key=f1)


def _evidence(words: Sequence[str], corpus: Corpus) -> "csc_array":
    """What each word would say for each page, roughly as the scorer would have it."""
    from scipy.sparse import csr_array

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


def _ranked(evidence: "csc_array", chances: Vector, likeness: Vector) -> Iterator[tuple[int, float]]:
    """The best words' columns, with their purity."""
    useful, pages = evidence.T @ chances, np.diff(evidence.indptr)
    usual = min(chances.mean(), 1 - 1e-9)
    purity = (useful / evidence.sum(axis=0).clip(min=1e-9) - usual) / (1 - usual) * pages / (pages + DOUBT)
    order = np.argsort(-useful * purity * (1 + VECTOR_BONUS * likeness), kind="stable")
    return ((int(at), float(purity[at])) for at in order[purity[order] >= LEAST_PURITY][:MOST_TERMS])


def _is_proven(chances: Vector, pages: NDArray[np.int32]) -> bool:
    """Whether a word stands on enough likely pages, and on more than chance would give it."""
    usual = chances.mean()
    excess = (chances[pages].mean() - usual) * np.sqrt(len(pages))
    return bool((chances[pages] >= 0.5).sum() >= SURE_PAGES and excess > SURE_DEVIATIONS * np.sqrt(usual * (1 - usual)))


def _reason(chances: Vector, labels: Vector, like: str | None) -> str:
    reason = f"{(chances >= 0.5).sum()} of its {len(labels)} pages look on topic"
    if judged := int((labels >= 0).sum()):
        reason += f"; {int((labels == 1).sum())} of {judged} labelled are"
    return reason + (f"; like {like}" if like else "")
