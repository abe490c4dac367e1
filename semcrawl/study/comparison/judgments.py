"""Reads outside judgments: a list of the URLs on the topic, or a table with a label or a document for each."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import parsing, printable, read_text, table_separator
from semcrawl.study.measuring.sheet_reading import VERDICTS
from semcrawl.text import fold
from semcrawl.urls import identity, seed_url

LIMIT_MB = 50
SEPARATORS = "\t,;|，； "
SNIFFED_ROWS = 50
BORDERLINE = "?"
DOCUMENT = "document"  # the column in which copies of one text share a name
LABEL_COLUMNS = {"relevant", "relevance", "label", "on_topic", "on topic", "judgment", "相关", "是否相关", "标签"}
LABELS = VERDICTS | {"": "irrelevant"}
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)

Rows = list[tuple[int, list[str]]]  # each with its line's number


@dataclass(frozen=True)
class Judgments:
    """URLs are identities. All other URLs are off the topic."""

    documents: Mapping[str, str]  # of each URL on the topic; copies share one
    borderline: frozenset[str] = frozenset()  # these count neither for nor against

    @cached_property
    def relevant(self) -> int:
        return len(set(self.documents.values()))


def read_judgments(path: Path) -> Judgments:
    above, rows = _split(path, read_text(path, LIMIT_MB))
    place = _address_column(rows[0][1])
    header = [fold(cell) for cell in above]
    column = _verdict_column(path, header, rows, place)
    verdicts: dict[str, str | None] = {}
    for line, cells in rows:
        url = seed_url(cells[place]) if place is not None and any(cells[place : place + 1]) else None
        if url is None:
            raise InputError(f"{path}, line {line}: there is no web address here. Mend or delete the line.")
        cell = "yes" if column is None else fold("".join(cells[column : column + 1]))
        if column is not None and header[column : column + 1] == [DOCUMENT]:
            verdict = cell or None
        elif cell in LABELS:
            verdict = {"relevant": identity(url), "irrelevant": None, "unsure": BORDERLINE}[LABELS[cell]]
        else:
            raise InputError(f"{path}, line {line}: “{printable(cell[:40])}” is no label. Write 1, 0 or ?.")
        if verdicts.setdefault(identity(url), verdict) != verdict:
            raise InputError(f"{path}, line {line}: {url} was judged otherwise further up. Keep one of the two lines.")
    documents = {url: verdict for url, verdict in verdicts.items() if verdict and verdict != BORDERLINE}
    if not documents:
        raise InputError(f"{path} judges no page to be on the topic. Mark those that are with 1.")
    return Judgments(documents, frozenset(url for url, verdict in verdicts.items() if verdict == BORDERLINE))


def _split(path: Path, text: str) -> tuple[list[str], Rows]:
    """The last row above the first address, and the rows from there on."""
    sniffed = islice((line.strip(" \n") for line in io.StringIO(text) if _ADDRESS.search(line)), SNIFFED_ROWS)
    separator = table_separator(list(sniffed), SEPARATORS) or "\t"
    with parsing(path, "CSV", "Save it as CSV."):
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    rows = [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("# ")]
    first = next((place for place, (_, cells) in enumerate(rows) if _address_column(cells) is not None), None)
    if first is None:
        raise InputError(f"{path} holds no web address. Put one on each line, such as https://example.org/page.")
    return rows[first - 1][1] if first else [], rows[first:]


def _address_column(cells: list[str]) -> int | None:
    return next((place for place, cell in enumerate(cells) if _ADDRESS.fullmatch(cell)), None)


def _verdict_column(path: Path, header: list[str], rows: Rows, addresses: int | None) -> int | None:
    """None for a plain list."""
    for names in ({"relevant"}, {DOCUMENT}, LABEL_COLUMNS):
        if named := [place for place, name in enumerate(header) if name in names]:
            return named[0]
    others = {place for _, cells in rows for place, cell in enumerate(cells) if cell} - {addresses}
    labelled = [
        place for place in others if all(fold("".join(cells[place : place + 1])) in LABELS for _, cells in rows)
    ]
    if others and len(labelled) != 1:
        raise InputError(
            f"{path}: it is not clear which column holds the labels. Head it `relevant`, and fill it with 1, 0 or ?. "
            "Or list only the addresses that are on the topic."
        )
    return labelled[0] if labelled else None
