import pytest

from semcrawl.web.reading.tree import MANY_TAGS, build_tree, safe_source


@pytest.mark.parametrize("name", ["b", "FONT", "em", "strong", "nobr", "tt"])
def test_unclosed_tags_are_not_repeated_in_every_paragraph(name):
    html = "<p>" + "".join(f"<{name}\ta{number}>" for number in range(300)) + "<p>字" * 300
    assert len(list(build_tree(safe_source(html, None)).traverse())) < 700


def test_an_unclosed_link_does_not_take_the_article(read_html, prose):
    page = read_html(f"<div><a href=/>首页<a href=/b>专题</div><div>{prose}</div>").document
    assert "其五" in page.text
    assert [link.anchor for link in page.links] == ["首页", "专题"]


def test_tags_that_are_only_text_stay_as_they_are(read_html, prose):
    page = read_html(f"<title>谈 <a> 与 <font> 标签</title><a href=x title='<b>粗</b>'></a>{prose}<xmp><i>斜</i></xmp>")
    assert page.document.title == "谈 <a> 与 <font> 标签"
    assert page.document.links[0].anchor == "<b>粗</b>"
    assert page.document.text.endswith("<i>斜</i>")


def test_a_page_of_any_depth_keeps_its_text_and_links(read_html, prose):
    page = read_html("<div>" * 5 * MANY_TAGS + f"{prose}<a href=x>下文</a>").document
    assert "其五" in page.text
    assert [link.anchor for link in page.links] == ["下文"]


@pytest.mark.parametrize("html", ["", "<", "</", "<a", "</b", "字<f"])
def test_a_page_may_end_anywhere(html):
    assert build_tree(safe_source(html, None)).tag == "html"


@pytest.mark.parametrize("menu", ["", "<p>栏目</p>" * 10])
@pytest.mark.parametrize(
    "fault",
    [
        *(f"<{name} id='x' />" for name in ("script", "STYLE", "title", "iframe", "textarea", "select", "video")),
        *(f"<div><{name}></div>" for name in ("object", "select", "noscript", "template")),
        "<div><object><object><embed src=a.swf></object></div>",
        "<form><button>搜索</form>",
    ],
)
def test_an_element_that_is_never_closed_does_not_hide_the_page(read_html, prose, menu, fault):
    page = read_html(f"<html><body>{menu}{fault}<div>{prose}</div><a href=x>下文</a></body></html>").document
    assert page.text.count("水磨腔") == 5
    assert [link.anchor for link in page.links] == ["下文"]


def test_a_script_closed_as_in_xml_does_not_reach_to_the_next_script(read_html, prose):
    page = read_html(f"<head><script src='a.js'/></head><body>{prose}<script>count()</script>\n</body>").document
    assert page.text.count("水磨腔") == 5


@pytest.mark.parametrize("before", ["<body>", "\ufeff", "<div>广告</div>"])
def test_frames_count_on_a_page_that_has_a_body(read_html, before):
    page = read_html(f"<title>首页</title>{before}<FRAMESET><FRAME SRC=a.htm><FRAME SRC=b.htm></FRAMESET>").document
    assert [link.url for link in page.links] == ["http://a.cn/d/a.htm", "http://a.cn/d/b.htm"]


@pytest.mark.parametrize(
    "item", ["<a href={0}>第{0}回<br>", "<li><a href={0}><h3>第{0}回</a></h3><a href=#>详情</a></li>"]
)
def test_each_of_many_unclosed_links_has_its_own_text(read_html, item):
    page = read_html("".join(map(item.format, range(300)))).document
    assert [link.anchor for link in page.links] == [f"第{number}回" for number in range(300)]


@pytest.mark.parametrize("rule", [None, "p"])
def test_addresses_stay_as_they_are(read_html, rule):
    html = "<p>正文</p><a href='/s?q=洪'>一</a><a href='/b\n.htm '>二</a><a href='/s?q=<b>'>三</a>".encode("gbk")
    page = read_html(html, content_type="text/html; charset=gbk", rule=rule).document
    assert [link.url.removeprefix("http://a.cn") for link in page.links] == ["/s?q=%BA%E9", "/b.htm", "/s?q=%3Cb%3E"]


@pytest.mark.parametrize(
    "table",
    [
        "<table id=poem>{}</table>",
        "<table><tr><td><table id=poem>{}</table></td></tr></table>",
        "<table><tbody id=poem>{}</tbody></table>",
        "<table><form id=poem>{}</form></table>",
    ],
)
def test_a_rule_may_choose_a_table_or_its_rows(read_html, prose, table):
    html = prose + table.format("<tr><td>春晓</td><td>孟浩然</td></tr><tr><td>春眠不觉晓</td></tr>")
    assert read_html(html, rule="#poem").document.text == "春晓\t孟浩然\n春眠不觉晓"


def test_a_rule_may_choose_a_cell_that_has_no_table(read_html, prose):
    assert read_html(f"{prose}<td id=poem>春眠不觉晓</td>", rule="#poem").document.text == "春眠不觉晓"
