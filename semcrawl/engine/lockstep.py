"""Takes the pages that arrive together through each stage of their work together.

One stage's code and tables then stay in the CPU's caches from page to page, which halves the cost of the short stages.
"""

import asyncio
from bisect import bisect_right
from itertools import accumulate
from types import coroutine

from semcrawl.stages import Result, Stages, finish

LARGEST_BATCH = 24  # more pages gain nothing, and are entered in the frontier later
BATCH_BYTES = 2_000_000  # the trees of a batch are all in memory at once, and nothing else runs during a stage


class Lockstep:
    def __init__(self) -> None:
        self._waiting: list[tuple[asyncio.Future[bool], int]] = []
        self._working = 0
        self._gathering = False

    async def run(self, stages: Stages[Result], size: int) -> Result:
        """Wait for a place in the next batch, and do the work on a page of so many bytes."""
        turn: asyncio.Future[bool] = asyncio.Future()
        self._waiting.append((turn, size))
        self._gather_soon(0)
        alone = await turn
        self._working += 1
        try:
            return finish(stages) if alone else await _taking_turns(stages)
        finally:
            self._working -= 1
            self._gather_soon(0)

    def _gather_soon(self, seen: int) -> None:
        if self._waiting and not self._working and not self._gathering:
            self._gathering = True
            asyncio.get_running_loop().call_soon(self._gather, seen)

    def _gather(self, seen: int) -> None:
        """Start a batch once a turn of the event loop has added nothing to it."""
        self._gathering = False
        if self._working:
            return
        if seen < len(self._waiting) < LARGEST_BATCH:
            self._gather_soon(len(self._waiting))
            return
        totals = list(accumulate(size for _, size in self._waiting[:LARGEST_BATCH]))
        count = max(bisect_right(totals, BATCH_BYTES), 1)
        batch, self._waiting = self._waiting[:count], self._waiting[count:]
        for turn, _ in batch:
            if not turn.cancelled():
                turn.set_result(count == 1)
        self._gather_soon(0)


@coroutine
def _taking_turns(stages: Stages[Result]) -> Stages[Result]:
    """To asyncio, a bare `yield` means: let the other tasks have a turn."""
    return (yield from stages)
