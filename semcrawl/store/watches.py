"""What a refresh knows of the stored pages, and what it writes about them."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from dataclasses import astuple, dataclass
from typing import NamedTuple

from semcrawl.fingerprints import are_copies
from semcrawl.packing import unpack_links
from semcrawl.records import LinkRole
from semcrawl.store.arrays import link_targets


@dataclass(slots=True)
class Watch:
    """A URL that can be revisited. The fields up to `last_modified` are a row of the table `watches`."""

    url_id: int
    seen_at: float
    days: float
    changes: float
    finds: float
    etag: str | None
    last_modified: str | None
    tried_at: float
    is_hub: bool  # a list, sitemap or feed
    is_gone: bool
    needs_extra: str | None


class Version(NamedTuple):
    """A page as it was last stored. A sitemap has no text."""

    title: str
    text: str
    fingerprint: bytes
    main_links: set[int]


def read_watches(database: sqlite3.Connection) -> dict[int, Watch]:
    """Every URL that once gave a page or links, or would have with an extra."""
    rows = database.execute(
        """WITH good AS (
               SELECT url_id, max(id) AS id, fetched_at, needs_extra FROM fetches
               WHERE outcome IN ('ok', 'sitemap', 'noindex') OR needs_extra IS NOT NULL GROUP BY url_id)
           SELECT url_id, coalesce(seen_at, good.fetched_at), coalesce(days, 0), coalesce(changes, 0),
                  coalesce(finds, 0), iif(seen_at IS NULL, json_extract(headers, '$.etag'), etag),
                  iif(seen_at IS NULL, json_extract(headers, '$."last-modified"'), last_modified),
                  last.fetched_at, kind IS NOT 'article', gone_at IS NOT NULL, last.needs_extra
           FROM good CROSS JOIN fetches AS last USING (url_id) LEFT JOIN watches USING (url_id)
           LEFT JOIN pages USING (url_id) LEFT JOIN documents ON documents.fetch_id = good.id
           LEFT JOIN responses ON responses.fetch_id = good.id WHERE +last.latest"""
    )
    return {row[0]: Watch(*row) for row in rows}


def main_links(targets: Iterable[int], roles: Iterable[int]) -> set[int]:
    """Those that are no menu, sidebar, advertisement or feed."""
    asides = (LinkRole.AROUND, LinkRole.FRAME, LinkRole.FEED)
    return {target for target, role in zip(targets, roles, strict=True) if role not in asides}


def last_version(database: sqlite3.Connection, url_id: int) -> Version | None:
    row = database.execute(
        """SELECT coalesce(title, ''), coalesce(text, ''), coalesce(fingerprint, x''), targets, packed
           FROM fetches JOIN links ON links.fetch_id = id LEFT JOIN documents ON documents.fetch_id = id
           LEFT JOIN texts ON texts.fetch_id = id WHERE url_id = ? ORDER BY id DESC LIMIT 1""",
        [url_id],
    ).fetchone()
    if row is None:
        return None
    title, text, fingerprint, ids, packed = row
    targets = link_targets(ids).tolist()
    return Version(title, text, fingerprint, main_links(targets, unpack_links(packed, len(targets)).roles.tolist()))


def read_new_links(database: sqlite3.Connection) -> dict[int, float]:
    return dict(database.execute("SELECT url_id, chance FROM new_links"))


def write_new_links(database: sqlite3.Connection, links: Iterable[tuple[int, float]], followed: Iterable[int]) -> None:
    database.executemany(
        "INSERT INTO new_links VALUES (?, ?) ON CONFLICT DO UPDATE SET chance = max(chance, excluded.chance)", links
    )
    database.executemany("DELETE FROM new_links WHERE url_id = ?", zip(followed))


def write_watches(database: sqlite3.Connection, watches: Iterable[Watch]) -> None:
    rows = (astuple(watch)[:7] for watch in watches)
    database.executemany("INSERT OR REPLACE INTO watches VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def mark_gone(database: sqlite3.Connection, times: Mapping[int, float]) -> None:
    """The writer takes the mark away when it next stores the page."""
    rows = ((time, url_id) for url_id, time in times.items())
    database.executemany("UPDATE pages SET gone_at = ? WHERE url_id = ? AND gone_at IS NULL", rows)


def free_copies(database: sqlite3.Connection, originals: Collection[int]) -> bool:
    """Let the copies of pages that have changed or gone stand for their own text. Returns whether any had to."""
    pages = "SELECT url_id, fingerprint FROM pages JOIN documents USING (fetch_id) WHERE"
    freed = False
    for original in originals:
        standing = database.execute(
            f"""{pages} url_id = (SELECT coalesce(copy_of, url_id) FROM pages WHERE url_id = ?)
                AND copy_of IS NULL AND gone_at IS NULL""",
            [original],
        ).fetchall()
        copies = database.execute(f"{pages} copy_of = ? ORDER BY gone_at IS NOT NULL, url_id", [original]).fetchall()
        for url_id, fingerprint in copies:
            heir = next((other for other, theirs in standing if are_copies(fingerprint, theirs)), None)
            if heir is None:
                standing.append((url_id, fingerprint))
                freed = True
            database.execute("UPDATE pages SET copy_of = ? WHERE url_id = ?", [heir, url_id])
    return freed
