import numpy as np
import pytest
from scipy.stats import beta, binomtest, hypergeom

from semcrawl.study.measuring.intervals import Cells, share
from semcrawl.study.measuring.judging import cohen_kappa
from semcrawl.study.measuring.sampling import choose, stratify
from semcrawl.study.measuring.survey import CODES, Survey, cells_of


def estimate(*cells):
    """Each cell is its size, its labelled pages, its hits and its misses."""
    return share(Cells(*np.array(cells).T))


@pytest.mark.parametrize("size", [51, 80, 400])
def test_a_simple_interval_holds_any_true_share_95_times_in_100(size):
    found = [estimate((size, 50, hits, 50 - hits)) for hits in range(51)]
    for total in range(size + 1):
        held = [hits for hits, one in enumerate(found) if one.low - 1e-9 <= total / size <= one.high + 1e-9]
        assert hypergeom.pmf(held, size, total, 50).sum() >= 0.95


@pytest.mark.parametrize("size", [60, 500, 10_000_000])
def test_a_simple_interval_is_little_wider_than_wilsons(size):
    for hits in range(51):
        found, wilson = estimate((size, 50, hits, 50 - hits)), binomtest(hits, 50).proportion_ci(method="wilson")
        assert found.value == pytest.approx(hits / 50)
        assert found.high - found.low <= 1.15 * (wilson.high - wilson.low)


def test_a_huge_population_gives_clopper_and_pearsons_interval_whether_or_not_it_is_split():
    expected = beta.ppf(0.025, 40, 11), beta.ppf(0.975, 41, 10)
    whole, split = estimate((10**7, 50, 40, 10)), estimate(*[(10**7, 25, 20, 5)] * 2)
    assert (whole.low, whole.high) == pytest.approx(expected, abs=1e-4)
    assert (split.low, split.high) == pytest.approx(expected, abs=0.01)


def test_strata_weigh_by_their_sizes():
    assert estimate((900, 10, 1, 9), (100, 10, 10, 0)).value == pytest.approx(0.19)


def test_a_census_is_exact_and_one_page_short_of_it_is_not():
    census = estimate((10, 10, 7, 3), (5, 5, 2, 2))
    assert (census.low, census.value, census.high, census.exact) == (9 / 14, 9 / 14, 9 / 14, True)
    nearly = estimate((10, 9, 6, 3))
    assert (nearly.low, nearly.high, nearly.exact) == (pytest.approx(0.6), pytest.approx(0.7), False)


def test_pages_that_no_label_speaks_for_might_be_anything():
    found = estimate((10, 10, 8, 2), (30, 0, 0, 0))
    assert (found.low, found.value, found.high) == pytest.approx((0.2, 0.8, 0.95))
    assert estimate((10, 2, 0, 0)) is None


def test_any_counts_give_an_ordered_interval():
    random = np.random.default_rng(1)
    for _ in range(500):
        sizes = random.integers(0, 30, random.integers(1, 5))
        labelled = random.integers(0, sizes + 1)
        hits = random.integers(0, labelled + 1)
        if found := share(Cells(sizes, labelled, hits, random.integers(0, labelled - hits + 1))):
            assert 0 <= found.low <= found.value <= found.high <= 1


@pytest.mark.parametrize("steepness", [1, 4, 30])
@pytest.mark.parametrize("design", ["stratified", "half labelled", "pooled"])
def test_intervals_hold_the_true_precision_recall_and_harvest_rate(steepness, design):
    random = np.random.default_rng(steepness)
    relevance = random.beta(0.3, 0.9, 1500)
    chance = relevance**steepness / (relevance**steepness + (1 - relevance) ** steepness)
    truth = np.where(random.random(1500) < chance, CODES["relevant"], CODES["irrelevant"])
    truth[random.random(1500) < 0.05] = CODES["unsure"]
    strata, placed = stratify(relevance, 50, 0.5)
    top = np.flatnonzero(relevance >= 0.65)

    def figures(survey):
        return survey.precision(0.5), survey.precision(0.8), survey.recall(0.5), survey.precision(0)

    true = [one.value for one in figures(Survey(relevance, placed, truth))]
    held = []
    for seed in range(150):
        chosen, partitions = choose(strata, placed, seed)[: 25 if design == "half labelled" else 50], [placed]
        if design == "pooled":
            chosen += random.choice(top, 30, replace=False).tolist()
            partitions.append((relevance >= 0.65).astype(np.int64))
        verdicts = np.zeros_like(truth)
        verdicts[chosen] = truth[chosen]
        found = figures(Survey(relevance, cells_of(partitions, 1500), verdicts))
        held.append([not one or one.low <= value <= one.high for one, value in zip(found, true, strict=True)])
    assert np.mean(held, axis=0).min() >= 0.93


def test_strata_share_out_the_whole_sample_and_small_ones_are_taken_in_full():
    strata, placed = stratify(np.array([0.0] * 1000 + [0.5] * 3 + [1.0] * 100), 50, 0.5)
    assert strata == [(0, 1000, 32), (0.5, 3, 3), (0.9, 100, 15)]
    assert np.bincount(placed[list(set(choose(strata, placed, 1)))]).tolist() == [32, 3, 15]


def test_cohens_kappa():
    yes, no = "relevant", "irrelevant"
    assert cohen_kappa([(yes, yes)] * 20 + [(yes, no)] * 5 + [(no, yes)] * 10 + [(no, no)] * 15) == pytest.approx(0.4)
    assert cohen_kappa([(yes, yes)] * 3) is None
