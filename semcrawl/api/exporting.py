"""Writes a crawl's pages to files that other tools open."""

import os
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semcrawl.api.arguments import Location, opened
from semcrawl.api.results import ON_TOPIC
from semcrawl.api.topic_files import recorded_config
from semcrawl.errors import InputError, did_you_mean
from semcrawl.files import read_text, replacing
from semcrawl.store.database import DATABASE_NAME, LOCK_NAME, get_meta, holds_crawl, snapshot
from semcrawl.store.exports import corpus, graphml, rdf, tables
from semcrawl.store.exports.selection import Selection
from semcrawl.store.pages import EVERY_PAGE, PageFilter
from semcrawl.store.search.index import INDEX_NAME
from semcrawl.store.topics import current_version, stored_settings
from semcrawl.study.measuring.sheet_writing import is_sheet

__all__ = ["EVERY_PAGE", "FOLDER_FORMATS", "FORMATS", "choose_format", "export", "records"]

# Each format, with the endings of a name that imply it.
FORMATS: dict[str, tuple[str, ...]] = {
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "parquet": (".parquet",),
    "markdown": (),
    "text": (),
    "warc": (".warc", ".warc.gz"),
    "rdf": (".ttl",),
    "graphml": (".graphml",),
    "report": (".html", ".htm"),
}
FOLDER_FORMATS = ("markdown", "text")
_OTHER_NAMES = {"md": "markdown", "txt": "text", "turtle": "rdf"} | {
    ending[1:]: name for name, endings in FORMATS.items() for ending in endings
}
# JSON lines under such a name would open in no program that the name suggests.
_MISLEADING = (".xlsx", ".xls", ".tsv", ".md", ".rdf", ".owl", ".xml", ".gexf", ".pdf", ".docx", ".gz", ".zip")


def choose_format(to: Location | None, format: str | None = None) -> str:
    """The format that was named, or else the one that the file's name implies, or else JSON lines."""
    listed = ", ".join(FORMATS)
    if format is not None:
        if (name := _OTHER_NAMES.get(format.lower(), format.lower())) not in FORMATS:
            raise InputError(f"There is no format {format}.{did_you_mean(name, FORMATS)} The formats are: {listed}.")
        return name
    lowered = str(to or "").lower()
    for name, endings in FORMATS.items():
        if lowered.endswith(endings):
            return name
    if lowered.endswith(_MISLEADING):
        raise InputError(
            f"{to} implies a format that semcrawl does not write. Name a .csv file for Excel, a .ttl file for RDF, "
            f"or choose with --format: {listed}."
        )
    return "jsonl"


def export(
    folder: Location, to: Location, which: PageFilter = ON_TOPIC, format: str | None = None, segment: bool = False
) -> int:
    """Write pages, best first, and return their number. If it fails, what stood at `to` is left as it was.

    The formats "markdown" and "text" fill a new or empty folder, and with `segment` put spaces between words.
    """
    format, target = choose_format(to, format), Path(to)
    if segment and format not in FOLDER_FORMATS:
        raise InputError("Only a folder of pages can be segmented. Add --format text or --format markdown.")
    _refuse_crawl_files(target)
    with opened(folder) as database, snapshot(database):
        _refuse_users_work(target, database, Path(folder))
        selection = Selection(database, which)
        if format in FOLDER_FORMATS:
            with corpus.new_folder(target) as draft:
                return corpus.write_corpus(selection, draft, format == "markdown", segment)
        with replacing(target) as draft:
            return _write(format, selection, draft, folder)


def records(folder: Location, which: PageFilter = ON_TOPIC) -> Iterator[dict[str, Any]]:
    """What a JSON lines export would hold."""
    with opened(folder) as database, snapshot(database):
        selection = Selection(database, which)
        yield from map(selection.record, selection.pages())


def _write(format: str, selection: Selection, path: Path, folder: Location) -> int:
    if format == "warc":
        from semcrawl.store.exports.warc import write_warc

        return write_warc(selection, path)
    if format == "report":
        from semcrawl.store.exports.report import write_report

        return write_report(selection, path, _measured(folder))
    writers = {
        "jsonl": tables.write_json_lines,
        "csv": tables.write_sheet,
        "parquet": tables.write_parquet,
        "rdf": rdf.write_rdf,
        "graphml": graphml.write_graphml,
    }
    return writers[format](selection, path)


def _measured(folder: Location) -> object | None:
    from semcrawl.api.labelling import precision

    try:
        return precision(folder)
    except InputError:  # no sample has labels
        return None


def _refuse_crawl_files(target: Path) -> None:
    real = Path(os.path.realpath(target))
    if real.name.lower().startswith((DATABASE_NAME, LOCK_NAME, INDEX_NAME)) and holds_crawl(real.parent):
        raise InputError(f"{target} is part of a crawl, and was left as it is. Choose another name.")


def _refuse_users_work(target: Path, database: sqlite3.Connection, folder: Path) -> None:
    """An export replaces an earlier one, but a slip of the name must not cost a topic, an archive or labels."""
    if not target.is_file():
        return
    topic, _ = stored_settings(database, current_version(database).version)
    config = recorded_config(database, folder)
    inputs = [config, *topic.ontologies, *topic.lexicons, topic.vectors, topic.refinements]
    if target.suffix.lower() == ".toml" or any(path and path.is_file() and path.samefile(target) for path in inputs):
        raise InputError(f"{target} is one of a topic's files, and was left as it is. Choose another name.")
    if (archive := get_meta(database, "replay")) and Path(archive).is_file() and target.samefile(archive):
        raise InputError(f"{target} is the archive that this crawl was read from, and was left. Choose another name.")
    if config and re.search(rf"""["'/\\]{re.escape(target.name)}["']""", read_text(config)):
        raise InputError(f"{target} is named in {config}, perhaps for its seeds, and was left. Choose another name.")
    if is_sheet(target):
        raise InputError(f"{target} is a sample's sheet, which may hold labels, and was left. Choose another name.")
