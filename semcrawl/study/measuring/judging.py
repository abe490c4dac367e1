"""Judges: their names, what they are shown of a page, and how far they agree."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from semcrawl.errors import InputError
from semcrawl.store.labels import RULING, Verdict, labels_by_judge
from semcrawl.store.parts import later_texts
from semcrawl.store.samples import page_key

LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class PageToJudge:
    """All of its text, and nothing of its score."""

    id: str  # as in sheets
    url_id: int
    fetch_id: int
    url: str
    title: str
    text: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by judge; given only to settle a disagreement


def page_to_judge(database: sqlite3.Connection, url_id: int) -> PageToJudge:
    row = database.execute(
        """SELECT url, title, text FROM pages JOIN urls ON id = url_id JOIN documents USING (fetch_id)
           JOIN texts USING (fetch_id) WHERE url_id = ?""",
        [url_id],
    ).fetchone()
    if not row:
        raise InputError(f"This crawl has no page with the number {url_id}.")
    url, title, text = row
    fetch_id, key = page_key(database, url_id)
    whole = "\n".join([text, *(part for _, part in later_texts(database, url_id) if part)])
    return PageToJudge(key, url_id, fetch_id, url, title, whole)


def judge_name(typed: str, settle: bool = False) -> str:
    """The name under which labels are stored."""
    if settle:
        return RULING
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A judge's name needs 1 to {LONGEST_NAME} printable characters.")
    return name


@dataclass(frozen=True, slots=True)
class Agreement:
    judges: tuple[str, str]
    pages: int  # that both labelled
    agreed: int
    kappa: float | None  # Cohen's; None if both gave one and the same verdict throughout


def agreements(database: sqlite3.Connection) -> list[Agreement]:
    """For each two judges who labelled some of the same pages. Rulings do not change it."""
    judges = {judge: labels for judge, labels in labels_by_judge(database).items() if judge != RULING}
    found = []
    for (first, ones), (second, others) in combinations(judges.items(), 2):
        if pairs := [(ones[url_id], others[url_id]) for url_id in ones.keys() & others.keys()]:
            found.append(Agreement((first, second), len(pairs), sum(a == b for a, b in pairs), cohen_kappa(pairs)))
    return found


def cohen_kappa(pairs: Sequence[tuple[Verdict, Verdict]]) -> float | None:
    ones, others = (Counter(side) for side in zip(*pairs, strict=True))
    observed = sum(one == other for one, other in pairs) / len(pairs)
    expected = sum(count * others[verdict] for verdict, count in ones.items()) / len(pairs) ** 2
    return (observed - expected) / (1 - expected) if expected < 1 else None
