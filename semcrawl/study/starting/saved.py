"""Reads leads from what users saved: a page of Baidu or Bing results, a browser's bookmarks, or a list."""

import json
import re
from email import message_from_bytes
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, cast

from semcrawl.config import read_seed_list
from semcrawl.errors import InputError
from semcrawl.files import parsing, read_bytes, read_text
from semcrawl.study.starting.leads import Leads, true_address
from semcrawl.urls import seed_url
from semcrawl.web.reading.markup import Element, decode, parse

LIMIT_MB = 50  # bookmarks carry their icons
LIST_LINE = 100  # the most characters beside an address, in a line of a list; more make it prose

_ARCHIVE_SUFFIXES = (".mht", ".mhtml")  # "Webpage, single file"
_BOOKMARKS = re.compile(r"<!doctype\s+netscape-bookmark-file", re.IGNORECASE)
_MARKUP = re.compile(r"<(?:!doctype|html|body|div|ol|li|a)[\s>]", re.IGNORECASE)
_JSON = re.compile(r'\A\s*(?:\[\s*)?\{|^\{"url"', re.MULTILINE)
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+", re.IGNORECASE)
_PARTS = re.compile(r'[^\s,;|"，、；：]+')
_OPENING = 5000  # characters that tell a file's kind
_RESULTS = (
    "//*[@id='content_left']/descendant::*[@mu or contains(@class, 'c-container')][.//h3]"
    " | //li[contains(@class, 'b_algo')]"
)


def read_leads(path: Path, leads: Leads) -> None:
    """Add a file's addresses to the leads. Raises InputError if it is of no kind that holds any."""
    text = _text(path)
    before = len(leads.found) + leads.unresolved
    if _BOOKMARKS.search(text, 0, _OPENING):
        with parsing(path, "HTML", "Export the bookmarks again."):
            _Bookmarks(leads, path.name).feed(text)
    elif _JSON.search(text, 0, _OPENING):
        _read_json(text, path, leads)
    elif _MARKUP.search(text, 0, _OPENING):
        for rank, result in enumerate(_results(text, path), 1):
            _add_result(result, path.name, rank, leads)
    else:
        urls = read_seed_list(path)
        names = _names_in_list(text, set(urls))
        for url in urls:
            leads.add(true_address(url), path.name, names.get(url, ""))
    if len(leads.found) + leads.unresolved == before:
        raise InputError(
            f"{path} holds no search results or bookmarks. Save a page of Baidu or Bing results once they show "
            "(Ctrl+S), export your bookmarks as HTML, or list one address on each line of a text file."
        )


def holds_leads(path: Path) -> bool:
    """Whether a file points to pages, and is not itself a page or a text."""
    if path.suffix.lower() == ".pdf":
        return False
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return _only_urls(read_text(path, 10 * LIMIT_MB)[:_OPENING])
    text = _text(path)
    if _BOOKMARKS.search(text, 0, _OPENING):
        return True
    if _JSON.search(text, 0, _OPENING):
        return _only_urls(text[:_OPENING])
    if _MARKUP.search(text, 0, _OPENING):
        return bool(_results(text, path))
    lines = [line for line in map(str.strip, text.split("\n")) if line.strip(',;"') and not line.startswith("#")]
    return 2 * sum(map(_lists_address, lines)) > len(lines)


def _names_in_list(text: str, urls: set[str]) -> dict[str, str]:
    """The words that stand on an address's line: in a table's other columns, or in a comment."""
    names: dict[str, str] = {}
    for line in text.split("\n"):
        parts = {part: seed_url(part) if "." in part else None for part in _PARTS.findall(line)}
        words = " ".join(part for part, url in parts.items() if url not in urls and any(map(str.isalpha, part)))
        names |= {url: words for url in parts.values() if url and words and url not in names}
    return names


def _only_urls(records: str) -> bool:
    keys = set(re.findall(r'"(url|text)"\s*:', records.lower()))
    return keys == {"url"}


def _lists_address(line: str) -> bool:
    entry = line.partition(" #")[0].strip()
    if _ADDRESS.search(entry):
        return len(_ADDRESS.sub("", entry)) <= LIST_LINE
    return entry.isascii() and " " not in entry and seed_url(entry) is not None


def _text(path: Path) -> str:
    if path.suffix.lower() not in _ARCHIVE_SUFFIXES:
        return read_text(path, LIMIT_MB)
    with parsing(path, "MHTML", "Save the page again, as HTML."):
        for part in message_from_bytes(read_bytes(path, LIMIT_MB)).walk():
            if part.get_content_type() == "text/html" and isinstance(body := part.get_payload(decode=True), bytes):
                return decode(str(part["content-type"]), body)[1]
        raise ValueError("there is no page in it")


def _results(text: str, path: Path) -> list[Element]:
    """The boxes of Baidu's or Bing's results. Baidu nests one container in another."""
    with parsing(path, "HTML"):
        boxes = dict.fromkeys(_select(parse(text), _RESULTS))
    return [box for box in boxes if not any(outer in boxes for outer in box.iterancestors())]


def _select(element: Element, path: str) -> list[Any]:
    return cast(list[Any], element.xpath(path))


def _add_result(box: Element, source: str, rank: int, leads: Leads) -> None:
    heading = next(box.iter("h2", "h3"), box)
    links = [*_select(box, "descendant-or-self::*/@mu")[:1], *_select(heading, "(.//a | ancestor::a)/@href")[:1]]
    title = "".join(_select(heading, ".//text()"))
    whole = "".join(_select(box, ".//text()[not(parent::script or parent::style)]"))
    leads.add(next(filter(None, map(true_address, links)), None), source, title, whole.replace(title, " ", 1), rank)


def _read_json(text: str, path: Path, leads: Leads) -> None:
    """One array of records, or a record on each line."""
    is_array = text.lstrip().startswith("[")
    for number, part in enumerate([text] if is_array else text.split("\n"), 1):
        place = path if is_array else f"{path}, line {number},"
        with parsing(place, "JSON", 'Each record must be like {"url": "https://example.org/"}.'):
            for entry in json.loads(part if is_array else f"[{part}]"):
                record = {key.strip().lower(): value for key, value in entry.items()}
                title, snippet = (str(record.get(name) or "") for name in ("title", "snippet"))
                leads.add(true_address(record["url"]), path.name, title, snippet)


class _Bookmarks(HTMLParser):
    """The Netscape format, which every browser exports. It closes few of its tags, so it is read as a stream.

    The name of a bookmark's folder serves as its snippet.
    """

    def __init__(self, leads: Leads, source: str) -> None:
        super().__init__()
        self._leads, self._source = leads, source
        self._folders: list[str] = []
        self._heading = self._link = ""
        self._words: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("a", "h3"):
            self._link, self._words = (dict(attrs).get("href") or "").strip(), []
        elif tag == "dl":
            self._folders.append(self._heading)

    def handle_data(self, data: str) -> None:
        self._words.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag == "h3":
            self._heading, self._words = "".join(self._words), []
        elif tag == "dl":
            del self._folders[-1:]
        elif tag == "a" and self._link.lower().startswith(("http:", "https:")):  # not bookmarklets or local files
            self._leads.add(true_address(self._link), self._source, "".join(self._words), "".join(self._folders[-1:]))
            self._link = ""
