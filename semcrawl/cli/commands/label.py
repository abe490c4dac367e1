"""`label`."""

from pathlib import Path
from typing import Annotated

import typer

from semcrawl.cli.app import app
from semcrawl.cli.output import command, counted, show, tell
from semcrawl.errors import InputError


@app.command()
def label(
    paths: Annotated[
        list[Path], typer.Argument(metavar="DIR... [FILE]", help="The crawls, and the judged CSV or xlsx file.")
    ],
    judge: Annotated[str, typer.Option(metavar="NAME", help="Each judge's labels are kept apart.")] = "default",
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The sample to be asked about; by default the newest.")
    ] = None,
    settle: Annotated[bool, typer.Option("--settle", help="Give the last word where judges disagree.")] = False,
) -> None:
    """Read a judged sample back, or judge it here, page by page."""
    from semcrawl.api import labelling, sheets
    from semcrawl.cli.asking import ask
    from semcrawl.cli.figures import describe_agreement

    paths = sorted(paths, key=Path.is_file)  # the sheet may be named first
    if paths[0].is_file():
        raise InputError(f"Name the crawl's folder too: {command('label', 'DIR', paths[0])}")
    folders = paths if len(paths) == 1 or paths[-1].is_dir() else paths[:-1]
    if folders is paths:
        tasks = labelling.assignments(folders, judge, sample, settle)
        if settle and not tasks:
            tell("The judges disagree on no page.")
            return
        done = ask(tasks, judge, settle)
        show(f"Labelled {done:,} of {counted(len(tasks), 'page')}.")
        if done < len(tasks):
            tell("Run the same command to go on.")
    else:
        read = sheets.import_labels(folders, paths[-1], judge, settle)
        done = read.relevant + read.irrelevant + read.unsure
        show(
            f"Imported {counted(done, 'label')}: {read.relevant:,} relevant, {read.irrelevant:,} not relevant, "
            f"{read.unsure:,} unsure. {counted(read.blank, 'row')} left blank."
        )
        if read.changed:
            tell(f"That changed {counted(read.changed, 'earlier label')}. For a second judge, use --judge NAME.")
        if not done:
            tell(f"Fill in the column `relevant`, and save {paths[-1]} before it is read.")
    for folder in folders:
        for pair in labelling.agreement(folder):
            show((f"{folder}: " if len(folders) > 1 else "") + describe_agreement(pair))
    if disputed := sum(not task.done for task in labelling.assignments(folders, settle=True)):
        tell(f"The judges disagree on {counted(disputed, 'page')}. To settle: {command('label', *folders, '--settle')}")
    if done:
        tell(f"For the figures, run: {command('precision', *folders)}")
