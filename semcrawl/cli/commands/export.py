"""`export`."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semcrawl.cli.app import FolderArgument, app
from semcrawl.cli.filters import with_filters
from semcrawl.cli.output import counted, show_json, tell
from semcrawl.errors import InputError

if TYPE_CHECKING:
    from semcrawl.api.results import PageFilter

_PRINTABLE = ("jsonl", "csv", "rdf", "graphml", "report")
_FORMAT_HELP = "jsonl, csv, parquet, markdown, text, warc, rdf, graphml or report. Default: by the file's name."


@app.command()
@with_filters
def export(
    folder: FolderArgument,
    which: "PageFilter",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Or a new folder, for markdown and text.")
    ] = None,
    format: Annotated[str | None, typer.Option("--format", "-f", metavar="NAME", help=_FORMAT_HELP)] = None,
    every_page: Annotated[bool, typer.Option("--all", help="Every page read, copies too.")] = False,
    segment: Annotated[bool, typer.Option("--segment", help="Put spaces between words (markdown and text).")] = False,
) -> None:
    """Write the pages on the topic, best first, for other tools. By default, print JSON lines."""
    from semcrawl.api import exporting, results

    if every_page:
        which = replace(which, on_topic=None, every_page=True)
    format = exporting.choose_format(output, format)
    chosen = results.page_count(folder, which)
    if output and output != Path("-"):
        written = exporting.export(folder, output, which, format, segment)
        how = "" if output.suffix else f", as {format}"
        tell(f"Wrote {'a report on ' if format == 'report' else ''}{counted(written, 'page')} to {output}{how}.")
        if format == "warc" and written < chosen:
            tell(f"Left out {counted(chosen - written, 'page')} whose body was not kept: see `keep_bodies`.")
    elif format not in _PRINTABLE:
        raise InputError(f"The format {format} cannot be printed. Say with -o where to write it.")
    elif format == "jsonl" and not segment:
        for record in exporting.records(folder, which):
            show_json(record)
    else:
        _print_file(folder, which, format, segment)
    if not chosen:
        tell("No page was chosen." + ("" if every_page else " With --all, pages off the topic count too."))


def _print_file(folder: Path, which: "PageFilter", format: str, segment: bool) -> None:
    from tempfile import TemporaryDirectory

    from semcrawl.api import exporting

    if sys.stdout.isatty():
        raise InputError(f"The format {format} is not for a terminal. Say with -o where to write it.")
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "export")
        exporting.export(folder, path, which, format, segment)
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
