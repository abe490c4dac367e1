"""jieba's dictionary, read in place. Importing jieba and loading it takes a second, and a topic needs few words."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TOTAL_FREQUENCY = 60_101_967  # the sum over the dictionary, which a test checks
EVERYDAY = 6000  # the frequency of 比赛: such a word turns up on pages about anything
_KEY_BYTES = 6  # two Han characters in UTF-8


def package_file(package: str, name: str) -> Path:
    """A data file of an installed package, found without importing the package."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).with_name(name)


def frequency(word: str) -> int:
    """How often jieba's corpus holds a Chinese word: 0 if never."""
    return words_starting(word[:2].ljust(2)).get(word, 0)


@lru_cache(maxsize=1 << 17)
def words_starting(pair: str) -> dict[str, int]:
    """The words that start with two Han characters, with their frequencies. A character and a space give it alone."""
    content, keys, starts = _index()
    prefix = pair.encode("utf-8", "surrogatepass")[:_KEY_BYTES]
    low = int.from_bytes(prefix.ljust(_KEY_BYTES, b"\0"))
    first, last = keys.searchsorted((low, low + 256 ** (_KEY_BYTES - len(prefix)))).tolist()
    entries = (content[start : content.index(b"\n", start)].split() for start in starts[first:last].tolist())
    return {entry[0].decode("utf-8"): int(entry[1]) for entry in entries}


def character_shares(characters: set[str]) -> dict[str, float]:
    """About what share of the dictionary's words hold each of these Han characters."""
    content, keys, _ = _index()
    units = np.frombuffer(content.translate(None, bytes(range(0x80))).decode("utf-8").encode("utf-16-le"), np.uint16)
    counts = np.bincount(units, minlength=0x10000)
    return {char: int(counts[min(ord(char), 0xFFFF)]) / len(keys) for char in characters}


@cache
def _index() -> tuple[bytes, NDArray[np.int64], NDArray[np.intp]]:
    """The file, the first bytes of each line as sorted numbers, and where those lines start."""
    content = package_file("jieba", "dict.txt").read_bytes()
    starts = np.append(0, np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))[:-1] + 1)
    windows = np.ndarray(len(content) - 7, ">u8", content, strides=(1,))
    keys = (windows[starts] >> np.uint64(64 - 8 * _KEY_BYTES)).astype(np.int64)
    order = keys.argsort(kind="stable")  # the file is nearly sorted, but not quite
    return content, keys[order], starts[order]
