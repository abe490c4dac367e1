"""Seeds as people give them: typed into the configuration, or listed in a text or CSV file."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import parsing, printable, read_text, table_separator
from semcrawl.urls import seed_url

LIMIT_MB = 20  # about 400,000 addresses
LIMIT_LINE = 100_000  # characters

_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".xls")  # none is a top-level domain
_SCHEME = r"(?:[a-z][a-z0-9+]{1,9}[:：][/／]{2}|https?[:：/]/)"
_HOST = r"(?:(?:[\w-]{1,63}[.．]){1,8}(?:[a-zａ-ｚ]{2,24}|中国)|\d{1,3}(?:\.\d{1,3}){3}|localhost)(?![\w@-]|\.\w)"
_ADDRESS = re.compile(f"{_SCHEME}|{_HOST}", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^/]*\.(?:txt|csv|xlsx?|docx?|pdf|html?)", re.IGNORECASE)
# A path or query may hold a comma, so there one parts addresses only before the next one, or at the end.
_GAP = re.compile(r'[\s，、；"]+|[,;|](?=https?://|www\.|[,;|\s]|$)', re.IGNORECASE)
_BEFORE_PATH = re.compile(r"(?:\w+://)?[^/,;|]*[,;|]")
_LABEL = re.compile(r"^[^/]{1,40}?(?=https?://)|^[^/：]{1,40}：(?![/／\d])", re.IGNORECASE)  # 1.故宫：https://…


def expand_seeds(entries: Iterable[str], find_file: Callable[[str], Path]) -> list[str]:
    """The URLs that a configuration's entries stand for, each once."""
    urls: list[str] = []
    for entry in entries:
        urls += read_seed_list(find_file(entry)) if _names_a_list(entry) else map(_url, _split(entry))
    return list(dict.fromkeys(urls))


def read_seed_list(path: Path) -> list[str]:
    """Every web address in a text or CSV file. Titles, headers, other columns and `#` comments are passed over."""
    urls: dict[str, None] = {}
    for number, cells in _rows(path):
        for part in (_LABEL.sub("", part) for cell in cells for part in _split(cell.partition(" #")[0])):
            if _ADDRESS.match(part) and not _FILE_NAME.fullmatch(part):
                try:
                    urls[_url(part)] = None
                except ValueError as error:
                    raise InputError(f"{path}, line {number}: {error}") from None
    if not urls:
        raise InputError(f"{path} holds no web address. Put one on each line, such as https://example.org/.")
    return list(urls)


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    text = read_text(path, LIMIT_MB)
    sniffed = [line for line in text[:LIMIT_LINE].split("\n") if _ADDRESS.search(line)]
    separator = table_separator(sniffed, "\t;|,") if path.suffix.lower() == ".csv" else None
    for number, line in enumerate(io.StringIO(text), 1):
        if len(line) > LIMIT_LINE:
            raise InputError(f"{path}, line {number} passes the limit of {LIMIT_LINE:,} characters. Split the line.")
        if line.strip() and not line.lstrip('" \t').startswith("#"):
            with parsing(path, "CSV"):
                cells = next(csv.reader([line], delimiter=separator)) if separator else [line]
            yield number, cells


def _url(address: str) -> str:
    url = None if address.lower().startswith(("http//", "https//")) else seed_url(address)
    if url is None:
        shown = printable(address.rpartition("@")[2][:100])  # what stands before @ may be a password
        raise ValueError(f"{shown} is not a web address. Write one such as https://example.org/.")
    return url


def _names_a_list(entry: str) -> bool:
    first, slash, _ = entry.partition("/")
    return entry.lower().endswith(_LIST_SUFFIXES) and "://" not in entry and not (slash and _ADDRESS.match(first))


def _split(text: str) -> Iterator[str]:
    for part in _GAP.split(text):
        start = 0
        while cut := _BEFORE_PATH.match(part, start):  # no host name holds a comma
            yield from filter(None, [cut[0][:-1]])
            start = cut.end()
        yield from filter(None, [part[start:]])
