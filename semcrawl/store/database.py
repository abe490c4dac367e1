"""Opens a crawl's folder and its database, and never harms a folder that is not one."""

import errno
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from semcrawl.errors import InputError, StoreError

DATABASE_NAME = "crawl.sqlite"
LOCK_NAME = "crawl.lock"
APPLICATION_ID = int.from_bytes(b"semc", "big")
FORMAT_VERSION = 1
PAGE_SIZE = 16_384  # most rows hold a page's body or text
BUSY_SECONDS = 60  # others write only in short transactions
# Left by file managers, and no sign that a folder is in use.
_LITTER = {".ds_store", "desktop.ini", "thumbs.db", LOCK_NAME}


def holds_crawl(folder: Path) -> bool:
    return (folder / DATABASE_NAME).is_file()


def connect(folder: Path) -> sqlite3.Connection:
    """Open a stored crawl, which may be running. Statements commit at once, outside `transaction`."""
    if not holds_crawl(folder):
        raise InputError(f"{folder} holds no crawl. Start one with: semcrawl crawl CONFIG --out {folder}")
    path = folder / DATABASE_NAME
    database = _open(path)
    try:
        _check_format(database, path)
    except BaseException:
        database.close()
        raise
    return database


def _open(path: Path | str) -> sqlite3.Connection:
    try:
        return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be opened ({error}). Check that you may write to its folder.") from error


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    try:
        with _explaining_failure():  # even a reader needs room for the index of the log
            (application,) = database.execute("PRAGMA application_id").fetchone()
        (version,) = database.execute("PRAGMA user_version").fetchone()
        database.execute("PRAGMA synchronous = NORMAL")  # in WAL mode, a power cut then costs only the last commits
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be read as a crawl ({error}). It was left as it is.") from error
    if application != APPLICATION_ID:
        raise InputError(f"{path} was not made by semcrawl. It was left as it is: choose another folder.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and this semcrawl reads up to {FORMAT_VERSION}. Upgrade semcrawl to open it."
        )


def _create_tables(database: sqlite3.Connection) -> None:
    schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
    database.executescript(
        f"PRAGMA page_size = {PAGE_SIZE}; BEGIN; {schema}"
        f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
        "PRAGMA journal_mode = WAL;"
    )


def connect_in_memory() -> sqlite3.Connection:
    """An empty crawl that is never saved."""
    database = _open(":memory:")
    _create_tables(database)
    return database


@contextmanager
def own_folder(folder: Path, beside: Path | None = None) -> Iterator[sqlite3.Connection]:
    """Hold a folder's lock and open its crawl, making one if the folder is new or empty.

    A folder in which the crawl's own configuration, `beside`, lies may hold other files too.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK_NAME)
    try:
        if not holds_crawl(folder) and (beside is None or beside.resolve().parent != folder.resolve()):
            require_empty(folder)
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder} is in use by another semcrawl. Let it end, or choose another folder.") from None
    except OSError as error:
        raise InputError(f"{folder} cannot hold a crawl ({error.strerror}). Choose another folder.") from error
    try:
        if not holds_crawl(folder):
            _create(folder)
        with closing(connect(folder)) as database, _explaining_failure():
            yield database
    finally:
        lock.release()


def require_empty(folder: Path) -> None:
    for entry in folder.iterdir() if folder.exists() else ():
        if entry.name.lower() not in _LITTER and not entry.name.startswith(f"{DATABASE_NAME}.new"):
            raise InputError(f"{folder} holds other files, such as {entry.name}. Choose a new or empty folder.")


def _create(folder: Path) -> None:
    # Made under another name, so that a crash leaves either a whole database or none.
    for leftover in folder.glob(f"{DATABASE_NAME}.new*"):
        leftover.unlink()
    draft = folder / f"{DATABASE_NAME}.new"
    with closing(_open(draft)) as database, _explaining_failure():
        _create_tables(database)
    draft.replace(folder / DATABASE_NAME)


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise _full_disk(str(error)) from error
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY):
            raise StoreError(
                f"The crawl cannot be written ({error}). Close any program that holds {DATABASE_NAME} open, "
                "check that you may write to it, and run the same command again."
            ) from error
        raise
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise _full_disk(str(error.strerror)) from error
        raise


def _full_disk(reason: str) -> StoreError:
    return StoreError(
        f"The crawl cannot be written: the disk is full or failing ({reason}). "
        "What was stored is safe. Free some space and run the same command again."
    )


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. Keep it short: a running crawl waits for it."""
    with _explaining_failure(), database:
        database.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def snapshot(database: sqlite3.Connection) -> Iterator[None]:
    """All that is read inside comes from one moment, even of a running crawl."""
    with database:
        database.execute("BEGIN")
        yield


def get_meta(database: sqlite3.Connection, key: str, default: Any = None) -> Any:
    row = database.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    return json.loads(row[0]) if row else default


def set_meta(database: sqlite3.Connection, **values: Any) -> None:
    rows = [(key, json.dumps(value)) for key, value in values.items()]
    database.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)
