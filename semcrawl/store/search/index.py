"""The search index: a file of its own, so that a running crawl never waits for it. It may be deleted at any time."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path

from semcrawl.errors import StoreError
from semcrawl.store.search.tokens import indexed_form

INDEX_NAME = "search.sqlite"
METHOD = 3  # raise it whenever the tables or the tokens of a text change, so that indexes are made again
BATCH_SECONDS = 1.0  # a transaction; shorter ones leave more pieces to merge
BUSY_SECONDS = 0.05  # then a search looks again whether another process has done its work
LONGEST_TEXT = 5_000_000  # characters indexed of one page, which bounds memory
PENDING_BYTES = 1 << 25  # holds a whole batch, which is then written as one piece
MAPPED_BYTES = 1 << 30  # a phrase of common characters reads megabytes, which is quicker without copying

_FTS = """content='', tokenize="ascii tokenchars '_'" """
_TABLES = {
    "reach": "TABLE reach (last_fetch INTEGER, fetched_at REAL)",
    # Matches in the first column are stored without its number, which saves a quarter of the file.
    "words": f"VIRTUAL TABLE words USING fts5(text, title, {_FTS})",
    # To ask `words` for titles alone would read every match in the texts too.
    "titles": f"VIRTUAL TABLE titles USING fts5(title, {_FTS})",
}

Progress = Callable[[int, int], None]  # pages done, and pages to do in all


@contextmanager
def open_index(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / INDEX_NAME
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as index:
            while not _is_current(index):
                _renew(index)
            index.execute("PRAGMA synchronous = NORMAL")
            index.execute(f"PRAGMA mmap_size = {MAPPED_BYTES}")
            yield index
    except sqlite3.DatabaseError as error:
        raise StoreError(
            f"The search index {path} cannot be used ({error}). "
            "Check the disk's free space, or delete that file: it is made again from the crawl."
        ) from error


def _is_current(index: sqlite3.Connection) -> bool:
    return bool(index.execute("PRAGMA user_version").fetchone()[0] == METHOD)


def _renew(index: sqlite3.Connection) -> None:
    index.execute("PRAGMA journal_mode = WAL")
    if _begin_writing(index):
        with index:
            if not _is_current(index):  # another search may have been quicker
                _empty(index)


def _empty(index: sqlite3.Connection) -> None:
    for name, definition in _TABLES.items():
        index.execute(f"DROP TABLE IF EXISTS {name}")
        index.execute(f"CREATE {definition}")
    index.execute("INSERT INTO words (words, rank) VALUES ('hashsize', ?)", [PENDING_BYTES])
    index.execute(f"PRAGMA user_version = {METHOD}")


def catch_up(
    database: sqlite3.Connection, index: sqlite3.Connection, seconds: float = inf, progress: Progress | None = None
) -> int:
    """Index the pages stored so far, for at most about that long. Returns how many are left."""
    deadline = time.monotonic() + seconds
    (last,) = database.execute("SELECT coalesce(max(fetch_id), 0) FROM documents").fetchone()

    def count_left() -> int:
        query = "SELECT count(*) FROM documents WHERE fetch_id > ? AND fetch_id <= ?"
        return int(database.execute(query, [_reach(database, index), last]).fetchone()[0])

    left = total = count_left()
    while left and time.monotonic() < deadline:
        if _begin_writing(index):
            with index:
                _add_batch(database, index, min(deadline, time.monotonic() + BATCH_SECONDS))
        left = count_left()
        if progress:
            progress(total - left, total)
    return left


def _begin_writing(index: sqlite3.Connection) -> bool:
    (patience,) = index.execute("PRAGMA busy_timeout").fetchone()
    index.execute(f"PRAGMA busy_timeout = {round(1000 * BUSY_SECONDS)}")
    try:
        index.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
    index.execute(f"PRAGMA busy_timeout = {patience}")
    return index.in_transaction


def _reach(database: sqlite3.Connection, index: sqlite3.Connection) -> int:
    """The last fetch indexed, or 0 if the index was made for another crawl."""
    last_fetch, fetched_at = index.execute("SELECT * FROM reach").fetchone() or (0, None)
    same = database.execute("SELECT 1 FROM fetches WHERE id = ? AND fetched_at = ?", [last_fetch, fetched_at])
    return int(last_fetch) if same.fetchone() else 0


def _add_batch(database: sqlite3.Connection, index: sqlite3.Connection, deadline: float) -> None:
    reach = _reach(database, index)
    if not reach:
        _empty(index)
    query = """SELECT fetch_id, title, coalesce(text, '') FROM documents LEFT JOIN texts USING (fetch_id)
               WHERE fetch_id > ? ORDER BY fetch_id"""
    with closing(database.execute(query, [reach])) as rows:
        for reach, title, text in rows:
            tokens = indexed_form(title), indexed_form(text[:LONGEST_TEXT])
            index.execute("INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)", [reach, *tokens])
            index.execute("INSERT INTO titles (rowid, title) VALUES (?, ?)", [reach, tokens[0]])
            if time.monotonic() >= deadline:
                break
    (fetched_at,) = database.execute("SELECT fetched_at FROM fetches WHERE id = ?", [reach]).fetchone()
    index.execute("DELETE FROM reach")
    index.execute("INSERT INTO reach VALUES (?, ?)", [reach, fetched_at])
