"""Runs a coroutine for a caller that waits, in a thread of its own: a notebook's thread has a loop already."""

from collections.abc import Coroutine
from concurrent.futures import Future, wait
from threading import Event, Thread
from typing import Any, TypeVar

from semcrawl.api.crawling import POLL
from semcrawl.engine.run import run_in_new_loop

Result = TypeVar("Result")


def run_aside(work: Coroutine[Any, Any, Result], cancel: Event | None = None) -> Result:
    """Ctrl-C ends the wait at once, which it would not with an executor; or it sets `cancel`, which the work heeds."""
    future = Future[Result]()

    def run() -> None:
        try:
            future.set_result(run_in_new_loop(work))
        except BaseException as error:
            future.set_exception(error)

    thread = Thread(target=run, name="semcrawl", daemon=True)
    thread.start()
    try:
        while not wait([future], POLL).done:
            pass
    finally:
        if cancel:
            cancel.set()
            thread.join()
    return future.result()
