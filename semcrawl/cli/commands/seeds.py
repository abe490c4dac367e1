"""`seeds`."""

from pathlib import Path
from typing import Annotated

import typer

from semcrawl.cli.app import ConfigArgument, JsonFlag, app
from semcrawl.cli.output import command, counted, shortened, show_json, show_table, tell
from semcrawl.cli.several import SeveralSources


@app.command(cls=SeveralSources)
def seeds(
    config: ConfigArgument,
    searxng: Annotated[
        str | None, typer.Option(metavar="URL", help="A SearXNG instance to search, such as http://localhost:8080.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="FILE...", help="Saved Baidu or Bing results, bookmarks, or lists."),
    ] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", help="How many seeds to give.")] = 30,
    queries: Annotated[int, typer.Option(metavar="N", help="Requests to SearXNG, shared among the keywords.")] = 20,
    min_relevance: Annotated[float, typer.Option(metavar="X", help="Leave out seeds below this relevance.")] = 0.0,
    fetch: Annotated[bool, typer.Option("--fetch", help="Fetch the best, and judge the pages themselves.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.txt", help="Write them to a new seed list.")
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Add them to the configuration.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find and rank pages to start a crawl from."""
    from semcrawl.api.seeding import find_seeds

    found = find_seeds(
        config,
        files or (),
        searxng,
        limit=limit,
        queries=queries,
        min_relevance=min_relevance,
        fetch=fetch,
        out=output,
        add=add,
    )
    if as_json:
        for seed in found.seeds:
            show_json(seed)
    elif found.seeds:
        rows = (
            (f"{seed.score:.2f}", f"{seed.relevance:.2f}", len(seed.sources), shortened(seed.title, 30), seed.url)
            for seed in found.seeds
        )
        show_table(("score", "relevance", "found", "title", "url"), rows)
    for note in found.notes:
        tell(note)
    if not found.seeds:
        tell("No seeds were found, and nothing was written.")
        raise typer.Exit(1)
    if output:
        tell(f'Wrote {counted(len(found.seeds), "seed")} to {output}. Name it under [crawl]: seeds = "{output.name}"')
    if add:
        crawl = command("crawl", config, "--out", f"{Path(config).stem}-crawl")
        tell(f"Added {counted(len(found.added), 'new seed')} to {config}. Crawl it: {crawl}")
    if not (output or add):
        tell("To keep them, run again with --add, or with -o seeds.txt.")
