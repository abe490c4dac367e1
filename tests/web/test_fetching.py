import asyncio
import gzip
import itertools
import random

import httpx
import pytest

from semcrawl import __version__
from semcrawl.errors import FetchError, InputError
from semcrawl.outcomes import Outcome
from semcrawl.records import Response
from semcrawl.web import connections
from semcrawl.web.fetching import retry_after
from tests.scripted_server import DROP, Answer, ScriptedServer, redirect
from tests.web.fetch_support import closed_port, fetch, fetch_all, resolve_names, with_fetcher


def served(answer, **options):
    with ScriptedServer({"/": answer}) as server:
        return fetch(server.url(), **options)


def test_any_status_is_an_answer_and_no_redirect_is_followed():
    with ScriptedServer({"/": "国学", "/old": redirect("/"), "/busy": Answer("later", 503)}) as server:
        page, moved, busy = fetch_all(map(server.url, ["/", "/old", "/busy"]))
    assert (page.url, page.status, page.body.decode(), page.truncated) == (server.url(), 200, "国学", False)
    assert (moved.status, moved.headers["location"]) == (302, "/")
    assert (busy.status, busy.body) == (503, b"later")
    assert server.paths() == ["/", "/old", "/busy"]
    assert len({request.connection for request in server.log}) == 1


@pytest.mark.parametrize("path", ["/?q=%BA%E9", "/%7e/a%2Fb%zz;x=1?a[]=|&b=%", "//twice", "/empty?"])
def test_the_url_is_sent_as_it_is_spelled(path):
    with ScriptedServer() as server:
        fetch(server.url(path))
    assert server.paths() == [path]


def test_the_user_agent_names_the_version_and_the_contact():
    with ScriptedServer() as server:
        fetch(server.url(), contact="me@example.org\r\nX: 李")
    assert server.log[0].headers["user-agent"] == f"semcrawl/{__version__} (+me@example.org X: %E6%9D%8E)"


def test_validators_make_a_request_conditional():
    with ScriptedServer({"/": Answer(status=304, headers={"Content-Length": 99})}) as server:
        response = with_fetcher(lambda fetcher: fetcher.get(server.url(), '"v1"', "yesterday"))
    assert (response.status, response.truncated) == (304, False)
    assert (server.log[0].headers["if-none-match"], server.log[0].headers["if-modified-since"]) == ('"v1"', "yesterday")


OLD_SERVERS = [
    "HTTP/1.1 200 成功\r\nContent-Length: 6\r\n\r\n<p>hi!".encode("gbk"),
    b"HTTP/1.0 200 OK\nServer: old\n\n<p>hi!",
    b"HTTP/1.1 200\r\n\r\n<p>hi!",
    b"\r\nhttp/1.1  200  OK\r\n\r\n<p>hi!",
    b"<p>hi!",
    b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<p>hi!",
    b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\nContent-Length: 6\r\nServer: a\r\nServer: b\r\n\r\n<p>hi!",
    b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<p>hi!<!-- added by a filter -->",
    b"HTTP/1.1 200 OK\r\nContent-Length: many\r\n\r\n<p>hi!",
    b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n6 \r\n<p>hi!\r\n0\r\n\r\n",
    b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n3\nhi!\r\n0\r\n\r\n",
    b"HTTP/1.1 200 OK\nTransfer-Encoding: chunked\n\n3\n<p>\n3\nhi!\n0\n\n",
    b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n6\r\n<p>hi!\r\n0\r\n",
    b"HTTP/1.1 200 OK\r\nno colon\r\nPowered By: x\r\n\xb7\xfe: y\r\nA : b\0\r\n folded\r\n\r\n<p>hi!",
    b"HTTP/1.1 200 OK\r\nUpgrade: h2,h2c\r\nConnection: Upgrade, close\r\n\r\n<p>hi!",
    b"HTTP/1.1 200 OK\r\nPolicy: " + b"x" * 30_000 + b"\r\n" + b"A: b\r\n" * 200 + b"\r\n<p>hi!",
]


@pytest.mark.parametrize("raw", OLD_SERVERS, ids=range(len(OLD_SERVERS)))
def test_old_servers_are_read_as_a_browser_reads_them(raw):
    response = served(Answer(raw=raw))
    assert (response.status, response.body, response.truncated) == (200, b"<p>hi!", False)


@pytest.mark.parametrize(("encoding", "expected"), [("gbk", "/%BA%E9?a=%20"), ("utf-8", "/%E6%B4%AA?a=%20")])
def test_raw_bytes_in_a_location_are_escaped(encoding, expected):
    raw = "HTTP/1.1 302 Found\r\nLocation: /洪?a=%20\r\n\r\n".encode(encoding)
    assert served(Answer(raw=raw)).headers["location"] == expected


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 99\r\n\r\n<p>half",
        b"Transfer-Encoding: chunked\r\n\r\n20\r\n<p>half",
        b"Transfer-Encoding: chunked\r\n\r\n7\r\n<p>half\r\nnot a size\r\n",
        b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"<p>half")[:-8],
    ],
)
def test_a_truncated_body_is_kept(rest):
    response = served(Answer(raw=b"HTTP/1.1 200 OK\r\n" + rest))
    assert (response.body, response.truncated) == (b"<p>half", True)


def test_a_broken_chunk_ends_the_body_though_the_connection_stays_open():
    chunked = {"Transfer-Encoding": "chunked", "Content-Length": None}
    response = served(Answer(b"7\r\n<p>half\r\nnot a size\r\n", headers=chunked))
    assert (response.body, response.truncated) == (b"<p>half", True)


def test_a_connection_is_reused_only_after_a_clean_end():
    big = random.Random(0).randbytes(3_000_000)
    chunked = {"Transfer-Encoding": "chunked", "Content-Length": None}
    answers = [
        Answer(big),
        Answer(b"2\r\nab\r\n0\r\n\r\n", headers=chunked),
        Answer(b"%x\r\n%b\r\n0\r\nTrailer: 1\r\n\r\n" % (len(big), big), headers=chunked),
        Answer(b"1\na\n1\nb\n0\n\n", headers=chunked),
        Answer(b"1;a=b\r\nx\r\n2\r\nyz\r\n0\r\nTrailer: 1\r\n\r\n", headers=chunked, drip=0.001),
        Answer(b"oneHTTP/1.1 200 OK\r\n\r\nfalse", headers={"Content-Length": 3}),
        Answer(b"3\r\ntwo\r\n0\r\n\r\nHTTP/1.1 200 OK\r\n\r\nfalse", headers=chunked),
        Answer(b"three", headers={"Connection": "close"}),
        Answer(b"four"),
    ]
    with ScriptedServer({"/": answers}) as server:
        pages = fetch_all([server.url()] * len(answers))
    assert [page.body for page in pages] == [big, b"ab", big, b"ab", b"xyz", b"one", b"two", b"three", b"four"]
    assert not any(page.truncated for page in pages)
    reused = [first.connection == second.connection for first, second in itertools.pairwise(server.log)]
    assert all(reused[:4]) and not any(reused[4:])


def test_idle_connections_are_closed_in_time(monkeypatch):
    monkeypatch.setattr(connections, "KEEP_ALIVE_SECONDS", 0.05)

    async def use(fetcher):
        await fetcher.get(server.url())
        await asyncio.sleep(1.3)
        return len(server.connections)

    with ScriptedServer() as server:
        assert with_fetcher(use) == 0


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (Answer(raw=b"SSH-2.0-server\r\n"), Outcome.BAD_RESPONSE),
        (Answer(raw=b"HTTP/1.1 200 OK\r\n" + b"A: b\r\n" * 100_000), Outcome.BAD_RESPONSE),
        (Answer(raw=b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n"), Outcome.BAD_RESPONSE),
        (Answer("x" * 2000), Outcome.TOO_LARGE),
        (Answer(raw=b"HTTP/1.1 200 OK\r\n\r\n" + b"x" * 2000), Outcome.TOO_LARGE),
        (Answer(gzip.compress(b"x" * 2000), headers={"Content-Encoding": "gzip"}), Outcome.TOO_LARGE),
        (Answer("x", delay=5), Outcome.TIMEOUT),
        (Answer("x" * 500, drip=0.02), Outcome.TIMEOUT),
        (Answer("x" * 500, drip=0.02, headers={"Content-Type": "video/mp4"}), Outcome.UNSUPPORTED_TYPE),
        (Answer("x", headers={"Content-Type": "application/x-rar-compressed"}), Outcome.UNSUPPORTED_TYPE),
    ],
)
def test_failures_are_named(answer, outcome):
    assert served(answer, timeout=0.5, max_body_mb=0.001).outcome == outcome


def test_a_redirect_may_lack_its_blank_line():
    assert served(Answer(raw=b"HTTP/1.0 302 Moved\nLocation: /new\n")).headers["location"] == "/new"


def test_an_error_keeps_its_status_whatever_its_body():
    assert served(Answer("x", 404, {"Content-Type": "image/png"})).status == 404


def test_a_gzipped_sitemap_is_no_archive():
    assert (
        served(Answer(gzip.compress(b"<urlset/>"), headers={"Content-Type": "application/gzip"})).body == b"<urlset/>"
    )


def test_unreachable_hosts_are_named(monkeypatch):
    resolve_names(monkeypatch, {})
    failures = fetch_all([f"http://127.0.0.1:{closed_port()}/", "http://nowhere.test/", "ftp://a.test/", "http://["])
    assert [failure.outcome for failure in failures] == ["connection-failed", "dns-failed", *["unsupported-type"] * 2]


def test_a_dropped_request_is_not_sent_again():
    with ScriptedServer({"/": DROP}) as server:
        assert fetch(server.url()).outcome == Outcome.CONNECTION_FAILED
    assert server.paths() == ["/"]


def test_a_stale_connection_loses_no_page_and_keeps_the_delay():
    with ScriptedServer({"/": "first", "/next": [DROP, "second"], "/never": DROP}) as server:
        _, second, never = fetch_all(map(server.url, ["/", "/next", "/never"]), pause=0.1)
    assert (second.body, never.outcome) == (b"second", Outcome.CONNECTION_FAILED)
    assert server.paths() == ["/", "/next", "/next", "/never", "/never"]
    assert server.log[2].start - server.log[1].end >= 0.08


def test_idle_sockets_are_bounded(monkeypatch):
    monkeypatch.setattr(connections, "MAX_IDLE_SOCKETS", 3)

    async def use(fetcher):
        pages = await asyncio.gather(*(fetcher.get(server.url()) for _ in range(20)))
        async with asyncio.timeout(5):
            while len(server.connections) > 3:
                await asyncio.sleep(0.01)
        return pages

    with ScriptedServer({"/": Answer("page", delay=0.05)}) as server:
        assert {page.body for page in with_fetcher(use)} == {b"page"}


def test_headers_and_cookies_go_to_their_own_host_alone(monkeypatch):
    resolve_names(monkeypatch, {"xn--fiq228c.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]})
    hosts = {"中文.Test": {"headers": {"user-agent": "mine", "X-Key": "k"}, "cookies": {"a": "1", "sid": "old"}}}
    with ScriptedServer({"/": Answer(headers={"Set-Cookie": ["sid=new; HttpOnly", "b=2"]})}) as server:
        urls = [f"http://{host}:{server.port()}/" for host in ["中文.test", "中文.test", "other.test"]]
        responses = fetch_all(urls, hosts=hosts)
    sent = [request.headers for request in server.log]
    assert [headers.get("cookie") for headers in sent] == ["a=1; sid=old", "a=1; b=2; sid=new", None]
    assert [headers.get("x-key") for headers in sent] == ["k", "k", None]
    assert sent[0]["user-agent"] == "mine"
    assert "set-cookie" not in responses[0].headers


@pytest.mark.parametrize(
    "own",
    [
        {"headers": {"A": "secret\r\nB: c"}},
        {"headers": {"A: secret": ""}},
        {"headers": {"Content-Length": "5"}},
        {"cookies": {"a": "secret; b=c"}},
    ],
)
def test_a_header_cannot_smuggle_another(own):
    with pytest.raises(InputError, match=r'hosts."a.test"') as refusal:
        fetch_all([], hosts={"a.test": own})
    assert "secret" not in str(refusal.value)


def test_any_httpx_transport_will_do():
    transport = httpx.MockTransport(lambda request: httpx.Response(200, text=f"{request.url.host} {request.url.path}"))
    assert fetch("http://a.test/b", transport=transport).body == b"a.test /b"


def test_mutated_answers_end_in_a_response_or_a_named_failure():
    chance = random.Random(1)
    extra = b"HTTP/1.1 200 OK\r\nSet-Cookie: a=b; Max-Age=9; Expires=1 Jan 2030 00:00\r\nContent-Encoding: gzip\r\n\r\n"

    def mutated(request):
        raw = bytearray(chance.choice([*OLD_SERVERS[:-1], extra + gzip.compress(b"<p>hi!" * 9, mtime=0)]))
        for _ in range(3):
            place = chance.randrange(len(raw))
            raw[place : place + chance.randrange(2)] = chance.randbytes(chance.randrange(3))
        return Answer(raw=bytes(raw))

    with ScriptedServer(fallback=mutated) as server:
        results = fetch_all([server.url()] * 300)
    failures = [result for result in results if isinstance(result, FetchError)]
    assert 0 < len(failures) < 200
    assert {failure.outcome for failure in failures} <= {Outcome.BAD_RESPONSE, Outcome.CONNECTION_FAILED}
    assert not [failure for failure in failures if failure.detail.endswith("Error")]


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": " 120"}, 120),
        ({"retry-after": "Thu, 01 Jan 1970 00:02:00 GMT"}, 20),
        ({"retry-after": "Thu, 01 Jan 1970 00:01:00 GMT"}, 0),
        ({"retry-after": "Thu, 01 Jan 1970 08:02:00 GMT", "date": "Thu, 01 Jan 1970 08:01:00 GMT"}, 60),
        *[({"retry-after": junk}, None) for junk in ["", "soon", "-5", "nan", "inf", "²", "1 Jan 99999999999 0:0"]],
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(Response("", 429, headers, b""), now=100) == seconds
