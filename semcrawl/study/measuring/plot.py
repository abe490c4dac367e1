"""Draws precision against the relevance threshold, for one crawl or several."""

from collections.abc import Mapping
from pathlib import Path

from semcrawl.study.measuring.precision import PrecisionReport, describe_sample
from semcrawl.study.plotting import figure


def plot_precision(reports: Mapping[str, PrecisionReport], path: str | Path) -> None:
    with figure(path) as drawing:
        axes = drawing.subplots()
        for name, report in reports.items():
            rows = [row for row in report.thresholds if row.precision is not None]
            thresholds = [row.threshold for row in rows]
            label = name if len(reports) > 1 else "precision"
            (line,) = axes.plot(thresholds, [row.precision or 0 for row in rows], marker="o", label=label)
            limits = [row.low or 0 for row in rows], [row.high or 0 for row in rows]
            axes.fill_between(thresholds, *limits, color=line.get_color(), alpha=0.15, linewidth=0)
            if len(reports) == 1:
                if recalls := [(row.threshold, row.recall.value) for row in report.thresholds if row.recall]:
                    axes.plot(*zip(*recalls, strict=True), marker="s", linestyle="--", label="recall")
                axes.axvline(report.threshold, color="grey", linestyle=":", label="threshold in use")
        topics = ", ".join(dict.fromkeys(report.topic for report in reports.values()))
        axes.set(xlabel="relevance threshold", ylabel="share, with 95% interval", ylim=(0, 1.02), title=topics)
        axes.grid(alpha=0.3)
        axes.legend()
        sources = [
            f"{name}: topic version {report.topic_version}, threshold {report.threshold:g}, n = {report.labelled}; "
            f"{'; '.join(map(describe_sample, report.samples))}\n{', '.join(report.input_files)}"
            for name, report in reports.items()
        ]
        drawing.supxlabel("\n".join(sources), fontsize=6, color="grey", wrap=True)
