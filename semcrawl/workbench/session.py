"""What one running workbench holds: its folder, its crawl and its downloads. All that matters is on disk."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Thread
from typing import Any, Literal, Self

from semcrawl.api.crawling import CrawlOptions
from semcrawl.api.drafts import Draft, Outliner, SavedDraft
from semcrawl.api.topic_files import find_target
from semcrawl.api.workspace import Workspace, editable_config, is_locked, read_workspace
from semcrawl.errors import InputError, SemcrawlError
from semcrawl.settings import Config
from semcrawl.workbench import background
from semcrawl.workbench.background import Child, Report

Activity = Literal["idle", "starting", "running", "stopping", "elsewhere"]


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = read_workspace(folder).folder
        self.outliner = Outliner()
        self.saves: list[SavedDraft] = []  # that can be undone, oldest first
        self._crawl: Child | None = None
        self._free_at = 0  # the last fetch when the folder was last found unlocked
        self._writing = RLock()
        self._held = ExitStack()

    def __enter__(self) -> Self:
        self.downloads = Path(self._held.enter_context(TemporaryDirectory(prefix="semcrawl-")))
        self._keeper = Child(background.keep_ready, self.folder)
        self._held.callback(self._keeper.close)
        Thread(target=self._prepare_topic_view, daemon=True).start()
        return self

    def _prepare_topic_view(self) -> None:
        with suppress(SemcrawlError):  # there may be no topic yet, and the view itself shows any fault
            self.outliner.outline(self.config, Draft())

    def __exit__(self, *_: object) -> None:
        self._held.close()

    @property
    def workspace(self) -> Workspace:
        return read_workspace(self.folder)

    @property
    def config(self) -> Config:
        """As its file now is or, where there is none, as the crawl recorded it."""
        return find_target(self.workspace.config or self.folder).config

    @property
    def report(self) -> Report:
        return self._crawl.report if self._crawl else Report()

    def activity(self, workspace: Workspace) -> Activity:
        if (crawl := self._crawl) and crawl.running:
            return "stopping" if crawl.stopping else "running" if crawl.report.progress else "starting"
        # The lock is tried only after new fetches, so that an idle workbench cannot be in the way of a crawl's start.
        if workspace.last_fetch != self._free_at and is_locked(self.folder):
            return "elsewhere"
        self._free_at = workspace.last_fetch
        return "idle"

    def figure(self, name: str) -> Any:
        """One of `background.FIGURES`: exact while nothing crawls, and else up to a few seconds old."""
        now, ready = self.workspace, self._keeper.report
        recent = ready.counted and ready.counted.topic_version == now.topic_version and self.activity(now) != "idle"
        return ready.figures[name] if recent or ready.counted == now else background.FIGURES[name](self.folder)

    @contextmanager
    def editing(self) -> Iterator[Path]:
        """The configuration, for one change at a time."""
        with self._writing:
            yield editable_config(self.workspace)

    def start_crawl(self, retry_failed: bool) -> None:
        with self.editing() as config:
            workspace = self.workspace
            if self.activity(workspace) != "idle":
                raise InputError("A crawl is running in this folder already.")
            options = CrawlOptions(strategy=workspace.strategy, retry="failed" if retry_failed else ())
            self._crawl = Child(background.crawl, config, self.folder, options)
            self._held.callback(self._crawl.close)

    def pause_crawl(self) -> None:
        if self._crawl:
            self._crawl.stop()
