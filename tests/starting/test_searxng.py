"""The instance is a model-written mock of SearXNG's documented JSON interface."""

import json
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import pytest

from semcrawl.api.seeding import find_seeds
from semcrawl.errors import SemcrawlError
from tests.scripted_server import DROP, Answer, ScriptedServer, redirect


def config(keywords=("戏曲",), **network):
    return {"topic": {"keywords": keywords, "lexicons": []}, "network": {"delay": 0, **network}}


def asked(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def answer(*urls, silent=()):
    results = [{"url": url, "title": "戏曲", "content": None} for url in urls]
    return json.dumps({"results": results, "unresponsive_engines": silent})


def endless(request):
    return answer(f"https://site.example/{asked(request)['q']}/{asked(request)['pageno']}")


def test_requests_follow_the_weights_and_turn_pages():
    with ScriptedServer({"/searx/search": endless}) as server:
        found = find_seeds(config({"戏曲": 1, "京剧": 0.6, "!!g 昆曲": 0.4}), searxng=server.url("/searx/"), queries=10)
    queries = [asked(request) for request in server.log]
    assert Counter(query["q"] for query in queries) == {"戏曲": 5, "京剧": 3, "g 昆曲": 2}
    assert [query["pageno"] for query in queries if query["q"] == "京剧"] == ["1", "2", "3"]
    assert {query["format"] for query in queries} == {"json"}
    assert len(found.seeds) == 10


def test_a_repeated_page_ends_a_keyword_and_no_result_is_fetched():
    with ScriptedServer() as server:
        server.routes["/search"] = answer(server.url("/page"), None, silent=[["bing", "timeout"]])
        found = find_seeds(config(), searxng=server.url("/search?q=x"))
    assert [path.partition("?")[0] for path in server.paths()] == ["/search", "/search"]
    assert len(found.seeds) == 1
    assert "bing (timeout)" in found.notes[0]


def test_a_limit_is_waited_for_and_a_later_failure_keeps_the_results():
    script = [Answer(status=429, headers={"Retry-After": "0"}), endless, Answer(status=500)]
    with ScriptedServer({"/search": script}) as server:
        found = find_seeds(config(), searxng=server.url())
    assert len(found.seeds) == 1
    assert "ended after 1 of 20" in found.notes[0]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Answer(status=403), "Add json to `formats`"),
        (Answer(status=429, headers={"Retry-After": "3600"}), "limiter"),
        (redirect("/elsewhere"), "redirects to .*/elsewhere"),
        ("<html>hello</html>", "no SearXNG results"),
        ('{"results": 1}', "no SearXNG results"),
        (DROP, "gave no answer"),
    ],
)
def test_failures_name_their_cure(reply, message):
    with ScriptedServer({"/search": reply}) as server, pytest.raises(SemcrawlError, match=message):
        find_seeds(config(), searxng=server.url())
    assert len(server.log) == 1


def test_fetched_results_are_judged_by_their_pages_behind_the_guard():
    pages = {"/a": "<title>机票</title><p>今日航班低价。</p>", "/b": "<title>戏曲史</title><p>戏曲源远流长。</p>"}
    with ScriptedServer(pages, hosts=2) as server:
        server.routes["/search"] = answer(*map(server.url, ["/a", "/gone", "/b"]), server.url("/b", host=1))
        found = find_seeds(config(allow_networks=["127.0.0.1"]), searxng=server.url(), fetch=True)
        assert [seed.url for seed in found.seeds] == [server.url("/b"), server.url("/a")]
        assert server.requests(host=1) == []
