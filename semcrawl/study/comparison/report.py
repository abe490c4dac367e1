"""A comparison as tables and a plot."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from semcrawl.files import printable, replacing
from semcrawl.spreadsheets import write_csv
from semcrawl.study.comparison.grading import Result
from semcrawl.study.comparison.running import Comparison
from semcrawl.study.plotting import chinese_font, figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HEADER = ("strategy", "harvest_at_r", "pages_to_50", "pages_to_80", "pages", "found", "harvest", "recall")
LEGEND = (
    "harvest_at_r: the share of the first R pages that were on the topic, R being the documents to find. "
    "pages_to_50, pages_to_80: the pages until 50% and 80% of R were found; - if the run ended first."
)
PLOT_NAMES = ("comparison.png", "comparison.pdf")  # to look at, and to print
TABLE_NAMES = ("comparison.csv", "curves.csv", "comparison.md")
COLOURS = ("#d62728", "#0072b2", "#009e73", "#e69f00", "#8e44ad", "#56b4e9", "#444444")
DASHES = ("-", "--", ":", "-.")  # for print in grey; with the colours, 28 lines that differ
FIRST_PAGE = 10  # of the plot: before it, one page moves the harvest by a tenth
LEGEND_ROWS = 28
TITLE_LENGTH = 60
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#]")


def table(comparison: Comparison) -> list[list[str | float | None]]:
    """The rows under HEADER, best first. None stands where a recall was never reached."""
    return [
        [
            *(row.name, round(row.harvest_at_r, 3), row.pages_to(0.5), row.pages_to(0.8)),
            *(row.pages, row.found, round(row.harvest, 3), round(row.recall, 3)),
        ]
        for row in comparison.ranking
    ]


def readable_table(comparison: Comparison) -> list[list[str]]:
    return [
        ["-" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in table(comparison)
    ]


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (header, rule, *rows))


def write_tables(comparison: Comparison, folder: Path) -> None:
    summary, curves, page = (folder / name for name in TABLE_NAMES)
    grader = "judgments" if comparison.judged else "own scorer"
    with replacing(summary) as draft:
        rows = ([*row, comparison.relevant, grader] for row in table(comparison))
        write_csv(draft, [*HEADER, "relevant", "graded_by"], rows)
    with replacing(curves) as draft:
        points = ((row.name, *point) for row in comparison.results for point in enumerate(row.curve, 1))
        write_csv(draft, ["strategy", "pages", "found"], points)
    with replacing(page) as draft:
        body = markdown_table(HEADER, ([_plain(name), *rest] for name, *rest in readable_table(comparison)))
        method = "".join(f"- {_plain(line)}\n" for line in comparison.method)
        parts = [f"# {_plain(comparison.topic)}\n", f"{comparison.grading}\n", body, f"{LEGEND}\n", method]
        draft.write_text("\n".join(parts), "utf-8")


def write_plot(comparison: Comparison, path: Path) -> None:
    """Harvest and recall against pages fetched. The legend lists the best first."""
    ranking, chinese = comparison.ranking, chinese_font() is not None
    with figure(path, 13, 6) as drawing:
        from matplotlib.ticker import LogLocator

        harvest, recall = drawing.subplots(1, 2)
        for place, row in enumerate(ranking):
            _draw(harvest, recall, row, place, len(ranking))
        longest = max([2, *(row.pages for row in ranking)])
        for axes, label, gloss in ((harvest, "harvest rate", "收获率"), (recall, "recall", "召回率")):
            if longest > FIRST_PAGE**2:
                axes.set(xscale="log", xlim=(FIRST_PAGE, longest))
                axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
                axes.xaxis.set_major_formatter("{x:,.0f}")
                axes.tick_params(which="minor", labelbottom=False)
            axes.set_ylim(0, 1.02)
            axes.set_ylabel(f"{gloss} {label}" if chinese else label)
            axes.set_xlabel("已抓取页数 pages fetched" if chinese else "pages fetched")
            axes.grid(color="#e5e5e5")
        columns = 1 + (len(ranking) - 1) // LEGEND_ROWS
        drawing.legend(handles=recall.lines, loc="outside right center", ncols=columns, frameon=False, handlelength=3)
        drawing.suptitle(printable(comparison.topic)[:TITLE_LENGTH], fontsize="x-large")
        drawing.supxlabel(textwrap.fill(comparison.grading, 150), fontsize="small")


def _draw(harvest: "Axes", recall: "Axes", row: Result, place: int, count: int) -> None:
    pages, found = np.arange(1, row.pages + 1), np.array(row.curve)
    for axes, shares in ((harvest, found / pages), (recall, found / max(row.relevant, 1))):
        axes.plot(
            pages,
            shares,
            label=row.name,
            color=COLOURS[place % len(COLOURS)],
            linestyle=DASHES[place % len(DASHES)],
            linewidth=1.8 if place else 2.8,
            zorder=2 + count - place,
        )


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
