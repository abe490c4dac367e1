"""Tables of numbers that grow by rows. The frontier keeps its state in them, so a checkpoint is only arrays."""

from collections.abc import Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Ids = NDArray[np.integer[Any]]

GROWTH = 1.25  # doubling would waste hundreds of megabytes in a large crawl
FIRST_CAPACITY = 1024


class Column:
    """One array of a table. Index it like an array; keep the column, never its `values`, which move as it grows."""

    __slots__ = ("_buffer", "_fill", "values")

    def __init__(self, dtype: DTypeLike, fill: float, width: int | None) -> None:
        self._fill = fill
        self._buffer: Array = np.empty((0,) if width is None else (0, width), dtype)
        self.values: Array = self._buffer

    @overload
    def __getitem__(self, rows: Array | slice) -> Array: ...
    @overload
    def __getitem__(self, rows: int | tuple[Any, ...]) -> Any: ...
    def __getitem__(self, rows: Any) -> Any:
        return self.values[rows]

    def __setitem__(self, rows: Any, value: Any) -> None:
        self.values[rows] = value

    def raise_to(self, rows: Ids, values: Array | float) -> None:
        """Keep the greater of the old and the new value in each row."""
        self.values[rows] = np.maximum(self.values[rows], values)

    def resize(self, size: int) -> None:
        if size > len(self._buffer):
            capacity = max(FIRST_CAPACITY, int(size * GROWTH))
            grown = np.zeros((capacity, *self._buffer.shape[1:]), self._buffer.dtype)
            grown[: len(self.values)] = self.values
            if self._fill:
                grown[len(self.values) :] = self._fill
            self._buffer = grown
        self.values = self._buffer[:size]

    def restore(self, values: Array) -> None:
        self._buffer = self.values = values


class Table:
    """Named columns of one length."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._columns: dict[str, Column] = {}
        self._saved: list[str] = []
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def column(
        self, name: str, dtype: DTypeLike, fill: float = 0, width: int | None = None, saved: bool = True
    ) -> Column:
        if name in self._columns:
            raise ValueError(f"{self._name} already has a column named {name}")
        column = self._columns[name] = Column(dtype, fill, width)
        column.resize(self._size)
        if saved:
            self._saved.append(name)
        return column

    def grow(self, count: int) -> slice:
        """Add rows, and say where they stand."""
        start = self._size
        self._size += count
        for column in self._columns.values():
            column.resize(self._size)
        return slice(start, self._size)

    def save(self) -> dict[str, Array]:
        return {f"{self._name}.{name}": self._columns[name].values for name in self._saved}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        for name in self._saved:
            self._columns[name].restore(values := arrays[f"{self._name}.{name}"])
            self._size = len(values)
        self.grow(0)
