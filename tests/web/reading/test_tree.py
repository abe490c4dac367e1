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
