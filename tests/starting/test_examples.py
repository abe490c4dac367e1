"""The example texts are model-written."""

import json
import subprocess
import sys

import pytest

from semcrawl.api.scoring import score_files, score_text
from semcrawl.api.starting import topic_from_examples
from semcrawl.config import load_config
from semcrawl.errors import InputError
from semcrawl.records import Document
from semcrawl.study.starting.keywords import extract_keywords, merge_keywords
from tests.crawls.test_browser_and_pdf import pdf_of
from tests.scripted_server import ScriptedServer, redirect

OPERA = [
    "京剧的唱腔以西皮和二黄为主。我们今天在剧院看了京剧，演员的脸谱十分鲜明，唱腔也很动听。",
    "昆曲是古老的剧种，唱腔婉转。许多京剧演员都学过昆曲，我们因此常在剧院听到它。",
    "脸谱用颜色表现人物的性格。京剧里的净角都画脸谱，而昆曲这个剧种也是这样，我们一看就懂。",
]
SKY = [
    "The telescope showed a spiral galaxy. People said that a black hole sits in it, and NASA has new images.",
    "Galaxies grow around a black hole. NASA said the new telescope will help people to weigh them.",
    "With small telescopes, people can see one galaxy, said NASA, but never a black hole.",
]


def keywords(texts):
    return extract_keywords(Document(text=text) for text in texts)[0]


def page(text, more=""):
    return f"<html><title>看戏</title><body><p>{text}</p>{more}</body></html>"


def test_chinese_keywords_are_the_telling_words():
    found = keywords(OPERA)
    assert {"京剧", "唱腔", "昆曲", "脸谱"} <= set(list(found)[:5])
    assert "我们" not in found
    assert list(found.values()) == sorted(found.values(), reverse=True)


def test_english_keywords_keep_phrases_and_capitals():
    found = keywords(SKY)
    assert {"telescope", "galaxy", "black hole", "NASA"} <= found.keys()
    assert found.keys().isdisjoint({"the", "said", "people", "new", "telescopes", "hole"})


def test_one_example_is_enough_and_keeps_its_script():
    assert "京劇" in keywords(["京劇的唱腔很美，我們都愛京劇。"])


def test_a_disclaimer_on_every_page_gives_no_keyword():
    assert keywords(f"{text}本文版权归作者所有，未经许可不得转载。" for text in OPERA).keys() == keywords(OPERA).keys()


def test_own_keywords_stay_above_the_others():
    assert merge_keywords({"戏曲": 2, "京劇": 0.5}, {"京剧": 1, "唱腔": 0.8}) == {"戏曲": 2, "京劇": 0.5, "唱腔": 0.2}


def test_a_folder_of_examples_makes_a_working_topic(tmp_path):
    for number, text in enumerate(OPERA):
        (tmp_path / f"{number}.txt").write_text(text, "gbk")
    started = topic_from_examples(tmp_path, path=tmp_path / "t.toml", keywords=["戏曲，越剧"])
    assert list(load_config(started.path).topic.keywords)[:2] == ["戏曲", "越剧"]
    assert score_text(started.path, "这出昆曲的唱腔真好").on_topic
    assert not score_text(started.path, "我们今天看了一场足球比赛").on_topic


def test_examples_that_say_nothing_write_nothing(tmp_path):
    (path := tmp_path / "a.txt").write_text("你好。", "utf-8")
    with pytest.raises(InputError, match="No telling word"):
        topic_from_examples(path, "空", tmp_path / "t.toml")
    assert not (tmp_path / "t.toml").exists()


def test_urls_are_fetched_as_a_crawl_would(tmp_path):
    routes = {"/robots.txt": "User-agent: *\nDisallow: /secret", "/old": redirect("/new")}
    routes["/new"] = page("".join(OPERA), "<a href=/next>京剧</a>")
    with ScriptedServer(routes) as server:
        urls = [server.url("/old"), server.url("/secret")]
        with pytest.raises(InputError, match="--allow-network"):
            topic_from_examples(urls, "戏", tmp_path / "t.toml")
        assert server.log == []
        started = topic_from_examples(urls, "戏", tmp_path / "t.toml", allow_networks=["127.0.0.1"])
    assert server.paths() == ["/robots.txt", "/old", "/new"]
    assert "robots-denied" in started.notes[0]
    config = load_config(started.path)
    assert (config.crawl.seeds, str(config.network.allow_networks[0])) == ((urls[0],), "127.0.0.1/32")


def test_the_output_of_seeds_feeds_a_new_topic(tmp_path):
    def run(*words):
        command = [sys.executable, "-X", "utf8", "-m", "semcrawl", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120, check=True)

    (tmp_path / "first.toml").write_text('[topic]\nkeywords = ["戏曲"]', "utf-8")
    (tmp_path / "a.html").write_text(page(OPERA[0]), "utf-8")
    with ScriptedServer({"/b": page(OPERA[1])}) as server:
        (tmp_path / "list.txt").write_text(server.url("/b"), "utf-8")
        printed = run("seeds", "first.toml", "--from", "list.txt", "--json").stdout
        assert json.loads(printed)["url"] == server.url("/b")
        (tmp_path / "found.jsonl").write_text(printed, "utf-8")
        done = run(
            "topic", "new", "戏", "--from", "a.html", "found.jsonl", "--allow-network", "127.0.0.1", "-k", "梨园"
        )
    assert "from 2 examples" in done.stderr
    assert {"梨园", "京剧", "唱腔"} <= load_config(tmp_path / "戏.toml").topic.keywords.keys()


def test_places_and_verbs_of_any_subject_are_no_keywords():
    found = keywords(f"天津，需要，发现。{text}天津，需要，发现。" for text in OPERA)
    assert found.keys() == keywords(OPERA).keys()


def test_drawn_words_weigh_less_beside_more_own_ones():
    weights = [merge_keywords(dict.fromkeys("甲乙丙丁"[:own], 1), {"唱腔": 1})["唱腔"] for own in range(5)]
    assert weights == [1, 0.9, 0.5, 0.3, 0.3]


def test_a_pdf_is_scored_and_serves_as_an_example(tmp_path):
    pytest.importorskip("pypdfium2")
    (paper := tmp_path / "paper.PDF").write_bytes(pdf_of(["看戏"], *([text] for text in OPERA)))
    started = topic_from_examples(paper, "戏", tmp_path / "t.toml")
    assert "京剧" in started.keywords
    assert [(text.title, text.on_topic) for text in score_files(started.path, tmp_path)] == [("看戏", True)]
    paper.write_bytes(b"%PDF-1.4 and nothing more")
    with pytest.raises(InputError, match=r"paper\.PDF is a PDF that cannot be read"):
        list(score_files(started.path, paper))
