"""The versions of a crawl's topic, and the scores under each."""

import json
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import read_text
from semcrawl.records import Match, Score
from semcrawl.settings import TopicSettings
from semcrawl.shipped import shipped
from semcrawl.topic import Topic

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode

INSERT_SCORE = "INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?)"
ScoreRow = tuple[int, int, float, float, str, str]


@dataclass(frozen=True, slots=True)
class TopicVersion:
    version: int
    created_at: float
    name: str
    threshold: float
    digest: str


def topic_versions(database: sqlite3.Connection) -> list[TopicVersion]:
    """Oldest first: the last is the current one."""
    rows = database.execute("SELECT version, created_at, name, threshold, digest FROM topics ORDER BY version")
    return [TopicVersion(*row) for row in rows]


def current_version(database: sqlite3.Connection) -> TopicVersion:
    if versions := topic_versions(database):
        return versions[-1]
    raise InputError("This crawl was stopped before it began. Run its `semcrawl crawl` command again.")


def load_topic(database: sqlite3.Connection, version: int) -> Topic:
    return Topic.from_json(topic_json(database, version))


def topic_json(database: sqlite3.Connection, version: int) -> str:
    return str(database.execute("SELECT topic FROM topics WHERE version = ?", [version]).fetchone()[0])


def stored_settings(database: sqlite3.Connection, version: int) -> tuple[TopicSettings, str | None]:
    """The [topic] section that a version was built from, and the text of its refinements file."""
    settings, refinements = database.execute(
        "SELECT settings, refinements FROM topics WHERE version = ?", [version]
    ).fetchone()
    return _with_paths(TopicSettings.model_validate_json(settings), _shipped_files()), refinements


def _shipped_files() -> dict[Path, Path]:
    """By the names under which they are stored, since their paths differ with each installation."""
    return {
        Path(f"shipped:{path.name}"): path for path in [*shipped("ontologies").values(), *shipped("lexicons").values()]
    }


def _with_paths(settings: TopicSettings, others: dict[Path, Path]) -> TopicSettings:
    files = {"ontologies": settings.ontologies, "lexicons": settings.lexicons}
    return settings.model_copy(
        update={kind: tuple(others.get(path, path) for path in paths) for kind, paths in files.items()}
    )


def add_version(
    database: sqlite3.Connection, topic: Topic, settings: TopicSettings, scores: Iterable[tuple[int, Score]]
) -> int:
    """Make a topic the current one, given its score for every page's fetch. Call it inside a transaction."""
    refined = settings.refinements
    refinements = read_text(refined) if refined and refined.is_file() else None
    portable = _with_paths(settings, {path: name for name, path in _shipped_files().items()})
    described = topic.name, topic.threshold, topic.digest, portable.model_dump_json(), refinements, topic.to_json()
    version: int = database.execute(
        "INSERT INTO topics VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING version", [time.time(), *described]
    ).fetchall()[0][0]
    database.executemany(INSERT_SCORE, (score_row(version, fetch_id, score) for fetch_id, score in scores))
    update_relevance(database, version, "1")
    return version


def update_relevance(database: sqlite3.Connection, version: int, which_pages: str, *values: int) -> None:
    """Give pages their own relevance, or their best part's if that is higher."""
    database.execute(
        f"""UPDATE pages SET relevance = (
                SELECT max(scores.relevance) FROM pages AS part JOIN scores USING (fetch_id)
                WHERE version = ? AND (part.url_id = pages.url_id OR part.part_of = pages.url_id))
            WHERE {which_pages}""",
        [version, *values],
    )


def score_row(version: int, fetch_id: int, score: Score) -> ScoreRow:
    return version, fetch_id, score.relevance, score.keyword_relevance, to_json(score.concepts), to_json(score.matches)


def parse_matches(stored: str) -> list[Match]:
    return [Match(*match) for match in json.loads(stored)]
