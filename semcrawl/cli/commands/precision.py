"""`precision`."""

from pathlib import Path
from typing import Annotated

import typer

from semcrawl.cli.app import JsonFlag, app
from semcrawl.cli.output import command, show_json, tell


@app.command()
def precision(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Several crawls are set side by side.")],
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this sample; by default all that still hold.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the table, as .png, .svg or .pdf.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Estimate precision from the labelled samples, with a 95% interval and a table by threshold."""
    from semcrawl.api import labelling
    from semcrawl.cli.figures import show_comparison, show_report

    reports = [labelling.precision(folder, sample) for folder in folders]
    names = [report.strategy for report in reports]
    if len(set(names)) < len(names):
        names = [f"{name} ({folder})" for name, folder in zip(names, folders, strict=True)]
    named = dict(zip(names, reports, strict=True))
    if as_json:
        for report in reports:
            show_json(report)
            for warning in report.warnings:
                tell(warning)
    elif len(reports) == 1:
        show_report(reports[0])
        tell(f"\nTo improve the topic with these labels: {command('suggest', *folders)}")
    else:
        show_comparison(named)
    if plot:
        labelling.plot_precision(named, plot)
        tell(f"Wrote {plot}.")
