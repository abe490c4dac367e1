"""Shows a crawl or a refresh while it runs, and what it came to."""

import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.api.crawling import Crawler, Progress, StopReason, Summary
from semcrawl.api.results import dead_seeds
from semcrawl.cli.explaining import describe_dead_seed, describe_failures, mention_extras
from semcrawl.cli.output import command, counted, shortened, show, show_json, tell

if TYPE_CHECKING:
    from semcrawl.api.refreshing import Refresher, RefreshSummary

LOG_EVERY = 10.0  # seconds between lines of progress, where standard error is no terminal
NEWS_EVERY = 3.0  # seconds; each look reads the database
INTERRUPTED = 130

_ENDINGS = {
    StopReason.MAX_ON_TOPIC: "The max_on_topic budget is spent. Raise it to go on.",
    StopReason.MAX_MINUTES: "The time budget is spent. Run the same command to go on.",
    StopReason.HOSTS_WAITING: "The hosts that are left are failing, have asked us to stay away, or have had their "
    "max_pages_per_host. Run the same command later to go on.",
    StopReason.OFFLINE: "No server answers, so the network may be down. Run the same command to go on.",
    StopReason.STOPPED: "Stopped, with everything stored. Run the same command to go on.",
}
_CRAWL_ENDINGS = _ENDINGS | {
    StopReason.FRONTIER_EMPTY: "No URL is left to fetch. Add seeds to go on.",
    StopReason.MAX_PAGES: "The page budget is spent. To go on, run the same command with a higher --max-pages.",
}
_REFRESH_ENDINGS = _ENDINGS | {
    StopReason.FRONTIER_EMPTY: "Every page was revisited, and every new link followed.",
    StopReason.MAX_PAGES: "The requests are spent. Run the same command to go on, or raise --max-requests.",
}


def watch_crawl(crawler: Crawler, folder: Path) -> int:
    """Run a crawl to its end, and return the exit code."""
    named: set[str] = set()

    def name_dead_seeds() -> None:
        for seed in dead_seeds(crawler.folder):
            if seed.url not in named:
                named.add(seed.url)
                tell(describe_dead_seed(seed))

    _follow(crawler, lambda: _progress_line(crawler.progress), name_dead_seeds)
    summary = crawler.wait()
    name_dead_seeds()
    _summarise_crawl(summary, folder)
    return _exit_code(summary.reason, failed=not summary.status.pages)


def watch_refresh(refresher: "Refresher", folder: Path, as_json: bool) -> int:
    tally, budget = refresher.tally, refresher.max_requests
    _follow(refresher, lambda: f"{tally.requests:,}/{budget:,} requests, {tally.new_on_topic:,} new on topic")
    summary = refresher.summary()
    if as_json:
        show_json({"reason": summary.reason, "started_at": summary.started_at.isoformat(), **asdict(tally)})
    else:
        _summarise_refresh(summary, folder)
    answered = tally.unchanged or tally.changed or tally.gone or tally.moved or tally.new
    return _exit_code(summary.reason, failed=bool(tally.failed and not answered))


def _exit_code(reason: StopReason, failed: bool) -> int:
    return INTERRUPTED if reason is StopReason.STOPPED else int(failed or reason is StopReason.OFFLINE)


def _follow(crawler: Crawler, progress: Callable[[], str], tell_news: Callable[[], None] = lambda: None) -> None:
    """Start a run, and show its progress until it ends. Ctrl-C stops it."""
    try:
        for note in crawler.start().notes:
            tell(note)
        last_line = last_news = time.monotonic()
        ended = False
        while not ended:
            line, now = progress(), time.monotonic()
            if sys.stderr.isatty():
                print(line, end="", file=sys.stderr, flush=True)
            elif now - last_line >= LOG_EVERY:
                last_line = now
                tell(line)
            ended = crawler.join(0.25)
            if sys.stderr.isatty():
                print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=ended)
            if now - last_news >= NEWS_EVERY:
                last_news = now
                tell_news()
    except KeyboardInterrupt:
        tell("\nStopping. Everything fetched is being stored.")
        crawler.stop()


def _progress_line(progress: Progress) -> str:
    if not progress.max_pages:  # no figures have come yet
        return "Starting."
    if progress.offline:
        return f"{progress.fetched:,} pages. No server answers: waiting for the network to come back."
    return (
        f"{progress.fetched:,}/{progress.max_pages:,} pages, {progress.on_topic:,} on topic, "
        f"harvest {progress.harvest_rate:.0%}, {progress.pages_per_second:,.1f} pages/s"
    )


def _summarise_crawl(summary: Summary, folder: Path) -> None:
    status, progress = summary.status, summary.progress
    if not status.pages and summary.reason is not StopReason.STOPPED:
        tell(f"The crawl read no page. {describe_failures(status) or 'The seeds lead only to empty sitemaps.'}")
        tell("Mend the seeds or the settings, then run the same command with --retry failed.")
        return
    this_run = f" This run: {counted(progress.fetched_now, 'page')} in {progress.seconds:,.1f} s."
    show(
        f"{status.topic}: {status.on_topic:,} on topic of {counted(status.fetched, 'page')} fetched "
        f"(harvest rate {status.harvest_rate:.0%}).{this_run if progress.fetched_now else ''}"
    )
    if summary.best:
        show("\nBest pages:")
        for page in summary.best:
            show(f"  {page.relevance:.2f}  {shortened(page.title) or '(no title)'}  {page.url}")
        show()
    queued = f"{counted(status.queued, 'URL')} still queued. " if status.queued else ""
    for line in (queued + _CRAWL_ENDINGS[summary.reason], describe_failures(status), *mention_extras(status, folder)):
        if line:
            tell(line)
    if summary.best:
        tell(f"\nLook at the pages:  {command('ui', folder)}")
        tell(f"Save them:          {command('export', folder, '-o', 'pages.csv')}")
        tell(f"Measure precision:  {command('sample', folder, '-o', 'sample.csv')}")
    else:
        tell(f"No page was on topic. See how near they came: {command('export', folder, '--all')}")


def _summarise_refresh(summary: "RefreshSummary", folder: Path) -> None:
    tally = summary.tally
    show(
        f"{summary.status.topic}: {counted(tally.new, 'new page')}, {tally.new_on_topic:,} on topic, "
        f"in {counted(tally.requests, 'request')}."
    )
    show(
        f"Revisited: {tally.changed:,} changed, {tally.unchanged:,} unchanged, {tally.gone:,} gone, "
        f"{tally.moved:,} redirected, {tally.failed:,} failed."
    )
    for line in (_REFRESH_ENDINGS[summary.reason], *mention_extras(summary.status, folder)):
        tell(line)
    if tally.failed:
        tell(f"Pages that failed keep their stored text. For the causes: {command('status', folder)}")
    if tally.new or tally.changed:
        since = summary.started_at.isoformat(timespec="milliseconds")
        tell(f"Next: {command('export', folder, '--since', since, '-o', 'new.jsonl')}")
