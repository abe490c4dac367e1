import json
import shutil

import pytest
from typer.testing import CliRunner

from semcrawl.api import labelling
from semcrawl.cli.app import app
from semcrawl.cli.commands import label, precision, sample  # noqa: F401  (importing them adds them to the app)
from semcrawl.errors import InputError
from tests.measuring.judging import crawl_web, judged_rows, read_rows, save_rows


def run(*words, keys=None):
    result = CliRunner().invoke(app, list(map(str, words)), input=keys, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_three_commands_give_the_precision(folder, tmp_path):
    sheet = tmp_path / "sample.csv"
    assert "seed 3" in run("sample", folder, "-n", 50, "--seed", 3, "-o", sheet).stderr
    rows = judged_rows(sheet)
    assert "Imported 50 labels" in run("label", folder, save_rows(sheet, rows)).stdout
    report = json.loads(run("precision", folder, "--json").stdout)
    assert report["precision"] == pytest.approx(sum(row["relevant"] == "1" for row in rows) / 50)
    assert report["low"] < report["precision"] < report["high"]
    assert (report["labelled"], report["samples"][0]["seed"]) == (50, 3)
    shown = run("precision", folder, "--plot", tmp_path / "plot.png").stdout
    assert f"{report['precision']:.3f} (95% interval {report['low']:.3f} to {report['high']:.3f})" in shown
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_sheet_may_be_named_first_but_not_alone(folder, tmp_path):
    sheet = tmp_path / "sample.csv"
    run("sample", folder, "-n", 5, "-o", sheet)
    assert "Imported 5 labels" in run("label", save_rows(sheet, judged_rows(sheet)), folder).stdout
    with pytest.raises(InputError, match="folder too"):
        run("label", sheet)


def test_keys_label_skip_undo_and_resume(folder):
    run("sample", folder, "-n", 4)
    url_ids = [task.places[0][1] for task in labelling.assignments([folder])]

    def verdicts():
        return [getattr(labelling.settled_labels(folder).get(url_id), "verdict", None) for url_id in url_ids]

    assert "Labelled 2 of 4" in run("label", folder, "--judge", "甲", keys="x Y s n u ？ q").stdout
    assert verdicts() == ["relevant", None, "unsure", None]
    run("label", folder, "--judge", "甲", keys="01un")
    assert verdicts() == ["relevant", "irrelevant", "unsure", "irrelevant"]


def test_several_crawls_share_one_blind_sheet(folder, archive, tmp_path):
    twin, other = shutil.copytree(folder, tmp_path / "twin"), crawl_web(archive, tmp_path / "c", 60, strategy="dfs")
    folders, sheet = (folder, twin, other), tmp_path / "blind.csv"
    run("sample", *folders, "--from", "fetched", "-n", 40, "--seed", 1, "-o", sheet)
    urls = [row["url"] for row in read_rows(sheet)]
    assert 40 < len(urls) == len(set(urls)) < 80
    assert not any(word in sheet.read_text("utf-8") for word in ("bfs", "dfs", "twin"))
    run("label", *folders, save_rows(sheet, judged_rows(sheet)))
    lines = run("precision", *folders).stdout.splitlines()
    assert "dfs" in lines[3]
    assert lines[4].startswith("0 ")
    assert lines[4].count("n=40") == 3
