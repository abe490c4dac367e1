"""Puts reports on precision into words and tables."""

from collections.abc import Mapping

from semcrawl.api.labelling import Agreement, Estimate, PrecisionReport, ThresholdRow, describe_sample
from semcrawl.cli.output import show, show_table

UNKNOWN = "-"


def describe_agreement(pair: Agreement) -> str:
    kappa = "is undefined" if pair.kappa is None else f"= {pair.kappa:.2f}"
    return f"{' and '.join(pair.judges)} agree on {pair.agreed:,} of {pair.pages:,} pages; Cohen's κ (kappa) {kappa}"


def show_report(report: PrecisionReport) -> None:
    facts = [("population", report.population), ("labelled", f"{report.labelled_kept:,} of them")]
    if report.unsure:
        facts += [
            ("unsure", f"{report.unsure:,}, left out above"),
            ("with them as relevant", _estimate(report.unsure_as_relevant)),
            ("as not relevant", _estimate(report.unsure_as_irrelevant)),
        ]
    if report.recall:
        facts.append(("recall", f"{_estimate(report.recall)} of the relevant pages fetched"))
    read = f"{report.fetched:,} distinct pages read"
    if report.harvest_rate:
        facts.append(("harvest rate", f"{_estimate(report.harvest_rate)} of the {read} are relevant"))
    elif report.harvest_rate_kept is not None:
        facts.append(("harvest rate", f"{report.harvest_rate_kept:.3f} of the {read} are kept and relevant"))
    facts += [("judges", describe_agreement(pair)) for pair in report.agreement]
    show_table(("precision", _figure(report.precision, report.low, report.high, report.exact)), facts)
    show()
    show_table(("threshold", "pages", "n", "precision", "95% interval", "recall", "F1"), map(_row, report.thresholds))
    best = report.recommended_threshold
    advice = "keep it at {:g}." if best == report.threshold else "set threshold = {:g} under [topic], and rescore."
    show(f"\nRecommended threshold: {advice.format(best)}")
    if not report.recall:
        show("For recall, and for lower thresholds, sample with --from fetched --stratified.")
    show()
    _show_origin(report)


def show_comparison(reports: Mapping[str, PrecisionReport]) -> None:
    """Precision by crawl and threshold. At threshold 0 it is the harvest rate."""
    columns = [{row.threshold: row for row in report.thresholds} for report in reports.values()]
    thresholds = sorted({threshold for column in columns for threshold in column})
    rows = [(f"{threshold:g}", *(_cell(column.get(threshold)) for column in columns)) for threshold in thresholds]
    show("Precision of the pages at or above each relevance threshold, with its 95% interval.")
    show("n counts the labelled pages; those labelled unsure are left out of the figures.\n")
    show_table(("threshold", *reports), rows)
    for name, report in reports.items():
        show(f"\n{name}: {report.fetched:,} distinct pages read, {report.kept:,} kept")
        if report.unsure:
            show(
                f"With the {report.unsure:,} unsure among the kept as relevant: {_estimate(report.unsure_as_relevant)}"
            )
            show(f"With them as not relevant: {_estimate(report.unsure_as_irrelevant)}")
        _show_origin(report)


def _show_origin(report: PrecisionReport) -> None:
    show(f"Topic {report.topic}, version {report.topic_version}, threshold {report.threshold:g}")
    show(f"Files: {', '.join(report.input_files) or 'none'}")
    for sample in report.samples:
        show(f"From {describe_sample(sample)}")
    for warning in report.warnings:
        show(f"Warning: {warning}")


def _estimate(estimate: Estimate | None) -> str:
    return _figure(estimate.value, estimate.low, estimate.high, estimate.exact) if estimate else UNKNOWN


def _figure(value: float | None, low: float | None, high: float | None, exact: bool) -> str:
    if value is None:
        return "unknown"
    return f"{value:.3f} (exact: a full census)" if exact else f"{value:.3f} (95% interval {low:.3f} to {high:.3f})"


def _interval(row: ThresholdRow) -> str:
    if row.precision is None:
        return UNKNOWN
    return "exact" if row.labelled == row.pages else f"{row.low:.2f}-{row.high:.2f}"


def _row(row: ThresholdRow) -> list[str]:
    shares = (row.precision, row.recall.value if row.recall else None, row.f1)
    precision, recall, f1 = (UNKNOWN if share is None else f"{share:.2f}" for share in shares)
    return [f"{row.threshold:g}", f"{row.pages:,}", f"{row.labelled:,}", precision, _interval(row), recall, f1]


def _cell(row: ThresholdRow | None) -> str:
    if row is None or row.precision is None:
        return f"{UNKNOWN} n={row.labelled if row else 0}"
    return f"{row.precision:.2f} ({_interval(row)}) n={row.labelled}"
