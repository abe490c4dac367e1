import gzip
import random

import pytest

from semcrawl.errors import InputError
from semcrawl.outcomes import Outcome
from semcrawl.web.replay import ReplayTransport
from tests.web.fetch_support import fetch, fetch_all


def record(url, block, kind="response", more=""):
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{more}Content-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def answer(body=b"", status=200, more=b""):
    return b"HTTP/1.1 %d OK\r\n%b\r\n%b" % (status, more, body)


HOME = answer(gzip.compress(b"home", mtime=0), more=b"Content-Encoding: gzip\r\n")
RECORDS = [
    record("dns:a.test", b"a.test. IN A"),
    record("http://a.test/", b"GET / HTTP/1.1\r\n\r\n", "request"),
    record("http://a.test/", answer(status=503)),
    record("http://A.test:80/", HOME, more="WARC-Payload-Digest: x\r\n"),
    record("http://a.test/", answer(b"later")),
    record("http://a.test/~b", answer(status=301, more=b"Location: /\xba\xe9\r\n")),
    record("http://a.test/copy", answer(more=b"ETag: 2\r\n"), "revisit", "WARC-Payload-Digest: x\r\n"),
    record("http://a.test/bare", b"", "revisit", "WARC-Refers-To-Target-URI: http://a.test/\r\n"),
    record("http://a.test/lost", answer(), "revisit", "WARC-Payload-Digest: y\r\n"),
    record("http://a.test/cut", answer(b"half"), more="WARC-Truncated: length\r\n"),
]


def archive(tmp_path, content):
    (tmp_path / "存档.warc").write_bytes(content)
    return ReplayTransport([tmp_path / "存档.warc"])


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("example.warc", 1270),
        ("example.warc.gz", 1270),
        ("example-iana.org-chunked.warc", 7223),
        ("example-wget-bad-target-uri.warc.gz", 1270),
        ("example-resource.warc.gz", 1303),
    ],
)
def test_other_programs_archives(shared, name, size):
    transport = ReplayTransport([shared / "conformance/warc" / name])
    (page,) = fetch_all(transport.urls(), transport=transport)
    assert (page.status, len(page.body), page.truncated) == (200, size, False)
    assert page.headers["content-type"].startswith("text/html")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_replay(tmp_path, pack):
    transport = archive(tmp_path, b"".join(map(pack, RECORDS)))
    urls = [f"http://a.test/{path}" for path in ["", "%7Eb", "copy", "bare", "cut", "lost"]]
    home, moved, copy, bare, cut, lost = fetch_all(urls, transport=transport)
    assert home.body == copy.body == bare.body == b"home" and copy.headers["etag"] == "2"
    assert (moved.status, moved.headers["location"]) == (301, "/%BA%E9")
    assert (cut.body, cut.truncated) == (b"half", True)
    assert lost.outcome == Outcome.NOT_IN_ARCHIVE
    assert transport.urls() == [f"http://a.test/{path}" for path in ["", "cut", "copy", "bare"]]


@pytest.mark.parametrize(
    ("body", "truncated"),
    [(b"2\r\npa\r\n2\nge\n0\n\n", False), (b"page", False), (b"4\r\npage\r\n", True), (b"9\r\npage", True)],
)
def test_recorded_chunks_are_read_as_live_ones_are(tmp_path, body, truncated):
    recorded = record("http://a.test/", answer(body, more=b"Transfer-Encoding: chunked\r\n"))
    page = fetch("http://a.test/", transport=archive(tmp_path, recorded))
    assert (page.body, page.truncated) == (b"page", truncated)


def test_an_archive_that_ends_in_mid_page_keeps_what_it_has(tmp_path):
    page = fetch("http://a.test/", transport=archive(tmp_path, record("http://a.test/", answer(b"whole page"))[:-9]))
    assert (page.body, page.truncated) == (b"whole", True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no web pages"),
        (b"<html>", "not a WARC"),
        (b"".join(RECORDS) + b"junk", "damaged at byte"),
        (gzip.compress(b"".join(RECORDS)), "Decompress"),
    ],
    ids=["empty", "html", "junk", "whole-gzip"],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=f"存档.warc.*{message}"):
        archive(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.warc"):
        ReplayTransport([tmp_path / "absent.warc"])


@pytest.mark.parametrize("pack", [bytes, lambda content: gzip.compress(content, mtime=0)])
def test_a_mutated_archive_is_read_or_refused(tmp_path, pack):
    chance, refused = random.Random(2), 0
    for _ in range(500):
        content = bytearray(b"".join(map(pack, RECORDS)))
        place = chance.randrange(len(content))
        content[place : place + chance.choice([0, 1, 9999])] = chance.randbytes(chance.randrange(3))
        try:
            archive(tmp_path, content)
        except InputError:
            refused += 1
    assert 0 < refused < 500
