"""What is usual in any text, against which the words of a topic stand out. The Chinese figures are jieba's."""

from collections.abc import Collection, Iterator
from math import exp

from semcrawl.text import HAN
from semcrawl.topic.boundaries import SUFFIXES
from semcrawl.topic.dictionary import TOTAL_FREQUENCY, frequency, package_file

UNSEEN = 100  # added to every frequency: the dictionary is old, and many words have spread since
IDF_WORDS = 40  # turns a share of jieba's IDF documents into about a share of words; that table knows newer usage
PHRASE_SHARE = 0.1  # of its rarest word's mentions, which a phrase may take by chance
ENGLISH_WORD = 2e-4  # there is no table for English: the share of a word just past the commonest few hundred
COMMON = 300  # below this frequency, the dictionary's parts of speech are often wrong
BLAND = 8000  # a verb this common suits any subject: 需要, 发现
GLUE = 50_000  # a character this common by itself is a particle, which jieba has stuck to its neighbour

# Adjectives, conjunctions, adverbs, directions, numbers, prepositions, measures, pronouns, particles and states.
_GRAMMAR = frozenset("acdfmpqruz")
_PREFIXES = frozenset("非反准副超亚古")
_ENDINGS = SUFFIXES - set("们上中内外里")
# Model-written, as is the next list: the words that no English term holds, but for "of" in its middle.
_ENGLISH_GRAMMAR = """
a about above across after again against all almost alone along already also although always am among an and another
any anyone anything are around as at back be became because become becomes been before behind being below beside
besides between beyond both but by can cannot could despite do done down due during each either else elsewhere enough
etc even ever every everyone everything except few first for former from further get give go had has have he hence her
here hers herself him himself his how however i if in indeed into is it its itself last latter least less made many may
me meanwhile might more moreover most mostly much must my myself neither never nevertheless next no nobody none nor not
nothing now off often on once only onto or other others otherwise our ours out over own per perhaps please rather same
seem seemed seems several shall she should since so some someone something sometimes still such than that the their
them themselves then there therefore these they this those though through throughout thus to together too toward
towards under unless until up upon us very via was we well were what whatever when whenever where whereas whether which
while who whole whom whose why will with within without would yet you your yours yourself
one two three four five six seven eight nine ten eleven twelve twenty hundred second third
"""
# Everyday words of no subject, and the furniture of web pages.
_EVERYDAY_ENGLISH = """
able according actually add added ago allow allowed appear appears area article ask asked available away bad based
began begin believe best better big bit called came case certain change changed clear click close com come coming
comment common contact continue copyright course current currently date day did didn different does doesn doing don
early easy edit email end especially example expected fact far feel final finally find follow following form found free
friday full gave general generally getting given going good got great group half hand happen hard having help high home
hope hour html http idea image important include included including information instead isn issue just keep kind know
known large late later learn leave left let level life like likely line link list little long look looking lot low main
major make making man maybe mean million minute monday month name named near nearly need needed net new news number old
open order org page part particular past people percent person photo place point possible post posted pretty probably
problem provide provided put question quite read real really reason recent recently related report reported reserved
result right run said saturday saw say second see seen set share short show showed shown side similar simple simply
single site small start started subject sunday support sure take taken taking tell term thank thing think thought
thursday time today told took top total tried true try trying tuesday turn type use used using usually various version
view want wanted wasn way website wednesday week went won work worked working world write written wrote www year yes
january february march april june july august september october november december
"""

Phrase = tuple[str, ...]


class Background:
    """It knows the given words alone."""

    def __init__(self, words: Collection[str]) -> None:
        self._shares = {word: exp(-float(idf)) / IDF_WORDS for word, idf in _entries("analyse/idf.txt", words)}
        tags = dict(_entries("dict.txt", words))
        self._tags = {word: tag for word, tag in tags.items() if frequency(word) >= COMMON}
        self.places = {word for word, tag in tags.items() if tag in ("ns", "nt") and _is_official(word)}
        self._function_words = set(_ENGLISH_GRAMMAR.split())
        self._everyday = set(_EVERYDAY_ENGLISH.split())

    def share(self, phrase: Phrase) -> float:
        """Its usual share of the words of its language."""
        if not HAN.match(phrase[0]):
            return ENGLISH_WORD * (PHRASE_SHARE if len(phrase) > 1 else 1)
        term = "".join(phrase)
        by_chance = PHRASE_SHARE * min(map(frequency, phrase))
        return max((max(frequency(term), by_chance) + UNSEEN) / TOTAL_FREQUENCY, self._shares.get(term, 0))

    def has_subject(self, phrase: Phrase) -> bool:
        """Whether it could name what a text is about."""
        first, last = phrase[0], phrase[-1]
        if first.isascii():
            is_phrase = min(len(first), len(last)) > 2 and self._function_words.isdisjoint(set(phrase) - {"of"})
            return is_phrase and self._everyday.isdisjoint((last, last.removesuffix("s")))
        if any(self._is_grammar(word) for word in phrase[first in _PREFIXES :]):
            return False
        # A lone character at an end belongs to the sentence, as in 让宝宝, unless jieba cut a word in two: 非/遗传/承.
        term = "".join(phrase)
        begins = len(first) > 1 or first in _PREFIXES or frequency(term[:2]) > 0
        ends = len(last) > 1 or last in _ENDINGS or frequency(term[-2:]) > 0
        return len(phrase) == 1 or (begins and ends and self._tags.get(first) != "v")  # nor is 促进孩子 a term

    def _is_grammar(self, word: str) -> bool:
        if frequency(word):
            tag = self._tags.get(word, "n")
            return tag[0] in _GRAMMAR or (tag == "v" and len(word) > 1 and frequency(word) >= BLAND)
        return len(word) == 2 and max(map(frequency, word)) >= GLUE


def _is_official(place: str) -> bool:
    """The tag alone will not do: the dictionary has 昆曲 and 太阳 as places."""
    return any(place.endswith(ending) or frequency(place + ending) for ending in ("省", "市", "县", "大学"))


def _entries(name: str, words: Collection[str]) -> Iterator[tuple[str, str]]:
    """The first and last field of the lines of these words, in one of jieba's tables."""
    with (package_file("jieba", "dict.txt").parent / name).open(encoding="utf-8") as lines:
        for line in lines:
            if (word := line.partition(" ")[0]) in words:
                yield word, line.split()[-1]
