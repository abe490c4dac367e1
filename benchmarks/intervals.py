"""How often the 95% interval holds the true figure, with the shared judgments playing the judge.

`python -m benchmarks.intervals` scores every page of each web, and draws 2,000 seeded samples of 50 a task and design.
"""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from benchmarks.kept_pages import BORDERLINE, TESTWEB, documents, judgments
from semcrawl.config import load_config
from semcrawl.study.measuring.sampling import choose, stratify
from semcrawl.study.measuring.survey import CODES, Survey
from semcrawl.topic import build_topic

SAMPLES, SIZE = 2000, 50
Z = 1.959964


def wilson_width(share: float, size: int) -> float:
    return 2 * Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)


def populations() -> Iterator[tuple[str, float, np.ndarray, np.ndarray]]:
    """For each task its name, its threshold, and the relevance and true verdict of each distinct page."""
    for web in ("campus", "portal", "wiki"):
        pages = list({(page.title, page.text): page for page in documents(web)}.values())
        for task in sorted((TESTWEB / "tasks").glob(f"{web}-*.toml")):
            topic, judged = build_topic(load_config(task).topic), judgments(task.stem)
            said = [{None: "irrelevant", BORDERLINE: "unsure"}.get(judged.get(page.url), "relevant") for page in pages]
            relevance = np.array([topic.score(page).relevance for page in pages])
            yield task.stem, topic.threshold, relevance, np.array([CODES[verdict] for verdict in said])


def surveys(relevance: np.ndarray, truth: np.ndarray, threshold: float | None) -> Iterator[Survey]:
    """Stratified, if a threshold is given."""
    strata, placed = stratify(relevance, SIZE, threshold)
    for seed in range(SAMPLES):
        chosen, verdicts = choose(strata, placed, seed), np.zeros_like(truth)
        verdicts[chosen] = truth[chosen]
        yield Survey(relevance, placed, verdicts)


def coverage(estimates: list, census) -> float:
    return float(
        np.mean([bool(found) and found.low - 1e-9 <= census.value <= found.high + 1e-9 for found in estimates])
    )


def measure(threshold: float, relevance: np.ndarray, truth: np.ndarray) -> list[float]:
    census = Survey(relevance, np.zeros_like(truth), truth)
    precision, kept = census.precision(threshold), relevance >= threshold
    assert precision.exact and precision.low == precision.value == precision.high
    simple, widths = [], []
    for survey in surveys(relevance[kept], truth[kept], None):
        simple.append(found := survey.precision(threshold))
        definite = int((survey.judged("relevant") | survey.judged("irrelevant")).sum())
        widths.append((found.high - found.low) / wilson_width(found.value, definite))
    stratified = [survey.precision(threshold) for survey in surveys(relevance[kept], truth[kept], threshold)]
    fetched = [
        (survey.precision(threshold), survey.recall(threshold), survey.precision(0))
        for survey in surveys(relevance, truth, threshold)
    ]
    truths = precision, census.recall(threshold), census.precision(0)
    return [
        *(precision.value, coverage(simple, precision), max(widths), coverage(stratified, precision)),
        *map(coverage, zip(*fetched, strict=True), truths),
    ]


def main() -> None:
    print(
        "| Task | True precision | Simple | Widest, over Wilson's | Stratified "
        "| From fetched, stratified | Its recall | Its harvest rate |"
    )
    print("|---" * 8 + "|")
    for name, *population in populations():
        print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in measure(*population)), "|", flush=True)


if __name__ == "__main__":
    main()
