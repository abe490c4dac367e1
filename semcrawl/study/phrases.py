"""Finds the words and phrases that recur in some pages and could be terms: whole ones, and with a subject."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from semcrawl.records import Document
from semcrawl.study.background import Background, Phrase
from semcrawl.text import HAN, fold, segment
from semcrawl.topic.dictionary import frequency

SEGMENTED_BYTES = 1_200_000  # jieba takes two seconds for so many
OPENING_BYTES = 6000  # of each page: a thousand words, in Chinese and English alike
STOCK_CLAUSE = 3  # words; a clause this long that comes again is a disclaimer, a byline or another page's title
SHORT_TERM = 4  # characters; so few may be one term, into however many words jieba cuts them
LONGEST_PHRASE = 3  # words
LONGEST_HAN = 8  # characters
COHESION = 0.3  # the least share of its rarer end's mentions that stand in a phrase
FRAGMENT = 0.9  # with this share of its mentions inside one longer phrase, a phrase is only a piece: 物质文化遗产
MOST_MENTIONS = 5  # counted in one page, so that no page sets the topic alone

_CLAUSE = re.compile(r"[\u3400-\u9fff]+|[a-z]+(?: [a-z]+)*")

Clauses = list[Phrase]  # of one page, each as its words


class Tally(NamedTuple):
    phrase: Phrase
    pages: int
    mentions: int  # up to a limit in each page
    usual: float  # its share of the words of general text
    is_place: bool  # or a university


def opening(document: Document, size: int) -> str:
    text = document.text[:size].encode("utf-8", "ignore")[:size].decode("utf-8", "ignore")
    return f"{document.title}\n{text}"


def segment_pages(documents: Iterable[Document]) -> list[Clauses]:
    """As many of the pages as the budget allows, cut into folded words. What pages share is read once."""
    pages, seen, spent = [], dict[str, Phrase](), 0
    for document in documents:
        page = []
        for clause in _CLAUSE.findall(fold(opening(document, OPENING_BYTES))):
            if clause not in seen:
                seen[clause] = tuple(clause.split() if clause.isascii() else segment(clause))
            elif len(seen[clause]) >= STOCK_CLAUSE and len(clause) > SHORT_TERM:
                continue
            page.append(seen[clause])
            spent += len(clause.encode()) + 1
        pages.append(page)
        if spent > SEGMENTED_BYTES:
            break
    return pages


def phrases_in(page: Clauses) -> Iterator[Phrase]:
    for clause in page:
        for size in range(1, min(LONGEST_PHRASE, len(clause)) + 1):
            yield from zip(*(clause[start:] for start in range(size)), strict=False)


def tally_terms(pages: Sequence[Clauses], word_pages: int, phrase_pages: int) -> dict[str, Tally]:
    """By term, the commonest first. A word must stand on `word_pages` of the pages, and a phrase on `phrase_pages`."""
    holders, mentions, excess = Counter[Phrase](), Counter[Phrase](), Counter[Phrase]()
    for page in pages:
        counts = Counter(phrases_in(page))
        holders.update(counts.keys())
        mentions.update(counts)
        excess.update({phrase: count - MOST_MENTIONS for phrase, count in counts.items() if count > MOST_MENTIONS})
    recurring = [
        phrase
        for phrase, count in holders.most_common()
        if count >= (word_pages if len(phrase) == 1 else phrase_pages)
        and mentions[phrase] > 1
        and mentions[phrase] >= COHESION * min(mentions[phrase[:1]], mentions[phrase[-1:]])
    ]
    background = Background({word for phrase in recurring for word in (*phrase, _joined(phrase))})
    terms: dict[str, Phrase] = {}
    for phrase in filter(background.has_subject, recurring):
        if (term := _joined(phrase)).isascii() or 1 < len(term) <= LONGEST_HAN:
            terms.setdefault(term, phrase)

    def inside(phrase: Phrase) -> Iterator[str]:
        for piece in _pieces(_joined(phrase)) & terms.keys():
            if mentions[phrase] >= FRAGMENT * mentions[terms[piece]]:
                yield piece

    fragments = {piece for phrase in terms.values() for piece in inside(phrase)}
    # A word of the dictionary is whole even where it keeps to one clause.
    fragments |= {
        piece for phrase in recurring for piece in inside(phrase) if HAN.match(piece) and not frequency(piece)
    }
    return {
        term: Tally(
            phrase,
            holders[phrase],
            mentions[phrase] - excess[phrase],
            background.share(phrase),
            term in background.places,
        )
        for term, phrase in terms.items()
        if term not in fragments
    }


def _joined(phrase: Phrase) -> str:
    return (" " if phrase[0].isascii() else "").join(phrase)


def _pieces(term: str) -> set[str]:
    """The shorter runs of its characters, or of its words if it is English."""
    units = tuple(term.split() if term.isascii() else term)
    return {_joined(units[start:end]) for start, end in combinations(range(len(units) + 1), 2)} - {term}
