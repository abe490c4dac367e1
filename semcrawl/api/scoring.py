"""Scores texts and saved pages, with no crawl."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from semcrawl.api.arguments import ConfigLike, Location, listed
from semcrawl.api.topics import load_topic
from semcrawl.errors import InputError
from semcrawl.extras import is_installed, require
from semcrawl.files import read_bytes, read_text
from semcrawl.records import Document, Match, Response
from semcrawl.topic import Topic
from semcrawl.web.reading import read_file

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
JSON_LINES_LIMIT_MB = 500
PDF_LIMIT_MB = 200
PAGE_SUFFIXES = (".html", ".htm", ".shtml", ".xhtml", ".txt", ".md", *JSON_LINES_SUFFIXES)  # of files in a folder


@dataclass(frozen=True, slots=True)
class ScoredText:
    path: str | None
    line: int | None  # in a file of JSON lines
    id: str | int | None  # that line's own
    title: str
    text: str
    relevance: float
    on_topic: bool
    matches: list[Match]
    concepts: list[str]


def score_text(topic: Topic | ConfigLike, text: str, title: str = "") -> ScoredText:
    """To score many texts, pass the result of `load_topic`."""
    return _scored(_as_topic(topic), Document(title=title, text=text))


def score_files(topic: Topic | ConfigLike, paths: Location | Iterable[Location]) -> Iterator[ScoredText]:
    """Score saved pages, text files, PDFs, folders of them, and files of JSON lines with a `text` on each."""
    topic = _as_topic(topic)
    for path, line, record_id, document in read_documents(listed(paths)):
        yield _scored(topic, document, str(path), line, record_id)


def read_documents(paths: Iterable[Location]) -> Iterator[tuple[Path, int | None, str | int | None, Document]]:
    """Each document in some files, with its path and, in JSON lines, its line and `id`."""
    for path in map(Path, paths):
        if path.is_dir():
            suffixes = (*PAGE_SUFFIXES, ".pdf") if is_installed("pdf") else PAGE_SUFFIXES
            inside = sorted(file for file in path.rglob("*") if file.suffix.lower() in suffixes and file.is_file())
            if not inside:
                raise InputError(f"{path} holds no pages: no file in it ends in {', '.join(suffixes)}.")
            yield from read_documents(inside)
        elif path.suffix.lower() in JSON_LINES_SUFFIXES:
            for number, line in enumerate(read_text(path, JSON_LINES_LIMIT_MB).split("\n"), 1):
                if line.strip():
                    yield path, number, *_parse_line(line, f"{path}, line {number}")
        else:
            yield path, None, None, _read_pdf(path) if path.suffix.lower() == ".pdf" else read_file(path)


def _read_pdf(path: Path) -> Document:
    from semcrawl.api.aside import run_aside
    from semcrawl.web.reading.pdf import read_pdf

    require("pypdfium2", "pdf")
    reading = run_aside(read_pdf(Response("", 200, {}, read_bytes(path, PDF_LIMIT_MB))))
    if reading.document is None:
        raise InputError(f"{path} is {reading.detail}. Save its text as a .txt file.")
    return reading.document


def _parse_line(line: str, place: str) -> tuple[str | int | None, Document]:
    example = 'Each line must be like {"title": "…", "text": "…"}.'
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: this is not JSON ({getattr(error, 'msg', 'too deep')}). {example}") from None
    if isinstance(value, str):
        value = {"text": value}
    record = {key.strip().lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
    fields = {name: record.get(name) or "" for name in ("url", "title", "text")}
    if not record.keys() & {"title", "text"} or not all(isinstance(item, str) for item in fields.values()):
        raise InputError(f"{place}: there is no text here. {example}")
    record_id = record.get("id")
    return record_id if isinstance(record_id, str | int) else None, Document(
        fields["url"], fields["title"], fields["text"]
    )


def _as_topic(topic: Topic | ConfigLike) -> Topic:
    return topic if isinstance(topic, Topic) else load_topic(topic)


def _scored(
    topic: Topic, page: Document, path: str | None = None, line: int | None = None, record_id: str | int | None = None
) -> ScoredText:
    score = topic.score(page)
    on_topic = score.relevance >= topic.threshold
    return ScoredText(
        path, line, record_id, page.title, page.text, score.relevance, on_topic, score.matches, score.concepts
    )
