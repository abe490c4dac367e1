"""A small file that names the URL at which a process is working, and outlasts the process's crash."""

import mmap
import secrets
import tempfile
from collections.abc import Callable, Coroutine, Generator
from contextlib import suppress
from pathlib import Path
from types import coroutine
from typing import Any

from semcrawl.errors import StoreError
from semcrawl.visits import Visit

SIZE = 4096  # bytes: room for the longest URL


class Breadcrumb:
    """It is mapped into memory, so that a change costs no system call."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            path.write_bytes(bytes(SIZE))
            with path.open("r+b") as file:
                self._map = mmap.mmap(file.fileno(), SIZE)
        except OSError as error:
            raise StoreError(
                f"{path} cannot be written ({error.strerror}). What was stored is safe. "
                "Check that its disk has room and that you may write there, and run the same command again."
            ) from error

    def leave(self, url: str) -> None:
        crumb = url.encode("utf-8", "replace")[: SIZE - 1] + b"\0"
        self._map[: len(crumb)] = crumb

    def clear(self) -> None:
        self._map[0] = 0

    @coroutine
    def follow(self, url: str, work: Coroutine[Any, Any, Visit]) -> Generator[Any, Any, Visit]:
        """Await the work, with the URL in the file whenever it runs, and not while it waits."""
        resume: Callable[[Any], Any] = work.send
        value = None
        while True:
            self.leave(url)
            try:
                awaited = resume(value)
            except StopIteration as end:
                visit: Visit = end.value
                return visit
            finally:
                self.clear()
            try:
                resume, value = work.send, (yield awaited)
            except BaseException as error:
                resume, value = work.throw, error

    def close(self) -> None:
        self._map.close()
        self._path.unlink(missing_ok=True)


def pick_up(path: Path) -> str | None:
    """The URL at which a process ended, if it left one. The file is removed."""
    crumb = b""
    with suppress(OSError):
        crumb = path.read_bytes().partition(b"\0")[0]
        path.unlink()
    return crumb.decode("utf-8", "replace") or None


def new_name() -> str:
    """For the breadcrumb of a worker elsewhere, which keeps it in its own computer's temporary folder."""
    return f"semcrawl-{secrets.token_hex(16)}"


def temporary_path(name: str) -> Path:
    return Path(tempfile.gettempdir(), name)


def pick_up_temporary(name: str) -> str | None:
    return pick_up(temporary_path(name))
