"""A cache for the answers that a crawl asks for a hundred times a page."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """It forgets everything when full. `lru_cache` touches three more places in memory for each hit."""

    def __init__(self, answer: Callable[[Key], Value], size: int) -> None:
        self._answer = answer
        self._size = size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._answer(key)
        return value
