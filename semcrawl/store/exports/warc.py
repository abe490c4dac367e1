"""A WARC file of the stored pages, with what a replay needs to reach them: robots.txt and redirects."""

import json
import sqlite3
from collections.abc import Iterator
from html import escape
from http.client import responses
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from warcio import StatusAndHeaders, WARCWriter

from semcrawl.outcomes import Outcome
from semcrawl.packing import decompress, unpack_links
from semcrawl.store.arrays import link_targets
from semcrawl.store.exports.selection import Selection
from semcrawl.store.pages import EVERY_PAGE, filter_sql, iso_time
from semcrawl.store.sites import landing_urls
from semcrawl.urls import origin_of


class Answer(NamedTuple):
    url: str
    fetched_at: float
    status: int | None  # None for a stand-in, which no server sent
    headers: dict[str, str]
    body: bytes = b""


def write_warc(selection: Selection, path: Path) -> int:
    """Pages whose bodies were not kept are left out. A name that ends in .gz gives compressed records."""
    database, whole = selection.database, selection.which == EVERY_PAGE
    condition, values = filter_sql(database, selection.which)
    chosen = {url_id for (url_id,) in database.execute(f"SELECT url_id FROM pages WHERE {condition}", values)}
    parts = database.execute("SELECT url_id, part_of FROM pages WHERE part_of IS NOT NULL")
    wanted = chosen | {part for part, first in parts if first in chosen and not selection.which.every_page}
    origins: set[str] = set()
    count = 0
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix.lower() == ".gz")
        writer.write_record(writer.create_warcinfo_record("", {"format": "WARC File Format 1.0"} | selection.stated()))
        for url_id in sorted(wanted):
            if page := _page(database, url_id):
                _write(writer, page, origins)
                count += url_id in chosen
        for answer in _redirects(database, None if whole else wanted):
            _write(writer, answer, origins)
        for answer in _without_pages(database) if whole else ():
            _write(writer, answer, origins)
        for origin, fetched_at, body in database.execute("SELECT origin, fetched_at, body FROM robots"):
            if (whole or origin in origins) and (rules := decompress(body)):
                answer = Answer(f"{origin}/robots.txt", fetched_at, 200, {"content-type": "text/plain"}, rules)
                _write(writer, answer, origins)
    return count


def _write(writer: WARCWriter, answer: Answer, origins: set[str]) -> None:
    origins.add(origin_of(answer.url))
    size, fields = len(answer.body), {"WARC-Date": iso_time(answer.fetched_at).replace("+00:00", "Z")}
    if answer.status is None:
        kind, form = "resource", {"warc_content_type": answer.headers["content-type"]}
    else:
        headers = [(name.title(), value) for name, value in (answer.headers | {"content-length": str(size)}).items()]
        head = StatusAndHeaders(f"{answer.status} {responses.get(answer.status, 'Unknown')}", headers, "HTTP/1.1")
        kind, form = "response", {"http_headers": head}
    body = BytesIO(answer.body)
    writer.write_record(writer.create_warc_record(answer.url, kind, body, size, warc_headers_dict=fields, **form))


def _page(database: sqlite3.Connection, url_id: int) -> Answer | None:
    row = database.execute(
        """SELECT url, fetched_at, status, headers, body FROM pages JOIN responses USING (fetch_id)
           JOIN fetches ON fetches.id = fetch_id JOIN urls ON urls.id = pages.url_id
           WHERE pages.url_id = ? AND body IS NOT NULL""",
        [url_id],
    ).fetchone()
    return Answer(row[0], row[1], row[2], json.loads(row[3]), decompress(row[4])) if row else None


def _redirects(database: sqlite3.Connection, leading_to: set[int] | None) -> Iterator[Answer]:
    landing = landing_urls(database)
    for url_id, url, fetched_at, status, target in database.execute(
        """SELECT url_id, url, fetched_at, status, (SELECT url FROM urls WHERE id = redirect_id)
           FROM fetches JOIN urls ON urls.id = url_id WHERE latest AND outcome = ? AND redirect_id IS NOT NULL""",
        [Outcome.REDIRECT.value],
    ):
        if leading_to is None or landing[url_id] in leading_to:
            # A page that redirected by a meta tag or a script was not stored.
            yield Answer(url, fetched_at, status if status >= 300 else 302, {"location": target})


def _without_pages(database: sqlite3.Connection) -> Iterator[Answer]:
    """Error statuses, and stand-ins for sitemaps and `noindex` pages, of which only the links were stored."""
    for url, fetched_at, outcome, status, targets, packed in database.execute(
        """SELECT url, fetched_at, outcome, status, targets, packed FROM fetches JOIN urls ON urls.id = url_id
           LEFT JOIN links ON fetch_id = fetches.id
           WHERE latest AND (status >= 400 OR outcome IN (?, ?) AND targets IS NOT NULL)""",
        [Outcome.SITEMAP.value, Outcome.NOINDEX.value],
    ):
        if targets is None:
            yield Answer(url, fetched_at, status, {})
            continue
        ids = link_targets(targets).tolist()
        urls = [escape(database.execute("SELECT url FROM urls WHERE id = ?", [each]).fetchone()[0]) for each in ids]
        note = "<!-- Made by semcrawl from the links that it stored. -->"
        if outcome == Outcome.SITEMAP:
            entries = "".join(f"<url><loc>{each}</loc></url>" for each in urls)
            kind = "application/xml"
            text = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{note}{entries}</urlset>'
        else:
            anchors = zip(urls, unpack_links(packed, len(urls)).anchors, strict=True)
            entries = "".join(f'<li><a href="{each}">{escape(anchor)}</a>' for each, anchor in anchors)
            kind, text = "text/html", f'<html><meta name="robots" content="noindex">{note}<ul>{entries}</ul></html>'
        yield Answer(url, fetched_at, None, {"content-type": f"{kind}; charset=utf-8"}, text.encode())
