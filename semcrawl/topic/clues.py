"""The parts of a topic's terms that hint at it: Chinese characters and pairs of them, and English stems."""

import re
from collections import defaultdict
from collections.abc import Sequence

from semcrawl.text import HAN
from semcrawl.topic.dictionary import character_shares
from semcrawl.topic.terms import Term, spelling
from semcrawl.topic.word_forms import stem

EVEN_LIFT = 20  # a character this many times commoner in the terms than in the dictionary is worth a half
EVEN_SHARE = 0.01  # however rare a character is, it needs this share of the terms to be worth a half
KEYWORD_SHARE = 0.2  # of the say in what is distinctive: ten words are too few to tell 球 from 联
STEM = 0.8  # astronomer says nearly as much as astronomy
FAINTEST = 0.1  # below it, a piece is noise

_PAIRS = re.compile(f"(?=({HAN.pattern}{{2}}))")  # overlapping


def find_clues(terms: Sequence[Term]) -> dict[str, float]:
    """Each with a weight in (0, 1]."""
    in_text = [term for term in terms if term.is_strong and term.fields != ("url",)]
    pieces = _stems(in_text) | _distinctive(in_text)
    return {piece: round(weight, 3) for piece, weight in pieces.items() if weight >= FAINTEST}


def _stems(terms: Sequence[Term]) -> dict[str, float]:
    lightest_first = sorted(terms, key=lambda term: term.weight)
    return {piece: STEM * term.weight for term in lightest_first if (piece := stem(spelling(term.term)))}


def _distinctive(terms: Sequence[Term]) -> dict[str, float]:
    """Characters and pairs, by how much commoner they are in the topic's terms than in the dictionary's words."""
    mass: dict[str, float] = defaultdict(float)
    for is_keyword, say in ((True, KEYWORD_SHARE), (False, 1 - KEYWORD_SHARE)):
        group = [term for term in terms if (term.source == "keyword") == is_keyword] or terms
        total = sum(term.weight for term in group)
        for term in group:
            word, share = spelling(term.term), say * term.weight / total
            if not word.isascii():
                pairs = [pair for pair in _PAIRS.findall(word) if pair != word]
                for piece in dict.fromkeys(HAN.findall(word) + pairs):
                    mass[piece] += share
    shares = character_shares(set("".join(mass))) if mass else {}
    # A pair is several times rarer than its rarer character.
    usual = {piece: min(shares[piece[0]], shares[piece[-1]]) / len(piece) ** 2 for piece in mass}
    return {piece: m / (m + EVEN_SHARE + EVEN_LIFT * usual[piece]) for piece, m in mass.items()}
