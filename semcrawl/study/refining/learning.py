"""Trains a small model on labelled pages, and tells by cross-validation whether it helps."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from semcrawl.study.refining.corpus import Corpus
from semcrawl.topic.learned import LearnedModel, log_odds

Vector = NDArray[np.float64]

SLOPE = 0.5  # the prior trust in the semantic score: the same labels may have chosen its terms, and so flatter it
BIAS_FREEDOM, SLOPE_FREEDOM, THEME_FREEDOM = 20.0, 0.1, 50.0  # the variances of the priors
MISS_COST = 4.0  # of a relevant page beside an irrelevant one: few of the many that score low ever get a label
STAND_INS = 60  # on a side of the threshold with no labels, clear pages are presumed right, or the model would guess
DISPLACED = 6  # stand-ins by each label on their side: they must not outvote it
PRESUMED = 0.5  # the weight of such a page, beside a labelled one
FEWEST_OF_A_KIND = 5  # relevant pages, and irrelevant ones
LEAST_EXPLAINED = 0.1  # of the variance of the labels; below it, the text does not tell them apart
F1_NOISE = 0.03  # about the standard error of F1 on 200 labels
FOLDS, REPEATS = 10, 3
NEWTON_STEPS, LONGEST_STEP, CONVERGED = 50, 4.0, 1e-3


@dataclass(frozen=True, slots=True)
class Quality:
    """Plain shares of the labelled pages: good for comparing, and no estimate for the crawl."""

    precision: float | None
    recall: float | None
    f1: float
    error: float  # the mean squared distance between relevance and label, in which relevant pages weigh more


@dataclass(frozen=True, slots=True)
class Lesson:
    model: LearnedModel | None  # None if it would not help
    labels: int
    semantic: Quality  # without a model
    validated: Quality | None  # with one, each page judged by a model that never saw it; None if labels are too few


def quality(relevance: Vector, threshold: float, relevant: NDArray[np.bool_]) -> Quality:
    kept = relevance >= threshold
    hits, claimed, wanted = int((kept & relevant).sum()), int(kept.sum()), int(relevant.sum())
    precision, recall = hits / claimed if claimed else None, hits / wanted if wanted else None
    error = float(np.average((relevance - relevant) ** 2, weights=_costs(relevant)))
    return Quality(precision, recall, 2 * hits / (claimed + wanted or 1), error)


def _helps(model: Quality, semantic: Quality, relevant: NDArray[np.bool_]) -> bool:
    """By the error: F1 on a few dozen relevant pages is too coarse to choose by, and only must not clearly fall."""
    knowing_nothing = float(np.cov(relevant, aweights=_costs(relevant), ddof=0))
    is_nearer = model.error < min(semantic.error, (1 - LEAST_EXPLAINED) * knowing_nothing)
    return is_nearer and semantic.f1 < 1 and model.f1 >= semantic.f1 - F1_NOISE


def can_teach(corpus: Corpus) -> bool:
    return bool(min((corpus.labels == 1).sum(), (corpus.labels == 0).sum()) >= FEWEST_OF_A_KIND)


def learn(corpus: Corpus) -> Lesson:
    """Train a model, and keep it only if it beats the semantic score on labelled pages that it has not seen."""
    labelled = corpus.labelled
    relevant = corpus.labels[labelled] == 1
    semantic = quality(corpus.relevance[labelled], corpus.topic.threshold, relevant)
    if not can_teach(corpus) or not corpus.themes.of_pages.size:
        return Lesson(None, len(labelled), semantic, None)
    features = _features(corpus)
    chances = np.concatenate([_held_out(corpus, features, seed) for seed in range(REPEATS)])
    validated = quality(chances, 0.5, np.tile(relevant, REPEATS))
    if not _helps(validated, semantic, relevant):
        return Lesson(None, len(labelled), semantic, validated)
    fitted, themes = _fit(features, *_examples(corpus, labelled)), corpus.themes
    # Even odds are to fall on the topic's threshold, wherever that is.
    threshold = np.clip(corpus.topic.threshold, 0.01, 0.99)
    bias = fitted[0] - fitted[1] * log_odds(corpus.topic.threshold) + np.log(threshold / (1 - threshold))
    weights = (themes.of_words @ fitted[2:]).astype(np.float16)
    model = LearnedModel(
        len(labelled), asdict(validated), float(bias), float(fitted[1]), themes.keys, themes.rarity, weights
    )
    return Lesson(model, len(labelled), semantic, validated)


def beliefs(corpus: Corpus, by_text_alone: bool = False) -> Vector:
    """How likely each page is to be relevant, by whatever labels there are. A labelled page has its label."""
    features = _features(corpus)
    features[:, 1] *= not by_text_alone
    chances = _chance(features @ _fit(features, *_examples(corpus, corpus.labelled)))
    return np.where(np.isnan(corpus.labels), chances, corpus.labels)


def _features(corpus: Corpus) -> Vector:
    semantic = log_odds(corpus.relevance) - log_odds(corpus.topic.threshold)
    return np.column_stack([np.ones(len(semantic)), semantic, corpus.themes.of_pages])


def _examples(corpus: Corpus, labelled: NDArray[np.intp]) -> tuple[NDArray[np.intp], Vector, Vector]:
    """The pages to train on, with their targets and weights."""
    pages = [labelled]
    random = np.random.default_rng(0)
    for side in (corpus.kept, ~corpus.kept):
        others = np.flatnonzero(side & np.isnan(corpus.labels))
        if len(others):
            distance = np.abs(corpus.relevance[others] - corpus.topic.threshold)
            clearest = others[distance >= np.median(distance)]
            pages.append(random.permutation(clearest)[: max(0, STAND_INS - DISPLACED * side[labelled].sum())])
    chosen = np.concatenate(pages)
    presumed = np.isnan(corpus.labels[chosen])
    targets = np.where(presumed, corpus.kept[chosen], corpus.labels[chosen])
    return chosen, targets, np.where(presumed, PRESUMED, _costs(targets == 1))


def _costs(relevant: NDArray[np.bool_]) -> Vector:
    return np.where(relevant, MISS_COST, 1.0)


def _held_out(corpus: Corpus, features: Vector, seed: int) -> Vector:
    labelled = corpus.labelled
    folds = np.random.default_rng(seed).permutation(len(labelled)) % FOLDS
    chances = np.zeros(len(labelled))
    for fold in range(FOLDS):
        fitted = _fit(features, *_examples(corpus, labelled[folds != fold]))
        chances[folds == fold] = _chance(features[labelled[folds == fold]] @ fitted)
    return chances


def _fit(features: Vector, pages: NDArray[np.intp], targets: Vector, weights: Vector) -> Vector:
    """Logistic regression by Newton's method. Ready-made ones cannot centre the prior on the semantic score."""
    rows = features[pages]
    prior = SLOPE * np.eye(rows.shape[1])[1]
    stiffness = 1 / np.array([BIAS_FREEDOM, SLOPE_FREEDOM, *[THEME_FREEDOM] * (rows.shape[1] - 2)])
    fitted: Vector = prior.copy()
    for _ in range(NEWTON_STEPS):
        chances = _chance(rows @ fitted)
        gradient = rows.T @ (weights * (chances - targets)) + stiffness * (fitted - prior)
        curvature = (rows.T * (weights * chances * (1 - chances))) @ rows + np.diag(stiffness)
        step = np.linalg.solve(curvature, gradient)
        fitted -= step / max(1, np.abs(step).max() / LONGEST_STEP)
        if np.abs(step).max() < CONVERGED:
            break
    return fitted


def _chance(odds: Vector) -> Vector:
    return np.exp(-np.logaddexp(0, -odds))
