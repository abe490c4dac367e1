"""Reads whole columns of integers, several times faster than row by row."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def integers(joined: str | None) -> Integers:
    """The numbers that SQL's group_concat has joined."""
    return np.fromstring(joined or "", np.int64, sep=",")


def link_targets(stored: bytes) -> NDArray[np.int32]:
    """The URL ids in a value of `links.targets`."""
    return np.frombuffer(stored, "<i4")


def read_columns(
    database: sqlite3.Connection, columns: Sequence[str], source: str, values: Mapping[str, Any] | None = None
) -> list[Integers]:
    """An array for each expression, which must never be NULL. Their rows agree, and have no set order."""
    joined = ", ".join(f"group_concat({column})" for column in columns)
    return [integers(column) for column in database.execute(f"SELECT {joined} FROM {source}", values or {}).fetchone()]
