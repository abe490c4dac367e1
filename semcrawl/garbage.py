"""Python's cycle collector, set for a process that is semcrawl's own. A user's program keeps its settings."""

import atexit
import gc

YOUNG_OBJECTS = 50_000  # pages and topics are many objects and hardly any cycles


def collect_seldom() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # the last collection would look through every module for nothing
