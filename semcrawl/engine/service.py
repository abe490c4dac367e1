"""The far side of a pool: one worker that takes jobs and returns visits as messages, in a process or a Ray actor."""

import asyncio
import faulthandler
import os
from collections.abc import Callable
from pathlib import Path

from semcrawl.engine.breadcrumb import Breadcrumb
from semcrawl.engine.messages import Outbox, decode, encode
from semcrawl.engine.placement import make_worker
from semcrawl.engine.pool import HEARTBEAT, SILENT_BEATS
from semcrawl.errors import SemcrawlError
from semcrawl.garbage import collect_seldom
from semcrawl.outcomes import Outcome
from semcrawl.records import Document
from semcrawl.topic import Topic
from semcrawl.visits import Job, Visit


def _warm_up(topic: Topic) -> None:
    """Build the topic's tables now, or the first request would take so long that its host would count as slow."""
    text = "，".join(term.term for term in topic.terms[:3])
    topic.score(Document(text=text))
    topic.glance([text])


class Service:
    """Every message that it sends is a list of numbered visits, or the error that kept it from starting."""

    def __init__(self, breadcrumb: Path, send: Callable[[bytes], None]) -> None:
        self._breadcrumb = Breadcrumb(breadcrumb)
        self._send = send
        self._outbox: Outbox[tuple[int, Visit]] = Outbox(send)
        self._tasks: set[asyncio.Task[None]] = set()

    async def serve(self, setup: bytes) -> None:
        """Start the worker, and give signs of life until cancelled. Jobs may come after the first."""
        try:
            config, stored_topic = decode(setup)
            topic = Topic.from_json(stored_topic)
            self._worker = make_worker(config, topic)
            self._worker.lockstep.breadcrumb = self._breadcrumb
            _warm_up(topic)
            collect_seldom()
            try:
                await self._beat()
            finally:
                for task in self._tasks:
                    task.cancel()
                await asyncio.gather(*self._tasks, return_exceptions=True)
                await self._worker.aclose()
        except SemcrawlError as error:
            self._send(encode(error))
        finally:
            self._breadcrumb.close()

    async def _beat(self) -> None:
        with Path(os.devnull).open("wb") as nowhere:
            while True:
                # This watchdog needs no interpreter lock, so it ends a hung worker whose coordinator is gone.
                faulthandler.dump_traceback_later(2 * SILENT_BEATS * HEARTBEAT, exit=True, file=nowhere)
                self._send(encode([]))
                await asyncio.sleep(HEARTBEAT)

    def accept(self, message: bytes) -> None:
        for number, job in decode(message):
            task = asyncio.create_task(self._run(number, job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _run(self, number: int, job: Job) -> None:
        try:
            visit = await self._breadcrumb.follow(job.url, self._worker.run(job))
        except BaseException as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            # A native library's panic is no Exception, and the job must still be answered.
            visit = Visit(Outcome.UNREADABLE, repr(error))
        self._outbox.put((number, visit))
