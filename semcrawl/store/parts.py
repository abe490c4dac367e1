"""Joins the pages of an article that is split over 下一页 links, in whatever order they were fetched."""

import sqlite3

from semcrawl.store.topics import update_relevance

_NEW_JOINTS = """
    SELECT is_copy, fetches.url_id, next_id FROM documents JOIN fetches ON fetches.id = fetch_id
    WHERE fetch_id > :after AND next_id IS NOT NULL
    UNION
    SELECT is_copy, earlier.url_id, next_id FROM fetches AS later
    CROSS JOIN documents ON next_id = later.url_id
    CROSS JOIN fetches AS earlier ON earlier.id = fetch_id
    WHERE later.id > :after
    ORDER BY 1, 2 -- a copy of a page must not take its later parts from it
"""


def join_parts(database: sqlite3.Connection, version: int, after_fetch: int) -> None:
    """Set `part_of` wherever a fetch after `after_fetch` has completed a pair of neighbouring parts."""
    for _, earlier, later in database.execute(_NEW_JOINTS, {"after": after_fetch}).fetchall():
        (first,) = database.execute(
            "SELECT coalesce(part_of, url_id) FROM pages WHERE url_id = ?", [earlier]
        ).fetchone()
        unjoined = database.execute("SELECT 1 FROM pages WHERE url_id = ? AND part_of IS NULL", [later]).fetchone()
        # A last page may lead back to the first.
        if unjoined and later != first:
            database.execute("UPDATE pages SET part_of = ? WHERE url_id = ? OR part_of = ?", [first, later, later])
            update_relevance(database, version, "url_id = ?", later)
        update_relevance(database, version, "url_id = ?", first)


def later_texts(database: sqlite3.Connection, first: int) -> list[tuple[str, str]]:
    """The URL and text of each later part of an article, in reading order."""
    rows = database.execute(
        """SELECT url_id, next_id, url, text, copy_of FROM pages JOIN documents USING (fetch_id)
           JOIN texts USING (fetch_id) JOIN urls ON urls.id = url_id WHERE url_id = ? OR part_of = ?""",
        [first, first],
    )
    parts = {url_id: rest for url_id, *rest in rows}
    members = set(parts)
    found = []
    following = parts.pop(first)[0]
    while following in parts:
        following, url, text, copy_of = parts.pop(following)
        found.append((url, "" if copy_of in members else text))
    return found
