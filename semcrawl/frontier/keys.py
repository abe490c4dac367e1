"""A map from 64-bit hashes to numbers that takes 12 bytes an entry, where a dict takes about 100."""

from collections.abc import Mapping
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from semcrawl.frontier.columns import Array

ABSENT = -1
RECENT_LIMIT = 200_000  # a dict of this size takes 20 MB, and is quicker than a search


class KeyIndex:
    def __init__(self, name: str) -> None:
        self._name = name
        self._recent: dict[int, int] = {}
        self._keys: NDArray[np.uint64] = np.empty(0, np.uint64)
        self._values: NDArray[np.int32] = np.empty(0, np.int32)

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The value of each key, or ABSENT."""
        found = np.fromiter(map(self._recent.get, keys.tolist(), repeat(ABSENT)), np.int32, len(keys))
        if len(self._keys):
            sought = (found == ABSENT).nonzero()[0]
            sought = sought.take(keys.take(sought).argsort())  # in order, they miss the processor's cache half as often
            wanted = keys.take(sought)
            places = self._keys.searchsorted(wanted)
            hits = self._keys.take(places, mode="clip") == wanted
            found[sought[hits]] = self._values.take(places[hits])
        return found

    def find_one(self, key: int) -> int:
        if (value := self._recent.get(key)) is not None or not len(self._keys):
            return ABSENT if value is None else value
        place = min(int(self._keys.searchsorted(np.uint64(key))), len(self._keys) - 1)
        return int(self._values[place]) if self._keys.item(place) == key else ABSENT

    def add_one(self, key: int, value: int) -> None:
        self._recent[key] = value
        if len(self._recent) > RECENT_LIMIT:
            self._merge()

    def add(self, keys: NDArray[np.uint64], values: Array) -> None:
        """Add keys that are absent."""
        self._recent.update(zip(keys.tolist(), values.tolist(), strict=True))
        if len(self._recent) > RECENT_LIMIT:
            self._merge()

    def _merge(self) -> None:
        keys = np.fromiter(self._recent, np.uint64, len(self._recent))
        values = np.fromiter(self._recent.values(), np.int32, len(keys))
        order = keys.argsort()
        places = self._keys.searchsorted(keys[order])
        self._keys = np.insert(self._keys, places, keys[order])
        self._values = np.insert(self._values, places, values[order])
        self._recent = {}

    def save(self) -> dict[str, Array]:
        self._merge()
        return {f"{self._name}.keys": self._keys, f"{self._name}.values": self._values}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        self._keys, self._values = arrays[f"{self._name}.keys"], arrays[f"{self._name}.values"]
