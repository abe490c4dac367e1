"""Judging through a spreadsheet. One sheet may hold the samples of several crawls, and does not tell them apart."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from semcrawl.api.arguments import Location, listed, opened
from semcrawl.api.labelling import DEFAULT_SIZE, UNFILTERED, assignments, draw_sample, new_seed, page_to_label
from semcrawl.errors import InputError
from semcrawl.store.exports.selection import Selection
from semcrawl.store.labels import DEFAULT_JUDGE, Verdict, labels_by_judge, write_labels
from semcrawl.store.pages import PageFilter
from semcrawl.store.samples import Sample, Source, delete_sample
from semcrawl.study.measuring.judging import judge_name
from semcrawl.study.measuring.precision import describe_sample
from semcrawl.study.measuring.sheet_matching import match_rows
from semcrawl.study.measuring.sheet_reading import read_sheet
from semcrawl.study.measuring.sheet_writing import new_file, write_sheet

Folders = Location | Sequence[Location]


@dataclass(frozen=True, slots=True)
class Imported:
    """Rows of the sheet, by what they said."""

    relevant: int
    irrelevant: int
    unsure: int
    blank: int
    changed: int  # labels that took the place of another by the same judge


def sample(
    folders: Folders,
    output: Location | None = None,
    size: int = DEFAULT_SIZE,
    source: Source = "kept",
    stratified: bool = False,
    which: PageFilter = UNFILTERED,
    seed: int | None = None,
) -> list[Sample]:
    """Draw `size` pages from each crawl, and write them to a new CSV or xlsx file. If that fails, no sample is kept."""
    folders, seed = _distinct(folders), new_seed() if seed is None else seed
    drawn: list[Sample] = []
    with ExitStack() as undoing, ExitStack() as writing:
        draft = writing.enter_context(new_file(Path(output))) if output else None
        for folder in folders:
            drawn.append(draw_sample(folder, size, source, stratified, which, seed))
            undoing.callback(_forget, folder, drawn[-1])
        if draft:
            tasks = assignments(folders)
            origin = " | ".join(dict.fromkeys(map(_origin, folders, drawn)))
            write_sheet(draft, (page_to_label(*task.places[0]) for task in tasks), {tasks[0].id: origin})
        writing.close()
        undoing.pop_all()
    return drawn


def _origin(folder: Location, drawn: Sample) -> str:
    with opened(folder) as database:
        files = ", ".join(Selection(database, drawn.which).provenance.input_files)
    return f"This sheet holds {describe_sample(drawn)}; from {files or 'no files'}"


def _forget(folder: Location, drawn: Sample) -> None:
    with opened(folder) as database:
        delete_sample(database, drawn.id)


def write_disputes(folders: Folders, output: Location) -> int:
    """Write the pages on which judges disagree, with what each said. `import_labels` reads it back with `settle`."""
    tasks = [task for task in assignments(_distinct(folders), settle=True) if not task.done]
    if not tasks:
        raise InputError("The judges disagree on no page, or every disagreement is settled.")
    notes = {task.id: "; ".join(f"{judge}: {said}" for judge, said in task.verdicts.items()) for task in tasks}
    with new_file(Path(output)) as draft:
        return write_sheet(draft, (page_to_label(*task.places[0]) for task in tasks), notes)


def import_labels(folders: Folders, sheet: Location, judge: str = DEFAULT_JUDGE, settle: bool = False) -> Imported:
    """Read a judged sheet. If any row is wrong, nothing is imported. A blank leaves an earlier label as it is."""
    name = judge_name(judge, settle)
    with _all_opened(_distinct(folders)) as databases:
        rows = read_sheet(Path(sheet))
        changed = 0
        for database, verdicts in zip(databases, match_rows(databases, rows), strict=True):
            before = labels_by_judge(database).get(name, {})
            write_labels(database, name, verdicts)
            changed += len(before.items() - labels_by_judge(database).get(name, {}).items())
    counts: Counter[Verdict | None] = Counter(row.verdict for row in rows)
    return Imported(counts["relevant"], counts["irrelevant"], counts["unsure"], counts[None], changed)


def _distinct(folders: Folders) -> list[Path]:
    return list({Path(folder).resolve(): Path(folder) for folder in listed(folders)}.values())


@contextmanager
def _all_opened(folders: Sequence[Path]) -> Iterator[list[sqlite3.Connection]]:
    with ExitStack() as stack:
        yield [stack.enter_context(opened(folder)) for folder in folders]
