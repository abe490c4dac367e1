"""Takes from a lexicon the words that go with a topic, cautiously: most synonyms of a word mean something else too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from semcrawl.topic.lexicon import LEVEL_ENDS, Lexicon, Sense
from semcrawl.topic.terms import Term, spelling

SYNONYM = 0.8  # of the weight of the term that it stands for
LONGEST_TIGHT_LINE = 6  # words; a longer line of synonyms drifts in meaning, so its weight falls
RELATIVE = 0.7  # the most that a word of the same branch can weigh
WORDS_A_KEYWORD = 30  # a keyword vouches for about this many words around it
HEAD_VOTES = 4  # a keyword that opens a branch is its name, and vouches as this many would
VOTES_TO_CARRY = 3  # with fewer, a branch may hold mere siblings: 篮球 for a topic on 足球
LIGHTEST_STRONG = 0.25  # a lighter word only supports a page
FAINTEST = 0.1  # lighter words would add terms and change no score
AMBIGUOUS = 0.5  # for a word with a sense outside the topic

_LEVELS = LEVEL_ENDS[1:]  # of a code: field, subfield, cluster and line

Branch = tuple[str, str]  # a file, and the start of its codes


def lexicon_terms(lexicon: Lexicon, terms: Sequence[Term]) -> Iterator[Term]:
    """Synonyms of the strong terms, and the words of the branches where the keywords gather."""
    strong = [term for term in terms if term.is_strong]
    senses = _fitting_senses(lexicon, strong)
    for term, sense in senses:
        if sense.mark == "=":
            weight = term.weight * SYNONYM * min(1.0, LONGEST_TIGHT_LINE / len(sense.words))
            yield from _words(lexicon, sense, term, weight, f"{term.term} =", term.source == "keyword", sense.code)
    yield from _relatives(lexicon, [(term, sense) for term, sense in senses if term.source == "keyword"])


def _fitting_senses(lexicon: Lexicon, terms: Sequence[Term]) -> list[tuple[Term, Sense]]:
    """Of a term's senses in one file, those nearest to the other terms; none if nothing tells them apart."""
    senses = {term: own for term in terms if (own := lexicon.senses(term.term))}
    residents: dict[Branch, set[Term]] = defaultdict(set)
    for term, own in senses.items():
        for branch in (branch for sense in own for branch in _branches(sense)):
            residents[branch].add(term)

    def fit(sense: Sense) -> int:
        return sum(len(residents[branch]) - 1 for branch in _branches(sense))

    chosen = []
    for term, own in senses.items():
        for sense in own:
            rivals = [fit(other) for other in own if other is not sense and other.source == sense.source]
            # A plain line is the user's own statement, so it is always believed.
            if sense.code is None or not rivals or fit(sense) >= max(1, *rivals):
                chosen.append((term, sense))
    return chosen


def _relatives(lexicon: Lexicon, senses: Sequence[tuple[Term, Sense]]) -> Iterator[Term]:
    residents: dict[Branch, dict[Term, Sense]] = defaultdict(dict)
    for term, sense in senses:
        for branch in _branches(sense):
            residents[branch].setdefault(term, sense)
    fields = {prefix for _, prefix in residents}
    lines: dict[Branch, list[Sense]] = defaultdict(list)
    for sense in lexicon.entries if residents else ():
        if sense.code and sense.code[: _LEVELS[0]] in fields:
            for branch in _branches(sense):
                lines[branch].append(sense)

    for branch, keywords in residents.items():
        name = spelling(lines[branch][0].words[0]) if len(lines[branch]) > 1 else None
        votes = {term: HEAD_VOTES if spelling(term.term) == name else 1 for term in keywords}
        total = sum(votes.values())
        size = sum(len(sense.words) for sense in lines[branch])
        mean_weight = sum(term.weight * count for term, count in votes.items()) / total
        weight = RELATIVE * mean_weight * total / (total + size / WORDS_A_KEYWORD)
        for sense in lines[branch] if weight >= FAINTEST else ():
            nearest = max(
                keywords, key=lambda term: (len({*_branches(sense)} & {*_branches(keywords[term])}), votes[term])
            )
            yield from _words(lexicon, sense, nearest, weight, f"{nearest.term} ~", total >= VOTES_TO_CARRY, branch[1])


def _words(
    lexicon: Lexicon, sense: Sense, origin: Term, weight: float, path: str, may_carry: bool, within: str | None
) -> Iterator[Term]:
    """The words of one line. Those with senses whose codes start otherwise than `within` are lighter, and weak."""
    for word in sense.words:
        others = (other.code for other in lexicon.senses(word) if other.source == sense.source)
        ambiguous = within is not None and any(code and not code.startswith(within) for code in others)
        own = round(weight * (AMBIGUOUS if ambiguous else 1.0), 4)
        if len(word) > 1 and own >= FAINTEST * origin.weight:
            weak = ambiguous or not may_carry or own < LIGHTEST_STRONG * origin.weight
            via = f"{sense.source}: {path} {word}" + (f" ({sense.code})" if sense.code else "")
            yield Term(word, own, "lexicon", via, origin.concept, weak, origin.fields)


def _branches(sense: Sense) -> list[Branch]:
    return [(sense.source, sense.code[:length]) for length in _LEVELS] if sense.code else []
