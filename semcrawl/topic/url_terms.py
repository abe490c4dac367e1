"""A topic's terms as URLs spell them: percent-encoded, in pinyin or in English."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import product
from urllib.parse import unquote_to_bytes

from semcrawl.text import HAN
from semcrawl.topic.dictionary import package_file
from semcrawl.topic.terms import Term, spelling

PINYIN = 0.7  # without tones, other words are spelt the same
INITIALS = 0.4  # sites name sections so (ctwh for 传统文化), but chance does too
_SHORTEST_PINYIN = 5  # letters; shorter strings turn up in any URL
_INITIALS_FROM = 4  # characters, for the same reason
_LONGEST_SPELT = 7  # characters; nobody spells out more in a URL
_READINGS = 2  # of each character, commonest first: 乐 is le or yue
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2}[@-~]?)+")  # the second byte of a GBK character may stand unescaped


def decode_url(url: str) -> str:
    """A URL with its percent-encoded words readable, whether they were written in UTF-8 or in GBK."""
    return _ESCAPES.sub(_decode_escapes, url) if "%" in url else url


def _decode_escapes(match: re.Match[str]) -> str:
    raw = unquote_to_bytes(match[0])
    text = raw.decode("utf-8", "replace")
    # A URL does not say which it is. GBK that happens to be valid UTF-8 reads as Hebrew, Arabic and the like.
    return raw.decode("gb18030", "replace") if re.search("[\ufffd\u0530-\u07ff]", text) else text


def pinyin_forms(terms: Sequence[Term]) -> dict[str, float]:
    """The pinyin spellings of the strong Chinese terms, with their weights."""
    terms = [term for term in terms if term.is_strong]
    words = {spelling(term.term): term.weight for term in terms}
    words = {
        word: weight for word, weight in words.items() if 1 < len(word) <= _LONGEST_SPELT and all(map(HAN.match, word))
    }
    if not words:
        return {}
    readings = _readings(set("".join(words)))
    keywords = {spelling(term.term) for term in terms if term.source == "keyword"}
    forms: dict[str, float] = {}
    for word, weight in words.items():
        for form, share in _spell([readings[char] for char in word], word in keywords):
            forms[form] = max(forms.get(form, 0.0), round(weight * share, 4))
    return forms


def _spell(readings: list[list[str]], is_keyword: bool) -> Iterator[tuple[str, float]]:
    if not is_keyword and len(readings) > 2:
        readings = [choices[:1] for choices in readings]
    for syllables in product(*readings):
        if len(form := "".join(syllables)) >= _SHORTEST_PINYIN:
            yield form, PINYIN
        if is_keyword:
            yield " ".join(syllables), PINYIN
            if len(syllables) >= _INITIALS_FROM:
                yield "".join(syllable[0] for syllable in syllables), INITIALS


def _readings(characters: set[str]) -> dict[str, list[str]]:
    # Importing pypinyin would load its phrases too, at ten times the cost.
    table = json.loads(package_file("pypinyin", "pinyin_dict.json").read_bytes())
    # All at once, with a line a character. ü is typed as v, and the marks of the tones are dropped.
    lines = unicodedata.normalize("NFD", "\n".join(table.get(str(ord(char)), "") for char in characters))
    toneless = re.sub("[^a-z,\n]", "", lines.replace("u\u0308", "v")).replace(",", " ").split("\n")
    return {char: [*dict.fromkeys(line.split())][:_READINGS] for char, line in zip(characters, toneless, strict=True)}
