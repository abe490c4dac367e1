import json
import shutil
import socket

import pytest

import semcrawl
from semcrawl import extras
from semcrawl.api.refreshing import refresh
from semcrawl.cli.explaining import describe_extras
from semcrawl.engine.run import run_in_new_loop
from semcrawl.web.browser import resources
from semcrawl.web.reading import pdf
from tests.crawls.support import config, gaps, page, path_of, prose, read
from tests.scripted_server import Answer, ScriptedServer, redirect

needs_browser = pytest.mark.skipif(
    not (extras.is_installed("browser") and shutil.which("chromium")), reason="needs Playwright and Chromium"
)
needs_pdf = pytest.mark.skipif(not extras.is_installed("pdf"), reason="needs pypdfium2")
PATIENT = {"timeout": 60}
ARTICLE = f"<article><h1>书法</h1><p>{prose(1)}</p><a href=/next.html>国学</a></article>"
FILL = f"document.getElementById('app').innerHTML = {json.dumps(ARTICLE)};"


def shell(code="", head=""):
    return f"<html><head><title>应用</title>{head}</head><body><div id=app></div><script>{code}</script></body></html>"


def script(code):
    return Answer(code, headers={"Content-Type": "text/javascript"})


def details(folder):
    return {path_of(entry.url): entry.detail for entry in semcrawl.fetch_log(folder)}


@needs_browser
def test_only_empty_pages_are_rendered_and_the_delay_holds(crawl, out):
    routes = {
        "/": Answer(shell(head="<meta charset=gbk><script defer src=/app.js></script>").encode("gbk")),
        "/app.js": script("fetch('/api').then(r => r.json()).then(html => { app.innerHTML = html })"),
        "/api": redirect("/data"),
        "/data": Answer(json.dumps(ARTICLE), headers={"Content-Type": "application/json"}),
        "/next.html": page("静", "/away", head="<script src=/unused.js></script>"),
        "/away": shell("location.assign(['', 'end.html'].join('/'))"),
        "/end.html": page("终"),
    }
    with ScriptedServer(routes) as server:
        summary = crawl(server.url(), network=PATIENT | {"delay": 0.1}, max_minutes=3)
    found = read(out)
    assert (found["/"].on_topic, found.keys()) == (True, {"/", "/next.html", "/end.html"})
    assert prose(1) in found["/"].text
    assert [path for path in server.paths() if path != "/robots.txt"] == list(routes)
    assert min(gaps(server.log)) >= 0.1
    assert all(request.headers["user-agent"].startswith("semcrawl/") for request in server.log)
    assert not summary.status.needs_extra


@needs_browser
def test_no_request_of_the_browser_gets_round_the_rules(crawl, out):
    with ScriptedServer(hosts=3) as server, socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        stun.setblocking(False)
        other, private = server.url("", 1), server.url("", 2)
        tags = f"""<link rel=prefetch href=/prefetch><link rel=preconnect href={private}><link rel=stylesheet href=/css>
            <script type=speculationrules>{{"prefetch": [{{"urls": ["/speculation"]}}]}}</script>"""
        code = f"""
            const attempt = work => {{ try {{ Promise.resolve(work()).catch(() => 0) }} catch {{}} }};
            [() => new Image().src = '/image', () => new Audio('/audio').load(),
             () => new FontFace('f', 'url(/font)').load(), () => new WebSocket('ws://' + location.host + '/socket'),
             () => navigator.serviceWorker.register('/service.js'), () => new Worker('/worker.js'),
             () => open('/popup'), () => navigator.sendBeacon('/beacon'), () => new EventSource('/events'),
             () => fetch('/post', {{method: 'POST'}}),
             () => Object.assign(document.createElement('a'), {{href: '/download', download: 'x'}}).click(),
             () => document.body.append(Object.assign(document.createElement('iframe'), {{src: '/frame'}})),
             () => {{ const urls = 'stun:127.0.0.1:{stun.getsockname()[1]}';
                     const peer = new RTCPeerConnection({{iceServers: [{{urls}}]}});
                     peer.createDataChannel('x'); return peer.setLocalDescription() }},
            ].forEach(attempt);
            const urls = ['/secret', '/to-secret', '/to-private', '{private}/x', '{other}/closed', '{other}/shared',
                          '{other}/unshared', '/to-unshared', '/large'];
            Promise.allSettled(urls.map(url => fetch(url).then(r => r.text()))).then(all => {{
                {FILL} document.querySelector('iframe')?.remove();
                document.querySelector('p').append(all.map(result => result.value ?? '').join(''));
            }});"""
        server.routes |= {
            "/": shell(code, tags),
            (0, "/robots.txt"): "User-agent: *\nDisallow: /secret",
            (1, "/robots.txt"): "User-agent: *\nDisallow: /closed",
            "/to-secret": redirect("/secret"),
            "/to-private": redirect(f"{private}/y"),
            "/to-unshared": redirect(f"{other}/unshared"),
            "/shared": Answer("SHARED", headers={"Access-Control-Allow-Origin": "*"}),
            "/unshared": "UNREADABLE",
            "/large": "L" * 200_000,
        }
        network = PATIENT | {"allow_networks": ["127.0.0.1/32", "127.0.0.2/32"], "max_body_mb": 0.1}
        crawl(server.url(), network=network, max_pages=1, max_minutes=3)
        with pytest.raises(BlockingIOError):
            stun.recv(100)
    assert f"{prose(1)}SHARED" in read(out)["/"].text
    assert "UNREADABLE" not in read(out)["/"].text
    assert "LLL" not in read(out)["/"].text
    assert set(server.paths(0)) == {"/robots.txt", "/", "/to-secret", "/to-private", "/to-unshared", "/large"}
    assert set(server.paths(1)) == {"/robots.txt", "/shared", "/unshared"}
    assert not server.paths(2)


@needs_browser
def test_what_escapes_the_routing_reaches_no_server():
    from playwright.async_api import Error, async_playwright

    from semcrawl.web.browser.chromium import dead_end, launch

    async def visit(url):
        with dead_end() as proxy:
            async with async_playwright() as playwright, await launch(playwright, "", proxy) as browser:
                await (await browser.new_page()).goto(url)

    with ScriptedServer({"/": "page"}) as server, pytest.raises(Error, match="PROXY_CONNECTION_FAILED"):
        run_in_new_loop(visit(server.url()))
    assert not server.log


@needs_browser
@needs_pdf
def test_worker_processes_render_and_read_pdfs(crawl, out):
    with ScriptedServer({"/": shell(FILL), "/next.html": PAPER}) as server:
        assert crawl(server.url(), network=PATIENT, workers=2, max_minutes=3).status.on_topic == 2


@needs_browser
def test_a_failed_render_keeps_the_static_page_and_its_host_is_given_up(crawl, out, monkeypatch):
    monkeypatch.setattr(resources, "MAX_REQUESTS", 2)
    greedy = shell("for (let n = 0; n < 9; n++) fetch('/data?' + n).catch(() => 0)")
    with ScriptedServer({f"/{number}": greedy for number in range(4)}) as server:
        seeds = [server.url(f"/{number}") for number in range(4)]
        crawl(*seeds, network=PATIENT | {"concurrency": 1}, max_minutes=3)
    assert [found.title for found in read(out).values()] == ["应用"] * 4
    assert sum(path.startswith("/data") for path in server.paths()) == 3 * 2
    assert "stayed empty" in details(out)["/0"]


@needs_browser
def test_a_page_that_never_yields_is_ended(crawl, out, monkeypatch):
    from semcrawl.web.browser import renderer

    monkeypatch.setattr(renderer, "GRACE", 4)
    with ScriptedServer({"/": shell("app.innerHTML = ''; for (;;);")}) as server:
        crawl(server.url(), network={"timeout": 2}, max_minutes=3)
    assert "busy" in details(out)["/"]
    assert read(out)["/"].title == "应用"


@needs_browser
@pytest.mark.parametrize("network", [{"browser": False}, {"browser_path": "no-such-browser"}])
def test_without_a_browser_pages_are_counted_and_a_refresh_renders_them(crawl, out, network):
    with ScriptedServer({"/": Answer(shell(FILL), headers={"ETag": '"1"'})}) as server:
        status = crawl(server.url(), network=network, max_minutes=3).status
        assert status.needs_extra == {"browser": 1}
        assert "semcrawl refresh" in describe_extras(status)[0]
        if "browser" in network:
            assert not refresh(out, config(server.url(), network=PATIENT)).status.needs_extra
            assert read(out)["/"].on_topic
            assert not any("if-none-match" in request.headers for request in server.log)


def pdf_of(*pages):
    """A PDF with a list of lines on each page, in a font that readers supply."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>", font]
    for lines in pages:
        shown = "BT /F 10 Tf 14 TL 20 800 Td " + "".join(f"<{line.encode('utf-16-be').hex()}>Tj T* " for line in lines)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(shown) + 2}>>stream\n{shown}ET\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


TEXT = prose("pdf", 12)
PAPER = pdf_of(["书法研究", *(TEXT[start : start + 30] for start in range(0, len(TEXT), 30))], ["第二页"])


@needs_pdf
def test_a_pdf_is_scored_whatever_its_label(crawl, out):
    labels = ["application/pdf", "text/html", "application/x-msdownload"]
    routes = {f"/{number}": Answer(PAPER, headers={"Content-Type": label}) for number, label in enumerate(labels)}
    routes |= {"/damaged": b"%PDF-1.4\nnothing", "/scan": pdf_of([])}
    with ScriptedServer(routes) as server:
        summary = crawl(*map(server.url, routes), max_minutes=3)
    assert [(found.title, TEXT in found.text, found.on_topic) for found in read(out).values()] == [
        ("书法研究", True, True)
    ] * 3
    assert summary.status.failures == {"unreadable": 2}
    assert "scan" in details(out)["/scan"]


@needs_pdf
@pytest.mark.parametrize(("limit", "value", "said"), [("MAX_PAGES", 1, "1 of its 2"), ("MAX_SECONDS", 0, "limits")])
def test_the_limits_of_a_pdf(crawl, out, monkeypatch, limit, value, said):
    monkeypatch.setattr(pdf, limit, value)
    with ScriptedServer({"/": PAPER}) as server:
        crawl(server.url())
    assert said in details(out)["/"]
    assert not any("第二页" in found.text for found in read(out).values())


@needs_pdf
def test_without_the_extra_pdfs_are_counted_and_a_refresh_reads_them_first(crawl, out, monkeypatch):
    with ScriptedServer({"/": page("首页", "/a.pdf"), "/a.pdf": PAPER}) as server:
        with monkeypatch.context() as patch:
            patch.setitem(extras.LIBRARIES, "pdf", "no_such_module")
            (advice,) = describe_extras(crawl(server.url()).status)
        assert advice.startswith("1 page ")
        assert extras.install_command("pdf").replace("pypdfium2", "no_such_module") in advice
        status = refresh(out, config(server.url()), 1).status
    assert (status.needs_extra, status.fetched, status.on_topic) == ({}, 2, 2)
