"""A disposable copy of the frontier's arrays, which saves replaying the whole crawl on a resume."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from semcrawl.frontier.columns import Array

CHECKPOINT_NAME = "frontier.npz"


def write_checkpoint(folder: Path, made_for: Any, database: sqlite3.Connection, arrays: dict[str, Array]) -> None:
    """The arrays must hold just what the database does."""
    draft = folder / f"{CHECKPOINT_NAME}.new"
    last = database.execute("SELECT id, fetched_at FROM fetches ORDER BY id DESC LIMIT 1").fetchone() or (0, None)
    header = np.array(json.dumps([made_for, *last]))
    try:
        with draft.open("wb") as file:
            np.savez(file, allow_pickle=False, header=header, **arrays)
        draft.replace(folder / CHECKPOINT_NAME)
    except OSError:  # the crawl is whole without it, and a full disk needs the room
        with suppress(OSError):
            draft.unlink()


def read_checkpoint(folder: Path, made_for: Any, database: sqlite3.Connection) -> tuple[int, dict[str, Array]] | None:
    """The last fetch that it holds and its arrays, if it is sound, fits `made_for`, and is of this database's past."""
    try:
        with (folder / CHECKPOINT_NAME).open("rb") as file, np.load(file, allow_pickle=False) as stored:
            purpose, reached, fetched_at = json.loads(stored["header"].item())
            # A copy of the crawl that went another way has a fetch of that number too, but not at that moment.
            same = database.execute("SELECT 1 FROM fetches WHERE id = ? AND fetched_at = ?", [reached, fetched_at])
            if same.fetchone() and purpose == json.loads(json.dumps(made_for)):
                return reached, {name: stored[name] for name in stored.files if name != "header"}
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        pass
    return None
