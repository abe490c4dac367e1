"""The report on a crawl's precision: the figures, what they speak of, and what to doubt."""

import sqlite3
from dataclasses import asdict, dataclass

from semcrawl.store.exports.selection import Selection
from semcrawl.store.pages import PageFilter
from semcrawl.store.samples import Sample
from semcrawl.study.measuring.evidence import Evidence, gather_evidence
from semcrawl.study.measuring.intervals import Estimate
from semcrawl.study.measuring.judging import Agreement, agreements
from semcrawl.study.measuring.survey import UNLABELLED, Survey

THRESHOLDS = tuple(tenths / 10 for tenths in range(10))
LEAST_REPRESENTED = 0.95  # pages that no label speaks for may widen an interval by five points unremarked
LEAST_LABELS = 10  # a row with fewer is too rough to recommend
LEAST_GAIN = 0.02  # in F1; less is noise, and not worth a change


@dataclass(frozen=True, slots=True)
class ThresholdRow:
    threshold: float
    pages: int  # at or above it
    labelled: int  # of those
    precision: float | None
    low: float | None
    high: float | None
    recall: Estimate | None  # among the fetched pages; None unless all of them were sampled from
    f1: float | None


@dataclass(frozen=True, slots=True)
class PrecisionReport:
    precision: float | None  # leaving out unsure pages; None if no kept page has a definite label
    low: float | None
    high: float | None
    exact: bool
    labelled: int  # kept or not
    labelled_kept: int
    unsure: int  # among the kept
    unsure_as_relevant: Estimate | None
    unsure_as_irrelevant: Estimate | None
    population: str
    kept: int
    fetched: int
    recall: Estimate | None
    harvest_rate: Estimate | None  # the share of the fetched pages that are relevant
    harvest_rate_kept: float | None  # the share that are relevant and kept
    thresholds: list[ThresholdRow]
    recommended_threshold: float
    agreement: list[Agreement]
    disputed: int
    needs_fresh_sample: bool
    warnings: list[str]
    strategy: str
    random_seed: int  # the crawl's; each sample has its own
    topic: str
    topic_version: int
    threshold: float
    input_files: list[str]
    samples: list[Sample]


def report_precision(database: sqlite3.Connection, sample_id: int | None = None) -> PrecisionReport:
    evidence = gather_evidence(database, sample_id)
    origin = Selection(database, evidence.scope).provenance
    survey, threshold = evidence.survey, evidence.threshold
    fetched = len(survey.relevance)
    from_fetched = any(sample.source == "fetched" for sample in evidence.samples)
    whole = survey.represented(0) >= (LEAST_REPRESENTED if from_fetched else 1) * fetched
    shown = sorted({threshold, *(value for value in THRESHOLDS if whole or from_fetched or value > threshold)})
    rows = [_row(survey, value, whole) for value in shown]
    now, estimate = rows[shown.index(threshold)], survey.precision(threshold)
    doubts = _reasons_for_fresh_sample(evidence, now.pages, whole or not from_fetched)
    return PrecisionReport(
        precision=now.precision,
        low=now.low,
        high=now.high,
        exact=bool(estimate and estimate.exact),
        labelled=int((survey.verdicts != UNLABELLED).sum()),
        labelled_kept=now.labelled,
        unsure=int((survey.judged("unsure") & (survey.relevance >= threshold)).sum()),
        unsure_as_relevant=survey.precision(threshold, unsure="relevant"),
        unsure_as_irrelevant=survey.precision(threshold, unsure="irrelevant"),
        population=f"the {now.pages:,} pages kept at relevance {threshold:g} or more{_conditions(evidence.scope)}, "
        "copies counted once",
        kept=now.pages,
        fetched=fetched,
        recall=now.recall,
        harvest_rate=survey.precision(0) if whole else None,
        harvest_rate_kept=None if now.precision is None else now.precision * now.pages / fetched,
        thresholds=rows,
        recommended_threshold=_recommend(rows, now),
        agreement=agreements(database),
        disputed=evidence.disputed,
        needs_fresh_sample=bool(doubts),
        warnings=doubts + _unfinished_work(evidence, now),
        strategy=origin.strategy,
        random_seed=origin.random_seed,
        topic=origin.topic,
        topic_version=origin.topic_version,
        threshold=threshold,
        input_files=origin.input_files,
        samples=evidence.samples,
    )


def _row(survey: Survey, threshold: float, whole: bool) -> ThresholdRow:
    above = survey.relevance >= threshold
    counts = int(above.sum()), int((above & (survey.verdicts != UNLABELLED)).sum())
    precision, recall = survey.precision(threshold), survey.recall(threshold) if whole else None
    if not precision:
        return ThresholdRow(threshold, *counts, None, None, None, recall, None)
    f1 = _harmonic_mean(precision.value, recall.value) if recall else None
    return ThresholdRow(threshold, *counts, precision.value, precision.low, precision.high, recall, f1)


def _harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


def _recommend(rows: list[ThresholdRow], now: ThresholdRow) -> float:
    """The threshold with the best F1. Where recall is unknown, the relevant pages kept now stand for all of them."""
    found_now = (now.precision or 0) * now.pages

    def merit(row: ThresholdRow) -> float:
        # At 0 every page is kept, whatever it says: F1 favours that only while a crawl has met little else.
        if not row.threshold or row.precision is None or (row is not now and row.labelled < LEAST_LABELS):
            return 0
        if row.f1 is not None:
            return row.f1
        if row.threshold < now.threshold or not found_now:
            return 0
        return _harmonic_mean(row.precision, min(1, row.precision * row.pages / found_now))

    best = max(rows, key=lambda row: (merit(row), -abs(row.threshold - now.threshold)))
    return best.threshold if merit(best) >= merit(now) + LEAST_GAIN else now.threshold


def _conditions(scope: PageFilter) -> str:
    chosen = {name: value for name, value in asdict(scope).items() if value is not None and value is not False}
    words = [
        f"{len(value):,} chosen pages" if name == "url_ids" else f"{name.replace('_', ' ')} {value}"
        for name, value in chosen.items()
    ]
    return f" ({', '.join(words)})" if words else ""


def _reasons_for_fresh_sample(evidence: Evidence, kept: int, rest_represented: bool) -> list[str]:
    reasons = []
    if evidence.tuned:
        reasons.append(
            "These labels were used for tuning, or the topic was changed after they were given, so the figures may "
            "flatter it. Before you publish them, draw a fresh sample; if few pages lack a label, crawl further first."
        )
    represented = evidence.survey.represented(evidence.threshold)
    if represented < LEAST_REPRESENTED * kept:
        reasons.append(
            f"The labels do not represent the pages: {kept - represented:,} of the {kept:,} kept now lie outside "
            "every labelled sample or stratum, and the interval is widened to allow for them. "
            "Finish labelling, or draw a fresh sample."
        )
    elif not rest_represented:
        reasons.append("The labels do not represent all the fetched pages, so recall is unknown. Draw a fresh sample.")
    return reasons


def _unfinished_work(evidence: Evidence, now: ThresholdRow) -> list[str]:
    notes = [
        f"Sample {sample.id} has labels for {sample.labelled:,} of its {sample.size:,} pages. The figures hold if the "
        "rest were left by chance, and not because they were hard."
        for sample in evidence.samples
        if sample.labelled < sample.size
    ]
    if evidence.disputed:
        notes.append(
            f"The judges disagree on {evidence.disputed:,} of the pages, which count as unsure until you settle them "
            "with `semcrawl label --settle`."
        )
    if now.precision is None:
        notes.append("No kept page has a definite label. Sample from the kept pages, or stratify.")
    return notes


def describe_sample(sample: Sample) -> str:
    design = f"stratified in {len(sample.strata)}" if len(sample.strata) > 1 else "simple"
    return (
        f"sample {sample.id}: {sample.size:,} of {sample.population:,} {sample.source} pages, {design}, "
        f"seed {sample.seed}, topic version {sample.topic_version}, threshold {sample.threshold:g}"
    )
