"""Folding, so that different spellings of a word match, and segmentation into words."""

import re
import unicodedata
import warnings
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")

_BASIC_PLANE = 0x10000  # only these characters fold
_SHORT = 40  # characters; on less, NumPy's set-up costs more than its speed saves
_CASED = (range(0x41, 0x530), range(0x1E00, 0x2000))  # Latin, Greek and Cyrillic
_VARIANT_FORMS = (range(0x2000, 0x200B), range(0x2160, 0x2180), range(0x2F00, 0x3001), range(0xFF01, 0xFF5F))
_IDEOGRAPHS = (range(0x3400, 0xA000), range(0xF900, 0xFB00))
_LOOKALIKES = {"\xa0": " ", "’": "'", "‐": "-", "‑": "-", "–": "-", "•": "·", "・": "·", "ς": "σ", "İ": "i"}


def fold(text: str) -> str:
    """The text in simplified characters, half-width forms and lower case. Every character keeps its offset."""
    if text.isascii():
        return text.lower()
    if len(text) < _SHORT:
        return text.translate(_changes())
    return _text(code_points(text))


def code_points(text: str) -> NDArray[np.uint32]:
    """The code points of `fold(text)`."""
    return _fold_table().take(unfolded(text))


def unfolded(text: str) -> NDArray[np.uint32]:
    """The code points of the text as it is."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def folding_lookup(values: dict[str, int], dtype: DTypeLike) -> NDArray[Any]:
    """A table by code point: the value of the character that it folds to, or 0. It folds and looks up in one step."""
    table = np.zeros(len(_fold_table()), dtype)
    table[unfolded("".join(values))] = list(values.values())
    table[:_BASIC_PLANE] = table[_fold_table()[:_BASIC_PLANE]]
    return table


def segment(text: str) -> list[str]:
    """The text cut into words by jieba. Joined again, they give the text."""
    return list(_tokenizer().cut(text))


def _text(points: NDArray[np.uint32]) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


@cache
def _fold_table() -> NDArray[np.uint32]:
    from opencc import OpenCC

    table = np.arange(0x110000, dtype=np.uint32)
    forms = {chr(point): chr(point).lower() for block in _CASED for point in block}
    forms |= {chr(point): unicodedata.normalize("NFKC", chr(point)) for block in _VARIANT_FORMS for point in block}
    for char, form in (forms | _LOOKALIKES).items():
        if len(form) == 1:
            table[ord(char)] = ord(form)

    # One character a line, so that no phrase rule applies and a character folds alike wherever it stands.
    ideographs = np.concatenate([np.arange(block.start, block.stop) for block in _IDEOGRAPHS])
    lines = np.full(2 * len(ideographs), ord("\n"), np.uint32)
    lines[::2] = ideographs
    table[ideographs] = unfolded(OpenCC("t2s").convert(_text(lines)))[::2]

    basic = table[:_BASIC_PLANE]
    for _ in range(2):  # Ａ gives A, which gives a
        basic[:] = table[basic]
    return table


@cache
def _changes() -> dict[int, int]:
    changed = np.flatnonzero(_fold_table()[:_BASIC_PLANE] != np.arange(_BASIC_PLANE))
    return dict(zip(changed.tolist(), _fold_table()[changed].tolist(), strict=True))


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba imports pkg_resources, and has invalid escapes
        import jieba

        tokenizer = jieba.Tokenizer()
        # Its own `initialize` logs to the console, and trusts a cache in the shared temporary folder.
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
