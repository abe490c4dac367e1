import itertools
import random
import shutil
import sqlite3
import string
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from semcrawl.api.searching import search, update_index
from semcrawl.errors import StoreError
from semcrawl.store import mentions
from semcrawl.store.pages import PageFilter
from semcrawl.store.search import index, ranking
from semcrawl.store.search.tokens import indexed_form
from tests.store.stored_crawl import StoredCrawl

TEXTS = [
    "昆曲发源于江苏，学而时习之，不亦说乎。",
    "北京，剧院林立。喝茶看5G直播，谈A股。",
    "臺灣的京劇團演出傳統戲。",
    "Paper-cutting and Kūnqǔ stories at two festivals. ＡＢＣ",
    "The cutting of paper, in a teapot movie. Boxes, a dish and two niches.",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    crawl = StoredCrawl(tmp_path_factory.mktemp("search"))
    for text in TEXTS:
        crawl.add("", text)
    return crawl.folder


def found(folder, query, *arguments, **options):
    return [hit.url_id for hit in search(folder, query, *arguments, **options).hits]


@pytest.mark.parametrize(
    ("query", "page", "marked"),
    [
        ("茶", 1, "茶"),
        ("昆曲", 0, "昆曲"),
        ("崑曲", 0, "昆曲"),
        ("京剧", 2, "京劇"),
        ("台湾的京剧团", 2, "臺灣的京劇團"),
        ("“学而时习之,不亦说乎”", 0, "学而时习之，不亦说乎"),
        ("5g 直播", 1, "5G 直播"),
        ("a股", 1, "A股"),
        ('"paper cutting"', 3, "Paper-cutting"),
        ("kunqu", 3, "Kūnqǔ"),
        ("FESTIVAL story", 3, "stories festivals"),
        ("movies", 4, "movie"),
        ("box dishes niche", 4, "Boxes dish niches"),
        ("abc", 3, "ＡＢＣ"),
        ("江苏的昆曲", 0, "昆曲 江苏"),
    ],
)
def test_a_query_finds_its_page_and_marks_its_words(folder, query, page, marked):
    (hit,) = search(folder, query).hits
    assert hit.url_id == page
    assert " ".join(hit.snippet[start:end] for start, end in hit.snippet_spans) == marked


@pytest.mark.parametrize(
    "query", ["tea", '"江苏的昆曲"', "昆曲 茶", "", " * ", '"', "\x00\ud800", "title:茶", "茶 OR 昆曲"]
)
def test_queries_that_match_nothing(folder, query):
    assert found(folder, query) == []


def test_punctuation_around_a_word_changes_nothing(folder):
    draw = random.Random(0)
    marks = [*"\"'*^():-+{}[]\\%_.,;“”「」\n\x00", "\U0001f600"]
    for _ in range(100):
        noise = "".join(draw.choices(marks, k=6))
        assert found(folder, f"{noise}茶{noise[::-1]}") == [1]
    assert found(folder, "茶 " * 5000) == [1]


def test_hits_are_exactly_the_pages_that_hold_the_characters(stored):
    draw = random.Random(1)
    texts = ["".join(draw.choices("山水花鸟，", k=25)) for _ in range(15)]
    for text in texts:
        stored.add("", text)
    for _ in range(40):
        word = "".join(draw.choices("山水花鸟", k=draw.randint(1, 5)))
        assert sorted(found(stored.folder, f'"{word}"')) == [place for place, text in enumerate(texts) if word in text]


@pytest.mark.parametrize("few", [0, 1000])
def test_ranking_paging_and_filters(stored, monkeypatch, few):
    monkeypatch.setattr(ranking, "FEW_MATCHES", few)
    passing = stored.add("杂记", "园林" + "别的话，" * 200, "http://b.example/")
    relevant = stored.add("谈书法", "园林" + "书法好，" * 200)
    titled = stored.add("园林", "园林很美，园林很大。")
    stored.add("园林", "园林很美，园林很大。", copy_of=titled)
    assert found(stored.folder, "园林") == [titled, relevant, passing]
    second = search(stored.folder, "园林", limit=1, offset=1)
    assert ([hit.url_id for hit in second.hits], second.total) == ([relevant], 3)
    assert found(stored.folder, "园林", PageFilter()) == [relevant]
    assert found(stored.folder, "园林", PageFilter(on_topic=None, host="b.example")) == [passing]


@pytest.mark.parametrize(("word", "longer"), [("节气", "清洗节气门"), ("国学", "中国学生"), ("國學", "中國學生")])
def test_a_word_ranks_before_the_same_characters_in_another_word(stored, word, longer):
    chance = [stored.add(longer, f"{number}{longer}，" * 9) for number in range(3)]
    true = [stored.add("杂记", f"{longer}。" + "别的话，" * length + f"谈谈{word}。") for length in (50, 200)]
    assert found(stored.folder, word) == true + chance
    assert [found(stored.folder, word, limit=1, offset=place)[0] for place in range(5)] == true + chance


def test_pagerank_decides_between_equal_pages(stored):
    stored.add("", "园林甲"), stored.add("", "园林乙")
    with closing(sqlite3.connect(stored.folder / "crawl.sqlite")) as database, database:
        database.execute("UPDATE pages SET pagerank = url_id")
    assert found(stored.folder, "园林") == [1, 0]


@pytest.mark.parametrize("batch", [1, 3, 1000])
def test_widening_adds_narrower_concepts_and_synonyms_after_the_word_itself(stored, monkeypatch, batch):
    monkeypatch.setattr(mentions, "BATCH", batch)
    kunqu, _, cutting = stored.add_about("昆剧"), stored.add_about("书法"), stored.add("", "贴窗花纸过年")
    opera = stored.add("", "顺便提到戏曲")
    assert found(stored.folder, "戏曲") == found(stored.folder, '"戏曲"', widen=True) == [opera]
    widened = search(stored.folder, "戲曲", widen=True)
    assert [hit.url_id for hit in widened.hits] == [opera, kunqu]
    assert widened.hits[1].title_spans == [(1, 3)]
    assert found(stored.folder, "昆曲", widen=True) == [kunqu]
    assert found(stored.folder, "剪纸 过年", widen=True) == [cutting]


def test_a_later_part_leads_to_its_article_and_the_snippet_to_the_match(stored):
    first = stored.add("上", "开头的话。" * 100, next_id=1)
    stored.add("下", "中间的话。" * 100 + "这里才说到园林。" + "结尾的话。" * 100)
    (hit,) = search(stored.folder, "园林").hits
    assert hit.url_id == first
    assert hit.snippet.startswith("这里才说到园林。") and hit.snippet.endswith("…")


def test_new_and_changed_pages_are_searched_as_they_now_are(stored):
    assert found(stored.folder, "园林") == []
    old = stored.add("", "园林")
    assert search(stored.folder, "园林", wait=0).unindexed == 1
    assert found(stored.folder, "园林") == [old]
    stored.add("", "石窟", stored.urls[old])
    assert (found(stored.folder, "园林"), found(stored.folder, "石窟")) == ([], [old])


def test_search_does_not_wait_for_the_crawls_writer(stored):
    page = stored.add("", "园林")
    with closing(sqlite3.connect(stored.folder / "crawl.sqlite")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert found(stored.folder, "园林") == [page]


def test_many_may_begin_the_index_at_once(stored):
    page = stored.add("", "园林")
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: found(stored.folder, "园林"), range(6))) == [[page]] * 6


def test_another_crawls_index_is_made_again(stored, tmp_path):
    other = StoredCrawl(tmp_path / "other")
    other.add("", "石窟", at=5)
    assert update_index(other.folder) == 0
    shutil.copy(other.folder / "search.sqlite", stored.folder)
    page = stored.add("", "园林")
    assert (found(stored.folder, "石窟"), found(stored.folder, "园林")) == ([], [page])


def test_the_method_changes_with_the_tokens():
    endings = ("".join(letters) for length in range(5) for letters in itertools.product("acehisxyz", repeat=length))
    words = [start + ending for ending in endings for start in ("", "b", "word")]
    tokens = indexed_form(" ".join([*TEXTS, *words, string.printable, "ひらがな 한글 Ελλάς Русь 〇𠀀 ing ed's"]))
    assert (index.METHOD, zlib.crc32(tokens.encode())) == (3, 1426740924), "raise METHOD, and put both new numbers here"


def test_an_index_of_another_method_is_made_again(stored):
    page = stored.add("", "园林")
    with closing(sqlite3.connect(stored.folder / "search.sqlite")) as old, old:
        old.execute("CREATE VIRTUAL TABLE words USING fts5(other)")
        old.execute("INSERT INTO words (rowid, other) VALUES (1, '石 窟')")
    assert search(stored.folder, "石窟", wait=0).hits == []
    assert found(stored.folder, "园林") == [page]


def test_a_damaged_index_names_its_cure(stored):
    (stored.folder / "search.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="delete that file"):
        search(stored.folder, "园林")
