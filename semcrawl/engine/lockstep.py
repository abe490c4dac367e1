"""Takes the pages that arrive together through each stage of their work together.

One stage's code and tables then stay in the CPU's caches from page to page, which halves the cost of the short stages.
"""

import asyncio
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from semcrawl.engine.breadcrumb import Breadcrumb
from semcrawl.outcomes import Outcome
from semcrawl.stages import Stages
from semcrawl.visits import Visit

LARGEST_BATCH = 24  # more pages gain nothing, and are entered in the frontier later
BATCH_BYTES = 2_000_000  # the trees of a batch are all in memory at once, and nothing else runs during a stage


class _Page(NamedTuple):
    url: str
    size: int
    stages: Stages[Visit]
    visit: asyncio.Future[Visit]


class Lockstep:
    def __init__(self) -> None:
        self.breadcrumb: Breadcrumb | None = None
        self._waiting: list[_Page] = []
        self._task: asyncio.Task[None] | None = None

    def run(self, url: str, size: int, stages: Stages[Visit]) -> asyncio.Future[Visit]:
        """Do the work on a page of so many bytes, in the next batch that has room."""
        self._waiting.append(page := _Page(url, size, stages, asyncio.Future()))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())
        return page.visit

    async def _work(self) -> None:
        while self._waiting:
            batch = await self._next_batch()
            while batch := [page for page in batch if not (page.visit.cancelled() or self._advance(page))]:
                if len(batch) > 1:
                    await asyncio.sleep(0)  # the requests in flight go on

    async def _next_batch(self) -> list[_Page]:
        """It is complete once a turn of the event loop has added nothing to it."""
        seen = 0
        while seen < len(self._waiting) and seen < LARGEST_BATCH:
            seen = len(self._waiting)
            await asyncio.sleep(0)
        totals = list(accumulate(page.size for page in self._waiting[:LARGEST_BATCH]))
        count = max(bisect_right(totals, BATCH_BYTES), 1)
        batch, self._waiting = self._waiting[:count], self._waiting[count:]
        return batch

    def _advance(self, page: _Page) -> bool:
        """Do one stage, and say whether it was the last."""
        if self.breadcrumb:
            self.breadcrumb.leave(page.url)
        try:
            next(page.stages)
            return False
        except StopIteration as end:
            page.visit.set_result(end.value)
        except BaseException as error:  # a native library's panic is no Exception, and costs one page all the same
            page.visit.set_result(Visit(Outcome.UNREADABLE, repr(error)))
        finally:
            if self.breadcrumb:
                self.breadcrumb.clear()
        return True
