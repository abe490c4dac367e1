import asyncio.sslproto
import base64
import contextlib
import inspect
import os
import select
import socket
import threading

import pytest

from semcrawl.errors import InputError
from semcrawl.outcomes import Outcome
from semcrawl.web.proxies import Proxies
from tests.scripted_server import Listener, ScriptedServer
from tests.web.certificates import server_context
from tests.web.fetch_support import closed_port, fetch, fetch_all, resolve_names

# Early releases of Python 3.11 and 3.12 stumble while they report a failed handshake inside another TLS connection.
NESTED_TLS_LOSES_ERRORS = "exc" not in inspect.signature(asyncio.sslproto.SSLProtocol._abort).parameters


def greet_http(client):
    head = client.recv(65536)
    method, _, rest = head.partition(b" ")
    target, _, rest = rest.partition(b" ")
    if base64.b64encode(b"me:p@ss") not in rest:
        client.sendall(b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
        return None
    authority, _, path = target.removeprefix(b"http://").partition(b"/")
    host, port = authority.split(b":")
    if method == b"CONNECT":
        client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
    return host, int(port), b"" if method == b"CONNECT" else b"GET /%b %b" % (path, rest)


def greet_socks4(client):
    request = client.recv(999)
    user, host, _ = request[8:].split(b"\0")
    client.sendall(b"\0" + (b"\x5a" if user == b"me" else b"\x5d") + bytes(6))
    return (host, int.from_bytes(request[2:4]), b"") if user == b"me" else None


def greet_socks5(client):
    client.recv(99)
    client.sendall(b"\5\2")
    known = client.recv(99) == b"\1\2me\4p@ss"
    client.sendall(b"\1\0" if known else b"\1\1")
    if not known:
        return None
    request = client.recv(999)
    client.sendall(b"\5\0\0\1" + bytes(6))
    return request[5:-2], int.from_bytes(request[-2:]), b""


@contextlib.contextmanager
def running_proxy(scheme, authority=None):
    """A proxy that takes every name to 127.0.0.1. Gives its URL and the hosts that it was asked for."""
    asked = []

    def relay(client, *_):
        with server_context(authority).wrap_socket(client, server_side=True) if scheme == "https" else client as client:
            if greeting := {"socks4": greet_socks4, "socks5": greet_socks5}.get(scheme, greet_http)(client):
                tunnel(client, *greeting)

    def tunnel(client, host, port, first):
        asked.append(host.decode())
        with socket.create_connection(("127.0.0.1", port)) as server:
            server.sendall(first)
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                (server if ready is client else client).sendall(data)

    with Listener(("127.0.0.1", 0), relay) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{scheme}://me:p%40ss@127.0.0.1:{listener.server_address[1]}", asked
        finally:
            listener.shutdown()


@pytest.fixture(autouse=True)
def own_network(monkeypatch):
    resolve_names(monkeypatch, {"inside.test": ["127.0.0.1"], "localhost": ["127.0.0.1"]})
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.mark.parametrize("target", ["http", "https"])
@pytest.mark.parametrize("scheme", ["http", "https", "socks4", "socks5"])
class TestEachProxy:
    @pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
    def test_needs_no_allowance_and_resolves_names_itself(self, scheme, target, loop, authority):
        options = {"allow_networks": [], "run": pytest.importorskip(loop).run}
        tls = server_context(authority, "far.test") if target == "https" else None
        with ScriptedServer({"/": "page"}, tls=tls) as server, running_proxy(scheme, authority) as (proxy, asked):
            page = fetch(f"{target}://far.test:{server.port()}/", proxy=proxy, **options)
            assert (page.body, asked) == (b"page", ["far.test"])
            if tls:
                assert "proxy-authorization" not in server.log[0].headers
                other = f"https://other.test:{server.port()}/"
                nameless = (scheme, loop) == ("https", "asyncio") and NESTED_TLS_LOSES_ERRORS
                expected = Outcome.CONNECTION_FAILED if nameless else Outcome.BAD_CERTIFICATE
                assert fetch(other, proxy=proxy, **options).outcome == expected
            if tls and scheme != "https":
                assert fetch(other, proxy=proxy, hosts={"other.test": {"insecure_tls": True}}).body == b"page"

    def test_failures_are_named_without_the_password(self, scheme, target, authority):
        with running_proxy(scheme, authority) as (proxy, _):
            for wrong in (proxy.replace("me:p%40ss", "you:secret"), f"{scheme}://me:secret@127.0.0.1:{closed_port()}"):
                failure = fetch(f"{target}://far.test/", proxy=wrong)
                assert failure.outcome == Outcome.PROXY_FAILED
                assert "127.0.0.1" in failure.detail and "secret" not in failure.detail

    def test_the_guard_still_judges_the_target(self, scheme, target):
        with ScriptedServer() as server, running_proxy(scheme) as (proxy, asked):
            urls = [f"{target}://{host}:{server.port()}/" for host in ["127.1", "inside.test", "a.localhost."]]
            refusals = fetch_all(urls, proxy=proxy, allow_networks=[])
        assert ({refusal.outcome for refusal in refusals}, asked) == ({Outcome.PRIVATE_ADDRESS}, [])


def test_an_https_proxy_must_prove_who_it_is(authority):
    with running_proxy("https") as (proxy, asked):
        for url in ("http://far.test/", "https://far.test/"):
            assert "certificate that is not trusted" in fetch(url, proxy=proxy).detail
        assert "insecure_tls" in fetch(url, proxy=proxy, hosts={"far.test": {"insecure_tls": True}}).detail
    assert asked == []
    with running_proxy("http") as (proxy, _):
        assert "should begin with http://" in fetch(url, proxy=proxy.replace("http", "https")).detail


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_the_systems_proxy_is_used_but_for_its_exceptions(variable, monkeypatch):
    with ScriptedServer({"/": "page"}) as server, running_proxy("http") as (proxy, asked):
        monkeypatch.setenv(variable, proxy.removeprefix("http://"))
        monkeypatch.setenv("no_proxy", "*.inside.test")
        urls = [f"http://{host}:{server.port()}/" for host in ["far.test", "inside.test", "127.0.0.1"]]
        assert [page.body for page in fetch_all(urls, proxy=None)] == [b"page"] * 3
        assert fetch(urls[0], proxy="").outcome == Outcome.DNS_FAILED
    assert asked == ["far.test"]


@pytest.mark.parametrize("proxy", ["ftp://me:secret@a.test", "http://me:secret@a.test:port", "http://me:12/secret@a"])
def test_a_malformed_proxy_is_refused_without_showing_it(proxy):
    with pytest.raises(InputError, match=r"\[network\] proxy") as refusal:
        fetch_all([], proxy=proxy)
    assert "secret" not in str(refusal.value)


def test_no_proxy_may_name_networks_and_ports(monkeypatch):
    monkeypatch.setenv("https_proxy", "socks5h://127.0.0.1")
    monkeypatch.setenv("no_proxy", "a.test:8443, 10.0.0.0/8")
    choose = Proxies(None).choose
    assert choose("https", "10.1.2.3", 443) is choose("https", "a.test", 8443) is choose("http", "b.test", 80) is None
    assert str(choose("https", "a.test", 443)) == "socks5://127.0.0.1:1080"
