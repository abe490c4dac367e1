"""Results go to standard output and messages to standard error. Crawled text never steers the terminal."""

import codecs
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence
from typing import Any
from unicodedata import east_asian_width

from semcrawl.json_lines import json_line

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def show(text: str = "") -> None:
    print(_CONTROLS.sub(" ", text))


def tell(text: str = "") -> None:
    sys.stdout.flush()  # where both streams go to one log, they keep their order
    print(_CONTROLS.sub(" ", text), file=sys.stderr, flush=True)


def show_json(value: Any) -> None:
    print(json_line(value, readable=codecs.lookup(sys.stdout.encoding).name == "utf-8"))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns that are never wrapped or cut, so that URLs can be copied and lines searched."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        show("  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip())


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(character) in "WF") for character in text)


def shortened(text: str, length: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def command(*words: object) -> str:
    """A semcrawl command, quoted so that it can be pasted into this system's shell."""
    parts = ["semcrawl", *map(str, words)]
    if sys.platform == "win32":
        return subprocess.list2cmdline(parts)
    return " ".join(part if re.fullmatch(r"[\w./:=@%+,-]+", part) else shlex.quote(part) for part in parts)
