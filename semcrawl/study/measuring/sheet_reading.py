"""Reads a judged sheet, however Excel or WPS saved it."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import parsing, printable, read_bytes, read_text
from semcrawl.store.labels import Verdict
from semcrawl.store.samples import KEY_DIGITS

LIMIT_MB = 200  # 20,000 rows with long texts
UNPACKED_LIMIT_MB = 500
HEADER_WITHIN = 50  # rows; people put a title and instructions above it
MAX_ROWS, MAX_COLUMNS = 1_048_576, 100  # Excel's own limit, and room for any notes
SEPARATORS = ",;\t|，"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LOST_CHINESE = "?" * 8  # as a Western Excel writes a title into plain CSV
_SWALLOWED_ROW = re.compile(rf"\n(?:p[0-9a-f]{{{KEY_DIGITS}}}|https?://\S+?)[{SEPARATORS}]")
_COLUMNS = {"id": ("id",), "url": ("url", "网址", "链接"), "relevant": ("relevant", "相关", "是否相关")}
_WORDS: dict[Verdict, str] = {
    "relevant": "1 1.0 1.00 1,0 1,00 y yes true relevant 是 相关 相關 对 √ ✓ ✔",
    "irrelevant": "0 0.0 0.00 0,0 0,00 n no false irrelevant notrelevant 否 不是 不相关 不相關 无关 無關 × ✗ ✘",
    "unsure": "? unsure borderline 不确定 不確定",
}
VERDICTS = {word: verdict for verdict, words in _WORDS.items() for word in words.split()}

Rows = Iterator[Sequence[str]]


@dataclass(frozen=True, slots=True)
class JudgedRow:
    place: str  # the file and row, for messages
    id: str
    url: str
    verdict: Verdict | None  # None if it was left blank


def read_sheet(path: Path) -> list[JudgedRow]:
    content = read_bytes(path, LIMIT_MB)
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{path} is an old Excel or WPS file, or has a password. Save it as .xlsx or CSV.")
    if content.startswith(_ZIP):
        with parsing(path, "xlsx", "Save it again as .xlsx or CSV."), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
            tables = [_judged_rows(f"{path}, sheet {name}", rows) for name, rows in _worksheets(path, content)]
        if any(table is not None for table in tables):
            return [row for table in tables for row in table or ()]
    else:
        text = read_text(path, LIMIT_MB)
        separator = next((separator for separator in SEPARATORS if _has_header(path, text, separator)), None)
        if separator and (table := _judged_rows(str(path), _csv_rows(path, text, separator))) is not None:
            if {row.verdict for row in table} - {None} == {"unsure"} and _LOST_CHINESE in text:
                raise InputError(
                    f"{path} was saved without its Chinese, so any 是 and 否 have become question marks. "
                    'Save it again as "CSV UTF-8" or xlsx.'
                )
            return table
    raise InputError(
        f"{path} has no header row with a column `relevant` beside `id` or `url`. Keep the header that `sample` wrote."
    )


def _has_header(path: Path, text: str, separator: str) -> bool:
    lines = text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    return any(_columns(str(path), line.replace('"', "").split(separator, MAX_COLUMNS)) for line in lines)


def _csv_rows(path: Path, text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(_SWALLOWED_ROW.search(cell) for cell in row):
                raise csv.Error("one cell holds whole rows")
            yield row
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: {error}. Look above for a quotation mark that is never closed."
        ) from None


def _worksheets(path: Path, content: bytes) -> Iterator[tuple[str, Rows]]:
    from openpyxl import load_workbook

    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > UNPACKED_LIMIT_MB * 1e6:
        raise InputError(f"{path} unpacks to more than the limit of {UNPACKED_LIMIT_MB} MB. Delete its `text` column.")
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record too small a size
        rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), MAX_ROWS)
        yield printable(sheet.title), (["" if cell is None else str(cell) for cell in row] for row in rows)


def _judged_rows(name: str, rows: Rows) -> list[JudgedRow] | None:
    """The rows below the header, or None if there is no header."""
    numbered = enumerate(rows, 1)
    headers = (_columns(f"{name}, row {number}", row) for number, row in islice(numbered, HEADER_WITHIN))
    if not (columns := next(filter(None, headers), None)):
        return None
    judged = []
    for number, row in numbered:
        place = f"{name}, row {number}"
        key, url, answer = (row[at].strip() if at is not None and at < len(row) else "" for at in columns)
        if not (key or url or answer) or _columns(place, row):  # sheets pasted together repeat the header
            continue
        if (word := _folded(answer)) and word not in VERDICTS:
            raise InputError(
                f'{place}: "{printable(answer[:40])}" in the column `relevant` is no label. '
                "Write 1 or 0, y or n, 是 or 否, 相关 or 不相关, ? or 不确定, or leave it blank. Nothing was imported."
            )
        judged.append(JudgedRow(place, _folded(key), url, VERDICTS.get(word)))
    return judged


def _columns(place: str, row: Sequence[str]) -> list[int | None] | None:
    """Where `id`, `url` and `relevant` stand, if this is the header."""
    names = [_folded(cell[:40]) for cell in row]
    found = {column: [at for at, name in enumerate(names) if name in known] for column, known in _COLUMNS.items()}
    if not (found["relevant"] and (found["id"] or found["url"])):
        return None
    if len(found["relevant"]) > 1:
        raise InputError(
            f"{place}: there are two columns `relevant`. Keep one, and give each judge a file of their own."
        )
    return [places[0] if places else None for places in found.values()]


def _folded(cell: str) -> str:
    """Without case, width, spaces or the apostrophe that marks a cell as text."""
    return "".join(unicodedata.normalize("NFKC", cell).casefold().split()).strip("'\ufeff\u200b\ufe0f")
