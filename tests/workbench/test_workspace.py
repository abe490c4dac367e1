"""The parts of the API that the workbench alone uses."""

import shutil

import pytest

from semcrawl.api.demonstration import run_demo
from semcrawl.api.drafts import Draft, Outliner, preview_draft, save_draft, undo_draft
from semcrawl.api.editing import AddConcept, RemoveConcept
from semcrawl.api.refining import rescore
from semcrawl.api.workspace import begin_topic, editable_config, read_workspace
from semcrawl.config import load_config
from semcrawl.config.editing import change_settings, written_settings
from semcrawl.errors import InputError
from semcrawl.shipped import shipped

FORMS = [
    'keywords = ["京剧", "戏曲"]\n',
    'keywords = "京剧，戏曲"\n',
    'keywords = { "京剧" = 1.0, "戏曲" = 0.5 }\n',
    'keywords."京剧" = 1.0\nkeywords."戏曲" = 0.5\n',
    '[topic.keywords]\n"京剧" = 1.0\n"戏曲" = 0.5\n',
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_settings_change_however_the_file_has_them(tmp_path, form, encoding):
    config = tmp_path / "a.toml"
    config.write_text(f'# 我的传统戏曲主题\n[topic]\nname = "戏"\n{form}', encoding, newline="\r\n")
    keywords = {"戏曲": 0.7, "昆曲": {"weight": 1.0, "fields": ["title"]}}
    change_settings(config, {"topic": {"keywords": keywords, "threshold": 0.3}, "crawl": {"max_pages": 7}})
    assert written_settings(config) == {
        "topic": {"name": "戏", "keywords": keywords, "threshold": 0.3},
        "crawl": {"max_pages": 7},
    }
    assert config.read_bytes().startswith("# 我的传统戏曲主题\r\n".encode())


@pytest.mark.parametrize(
    "draft",
    [
        Draft(settings={"threshold": 2}),
        Draft(settings={"keywords": {}}),
        Draft([RemoveConcept("无")], {"threshold": 0.4}),
    ],
)
def test_a_wrong_draft_changes_no_file(tmp_path, draft):
    config = begin_topic(tmp_path, "京剧")
    before = config.read_bytes()
    with pytest.raises(InputError):
        save_draft(config, draft)
    assert config.read_bytes() == before
    assert list(tmp_path.iterdir()) == [config]


def test_a_preview_foretells_the_rescore_and_undo_restores_the_topic(tmp_path):
    run_demo(tmp_path)
    config, outliner = read_workspace(tmp_path).config, Outliner()

    def digest():
        return outliner.outline(load_config(config), Draft()).topic.digest

    original = digest()
    draft = Draft([AddConcept("马拉松", aliases=("跑者", "选手", "完赛"))], {"threshold": 0.2, "exclude": ["汉服"]})
    foreseen = preview_draft(tmp_path, load_config(config), draft).shift
    assert foreseen.came_in
    assert foreseen.went_out
    saved = save_draft(config, draft)
    assert digest() != original
    assert rescore(tmp_path, config).shift == foreseen
    undo_draft(saved)
    assert digest() == original
    assert "threshold" not in written_settings(config)["topic"]


def test_a_copied_folder_keeps_to_its_own_configuration(tmp_path):
    run_demo(tmp_path / "first")
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    assert read_workspace(tmp_path / "second").config == tmp_path / "second" / "demo.toml"


def test_the_last_configuration_stands_although_the_folder_holds_its_namesake(tmp_path):
    folder, other = tmp_path / "crawl", tmp_path / "demo.toml"
    run_demo(folder)
    other.write_text('[topic]\nkeywords = ["足球"]', "utf-8")
    assert rescore(folder, other).changed
    assert not rescore(folder).changed
    other.unlink()
    assert read_workspace(folder).config == folder / "demo.toml"


def test_a_shipped_configuration_is_edited_as_a_copy(tmp_path):
    run_demo(tmp_path)
    for original in shipped("configs").values():
        rescore(tmp_path, original)
        copy = editable_config(read_workspace(tmp_path))
        assert copy.parent == tmp_path
        assert load_config(copy).topic == load_config(original).topic
        assert editable_config(read_workspace(tmp_path)) == copy
