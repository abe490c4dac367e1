"""Reads seeded mutations of real pages and sitemaps: `python -m benchmarks.mutations_pages [N]`."""

import random
import sys
from collections import Counter
from itertools import islice
from time import process_time

from benchmarks.testweb import SHARED
from semcrawl.fingerprints import band_keys, fingerprint
from semcrawl.outcomes import Outcome
from semcrawl.packing import SEPARATOR
from semcrawl.records import Response
from semcrawl.urls import canonical
from semcrawl.web.reading import read

HANG_SECONDS = 2.0
_SPLINTERS = (
    *(
        b"<",
        b">",
        b"</",
        b"<!--",
        b"<![CDATA[",
        b"<meta",
        b'"',
        b"'",
        b"&#0;",
        b"&#1;",
        b"&#xD800;",
        b"&#x110000;",
        b"\0",
    ),
    *(
        b"<a href=",
        b"<a href='//[",
        b"<base href='x:'>",
        b"<base href=//>",
        b"</html>",
        b"</body>",
        b"<div>",
        b"<table>",
    ),
    *(b"<title>", b"<script>", b"<pre>", b"<h1>", b"<frameset>", b"<plaintext>", b"<a:b:c>", b"\xff\xfe", b"\x1f\x8b"),
    *(b"<meta charset=utf-16>", b"<meta charset=big5>", b"<meta http-equiv=refresh content='0;url=", b"<?xml ", b"%"),
    "<a href='?p=２'>下一页</a>发布时间：2020-13-45".encode(),
)
_TYPES = ("text/html", "text/html; charset=gb2312", "text/html; charset=nonsense", "text/plain", "")


def mutate(response: Response, rng: random.Random) -> Response:
    body = bytearray(response.body)
    for _ in range(rng.choice((1, 3, 30))):
        start = rng.randrange(len(body) + 1)
        end = start + rng.choice((1, 10, 1000))
        match rng.randrange(6):
            case 0:
                body[start:end] = rng.randbytes(rng.randrange(20))
            case 1:
                body[start:start] = body[start:end] * rng.randrange(20)
            case 2:
                del body[start:end]
            case 3 if rng.random() < 0.2:
                body[start:] = rng.choice(_SPLINTERS)
            case _:
                body[start:start] = rng.choice(_SPLINTERS) * rng.choice((1, 1, 1, 3000))
    return Response(response.url, 200, {"content-type": rng.choice(_TYPES)}, bytes(body))


def checked_outcome(response: Response) -> Outcome:
    """Reads a response, and raises AssertionError if reading crashed or broke its promises."""
    reading = read(response)
    assert reading.outcome != Outcome.UNREADABLE or "gzip" in reading.detail, reading.detail
    if document := reading.document:
        band_keys(fingerprint(document.title, document.text))
        f"{document.title}{document.text}{document.headings}{document.meta}{document.author}".encode()
        assert len({link.url for link in document.links}) == len(document.links)
        for link in document.links:
            assert canonical(link.url) == link.url, link
            assert not any(character < " " for character in link.url + link.anchor), link
            assert SEPARATOR not in link.context, link
    return reading.outcome


def main() -> None:
    from benchmarks.reading import WEBS, responses

    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    pages = [response for web in WEBS for response in islice(responses(web), 0, None, 25)]
    files = sorted(
        path for path in (SHARED / "conformance" / "sitemaps").iterdir() if path.stem not in ("LICENSE", "expected")
    )
    sitemaps = [Response("http://example.org/map", 200, {}, path.read_bytes()) for path in files]
    failed = False
    for name, originals, rounds in (("pages", pages, count), ("sitemaps", sitemaps, count // 10)):
        outcomes: Counter[str] = Counter()
        slowest = 0.0
        for seed in range(rounds):
            rng = random.Random(seed)
            response = mutate(rng.choice(originals), rng)
            start = process_time()
            try:
                outcomes[checked_outcome(response).value] += 1
            except AssertionError as error:
                outcomes["FAULT"] += 1
                print(f"{name}, seed {seed}: {error}")
            slowest = max(slowest, process_time() - start)
        print(f"{rounds} {name}: {outcomes['FAULT']} faults, slowest {slowest:.2f} s; {dict(outcomes)}")
        failed |= bool(outcomes["FAULT"]) or slowest > HANG_SECONDS
    sys.exit(failed)


if __name__ == "__main__":
    main()
