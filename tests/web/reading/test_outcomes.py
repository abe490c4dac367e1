import gzip
import random

import pytest

from benchmarks.extraction import load_pages
from benchmarks.mutations_pages import checked_outcome, mutate
from semcrawl.outcomes import Outcome
from semcrawl.records import Response
from semcrawl.web.reading.markup import MAX_TAGS

SIMPLIFIED = "朱镕基谈中国传统文化，认为书法和戏曲都是值得珍惜的遗产。"
TRADITIONAL = "中國傳統文化源遠流長，書法與戲曲都是值得我們珍惜的遺產。"
SCRIPTS = "<script>" + "var a = 1;" * 1500 + "</script>"


@pytest.mark.parametrize(
    ("label", "head", "text", "encoding"),
    [
        ("; charset=gb2312", "", SIMPLIFIED + "€", "gb18030"),
        ("", "<meta content='text/html; charset=gb2312' http-equiv=Content-Type>", SIMPLIFIED, "gbk"),
        ("; charset=nonsense", "", SIMPLIFIED, "gbk"),
        ("", "", SIMPLIFIED, "utf-16"),
        *(("", head, SIMPLIFIED, encoding) for head in ("", SCRIPTS) for encoding in ("gbk", "utf-8")),
        *(("", head, TRADITIONAL, "big5") for head in ("", SCRIPTS)),
    ],
    ids=lambda value: ascii(value[:12]),
)
@pytest.mark.parametrize("url", ["http://example.org/", "http://example.cn/", "http://example.tw/"])
def test_encodings(read_html, label, head, text, encoding, url):
    assert read_html(f"{head}<p>{text}</p>".encode(encoding), url, "text/html" + label).document.text == text


def test_the_one_byte_euro_of_windows(read_html):
    assert read_html(b"<meta charset=gb2312><p>\xe9\x46\x80").document.text == "镕€"


@pytest.mark.parametrize(
    "body",
    [
        "<div>" * 5000 + "{}",
        "<font>" * 5000 + "{}",
        "<html><body></body></html>{}",
        "{}<meta",
        "<a href=x>{0}{0}",
        "<b>x</b>" * 60_000 + "{}",
    ],
    ids=range(6),
)
def test_broken_markup_loses_no_text(read_html, prose, body):
    assert "其五" in read_html(body.format(prose)).document.text


def test_a_bloated_tag_loses_only_its_attributes(read_html, prose):
    attributes = " ".join(f"a{number}=1" for number in range(80_000))
    assert "其五" in read_html(f"<div {attributes}>{prose}</div>").document.text


def test_a_body_cut_inside_a_character(read_html, prose):
    assert "其四" in read_html(prose.encode()[:-6]).document.text


@pytest.mark.parametrize("content_type", ["", "text/plain", "application/octet-stream", "image/jpeg"])
def test_html_under_any_label(read_html, site, prose, content_type):
    assert read_html(site(prose), content_type=content_type).document.links


@pytest.mark.parametrize(
    "body", [b"%PDF-1.4\n", b"PK\x03\x04a", random.Random(0).randbytes(900), b'{"a": 1}'], ids=range(4)
)
def test_other_files_served_as_html(read_html, body):
    assert read_html(body).outcome == Outcome.UNSUPPORTED_TYPE


def test_plain_text_and_empty_bodies(read_html):
    assert read_html("若 a<b，\r\n则成立。", content_type="text/plain").document.text == "若 a<b，\n则成立。"
    assert read_html("a = 1", content_type="text/javascript").outcome == Outcome.UNSUPPORTED_TYPE
    assert read_html("").document.text == ""


def test_limits(read_html):
    assert read_html("<br>" * (MAX_TAGS + 1)).outcome == Outcome.TOO_LARGE
    assert read_html(gzip.compress(b" " * (51 << 20), 1)).outcome == Outcome.TOO_LARGE


@pytest.mark.parametrize(
    "body",
    [
        "<meta http-equiv=Refresh content='0;URL=/new'>",
        "<meta content=\"5; url='/new'\" http-equiv=refresh>本站已迁移，正在跳转。",
        "<script>location.href = '/new'</script>",
        "<script>// location = '/old'\nwindow.location.replace(\"/new\")</script>跳转中，<a href=/new>点此</a>",
        "<script>if (phone) location = '/m'; else location = '/new'</script>",
        "<body onload=\"location='/new'\">",
    ],
)
def test_redirects(read_html, body):
    reading = read_html(body)
    assert (reading.outcome, reading.redirect) == (Outcome.REDIRECT, "http://a.cn/new")


def test_refresh_header(read_html):
    assert read_html("", headers={"refresh": "0; url=/new"}).redirect == "http://a.cn/new"


@pytest.mark.parametrize(
    "head",
    [
        "<noscript><meta http-equiv=refresh content='0;url=/nojs'></noscript>",
        "<meta http-equiv=refresh content=0>",
        "<meta http-equiv=refresh content='0;url=1.html'>",
        "<meta http-equiv=refresh content='600;url=/logout'>",
        "<script>if (phone) location.href = '/m'</script>",
    ],
)
def test_a_real_page_is_not_hijacked(read_html, site, prose, head):
    assert read_html(site(prose, head=head)).outcome == Outcome.OK


@pytest.mark.parametrize(
    ("title", "content", "outcome"),
    [
        ("提示", "<p>您的访问过于频繁，请稍后再试。</p>", Outcome.BLOCKED),
        ("提示", "<h1>访问过于频繁</h1>", Outcome.BLOCKED),
        ("安全验证", "<form><input name=code></form>", Outcome.BLOCKED),
        ("示例网", "<p>请输入验证码</p><form><input name=code></form>", Outcome.BLOCKED),
        ("用户登录", "<form>账号<input>密码<input type=password></form>", Outcome.BLOCKED),
        ("示例网", "<p>本文需要登录后才能查看。</p>", Outcome.BLOCKED),
        ("示例网", "<p>抱歉，您访问的页面不存在。</p>", Outcome.SOFT_404),
        ("404 Not Found", "", Outcome.SOFT_404),
    ],
)
@pytest.mark.parametrize("in_site", [False, True])
def test_notices(read_html, site, title, content, outcome, in_site):
    assert read_html(site(content, title) if in_site else f"<title>{title}</title>{content}").outcome == outcome


def test_pages_that_only_mention_walls(read_html, site, prose):
    box = "<form>请输入验证码<input>密码<input type=password>登录后可查看</form>"
    items = "".join(f"<li><a href='/{number}'>为什么页面不存在？访问过于频繁之{number}</a>" for number in range(9))
    for page in (
        site(f"<h1>验证码简史</h1><p>网站提示访问过于频繁时，请输入验证码。</p>{prose}", "验证码简史"),
        site(prose + box),
        site(f"<ul>{items}</ul>{box}", "首页"),
        site(f"<h1>静夜思</h1><p>床前明月光，疑是地上霜。<br>举头望明月，低头思故乡。</p>{box}", "静夜思"),
        site("<h1>停水通知</h1><p>教学楼404室明日停水。</p>", "停水通知"),
    ):
        assert read_html(page).outcome == Outcome.OK, page


@pytest.mark.parametrize(
    ("meta", "header", "outcome", "follows"),
    [
        ("NOINDEX, follow", "", Outcome.NOINDEX, True),
        ("none", "", Outcome.NOINDEX, False),
        ("max-image-preview: none", "", Outcome.OK, True),
        ("", "nofollow", Outcome.OK, False),
        ("", "otherbot: noindex, nofollow", Outcome.OK, True),
        ("", "semcrawl: noindex", Outcome.NOINDEX, True),
    ],
)
def test_orders_to_crawlers(read_html, site, prose, meta, header, outcome, follows):
    reading = read_html(site(prose, head=f"<meta name=ROBOTS content='{meta}'>"), headers={"x-robots-tag": header})
    assert (reading.outcome, bool(reading.document.links)) == (outcome, follows)


def test_needs_script(read_html, site, prose):
    script = "<script src=app.js></script>"
    assert read_html(f"<div id=app></div><noscript>请启用 JavaScript</noscript>{script}").needs_extra
    assert not read_html(site(prose, head=script)).needs_extra


def test_mutations_of_real_pages(shared):
    pages = [Response("http://a.cn/", 200, {}, page["html"].encode()) for page in load_pages(shared)]
    small = [page for page in pages if len(page.body) < 100_000]
    rng = random.Random(0)
    outcomes = [checked_outcome(mutate(rng.choice(small), rng)) for _ in range(150)]
    assert outcomes.count(Outcome.OK) > 100


@pytest.mark.parametrize(
    "html",
    [
        "<p>床前明月光，疑是地上霜。</p><script src=app.js></script>",
        "<img src=a.jpg><script src=//hm.baidu.com/hm.js></script>",
        "<img src=a.jpg><script type=application/ld+json>{}</script><script>var year = 2020</script>",
    ],
)
def test_a_page_that_is_merely_short_needs_no_script(read_html, html):
    assert not read_html(html).needs_extra
