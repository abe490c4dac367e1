"""What all strategies must do, and how they are found."""

import re
from pathlib import Path

import numpy as np
import pytest

from semcrawl.api.comparing import compare, strategies
from semcrawl.api.demonstration import prepare_demo
from semcrawl.errors import InputError
from semcrawl.frontier.strategies import BUILT_IN, find_strategy
from tests.frontier.strategies.small_web import URLS, SmallWeb, To

DOCS = Path(__file__).parents[3] / "docs" / "strategies.md"
PUBLISHED = [name for name in BUILT_IN if name != "adaptive"]
WORDS = ["京剧", "昆曲", "书法", "股市", "基金", "天气", "首页", "更多"]


def show_pages(web, pages):
    for page in pages:
        dice = np.random.default_rng(page)
        targets = {page + 1, *dice.choice(URLS, dice.integers(8)).tolist()} - {page}
        links = [To(url, " ".join(dice.choice(WORDS, 2)), dice.random() ** 4, dice.random()) for url in sorted(targets)]
        if page % 13 == 12:
            web.frontier.add_redirect(page, page + 1)
        elif page % 17 == 16:
            web.frontier.add_failure(page, holds_no_page=True)
        else:
            web.read(page, dice.random() ** 2, links if page % 7 < 6 else [], " ".join(dice.choice(WORDS, page % 9)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("strategy", PUBLISHED)
def test_a_resumed_strategy_gives_the_values_of_one_that_never_stopped(strategy):
    unbroken, from_checkpoint, from_history = SmallWeb(strategy), SmallWeb(strategy), SmallWeb(strategy)
    unbroken.frontier.rerank()
    show_pages(unbroken, range(50))
    from_checkpoint.frontier.restore({name: array.copy() for name, array in unbroken.frontier.save().items()})
    show_pages(from_history, range(50))
    for web in (unbroken, from_checkpoint, from_history):
        web.frontier.rerank()
        show_pages(web, range(50, 70))

    waiting = [url for url in range(71, URLS) if unbroken.graph.in_scope[url]]
    expected = unbroken.values(*waiting)
    assert np.isfinite(expected).all()
    assert len(set(expected)) > 2
    for reasons in unbroken.frontier.strategy.explain_batch(np.array(waiting)):
        assert all(np.isfinite(float(value)) for value in reasons.values())
    for web in (from_checkpoint, from_history):
        assert web.values(*waiting) == pytest.approx(expected, rel=0.01)  # PageRank stops short of its limit


@pytest.mark.parametrize("strategy", ["infospiders", "ant-colony"])
def test_the_random_seed_decides_chance(strategy):
    queues = []
    for seed in (1, 1, 2):
        web = SmallWeb(strategy, random_seed=seed)
        web.read(0, 0, range(1, 20))
        queues.append(web.queue())
    assert queues[0] == queues[1] != queues[2]


@pytest.mark.parametrize(
    ("strategy", "parameters", "message"),
    [
        ("sharks", {}, "Did you mean shark"),
        ("shark", {"width": 1}, "no parameter width"),
        ("shark", {"decay": "half"}, "like its default"),
        ("shark", {"decay": 1.5}, "from 0 to 1"),
        ("fish", {"depth": 1.5}, "whole number"),
        ("anchor", {"below": ["last"]}, "one of: last, never"),
    ],
)
def test_wrong_names_and_parameters_are_refused(strategy, parameters, message):
    with pytest.raises(InputError, match=message):
        find_strategy(strategy, parameters)


@pytest.mark.parametrize("strategy", PUBLISHED)
def test_the_docs_give_each_strategy_with_its_defaults(strategy):
    (row,) = re.findall(rf"^\| `{strategy}` \|.*", DOCS.read_text("utf-8"), re.MULTILINE)
    assert all(f"`{name}` {value}" in row for name, value in find_strategy(strategy, {}).defaults.items())


def install(folder, monkeypatch, entry_point):
    (info := folder / "plug_in-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plug-in\nVersion: 1.0\n", "utf-8")
    (info / "entry_points.txt").write_text(entry_point, "utf-8")
    monkeypatch.syspath_prepend(folder)


def test_the_plug_in_in_the_docs_works(tmp_path, monkeypatch):
    docs = DOCS.read_text("utf-8").partition("## Your own strategy")[2]
    code, entry_point = (re.search(f"```{language}\n(.*?)```", docs, re.DOTALL)[1] for language in ("python", "toml"))
    assert len(code.splitlines()) <= 20
    (tmp_path / "near_scent.py").write_text(code, "utf-8")
    install(tmp_path, monkeypatch, entry_point.replace("project.entry-points.", "").replace('"', ""))

    assert strategies()[-1].name == "near-scent"
    plug_in, blind = compare(prepare_demo(tmp_path / "demo"), strategies="near-scent,bfs", max_pages=20).results
    assert plug_in.found > blind.found


def test_a_broken_plug_in_is_named_and_hides_no_other(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch, "[semcrawl.strategies]\nbroken = no_such_module:Broken\n")
    *built_in, broken = strategies()
    assert [strategy.name for strategy in built_in] == list(BUILT_IN)
    assert "plug-in broken cannot be loaded" in broken.summary
