"""Brings a stored crawl up to date."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypedDict, Unpack

from semcrawl.api.arguments import ConfigLike, Location, opened
from semcrawl.api.crawling import Crawler
from semcrawl.api.topic_files import config_of, recorded_config
from semcrawl.engine.control import StopReason
from semcrawl.engine.refresh.ledger import Tally
from semcrawl.engine.refresh.run import run_refresh
from semcrawl.errors import InputError
from semcrawl.store.status import Status

MAX_REQUESTS = 1000  # as many as a crawl's pages by default


class RefreshOptions(TypedDict, total=False):
    """They take the place of the configuration's settings."""

    max_minutes: float | None
    delay: float | None
    replay: Location | None
    workers: int | None
    browser: bool | None
    live: bool


@dataclass(frozen=True, slots=True)
class RefreshSummary:
    reason: StopReason  # MAX_PAGES if the requests are spent
    started_at: datetime  # as `since`, it selects what this refresh found new or changed
    tally: Tally
    status: Status


class Refresher(Crawler):
    """A refresh that runs in a thread of its own. With no `config`, the file that the crawl last ran with is read."""

    _keeps_to_archive = False  # it has nothing new, and may be older than the pages of an earlier refresh

    def __init__(
        self,
        folder: Location,
        config: ConfigLike | None = None,
        max_requests: int = MAX_REQUESTS,
        **options: Unpack[RefreshOptions],
    ) -> None:
        if max_requests < 1:
            raise InputError(f"A refresh cannot make {max_requests} requests. Give 1 or more.")
        with opened(folder) as database:
            if not (config or options.get("replay") or recorded_config(database, Path(folder))):
                raise InputError(
                    f"The configuration of the crawl in {folder} is in no file that can be found, and a crawl does "
                    "not store its delays and proxy. Name a configuration: --config FILE, or config= in Python."
                )
            super().__init__(config or config_of(database, Path(folder)), folder, **options)
        self.max_requests, self.tally = max_requests, Tally()
        self.started_at = datetime.now(UTC)

    async def _work(self) -> StopReason:
        return await run_refresh(self.config, self.folder, self._control, self.max_requests, self.tally)

    def summary(self) -> RefreshSummary:
        """Run to the end."""
        ended = self.wait()
        return RefreshSummary(ended.reason, self.started_at, self.tally, ended.status)


def refresh(
    folder: Location,
    config: ConfigLike | None = None,
    max_requests: int = MAX_REQUESTS,
    **options: Unpack[RefreshOptions],
) -> RefreshSummary:
    """Revisit the pages that are most likely to bring something new, and follow their new links."""
    return Refresher(folder, config, max_requests, **options).summary()
