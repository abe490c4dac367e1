from datetime import datetime

import pytest

from semcrawl.api import labelling, results
from semcrawl.api.arguments import opened
from semcrawl.api.results import PageFilter
from semcrawl.errors import InputError
from semcrawl.store.labels import mark_used_for_tuning
from tests.measuring.judging import PAGES, SITE, crawl_web, crawler, is_relevant, label_all

EVERY_DOCUMENT = PageFilter(on_topic=None)


def true_precision(folder):
    kept = [is_relevant(page.url) for page in results.pages(folder)]
    return sum(kept) / len(kept)


def drawn_urls(folder, *options, **named):
    labelling.draw_sample(folder, *options, **named)
    return [labelling.page_to_label(*task.places[0]).url for task in labelling.assignments([folder])]


def test_a_seed_repeats_a_sample_and_no_seed_gives_a_fresh_one(folder):
    first = drawn_urls(folder, 20)
    assert drawn_urls(folder, 20, seed=labelling.samples(folder)[0].seed) == first
    assert drawn_urls(folder, 20) != first
    assert len(set(first)) == 20
    assert set(first) <= {page.url for page in results.pages(folder)}


def test_copies_count_once_and_filters_apply(folder):
    everything = drawn_urls(folder, 500, "fetched")
    assert len(everything) == PAGES + 1
    assert SITE + "copy.html" not in everything
    which = PageFilter(max_relevance=0.1, since=datetime(2000, 1, 1))
    low = {page.url for page in results.pages(folder, EVERY_DOCUMENT) if page.relevance <= 0.1}
    assert set(drawn_urls(folder, 500, "fetched", which=which)) == low
    with pytest.raises(InputError, match="no kept pages"):
        labelling.draw_sample(folder, which=PageFilter(host="other.example"))


def test_a_census_gives_exact_figures(folder):
    labelling.draw_sample(folder, 500, "fetched", stratified=True)
    label_all(folder)
    report = labelling.precision(folder)
    relevant = [page for page in results.pages(folder, EVERY_DOCUMENT) if is_relevant(page.url)]
    assert report.exact
    assert report.low == report.precision == report.high == true_precision(folder)
    assert report.recall.value == sum(page.on_topic for page in relevant) / len(relevant) < 1
    assert report.harvest_rate.low == report.harvest_rate.high == len(relevant) / (PAGES + 1)
    assert report.warnings == []


def test_a_partly_labelled_sample_says_so_and_kept_pages_tell_nothing_of_recall(folder):
    urls = drawn_urls(folder, 40, seed=1)
    with pytest.raises(InputError, match="labels yet"):
        labelling.precision(folder)
    label_all(folder, at_most=25)
    report = labelling.precision(folder)
    assert (report.labelled, report.precision) == (25, pytest.approx(sum(map(is_relevant, urls[:25])) / 25))
    assert report.low < true_precision(folder) < report.high
    assert (report.recall, report.thresholds[0].threshold, report.needs_fresh_sample) == (None, 0.5, False)
    assert "25 of its 40" in report.warnings[0]


def test_samples_are_pooled_and_an_abandoned_one_is_passed_over(folder):
    labelling.draw_sample(folder, 60, "fetched", stratified=True, seed=1)
    urls = set(drawn_urls(folder, 20, seed=2))
    label_all(folder)
    urls |= set(drawn_urls(folder, 20, seed=3))
    label_all(folder)
    report = labelling.precision(folder)
    assert [sample.id for sample in report.samples] == [2, 3]
    assert (report.labelled, report.warnings) == (len(urls), [])
    assert report.precision == pytest.approx(sum(map(is_relevant, urls)) / len(urls))
    assert labelling.precision(folder, sample=3).labelled == 20


def test_chosen_pages_count_for_themselves_alone(folder):
    urls = drawn_urls(folder, 20, seed=1)
    label_all(folder)
    kept = list(results.pages(folder))
    wrong = [page for page in kept if not is_relevant(page.url) and page.url not in urls]
    for page in wrong:
        labelling.set_label(folder, page.url_id, "irrelevant")
    expected = sum(map(is_relevant, urls)) / 20 * (len(kept) - len(wrong)) / len(kept)
    assert labelling.precision(folder).precision == pytest.approx(expected)


def test_unsure_labels_are_counted_both_ways(folder):
    size = labelling.draw_sample(folder, 500).size
    for at, task in enumerate(labelling.assignments([folder])):
        labelling.set_label(*task.places[0], "unsure" if at < 10 else "irrelevant" if at < 15 else "relevant")
    report = labelling.precision(folder)
    assert (report.unsure, report.precision) == (10, (size - 15) / (size - 10))
    assert report.unsure_as_relevant.value == (size - 5) / size
    assert report.unsure_as_irrelevant.value == (size - 15) / size


def test_the_recommended_threshold_is_never_0(folder):
    labelling.draw_sample(folder, 500, "fetched")
    for page in results.pages(folder, EVERY_DOCUMENT):
        labelling.set_label(folder, page.url_id, "relevant")
    report = labelling.precision(folder)
    # Keeping every page would have the best F1 here, and is no advice.
    assert (report.thresholds[0].f1, report.recommended_threshold) == (1, 0.5)


def test_labels_survive_resuming_and_a_grown_crawl_needs_a_fresh_sample(archive, tmp_path):
    folder = crawl_web(archive, tmp_path / "crawl", max_pages=30)
    size = labelling.draw_sample(folder).size
    label_all(folder)
    crawl_web(archive, folder)
    report = labelling.precision(folder)
    assert (report.labelled, report.exact, report.needs_fresh_sample) == (size, False, True)
    assert report.low < true_precision(folder) < report.high
    labelling.draw_sample(folder, 30, seed=1)
    label_all(folder)
    assert not labelling.precision(folder).needs_fresh_sample


@pytest.mark.parametrize("by_hand", [False, True])
def test_tuning_calls_for_a_fresh_sample_which_then_takes_over(folder, archive, by_hand):
    labelling.draw_sample(folder, 20, seed=1)
    label_all(folder)
    if by_hand:
        crawl_web(archive, folder, keywords=["京剧"])
    else:
        with opened(folder) as database:
            mark_used_for_tuning(database, labelling.settled_labels(folder))
    labelling.draw_sample(folder, 30, seed=2)
    report = labelling.precision(folder)
    assert (report.labelled, report.needs_fresh_sample, report.topic_version) == (20, True, 1 + by_hand)
    label_all(folder)
    report = labelling.precision(folder)
    assert ([sample.id for sample in report.samples], report.warnings) == ([2], [])


def test_judges_are_kept_apart_until_a_ruling_settles_them(folder):
    labelling.draw_sample(folder, 20, seed=1)
    label_all(folder, "甲")
    assert labelling.next_to_label(folder, "乙").done == 0
    label_all(folder, "乙")
    url_id = next(url_id for url_id, label in labelling.settled_labels(folder).items() if label.verdict == "relevant")
    labelling.set_label(folder, url_id, "irrelevant", "乙")
    report = labelling.precision(folder)
    assert (report.disputed, report.unsure, report.agreement[0].agreed) == (1, 1, 19)
    assert labelling.next_to_label(folder, settle=True).page.verdicts == {"甲": "relevant", "乙": "irrelevant"}
    labelling.set_label(folder, url_id, "relevant", settle=True)
    settled = labelling.precision(folder)
    assert (settled.disputed, settled.unsure, settled.agreement) == (0, 0, report.agreement)
    assert labelling.settled_labels(folder)[url_id].verdict == "relevant"
    labelling.undo_label(folder, url_id, settle=True)
    assert labelling.settled_labels(folder)[url_id].disputed


def test_a_judge_may_undo(folder):
    labelling.draw_sample(folder, 2)
    first = labelling.next_to_label(folder).page
    second = labelling.page_to_label(*labelling.assignments([folder])[1].places[0])
    labelling.set_label(folder, first.url_id, "unsure")
    assert labelling.next_to_label(folder) == labelling.NextPage(second, 1, 2)
    labelling.undo_label(folder, first.url_id)
    assert labelling.next_to_label(folder) == labelling.NextPage(first, 0, 2)


def test_labels_are_written_beside_a_running_crawl(archive, tmp_path):
    folder = crawl_web(archive, tmp_path / "crawl", max_pages=30)
    size = labelling.draw_sample(folder).size
    with crawler(archive, folder) as running:
        label_all(folder)
        assert running.wait().status.fetched > PAGES
    assert labelling.precision(folder).labelled == size


def test_the_nearest_threshold_with_the_best_f1_is_recommended(folder):
    labelling.draw_sample(folder, 500, which=PageFilter(min_relevance=0))
    for page in results.pages(folder, EVERY_DOCUMENT):
        labelling.set_label(folder, page.url_id, "relevant" if page.on_topic else "irrelevant")
    report = labelling.precision(folder)
    assert (report.threshold, report.recommended_threshold, report.thresholds[1].f1) == (0, 0.1, 1)
