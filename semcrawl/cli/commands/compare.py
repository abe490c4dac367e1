"""`compare` and `strategies`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from semcrawl.cli.app import ConfigArgument, JsonFlag, app
from semcrawl.cli.output import show, show_json, show_table, tell


@app.command()
def compare(
    config: ConfigArgument,
    replay: Annotated[Path | None, typer.Option(metavar="WARC", help="The pages that every strategy crawls.")] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option("--strategy", "-s", metavar="NAMES", help="Such as bfs,shark. Default: all."),
    ] = None,
    max_pages: Annotated[int | None, typer.Option(metavar="N", help="Pages that each strategy may fetch.")] = None,
    judgments: Annotated[
        Path | None, typer.Option(metavar="FILE", help="URLs judged on topic or not. Default: semcrawl's own scorer.")
    ] = None,
    stop_at: Annotated[
        float | None, typer.Option(metavar="RECALL", help="With judgments: end each run at this recall, such as 0.8.")
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="PARTS", help="Add rows without lexicon, ontology or a signal; a+b drops both at once."),
    ] = None,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="For the tables and the plot.")] = Path(
        "comparison"
    ),
    as_json: JsonFlag = False,
) -> None:
    """Run strategies over the same archived pages, and write a table and a plot."""
    from semcrawl.api import comparing

    found = comparing.compare(
        config,
        replay,
        strategies=strategy or (),
        without=without or (),
        max_pages=max_pages,
        judgments=judgments,
        stop_at=stop_at,
        out=out,
        report=tell,
    )
    if as_json:
        for row in comparing.table(found):
            show_json(dict(zip(comparing.HEADER, row, strict=True)))
    else:
        show_table(comparing.HEADER, comparing.readable_table(found))
    (tell if as_json else show)(f"\n{found.grading}\n{comparing.LEGEND}")
    tell(f"The results are in {out}.")


@app.command()
def strategies(as_json: JsonFlag = False) -> None:
    """List the strategies, with their parameters and defaults."""
    from semcrawl.api import comparing

    for strategy in comparing.strategies():
        if as_json:
            show_json(strategy)
            continue
        show(f"{strategy.name:<18} {strategy.summary}")
        if strategy.parameters:
            show(" " * 19 + ", ".join(f"{name} = {json.dumps(value)}" for name, value in strategy.parameters.items()))
