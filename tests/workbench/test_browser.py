"""The whole loop, as a user goes through it in Chromium."""

import csv
import re
import tomllib
from contextlib import contextmanager
from html import escape

import semcrawl
from semcrawl.api.demonstration import prepare_demo
from semcrawl.api.results import status
from semcrawl.outcomes import SUCCESSES, Outcome
from tests.crawls.support import config_file
from tests.scripted_server import ScriptedServer
from tests.workbench.support import PATIENCE, workbench

MARKUP = '<img src="/beacon" onerror="document.title=1">'
ARTICLES = {
    "/jingju": ("京剧的行当", "𠮷祥戏院里，京剧分为生旦净丑。京剧演员从小练功，戏曲的程式在京剧里最为完整。"),
    "/lianpu": (f"京剧脸谱 {MARKUP}", f"京剧脸谱用颜色说明性格。{MARKUP} 戏曲观众一看便知忠奸，这是京剧的约定。"),
    "/xiqu": ("戏曲小史", "戏曲成熟于宋元。各地戏曲声腔不同，到清代徽班进京，才有了京剧。"),
    "/maoqiang": ("茂腔的唱法", "茂腔起于高密，曲调细腻。今天的茂腔仍用胡琴伴奏，听茂腔的年轻人也多了起来。"),
    "/gushi": ("股市收盘", "今日股市小幅上涨，成交量比昨天略有放大，银行板块领涨。"),
}


def site():
    routes = {
        path: f"<title>{escape(title)}</title><h1>{escape(title)}</h1><p>{escape(text)}</p><img src=/beacon>"
        for path, (title, text) in ARTICLES.items()
    }
    links = "".join(f'<li><a href="{path}">第{number}篇文章</a>' for number, path in enumerate([*ARTICLES, "/gone"]))
    return routes | {"/": f"<title>目录</title><ul>{links}</ul>"}


@contextmanager
def tab(browser, client, locale="en"):
    """A page that must raise no error, break no policy and ask no other server."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000 / 3)
    page, faults, home = (
        browser.new_page(locale=locale, viewport={"width": 1280, "height": 720}),
        [],
        str(client.base_url),
    )
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "status of 400" in message.text or faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
    page.goto(home)
    yield page, expect
    page.close()
    assert not faults


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.press("Enter")


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def begin_and_crawl(page, expect, seed):
    page.get_by_label("Name of the topic").fill("戏曲")
    page.get_by_label("Seeds").fill("not an address")
    enter(page, "Keywords", "京剧，戏曲")
    expect(page.get_by_role("alert").last).to_contain_text("is not a web address")
    page.get_by_label("Seeds").fill(seed)
    press(page, "Create the topic")
    page.get_by_text("More settings").press("Enter")
    page.get_by_label("Seconds between").fill("0")
    page.get_by_label("Private networks").fill("127.0.0.0/8")
    enter(page, "Page budget", "2")
    expect(page.get_by_text("The page budget is spent")).to_be_visible()
    enter(page, "Page budget", "50")
    expect(page.get_by_text("Every link has been followed")).to_be_visible()
    expect(page.locator(".figure strong")).to_have_text(["3", "6", "50%", "0"])
    expect(page.locator(".failures")).to_contain_text("Not found")


def judge(page, expect):
    go(page, "Judge")
    press(page, "Draw a sample")
    for key, done in [("2", 0), ("z", 1), ("1", 0), ("1", 1), ("2", 2)]:
        expect(page.locator(".progress")).to_have_text(f"{done} of 3 labelled")
        page.keyboard.press(key)
    expect(page.locator(".report .figure").first).to_contain_text("67%")
    expect(page.get_by_role("img", name="Precision by threshold")).to_be_visible()


def edit_and_rescore(page, expect):
    go(page, "Topic")
    enter(page, "Word to exclude", "脸谱")
    expect(page.locator("footer")).to_contain_text("Unsaved changes: 1")
    press(page, "Undo")
    expect(page.locator("footer")).to_contain_text("All is saved")
    page.get_by_label("Find a concept").fill("戏曲")
    page.get_by_role("tree").press("ArrowDown")
    enter(page, "New narrower concept", "茂腔")
    expect(page.locator("footer")).to_contain_text("added 茂腔")
    page.reload()  # the draft outlives the page
    press(page, "Preview")
    expect(page.locator(".came-in li")).to_have_text([re.compile("茂腔的唱法")])
    press(page, "Save and rescore")
    expect(page.get_by_role("treeitem", name="茂腔")).to_have_text("茂腔1")
    expect(page.get_by_role("dialog")).to_have_count(0)  # until it closes, no key reaches the page behind it
    press(page, "Undo the last save")
    expect(page.locator("#toast")).to_contain_text("0 came in and 1 went out")
    expect(page.get_by_role("treeitem", name="茂腔")).to_have_count(0)
    enter(page, "New keyword", "茂腔")
    press(page, "Save and rescore")
    expect(page.locator("#toast")).to_contain_text("1 came in and 0 went out")


def search_and_read(page, expect):
    go(page, "Pages")
    expect(page.locator(".hit")).to_have_count(4)
    enter(page, "Search the text", "臉譜")
    expect(page.locator(".hit")).to_have_count(1)
    expect(page.locator(".reader .title")).to_have_text(f"京剧脸谱 {MARKUP}")
    expect(page.locator(".prose")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    enter(page, "Search the text", "练功")
    expect(page.locator(".prose mark:not(.weak)").first).to_have_text("京剧")  # after a character of two UTF-16 units
    expect(page.locator(".why")).to_contain_text("reaches the threshold")
    expect(page.locator(".trail")).to_contain_text("第0篇文章")


def test_the_whole_loop(browser, tmp_path):
    folder = tmp_path / "新 主题"
    with ScriptedServer(site()) as server, workbench(folder) as client, tab(browser, client) as (page, expect):
        begin_and_crawl(page, expect, server.url("/"))
        crawled = server.paths()
        judge(page, expect)
        edit_and_rescore(page, expect)
        search_and_read(page, expect)
        go(page, "Map")
        expect(page.locator(".site")).to_have_count(1)
        go(page, "Export")
        with page.expect_download() as download:
            press(page, "Download")
        assert download.value.suggested_filename == "戏曲.csv"
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            urls = {row["url"] for row in csv.DictReader(file)}
        assert urls == {server.url(path) for path in ARTICLES.keys() - {"/gushi"}}
        assert server.paths() == crawled
    assert status(folder).on_topic == 4
    assert "茂腔" in tomllib.loads((folder / "topic.toml").read_text("utf-8"))["topic"]["keywords"]


def test_every_view_fits_a_laptop_in_both_languages(browser, demo):
    landmarks = ".chart", ".part", ".prose", ".sample", ".site", ".formats"
    with tab(browser, demo, "zh-CN") as (page, expect):
        for names, other in (
            ("抓取 主题 网页 评判 站点图 导出", "English"),
            ("Crawl Topic Pages Judge Map Export", "中文"),
        ):
            for view, landmark in zip(names.split(), landmarks, strict=True):
                go(page, view)
                expect(page.locator(landmark).first).to_be_visible()
                expect(page.locator(".error")).to_have_count(0)
                assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
            press(page, other)


def test_failures_and_messages_are_told_in_chinese(browser, demo):
    with tab(browser, demo, "zh-CN") as (page, expect):
        causes = [outcome.value for outcome in set(Outcome) - SUCCESSES]
        names = page.evaluate("async (causes) => causes.map((await import('./names.js')).outcomeName)", causes)
        assert not set(names) & set(causes)
        go(page, "主题")
        enter(page, "新概念", "京剧")
        expect(page.locator(".error")).to_contain_text("“京剧”已经是概念了")
        go(page, "网页")
        page.locator("[name=concept]").fill("没有这个")
        page.keyboard.press("Enter")
        expect(page.locator(".error")).to_contain_text("没有名为“没有这个”的概念")


def test_a_concept_is_edited_from_the_keyboard(browser, demo):
    with tab(browser, demo) as (page, expect):
        go(page, "Topic")
        tree, footer, editor = page.get_by_role("tree"), page.locator("footer"), page.locator(".editor")
        page.get_by_label("Find a concept").fill("京剧")
        tree.press("ArrowDown")
        expect(editor).to_contain_text("Under 戏曲")
        page.get_by_label("Find a concept").fill("")
        for label, text, told in [
            ("New alias", "二黄戏", "added the alias 二黄戏"),
            ("Weight", "0.3", "weighted 京剧"),
            ("Move under", "书画", "moved 京剧"),
        ]:
            enter(page, label, text)
            expect(footer).to_contain_text(told)
            expect(editor).not_to_have_attribute("aria-busy", "true")
        expect(editor).to_contain_text("Under 书画")
        expect(editor.get_by_label("Weight")).to_have_value("0.3")
        press(page, "Remove: 二黄戏")
        expect(editor).not_to_contain_text("二黄戏")
        press(page, "Remove this concept")
        expect(editor).to_contain_text("The whole topic")
        enter(page, "Word to veto", "古琴")
        expect(editor.get_by_role("button", name="Allow again: 古琴")).to_be_visible()
        page.keyboard.press("Control+z")
        expect(footer).to_contain_text("removed 京剧")
        press(page, "Discard all")
        expect(footer).to_contain_text("All is saved")


def test_a_disagreement_is_settled(browser, tmp_path):
    semcrawl.run_demo(tmp_path)
    semcrawl.sample(tmp_path, size=3, seed=1)
    for judge, verdicts in {"default": ["relevant"] * 3, "乙": ["irrelevant", "unsure", "relevant"]}.items():
        for verdict in verdicts:
            semcrawl.set_label(tmp_path, semcrawl.next_to_label(tmp_path, judge).page.url_id, verdict, judge)
    with workbench(tmp_path) as client, tab(browser, client) as (page, expect):
        go(page, "Judge")
        expect(page.locator(".report")).to_contain_text("disagree on 2 of the pages")
        page.get_by_role("link", name="Settle disagreements").press("Enter")
        expect(page.locator("aside")).to_contain_text("the unnamed judge: Relevant")
        for key, done in [("1", 0), ("z", 1), ("2", 0), ("1", 1)]:
            expect(page.locator(".progress")).to_have_text(f"{done} of 2 settled")
            page.keyboard.press(key)
        expect(page.locator(".report .figure").first).to_contain_text("67%")
        expect(page.locator(".report")).not_to_contain_text("disagree")
    report = semcrawl.precision(tmp_path)
    assert (report.disputed, report.unsure, report.agreement[0].agreed) == (0, 0, 1)


def test_an_accepted_suggestion_is_remembered_and_saved(browser, tmp_path):
    demo = semcrawl.load_config(prepare_demo(tmp_path / "demo"))
    config = config_file(tmp_path, {"topic": {"keywords": ["京剧", "书法"]}, "crawl": {"seeds": demo.crawl.seeds}})
    semcrawl.crawl(config, tmp_path / "crawl", replay=demo.network.replay)
    with workbench(tmp_path / "crawl") as client, tab(browser, client) as (page, expect):
        expect(page.get_by_text("Pages come from the archive demo.warc")).to_be_visible()
        asked = []
        page.on("request", lambda request: request.url.endswith("suggestions") and asked.append(request))
        go(page, "Topic")
        button = page.locator(".suggestions button").first
        for before in ("Accept", "Accepted ✓"):
            press(page, "Suggestions")
            expect(button).to_have_text(before)
            button.press("Enter")
            expect(button).to_have_text("Accepted ✓")
            word = page.locator(".suggestions strong").first.inner_text()
            press(page, "Close")
            expect(page.locator("footer")).to_contain_text("Unsaved changes: 1")
        assert len(asked) == 1
        press(page, "Save and rescore")
        expect(page.locator("#toast")).to_contain_text("Rescored")
    assert word in {term.term for term in semcrawl.load_topic(config).terms}
    assert status(tmp_path / "crawl").topic_version == 2
