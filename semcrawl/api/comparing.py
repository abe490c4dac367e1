"""Lists strategies, and compares them on the pages of an archive."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from semcrawl.api.arguments import ConfigLike, Location, as_config, listed
from semcrawl.api.aside import run_aside
from semcrawl.config import override, require_seeds
from semcrawl.errors import InputError
from semcrawl.files import split_words
from semcrawl.frontier.strategies import find_strategy, strategy_names
from semcrawl.study.comparison.contenders import line_up
from semcrawl.study.comparison.judgments import read_judgments
from semcrawl.study.comparison.report import (
    HEADER,
    LEGEND,
    PLOT_NAMES,
    TABLE_NAMES,
    readable_table,
    table,
    write_plot,
    write_tables,
)
from semcrawl.study.comparison.running import Comparison, Report, run_comparison
from semcrawl.study.plotting import chinese_font

__all__ = ["HEADER", "LEGEND", "readable_table", "table"]  # what the command line takes from the layer below


@dataclass(frozen=True, slots=True)
class StrategyInfo:
    name: str
    summary: str
    parameters: Mapping[str, Any]  # with their defaults


def strategies() -> list[StrategyInfo]:
    """The built-in strategies, and then the installed plug-ins."""
    return [_describe(name) for name in strategy_names()]


def _describe(name: str) -> StrategyInfo:
    try:
        strategy = find_strategy(name, {})
    except InputError as error:  # one broken plug-in must not hide the rest
        return StrategyInfo(name, str(error), {})
    return StrategyInfo(name, (strategy.__doc__ or "").strip().partition("\n")[0], dict(strategy.defaults))


def compare(
    config: ConfigLike,
    replay: Location | None = None,
    *,
    strategies: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
    max_pages: int | None = None,
    judgments: Location | None = None,
    stop_at: float | None = None,
    out: Location | None = None,
    report: Report = lambda _: None,
) -> Comparison:
    """Crawl the WARC file `replay` with each strategy, by default all, and write tables and a plot into `out`.

    Each entry of `without` adds rows with "lexicon", "ontology" or a strategy's signal switched off. With
    `judgments`, a run ends at the recall `stop_at`, or when it has found everything. `report`, such as `print`,
    is given progress and notes.
    """
    settings = override(override(as_config(config), "crawl", max_pages=max_pages), "network", replay=replay)
    if settings.network.replay is None:
        raise InputError("A comparison needs the same pages for every strategy. Name a WARC file with --replay.")
    if stop_at is not None and not (judgments and 0 < stop_at <= 1):
        raise InputError("--stop-at needs --judgments, and a recall above 0 and up to 1, such as 0.8.")
    require_seeds(settings)
    contenders = line_up(settings, _names(strategies) or strategy_names(), _names(without))
    truth = read_judgments(Path(judgments)) if judgments else None
    can_plot, notes = False, list[str]()
    if out is not None:
        _check_writable(Path(out))
        can_plot, notes = _check_plot(settings.topic.name)
    for note in notes:  # now, while it costs nothing to stop and install something
        report(note)

    cancel = Event()
    comparison = run_aside(run_comparison(settings, contenders, truth, stop_at or 1, report, cancel), cancel)
    if not any(result.urls for result in comparison.results):
        raise InputError(
            f"No page could be read from the seeds, such as {settings.crawl.seeds[0]}, in {settings.network.replay}. "
            "Under [crawl], give seeds that the archive holds."
        )
    for note in comparison.notes:
        report(note)
    comparison.notes.extend(notes)
    if out is not None:
        write_tables(comparison, Path(out))
        for name in PLOT_NAMES if can_plot else ():
            write_plot(comparison, Path(out, name))
    return comparison


def _names(given: str | Iterable[str]) -> list[str]:
    return [name for entry in listed(given) for name in split_words(entry)]


def _check_writable(folder: Path) -> None:
    """Before the runs, which may take minutes."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder for the tables and the plot.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (*TABLE_NAMES, *PLOT_NAMES):
            if (folder / name).exists():
                (folder / name).open("ab").close()
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be written ({error.strerror}). Close it if it is open, or choose another folder."
        ) from None


def _check_plot(title: str) -> tuple[bool, list[str]]:
    try:
        legible = chinese_font() or title.isascii()
    except InputError as error:  # the tables are worth having without it
        return False, [f"There will be tables, but no plot. {error}"]
    return True, [] if legible else ["No Chinese font was found for the plot. Install one, such as Noto Sans CJK."]
