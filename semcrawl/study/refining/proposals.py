"""A suggested change to a topic's terms, and the evidence for it."""

from dataclasses import dataclass
from typing import Literal

from semcrawl.study.refining.corpus import Corpus
from semcrawl.topic.matching import Matcher
from semcrawl.topic.ontology.edits import Edit

EXAMPLES = 3
CONTEXT = 24  # characters on each side of the term


@dataclass(frozen=True, slots=True)
class Example:
    url_id: int
    url: str
    title: str
    snippet: str
    relevance: float
    labelled: bool


@dataclass(frozen=True, slots=True)
class Suggestion:
    action: Literal["add", "drop", "weaken"]
    term: str
    concept: str  # the label of the concept, or the keyword, that it belongs under
    weight: float  # proposed for a new term; the present one otherwise
    weak: bool  # whether it would then only support a page
    confident: bool
    reason: str
    pages: int  # that hold it
    examples: list[Example]  # for a new term, pages that it would help; otherwise, the false hits that it caused
    edit: Edit  # that accepts it


def examples_of(corpus: Corpus, term: str, pages: list[int]) -> list[Example]:
    matcher, examples = Matcher([term]), []
    for page in pages[:EXAMPLES]:
        document = corpus.documents[page]
        text = "\n".join((document.text, document.title, document.headings, document.meta))
        start, end, _ = next(iter(matcher.candidates(text)), (0, 0, 0))
        snippet = " ".join(text[max(0, start - CONTEXT) : end + CONTEXT].split())
        described = document.url, document.title, snippet, float(corpus.relevance[page])
        examples.append(Example(corpus.url_ids[page], *described, labelled=bool(corpus.labels[page] >= 0)))
    return examples
