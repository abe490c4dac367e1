import pytest

from semcrawl.errors import InputError
from semcrawl.study.plotting import chinese_font, figure


def titled(path, title):
    with figure(path, 2, 1) as drawing:
        drawing.suptitle(title)
    return path.read_bytes()


def test_chinese_characters_are_drawn_and_not_boxes(tmp_path):
    if not chinese_font():
        pytest.skip("no Chinese font is installed")
    assert titled(tmp_path / "a.png", "书法") != titled(tmp_path / "b.png", "戏曲")


def test_dollar_signs_are_text(tmp_path):
    assert titled(tmp_path / "a.png", r"$\nonsense{$").startswith(b"\x89PNG")


def test_a_failed_drawing_keeps_the_old_file(tmp_path):
    old = titled(tmp_path / "a.png", "old")
    with pytest.raises(ZeroDivisionError), figure(tmp_path / "a.png"):
        raise ZeroDivisionError
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png"):
        titled(tmp_path / "a.docx", "")
