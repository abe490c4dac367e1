"""Every fixture here is model-written: none was saved from a real search engine or browser."""

import random
from email.message import EmailMessage
from pathlib import Path

import pytest

from semcrawl.api.seeding import find_seeds
from semcrawl.config import load_config, read_seed_list
from semcrawl.errors import InputError
from semcrawl.study.starting.leads import Leads, true_address
from semcrawl.study.starting.saved import holds_leads, read_leads

SAVED = Path(__file__).with_name("saved")
TOPIC = {"topic": {"keywords": ["戏曲", "京剧", "昆曲"], "lexicons": []}}
JINGJU = "https://xiqu.example/jingju?a=1&b=2"
KUNQU = "https://kunqu.example/%E6%98%86%E6%9B%B2?id=7"


def read(path):
    read_leads(path, leads := Leads())
    return [(lead.url, lead.title, lead.snippet) for lead in leads.found], leads.unresolved


def test_baidu_results_give_their_true_addresses():
    found = [
        ("http://shop.example/piao", "特价机票", "今日低价航班"),
        (JINGJU, "戏曲入门：京剧", "京剧是流传最广的戏曲剧种。"),
    ]
    assert read(SAVED / "baidu.html") == (found, 2)


def test_bing_results_give_their_true_addresses():
    assert read(SAVED / "bing.html") == (
        [(KUNQU, "昆曲与戏曲史", "百戏之祖"), (JINGJU, "戏曲入门：京剧", "京剧的行当")],
        1,
    )


def test_bookmarks_carry_their_folder():
    found = [("https://liyuan.example/", "梨园 & 票友", "戏曲"), ("https://bank.example/", "网上银行", "")]
    assert read(SAVED / "bookmarks.html") == (found, 1)


@pytest.mark.parametrize("query", ["u=a1", "u=a1A", "u=a1____", "u=a1中", "p=1", "u=a1amF2YXNjcmlwdDox"])
def test_a_broken_bing_link_is_unresolved(query):
    assert true_address(f"https://cn.bing.com/ck/a?{query}") is None


def test_an_engines_own_articles_are_pages():
    assert true_address("https://baike.baidu.com/item/1") == "https://baike.baidu.com/item/1"


@pytest.mark.parametrize("name", ["baidu.html", "bing.html", "bookmarks.html"])
def test_other_ways_of_saving_give_the_same(name, tmp_path):
    text = (SAVED / name).read_text("utf-8")
    (tmp_path / "wide.htm").write_text(text, "utf-16", newline="\r\n")
    (tmp_path / "gbk.html").write_text(text.replace("utf-8", "gbk").replace("UTF-8", "gbk"), "gbk")
    archive = EmailMessage()
    archive.add_related(text, subtype="html", cte="quoted-printable")
    (tmp_path / "single.mhtml").write_bytes(archive.as_bytes())
    for path in tmp_path.iterdir():
        assert holds_leads(path)
        assert read(path) == read(SAVED / name)


@pytest.mark.parametrize("form", ["{}\n\n", "[\n{}\n]"])
def test_json_records_keep_their_titles(form, tmp_path):
    (path := tmp_path / "found.json").write_text(form.format('{"Title": "戏", "URL": "http://a.example"}'), "utf-8")
    assert holds_leads(path)
    assert read(path) == ([("http://a.example/", "戏", "")], 0)


def test_a_page_with_no_results_is_refused(tmp_path):
    (path := tmp_path / "check.html").write_text("<html><title>安全验证</title><a href='http://a.example/'>", "utf-8")
    assert not holds_leads(path)
    with pytest.raises(InputError, match=r"check\.html holds no search results"):
        read(path)


def test_damaged_files_are_read_or_refused_with_a_message(tmp_path):
    draw, path, outcomes = random.Random(1), tmp_path / "damaged.html", set()
    samples = [file.read_bytes() for file in sorted(SAVED.iterdir())] + [b'{"url": "http://a.example/", "title": 1}\n']
    for _ in range(400):
        content = bytearray(draw.choice(samples))
        for _ in range(draw.randint(1, 4)):
            at = draw.randrange(len(content) + 1)
            content[at : at + draw.choice([0, 1, 30])] = draw.choice([b"", b"<", b'"', b"<![", b"&#", b"[", b"</DL>"])
        path.write_bytes(content)
        try:
            holds_leads(path)
            assert all(url == true_address(url) for url, *_ in read(path)[0])
            outcomes.add("read")
        except InputError as error:
            outcomes.add("refused" if "damaged.html" in str(error) else str(error))
    assert outcomes == {"read", "refused"}


def test_relevance_and_agreement_rank_first():
    found = find_seeds(TOPIC, sorted(SAVED.iterdir()))
    assert [seed.url for seed in found.seeds[:3]] == [JINGJU, KUNQU, "https://liyuan.example/"]
    assert found.seeds[0].sources == ["baidu.html", "bing.html"]
    assert (len(found.seeds), found.unresolved) == (5, 4)
    assert len(find_seeds(TOPIC, sorted(SAVED.iterdir()), min_relevance=0.1).seeds) == 3


def test_hosts_vary_and_scope_holds(tmp_path):
    (path := tmp_path / "list.txt").write_text("a.example/1\na.example/2\nb.example\nc.example\n", "utf-8")
    found = find_seeds(TOPIC | {"crawl": {"skip_domains": ["c.example"]}}, path)
    assert [seed.url for seed in found.seeds] == ["http://a.example/1", "http://b.example/", "http://a.example/2"]


def test_a_written_list_reads_back_and_is_never_overwritten(tmp_path):
    found = find_seeds(TOPIC, SAVED / "bing.html", out=(out := tmp_path / "seeds.txt"))
    assert holds_leads(out)
    assert read_seed_list(out) == [seed.url for seed in found.seeds]
    with pytest.raises(InputError, match="exists"):
        find_seeds(TOPIC, SAVED / "baidu.html", out=out)


@pytest.mark.parametrize(
    "crawl",
    ["", "[crawl]\nmax_pages = 5\n", '[crawl]\nseeds = "old.txt" # 旧\n', f'[crawl]\nseeds = [\n "{KUNQU}", # 旧\n]\n'],
)
def test_adding_keeps_comments_and_earlier_seeds(crawl, tmp_path):
    (tmp_path / "old.txt").write_text("http://old.example/", "utf-8")
    (path := tmp_path / "t.toml").write_text(f'# 我的\n[topic]\nkeywords = ["戏曲"]\n{crawl}', "gbk", newline="\r\n")
    before = load_config(path).crawl.seeds
    added = find_seeds(path, SAVED / "bing.html", add=True).added
    assert load_config(path).crawl.seeds == (*before, *added)
    assert {*before, *added} == {*before, JINGJU, KUNQU}
    assert path.read_bytes().startswith("# 我的\r\n".encode())
    assert path.read_text("utf-8").count("# 旧") == crawl.count("# 旧")
    assert find_seeds(path, SAVED / "bing.html", add=True).added == []


def test_a_shipped_configuration_is_not_changed():
    with pytest.raises(InputError, match="of your own"):
        find_seeds("university", SAVED / "bing.html", add=True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sites.csv", '序号,名称,网址\n1,汽车之家,https://a.example/\n2,"京剧, 昆曲",www.b.example\n'),
        ("sites.csv", "url;name\nhttps://a.example/;汽车之家\nhttp://www.b.example/;京剧 昆曲\n"),
        ("sites.txt", "汽车之家：https://a.example/\nhttp://www.b.example/  # 京剧、昆曲\n"),
    ],
)
def test_the_words_beside_a_listed_address_describe_it(tmp_path, name, text):
    (tmp_path / name).write_text(text, "gbk")
    seeds = find_seeds(TOPIC, tmp_path / name).seeds
    assert [(seed.url, seed.title, seed.relevance > 0.5) for seed in seeds] == [
        ("http://www.b.example/", "京剧 昆曲", True),
        ("https://a.example/", "汽车之家", False),
    ]
