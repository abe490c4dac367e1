"""`crawl`, `demo` and `refresh`."""

from pathlib import Path
from typing import Annotated

import typer

from semcrawl.cli.app import ConfigArgument, FolderArgument, JsonFlag, app
from semcrawl.cli.output import tell

Out = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The crawl's folder, new or to resume.")]
Minutes = Annotated[float | None, typer.Option(metavar="N", help="Time limit of this run.")]
Delay = Annotated[float | None, typer.Option(metavar="SECONDS", help="Between requests to one host.")]
Replay = Annotated[Path | None, typer.Option(metavar="WARC", help="Read pages from this file, offline.")]
Live = Annotated[bool, typer.Option("--live", help="Use the network for a crawl that was read from an archive.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Processes that fetch and read pages.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Never render pages in a browser.")]


@app.command()
def crawl(
    config: ConfigArgument,
    out: Out,
    strategy: Annotated[str | None, typer.Option(metavar="NAME", help="How links are valued.")] = None,
    max_pages: Annotated[int | None, typer.Option(metavar="N", help="Pages to fetch, over all runs.")] = None,
    max_minutes: Minutes = None,
    delay: Delay = None,
    replay: Replay = None,
    live: Live = False,
    workers: Workers = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the workers on this Ray cluster.")] = None,
    no_browser: NoBrowser = False,
    retry: Annotated[
        list[str] | None, typer.Option(metavar="CAUSE", help="Try failed URLs again: 'failed', or a cause from status.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Go on with another topic name or strategy.")] = False,
) -> None:
    """Crawl a topic, or resume a crawl."""
    from semcrawl.api.crawling import Crawler
    from semcrawl.cli.watching import watch_crawl

    crawler = Crawler(
        config,
        out,
        strategy=strategy,
        max_pages=max_pages,
        max_minutes=max_minutes,
        delay=delay,
        replay=replay,
        live=live,
        workers=workers,
        ray=ray,
        browser=False if no_browser else None,
        retry=retry or (),
        force=force,
    )
    raise typer.Exit(watch_crawl(crawler, out))


@app.command()
def demo(out: Out = Path("semcrawl-demo")) -> None:
    """Crawl a small bundled site, offline."""
    from semcrawl.api.crawling import Crawler
    from semcrawl.api.demonstration import prepare_demo
    from semcrawl.cli.watching import watch_crawl

    config = prepare_demo(out)
    tell(f"Crawling a small model-written web, offline, for the topic in {config}.")
    raise typer.Exit(watch_crawl(Crawler(config, out), out))


@app.command()
def refresh(
    folder: FolderArgument,
    max_requests: Annotated[int, typer.Option(metavar="N", help="This run's budget.")] = 1000,
    max_minutes: Minutes = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Network settings, if not from the crawl's own file.")
    ] = None,
    delay: Delay = None,
    replay: Replay = None,
    live: Live = False,
    workers: Workers = None,
    no_browser: NoBrowser = False,
    as_json: JsonFlag = False,
) -> None:
    """Revisit pages that may have changed, and follow their new links."""
    from semcrawl.api.refreshing import Refresher
    from semcrawl.cli.watching import watch_refresh

    refresher = Refresher(
        folder,
        config,
        max_requests,
        max_minutes=max_minutes,
        delay=delay,
        replay=replay,
        live=live,
        workers=workers,
        browser=False if no_browser else None,
    )
    raise typer.Exit(watch_refresh(refresher, folder, as_json))
