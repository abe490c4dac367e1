"""Telling copies of one article from different articles on one template.

A copy adds to the original or cuts from it; a template replaces a name, a date or a number. So a fingerprint holds
sketches that show which way two pages differ: the least hash in each of many bins for the text, and bit sets for the
title and the numbers.
"""

import re
import struct
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

MIN_BYTES = 150  # 50 Han characters; less is as often a template's labels as a page's own words
MAX_CHARACTERS = 10_000  # texts that agree this far, and are about as long, are copies
LONG_TEXT_BYTES = 1500  # 500 Han characters: from here on, a few replaced words are an editor's and no template's
MIN_RESEMBLANCE = 0.7  # leaves room for a reprint's preface and credits
MAX_REPLACED = 0.04  # the share of a long text that an editor may have reworded
RETITLED_RESEMBLANCE = 0.85  # under another title, the text must speak for itself
MIN_HEADLINE_BITS = 7  # a shorter title is a name, and pages under two names are two pages
BANDS, ROWS = 4, 3  # texts that share 90% meet in some band 99 times in 100

_BIN_BITS = 7
_BINS = 1 << _BIN_BITS
_EMPTY = 0xFFFF
_SHINGLE = 5
_MIXER = np.uint32(0x9E3779B1)
_SET_BYTES = 32
_HEADER = struct.Struct(f"<I{_SET_BYTES}s{_SET_BYTES}s")
_LEAST = struct.Struct(f"<{_BINS}H")
_BAND = struct.Struct(f"<{ROWS}I")
_ROW_BINS = _BINS // (BANDS * ROWS)
_DIGITS_ONLY = bytes(code if code in b"0123456789" else 0x20 for code in range(256))
_CREDIT_LINE = re.compile(r"\n[(（【\[]?(?:责任编辑|责编|编辑|(?:文章|本文)?来源|原标题|[Ss]ource) ?[:：].{0,60}(?=\n)")


def _letter_table() -> NDArray[np.uint16]:
    """Maps UTF-16 units to lower-case half-width letters, and spaces and punctuation to 0."""
    table = np.arange(0x10000, dtype=np.uint16)
    table[:0xC0] = [ord(chr(code).lower()) if chr(code).isalnum() else 0 for code in range(0xC0)]
    table[0x2000:0x3040] = table[0xFE00:] = 0
    table[0xFF01:0xFF5F] = table[0x21:0x7F]
    return table


_LETTERS = _letter_table()


class _Sketch(NamedTuple):
    size: int
    title: int
    numbers: int
    least: NDArray[np.uint16]


def fingerprint(title: str, text: str) -> bytes:
    """A sketch of a page in 324 bytes, or b"" if it has too little text to judge."""
    letters = _letters(_CREDIT_LINE.sub("", f"\n{text[:MAX_CHARACTERS]}\n"))
    size = len(letters) + 2 * int(np.count_nonzero(letters >= 0x80))
    if size < MIN_BYTES:
        return b""
    hashes = _shingle_hashes(letters, _SHINGLE)
    least = np.full(_BINS, _EMPTY, dtype="<u2")
    np.minimum.at(least, hashes >> (32 - _BIN_BITS), (hashes >> 8).astype(np.uint16))
    size = size * max(len(text), MAX_CHARACTERS) // MAX_CHARACTERS
    numbers = map(crc32, np.minimum(letters, 0x80).astype(np.uint8).tobytes().translate(_DIGITS_ONLY).split())
    heading = _letters(title).tobytes()
    pairs = (crc32(heading[start : start + 4]) for start in range(0, len(heading) - 2, 2))
    return _HEADER.pack(size, _bit_set(pairs), _bit_set(numbers)) + least.tobytes()


def band_keys(fp: bytes) -> list[int]:
    """Unsigned 64-bit keys, of which copies very probably share one."""
    if not fp:
        return []
    least = _LEAST.unpack_from(fp, _HEADER.size)
    rows = [least[start : start + _ROW_BINS] for start in range(0, BANDS * ROWS * _ROW_BINS, _ROW_BINS)]
    winners = [row.index(smallest := min(row)) << 16 | smallest for row in rows]
    return [xxh3_64_intdigest(_BAND.pack(*winners[band * ROWS : (band + 1) * ROWS]), band) for band in range(BANDS)]


def are_copies(a: bytes, b: bytes) -> bool:
    """Whether two fingerprints are of one article. In doubt they are not, since a wrong merge loses a page."""
    if not a or not b:
        return False
    if a == b:
        return True
    first, second = _unpack(a), _unpack(b)
    shorter, longer = sorted((first.size, second.size))
    if shorter < MIN_RESEMBLANCE * longer or not _nested(first.numbers, second.numbers):
        return False
    filled = np.count_nonzero(np.minimum(first.least, second.least) != _EMPTY)
    only_first = np.count_nonzero(first.least < second.least) / filled
    only_second = np.count_nonzero(second.least < first.least) / filled
    resemblance = 1 - only_first - only_second
    long = shorter >= LONG_TEXT_BYTES
    if min(only_first, only_second) > (MAX_REPLACED if long else 0):
        return False
    if _nested(first.title, second.title):
        return bool(resemblance >= MIN_RESEMBLANCE)
    return long and bool(resemblance >= RETITLED_RESEMBLANCE) and _retitled(first.title, second.title)


def _letters(text: str) -> NDArray[np.uint16]:
    units = _LETTERS.take(np.frombuffer(text.encode("utf-16-le", "replace"), "<u2"))
    return units.compress(units != 0)


def _shingle_hashes(letters: NDArray[np.uint16], width: int) -> NDArray[np.uint32]:
    count = len(letters) - width + 1
    wide = letters.astype(np.uint32)
    hashes = wide[:count] * _MIXER
    for offset in range(1, width):
        hashes += wide[offset : offset + count]
        hashes *= _MIXER
    hashes ^= hashes >> 15
    hashes *= _MIXER
    return hashes


def _bit_set(hashes: Iterable[int]) -> bytes:
    return sum(1 << bit for bit in {value % (8 * _SET_BYTES) for value in hashes}).to_bytes(_SET_BYTES, "little")


def _unpack(fp: bytes) -> _Sketch:
    size, title, numbers = _HEADER.unpack_from(fp)
    least = np.frombuffer(fp, "<u2", offset=_HEADER.size)
    return _Sketch(size, int.from_bytes(title, "little"), int.from_bytes(numbers, "little"), least)


def _nested(a: int, b: int) -> bool:
    return a & b in (a, b)


def _retitled(a: int, b: int) -> bool:
    """Two headlines written apart, unlike one formula with a word replaced."""
    shorter = min(a.bit_count(), b.bit_count())
    return shorter >= MIN_HEADLINE_BITS and (a & b).bit_count() < shorter / 2
