"""Finds the terms to drop or weaken, by scoring the kept pages again without them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from semcrawl.study.refining.corpus import Corpus
from semcrawl.study.refining.learning import beliefs
from semcrawl.study.refining.proposals import Suggestion, examples_of
from semcrawl.topic import Term, Topic
from semcrawl.topic.ontology.edits import Veto, Weaken

LEADING = 2  # of a page's matches, those that are suspected when it is a false hit
UNLIKELY = 0.25  # an unlabelled page counts as a false hit if its text alone gives it less of a chance
MOST_SUSPECTS = 40
MOST_TRIED = 300  # pages for each
FEWEST_FALSE = 2
SURE_FALSE = 3  # labelled false hits that make a suggestion confident
GAIN = 3  # false hits that must go for each good page that goes with them


def terms_to_drop(corpus: Corpus) -> Iterator[Suggestion]:
    """The worst first. A keyword is the user's own word, so changing it is never a confident suggestion."""
    false = corpus.kept & (beliefs(corpus, by_text_alone=True) < UNLIKELY)
    holding: dict[str, list[int]] = defaultdict(list)
    blame: dict[str, int] = defaultdict(int)
    for page in sorted(np.flatnonzero(corpus.kept).tolist(), key=lambda page: np.isnan(corpus.labels[page])):
        for place, match in enumerate(corpus.scores[page].matches):
            holding[match.term].append(page)
            blame[match.term] += bool(false[page]) and place < LEADING
    suspects = [term for term in corpus.topic.terms if term.weight > 0 and blame[term.term] >= FEWEST_FALSE]
    for term in sorted(suspects, key=lambda term: -blame[term.term])[:MOST_SUSPECTS]:
        pages = holding[term.term][:MOST_TRIED]
        # A term that stands on good pages too is worth keeping as support.
        weaken = not term.weak and not false[pages].all()
        if (changed := _changed(corpus.topic, term, weaken)) is None:
            continue
        wrong = list(_lost(corpus, changed, (page for page in pages if false[page])))
        if len(wrong) < FEWEST_FALSE:
            continue
        # Most suspects are cleared by their first few good pages.
        good = list(islice(_lost(corpus, changed, (page for page in pages if not false[page])), len(wrong) // GAIN + 1))
        if len(wrong) < GAIN * len(good):
            continue
        judged = int((corpus.labels[wrong] == 0).sum())
        confident = judged >= SURE_FALSE and term.source != "keyword"
        reason = f"carries {len(wrong)} false hits ({judged} labelled so) and {len(good)} good pages"
        examples = examples_of(corpus, term.term, wrong)
        edit = Weaken(term.term) if weaken else Veto(term.term)
        described = term.term, term.concept, term.weight, weaken, confident, reason, len(holding[term.term])
        yield Suggestion("weaken" if weaken else "drop", *described, examples, edit)


def _changed(topic: Topic, term: Term, weaken: bool) -> Topic | None:
    """None if no term would be left to carry a page."""
    others = [each for each in topic.terms if each is not term]
    if not any(each.is_strong for each in others):
        return None
    return replace(topic, terms=(*others, term.weakened()) if weaken else tuple(others))


def _lost(corpus: Corpus, topic: Topic, pages: Iterable[int]) -> Iterator[int]:
    return (page for page in pages if topic.score(corpus.documents[page]).relevance < topic.threshold)
