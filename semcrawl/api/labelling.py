"""Draws samples, records what judges say, and estimates precision. All of it works beside a running crawl."""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import get_args

from semcrawl.api.arguments import Location, opened
from semcrawl.errors import InputError
from semcrawl.store import labels as stored
from semcrawl.store.labels import DEFAULT_JUDGE, RULING, SettledLabel, Verdict
from semcrawl.store.pages import PageFilter
from semcrawl.store.samples import Sample, Source, find_sample, page_key, read_members, read_samples
from semcrawl.study.measuring import sampling
from semcrawl.study.measuring.intervals import Estimate
from semcrawl.study.measuring.judging import Agreement, PageToJudge, agreements, judge_name, page_to_judge
from semcrawl.study.measuring.plot import plot_precision
from semcrawl.study.measuring.precision import PrecisionReport, ThresholdRow, describe_sample, report_precision

# What the faces take from the layers below.
__all__ = ["DEFAULT_JUDGE", "Agreement", "Estimate", "PageToJudge", "PrecisionReport", "ThresholdRow", "Verdict"]
__all__ += ["describe_sample", "plot_precision"]

DEFAULT_SIZE = 200
SEEDS = 1_000_000  # few enough digits to copy by hand
UNFILTERED = PageFilter()


@dataclass(frozen=True, slots=True)
class NextPage:
    page: PageToJudge | None  # None when nothing is left
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Assignment:
    """A page that awaits a judge, or did."""

    id: str  # as in sheets
    places: list[tuple[Location, int]]  # each crawl that drew it, with its URL id there
    done: bool
    verdicts: dict[str, Verdict]  # by judge; given only to settle a disagreement


@contextmanager
def _opened_by_name(folder: Location) -> Iterator[sqlite3.Connection]:
    """Open one crawl of perhaps several, and name it in any complaint."""
    with opened(folder) as database:
        try:
            yield database
        except InputError as error:
            raise InputError(f"{folder}: {error}") from None


def new_seed() -> int:
    return secrets.randbelow(SEEDS)


def draw_sample(
    folder: Location,
    size: int = DEFAULT_SIZE,
    source: Source = "kept",
    stratified: bool = False,
    which: PageFilter = UNFILTERED,
    seed: int | None = None,
) -> Sample:
    """Draw a random sample of documents, and store it with the crawl. Without a seed, one is chosen and recorded."""
    if size < 1 or source not in get_args(Source) or not 0 <= (seed or 0) < 2**63:
        raise InputError("A sample needs a size of 1 or more, the source kept or fetched, and a seed below 2^63.")
    with _opened_by_name(folder) as database:
        seed = new_seed() if seed is None else seed
        return find_sample(database, sampling.draw_sample(database, size, source, stratified, which, seed))


def samples(folder: Location) -> list[Sample]:
    """Oldest first."""
    with opened(folder) as database:
        return read_samples(database)


def assignments(
    folders: Sequence[Location], judge: str = DEFAULT_JUDGE, sample: int | None = None, settle: bool = False
) -> list[Assignment]:
    """The pages of each crawl's sample, by default its newest; or with `settle`, those on which judges disagree.

    A page that several crawls drew stands once, and the order does not tell which drew it.
    """
    found: dict[str, Assignment] = {}
    for folder in folders:
        with _opened_by_name(folder) as database:
            by_judge = stored.labels_by_judge(database)
            done = by_judge.get(judge_name(judge, settle), {})
            if settle:
                settled = stored.settled_labels(database)
                url_ids = [url_id for url_id, label in settled.items() if label.disputed or url_id in done]
            else:
                url_ids = [member.url_id for member in read_members(database, find_sample(database, sample).id)]
            for url_id in url_ids:
                _, key = page_key(database, url_id)
                said = {
                    name: labels[url_id] for name, labels in by_judge.items() if name != RULING and url_id in labels
                }
                earlier = found.get(key) or Assignment(key, [], True, said if settle else {})
                places = [*earlier.places, (folder, url_id)]
                found[key] = replace(earlier, places=places, done=earlier.done and url_id in done)
    # An id is a hash, so this order is as good as a random one.
    return [found[key] for key in (sorted(found) if len(folders) > 1 else found)]


def next_to_label(
    folder: Location, judge: str = DEFAULT_JUDGE, sample: int | None = None, settle: bool = False
) -> NextPage:
    """The first of a judge's `assignments` that has no label yet."""
    tasks = assignments([folder], judge, sample, settle)
    left = [task for task in tasks if not task.done]
    page = replace(page_to_label(*left[0].places[0]), verdicts=left[0].verdicts) if left else None
    return NextPage(page, len(tasks) - len(left), len(tasks))


def page_to_label(folder: Location, url_id: int) -> PageToJudge:
    """Any page, with its whole text and without its score."""
    with opened(folder) as database:
        return page_to_judge(database, url_id)


def set_label(
    folder: Location, url_id: int, verdict: Verdict, judge: str = DEFAULT_JUDGE, settle: bool = False
) -> None:
    """Label any page. One that no sample drew counts for itself alone, so choosing pages biases no figure."""
    if verdict not in get_args(Verdict):
        raise InputError(f"{verdict!r} is no label. Give one of: {', '.join(get_args(Verdict))}.")
    with opened(folder) as database:
        stored.write_labels(database, judge_name(judge, settle), {page_to_judge(database, url_id).fetch_id: verdict})


def undo_label(folder: Location, url_id: int, judge: str = DEFAULT_JUDGE, settle: bool = False) -> None:
    with opened(folder) as database:
        stored.delete_label(database, judge_name(judge, settle), url_id)


def settled_labels(folder: Location) -> dict[int, SettledLabel]:
    """One verdict a page, by URL id: the ruling, or what all its judges said."""
    with opened(folder) as database:
        return stored.settled_labels(database)


def precision(folder: Location, sample: int | None = None) -> PrecisionReport:
    """Estimate from all samples that still speak for the pages, or from one. Raises InputError if none has labels."""
    with _opened_by_name(folder) as database:
        return report_precision(database, sample)


def agreement(folder: Location) -> list[Agreement]:
    """Cohen's κ for each two judges."""
    with opened(folder) as database:
        return agreements(database)
