import ssl

import pytest

from semcrawl.outcomes import Outcome
from tests.scripted_server import ScriptedServer
from tests.web.certificates import server_context
from tests.web.fetch_support import fetch, fetch_all, resolve_names


@pytest.mark.parametrize(
    ("version", "outcome"), [(None, Outcome.BAD_CERTIFICATE), (ssl.TLSVersion.TLSv1, Outcome.OLD_TLS)]
)
def test_bad_tls_is_named_and_can_be_accepted_for_one_host(version, outcome, monkeypatch):
    resolve_names(monkeypatch, {"old.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]})
    with ScriptedServer({"/": "page"}, tls=server_context(version=version)) as server:
        urls = [f"https://{host}:{server.port()}/" for host in ["old.test", "other.test"]]
        accepted, refused = fetch_all(urls, hosts={"old.test": {"insecure_tls": True}})
    assert accepted.body == b"page"
    assert refused.outcome == outcome
    assert 'insecure_tls = true under [hosts."other.test"]' in refused.detail


def test_the_systems_authorities_are_trusted_for_the_right_name(authority, monkeypatch):
    resolve_names(monkeypatch, {"other.test": ["127.0.0.1"]})
    with ScriptedServer({"/": "page"}, tls=server_context(authority)) as server:
        assert fetch(server.url()).body == b"page"
        assert fetch(f"https://other.test:{server.port()}/").outcome == Outcome.BAD_CERTIFICATE


def test_a_cipher_that_browsers_offer_needs_no_setting(authority):
    context = server_context(authority, version=ssl.TLSVersion.TLSv1_2)
    context.set_ciphers("ECDHE-ECDSA-AES128-SHA")
    with ScriptedServer({"/": "page"}, tls=context) as server:
        assert fetch(server.url()).body == b"page"
