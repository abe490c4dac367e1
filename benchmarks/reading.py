"""CPU time of reading a page beside a bare decode and parse: `python -m benchmarks.reading [PAGES]`."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from time import process_time

from parsel import Selector
from w3lib.encoding import html_to_unicode
from warcio import ArchiveIterator

from benchmarks.testweb import SHARED
from semcrawl.fingerprints import band_keys, fingerprint
from semcrawl.records import Response
from semcrawl.web.reading import read

WEBS = ("portal", "campus", "wiki")


def responses(web: str) -> Iterator[Response]:
    command = [sys.executable, str(SHARED / "testweb" / "testweb"), "warc", web]
    with Path(subprocess.check_output(command, encoding="utf-8").strip()).open("rb") as archive:
        for record in ArchiveIterator(archive):
            if record.rec_type == "response":
                headers = {name.lower(): value for name, value in record.http_headers.headers}
                yield Response(record.rec_headers["WARC-Target-URI"], 200, headers, record.content_stream().read())


def main() -> None:
    limit = int(sys.argv[1]) if len(sys.argv) > 1 else None
    print("web      pages  parse ms  read ms  ratio  fingerprint ms")
    for web in WEBS:
        pages, parsing, reading, sketching = 0, 0.0, 0.0, 0.0
        for response in islice(responses(web), limit):
            start = process_time()
            Selector(text=html_to_unicode(response.headers.get("content-type"), response.body)[1], type="html")
            parsed = process_time()
            document = read(response).document
            done = process_time()
            if document:
                band_keys(fingerprint(document.title, document.text))
            pages += 1
            parsing += parsed - start
            reading += done - parsed
            sketching += process_time() - done
        parse_ms, read_ms, sketch_ms = (1000 * total / pages for total in (parsing, reading, sketching))
        print(f"{web:7} {pages:6} {parse_ms:9.2f} {read_ms:8.2f} {read_ms / parse_ms:6.1f} {sketch_ms:15.2f}")


if __name__ == "__main__":
    main()
