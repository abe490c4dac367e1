"""`sample`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from semcrawl.cli.app import app
from semcrawl.cli.filters import with_filters
from semcrawl.cli.output import command, counted, tell
from semcrawl.errors import InputError

if TYPE_CHECKING:
    from semcrawl.api.results import PageFilter


@app.command()
@with_filters
def sample(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Several crawls give one blind sheet.")],
    which: "PageFilter",
    size: Annotated[int, typer.Option("--size", "-n", min=1, metavar="N", help="Pages from each crawl.")] = 200,
    source: Annotated[
        Literal["kept", "fetched"], typer.Option("--from", help="The pages on the topic, or all that were read.")
    ] = "kept",
    stratified: Annotated[bool, typer.Option("--stratified", help="Draw from every band of relevance.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, metavar="N", help="By default a new one, which is kept.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A new .csv or .xlsx file to judge in.")
    ] = None,
    disputed: Annotated[bool, typer.Option("--disputed", help="Instead, the pages on which judges disagree.")] = False,
) -> None:
    """Draw a random sample of pages to judge."""
    from semcrawl.api import labelling, sheets

    if disputed:
        if not output:
            raise InputError(f"--disputed needs -o FILE. To settle here, run: {command('label', *folders, '--settle')}")
        tell(f"Wrote {counted(sheets.write_disputes(folders, output), 'page')} to {output}.")
        tell(f"Fill in the column `relevant`, then run: {command('label', *folders, output, '--settle')}")
        return
    for drawn in sheets.sample(folders, output, size, source, stratified, which, seed):
        census = " That is all of them, so the figures will be exact." if drawn.size == drawn.population else ""
        tell(f"Drew {labelling.describe_sample(drawn)}.{census}")
    if output:
        tell(
            f"In {output}, fill in the column `relevant` with 1, 0 or ?. Then run: {command('label', *folders, output)}"
        )
    else:
        tell(f"To judge it, run: {command('label', *folders)}")
