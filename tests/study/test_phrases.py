"""The sentences are model-written."""

import pytest

from semcrawl.records import Document
from semcrawl.study.phrases import segment_pages, tally_terms

SETTINGS = ["今天{}很多", "{}不少", "关于{}，还有", "谈谈{}呢"]


def terms(*texts):
    return set(tally_terms(segment_pages(Document(text=text) for text in texts), 3, 3))


@pytest.mark.parametrize("phrase", ["非物质文化遗产", "母乳喂养", "古典诗词", "非遗传承"])
def test_a_phrase_is_found_whole_and_without_its_pieces(phrase):
    assert terms(*(setting.format(phrase) for setting in SETTINGS)) == {phrase}


@pytest.mark.parametrize("clause", ["让宝宝", "给孩子", "促进孩子", "要及时", "岁以下", "高龄的诗人"])
def test_a_piece_of_a_sentence_is_no_term(clause):
    assert clause not in terms(*(setting.format(clause) for setting in SETTINGS))


def test_a_title_that_pages_repeat_counts_once():
    assert not terms(*(f"第{number}记：怎么清洗婴儿的奶瓶" for number in range(9)))


def test_english_phrases_hold_no_verb_of_the_sentence():
    found = terms(*(f"{word} radial velocity. details are unknown {word}" for word in ("stars", "moons", "comets")))
    assert "radial velocity" in found
    assert "details are unknown" not in found
