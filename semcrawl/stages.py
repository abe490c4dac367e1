"""Work on one page, written as a generator that yields between its stages.

A crawl takes many pages through each stage in turn (see `engine.lockstep`). Everything else just calls `finish`.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Stages: TypeAlias = Generator[None, None, Result]


def finish(stages: Stages[Result]) -> Result:
    try:
        while True:
            next(stages)
    except StopIteration as end:
        result: Result = end.value
        return result
