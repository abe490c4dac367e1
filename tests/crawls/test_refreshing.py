import json
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

import semcrawl
from semcrawl.api.refreshing import refresh as refresh_folder
from tests.crawls.support import COMMAND, ENVIRONMENT, config, config_file, gaps, page, path_of, prose, read, site
from tests.scripted_server import DROP, Answer, ScriptedServer, redirect

KEPT = semcrawl.PageFilter()


@pytest.fixture
def server():
    with ScriptedServer(site(3)) as running:
        yield running


@pytest.fixture
def refresh(server, out):
    def run(max_requests=100, **network):
        server.log.clear()
        summary = refresh_folder(out, config(server.url(), network=network), max_requests, max_minutes=0.5)
        assert summary.reason != "max-minutes"
        return summary

    return run


def hub(*paths):
    return page("首页", "/a/0.html", "/a/1.html", "/a/2.html", *paths)


def test_a_refresh_never_guesses_the_network_settings(server, crawl, out):
    crawl(server.url())
    server.log.clear()
    with pytest.raises(semcrawl.InputError, match="--config FILE"):
        refresh_folder(out)
    assert not server.log


def test_new_and_changed_pages_are_found_and_earlier_versions_kept(server, crawl, refresh, out):
    crawl(server.url())
    before = read(out)
    for path in ("/a/0.html", "/a/1.html"):
        semcrawl.set_label(out, before[path].url_id, "relevant")
    assert not semcrawl.search(out, "青花瓷").hits
    server.routes |= {
        "/": hub("/new.html"),
        "/new.html": page("新", "/deeper.html"),
        "/deeper.html": page("深"),
        "/a/0.html": page("/a/0.html", text=prose("other") + "青花瓷。"),
    }
    summary = refresh()
    tally = summary.tally
    assert (tally.requests, tally.new, tally.new_on_topic, tally.unchanged + tally.changed) == (6, 2, 2, 4)
    assert (summary.status.fetched, summary.status.on_topic, summary.status.queued) == (6, 6, 0)
    assert read(out, semcrawl.PageFilter(since=summary.started_at)).keys() == {"/new.html", "/deeper.html", "/a/0.html"}
    assert [path_of(hit.url) for hit in semcrawl.search(out, "青花瓷").hits] == ["/a/0.html"]
    assert not semcrawl.search(out, before["/a/0.html"].text[:8]).hits
    assert semcrawl.settled_labels(out).keys() == {before["/a/1.html"].url_id}
    with closing(sqlite3.connect(out / "crawl.sqlite")) as database:
        judged = database.execute("SELECT text FROM labels JOIN texts USING (fetch_id)").fetchall()
    assert (before["/a/0.html"].text,) in judged
    semcrawl.rescore(out, {"topic": {"name": "文化", "keywords": ["青花瓷"], "lexicons": [], "threshold": 0.01}})
    assert read(out, KEPT).keys() == {"/a/0.html"}


def test_requests_are_conditional_on_the_latest_validators(server, crawl, refresh):
    def tagged(tag):
        headers = {"ETag": tag, "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
        return lambda request: (
            Answer(status=304) if request.headers.get("if-none-match") == tag else Answer(page("甲"), headers=headers)
        )

    server.routes["/"] = tagged('"1"')
    crawl(server.url())
    for tag, sent in (('"1"', '"1"'), ('"2"', '"1"'), ('"2"', '"2"')):
        server.routes["/"] = tagged(tag)
        assert refresh().tally.unchanged == 1
        assert server.log[0].headers["if-none-match"] == sent
        assert "2024" in server.log[0].headers["if-modified-since"]


def test_counters_and_advertisements_are_no_change(server, crawl, refresh, out):
    def busy(number):
        html = page("甲", text=f"{prose(1)}浏览次数：{number} {number}分钟前。")
        return html.replace("<ul>", f'<aside><a href="/ad/{number}">广告</a></aside><ul>')

    server.routes["/"] = [busy(1), busy(22)]
    crawl(server.url())
    semcrawl.set_label(out, read(out)["/"].url_id, "relevant")
    summary = refresh()
    assert (summary.tally.changed, summary.tally.unchanged) == (0, 1)
    assert not read(out, semcrawl.PageFilter(since=summary.started_at))
    assert semcrawl.settled_labels(out)


CUT = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: 9999\r\n\r\n" + page("乙").encode()
FAILURES = {
    "error": Answer(page("乙"), status=500),
    "forbidden": Answer(status=403),
    "wall": "<title>安全验证</title><p>访问过于频繁，请完成安全验证。",
    "maintenance": "<title>通知</title><p>系统升级维护中，明日恢复。",
    "blank": "<html></html>",
    "cut short": Answer(raw=CUT),
    "dropped": DROP,
    "loop": redirect("/a/0.html"),
    "passing redirect": redirect("/"),
}


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_a_failure_never_replaces_good_text(server, crawl, refresh, out, failure):
    crawl(server.url())
    before = read(out)["/a/0.html"]
    server.routes["/a/0.html"] = failure
    summary = refresh(retries=0)
    assert (summary.reason, summary.tally.changed, summary.status.fetched) == ("frontier-empty", 0, 4)
    after = read(out, KEPT)["/a/0.html"]
    assert (after.text, after.fetch_id) == (before.text, before.fetch_id)


@pytest.mark.parametrize(
    "missing",
    [None, "<title>提示</title><p>您访问的页面不存在。", page("甲", head="<meta name=robots content=noindex>")],
    ids=["404", "soft", "noindex"],
)
def test_a_page_is_marked_gone_until_it_returns(server, crawl, refresh, out, missing):
    crawl(server.url())
    original, server.routes["/a/0.html"] = server.routes["/a/0.html"], missing
    assert refresh().tally.gone == 1
    assert "/a/0.html" not in read(out, KEPT)
    assert read(out)["/a/0.html"].gone_at
    assert prose("/a/0.html") in read(out)["/a/0.html"].text
    server.routes["/a/0.html"] = original
    refresh()
    assert read(out, KEPT)["/a/0.html"].gone_at is None


def test_a_page_that_has_moved_is_exported_once_at_its_new_address(server, crawl, refresh, out):
    crawl(server.url())
    server.routes |= {"/b.html": server.routes["/a/0.html"], "/a/0.html": redirect("/b.html", 301)}
    refresh()
    assert read(out, KEPT).keys() == {"/", "/b.html", "/a/1.html", "/a/2.html"}


@pytest.mark.parametrize("fate", [None, page("别的")], ids=["gone", "changed"])
def test_a_copy_outlives_its_original(server, crawl, refresh, out, fate):
    server.routes |= dict.fromkeys(("/a/0.html", "/a/1.html", "/a/2.html", "/late.html"), page("同"))

    def holders():
        return [path for path, found in read(out, KEPT).items() if prose("同") in found.text]

    crawl(server.url())
    (original,) = holders()
    server.routes[original] = fate
    refresh()
    (heir,) = holders()
    assert heir != original
    crawl(server.url(), server.url("/late.html"))
    server.routes[original] = page("同")
    refresh()
    assert holders() == [heir]


@pytest.mark.parametrize("checkpoint", [True, False])
@pytest.mark.parametrize("strategy", ["semantic-pagerank", "adaptive"])
def test_the_backlog_is_left_to_the_crawl_which_resumes_rightly(server, crawl, refresh, out, checkpoint, strategy):
    server.routes |= site(8)
    crawl(server.url(), max_pages=4, strategy=strategy)
    fetched = set(read(out))
    first, second, _ = sorted(fetched - {"/"})
    server.routes |= {"/": hub("/new.html"), "/new.html": page("新"), first: None, second: Answer(status=500)}
    summary = refresh(retries=0)
    assert sorted(server.paths()) == sorted({*fetched, "/new.html"})
    assert (summary.status.fetched, summary.status.queued) == (5, 5)
    refresh(max_requests=1)  # it leaves revisits waiting
    if not checkpoint:
        (out / "frontier.npz").unlink()
    server.log.clear()
    assert crawl(server.url(), max_pages=7, strategy=strategy).status.fetched == 7
    assert crawl(server.url(), strategy=strategy).status.fetched == 10
    assert sorted(server.paths()) == sorted(site(8).keys() - fetched)


def test_the_budget_counts_requests_and_new_links_wait_for_the_next_run(server, crawl, refresh, out):
    crawl(server.url())
    new = [f"/new/{number}.html" for number in range(4)]
    server.routes |= {"/": [Answer(status=503), hub(*new)]} | {path: page(path) for path in new}
    assert refresh(3, concurrency=1).reason == "max-pages"
    assert server.paths()[:2] == ["/", "/"]
    assert len(server.log) == 3
    refresh(3, concurrency=1)
    assert read(out).keys() >= set(new)


def test_the_hub_that_brings_new_pages_comes_first(server, crawl, refresh, out, monkeypatch):
    def listing(name, count):
        paths = [f"/{name}/{number}.html" for number in range(count)]
        items = "".join(f'<li><a href="{path}">{prose(path, 1)}</a></li>' for path in paths)
        return {f"/{name}/": f"<title>{name}</title><ul>{items}</ul>"} | {path: page(path) for path in paths}

    server.routes |= listing("dormant", 12) | listing("lively", 5)
    crawl(server.url("/dormant/"), server.url("/lively/"))
    clock = time.time
    for week, budget in ((1, 100), (2, 1)):
        monkeypatch.setattr(time, "time", lambda week=week: clock() + week * 7 * 86_400)
        server.routes |= listing("lively", 5 + 3 * week)
        refresh(budget, concurrency=1)
        assert server.paths()[:2] == ["/robots.txt", "/dormant/" if week == 1 else "/lively/"]


def test_robots_and_the_delay_hold(server, crawl, refresh, out):
    crawl(server.url())
    with closing(sqlite3.connect(out / "crawl.sqlite")) as database, database:
        database.execute("UPDATE robots SET fetched_at = 0")
    server.routes["/robots.txt"] = "User-agent: *\nDisallow: /a/0"
    refresh(delay=0.1)
    assert sorted(server.paths()) == ["/", "/a/1.html", "/a/2.html", "/robots.txt"]
    assert min(gaps(server.log)) >= 0.1
    assert "/a/0.html" in read(out, KEPT)


def test_a_sitemap_gives_its_new_entries(server, crawl, refresh, out):
    def sitemap(*paths):
        entries = "".join(f"<url><loc>{server.url(path)}</loc></url>" for path in paths)
        return Answer(f"<urlset>{entries}</urlset>", headers={"Content-Type": "application/xml"})

    server.routes["/map.xml"] = [sitemap("/a/0.html"), sitemap("/a/0.html", "/a/1.html")]
    crawl(server.url("/map.xml"))
    assert refresh().tally.new == 1
    assert refresh().tally.unchanged == 3


def test_the_command(server, out, tmp_path):
    semcrawl.crawl(config_file(tmp_path, config(server.url())), out)
    server.routes |= {"/": hub("/new.html"), "/new.html": page("新")}
    done = subprocess.run([*COMMAND, "refresh", out, "--json"], env=ENVIRONMENT, capture_output=True, check=True)
    assert json.loads(done.stdout)["new_on_topic"] == 1


def test_bad_input_makes_no_folder(out):
    with pytest.raises(semcrawl.InputError, match="holds no crawl"):
        refresh_folder(out)
    with pytest.raises(semcrawl.InputError, match="1 or more"):
        refresh_folder(out, max_requests=0)
    assert not out.exists()
