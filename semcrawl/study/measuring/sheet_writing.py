"""Writes the sheet that a judge fills in: CSV, or xlsx if the file's name says so."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import replacing
from semcrawl.spreadsheets import pieces, write_csv
from semcrawl.study.measuring.judging import PageToJudge

EXCERPT_LENGTH = 200
_WIDTHS = {"id": 15, "url": 30, "title": 40, "excerpt": 80, "relevant": 10, "notes": 20, "text": 30}  # in characters
_WRAPPED = ("title", "excerpt")
_HEADER = re.compile(rb'(?m)^(?:\xef\xbb\xbf|\xff\xfe)?"?(?:id|url)"?[,;\t](?:.*[,;\t])?"?relevant"?(?:[,;\t]|\r?$)')
_HEADER_BYTES = 1000  # room for a title above it
# Controls, lone surrogates and private or broken characters do not survive a spreadsheet.
_UNFIT = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd-\uffff]+")


def is_sheet(path: Path) -> bool:
    """Whether a file opens with a sample's CSV header, in whatever encoding a spreadsheet has saved it."""
    with suppress(OSError), path.open("rb") as file:
        return bool(_HEADER.search(file.read(_HEADER_BYTES).replace(b"\0", b"")))
    return False


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yields a temporary path to write. It never replaces a file, which may hold hours of judging."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: a sample is written as CSV or xlsx. End the name in .csv or .xlsx.")
    _require_absent(path)
    with replacing(path) as draft:
        yield draft
        _require_absent(path)


def _require_absent(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists already, and may hold labels. Choose another name.")


def write_sheet(path: Path, pages: Iterable[PageToJudge], notes: Mapping[str, str]) -> int:
    """`notes` gives a remark for a page's id. A text too long for a cell goes on in the next."""
    rows = []
    for page in pages:
        title, text = (_UNFIT.sub(" ", part).strip() for part in (page.title, page.text))
        rows.append([page.id, page.url, title, text[:EXCERPT_LENGTH], "", notes.get(page.id, ""), *pieces(text)])
    width = max(map(len, rows), default=len(_WIDTHS))
    header = [*_WIDTHS, *(f"text_{number}" for number in range(2, width - len(_WIDTHS) + 2))]
    rows = [row + [""] * (width - len(row)) for row in rows]
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, header, rows)
    else:
        write_csv(path, header, rows)
    return len(rows)


def _write_workbook(path: Path, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment

    book = Workbook()
    sheet = book.active
    sheet.freeze_panes = "A2"
    for row in (header, *rows):
        sheet.append([cell or None for cell in row])
    for name, cells in zip(header, sheet.columns, strict=True):
        sheet.column_dimensions[cells[0].column_letter].width = _WIDTHS.get(name, _WIDTHS["text"])
        alignment = Alignment(vertical="top", wrap_text=name in _WRAPPED)
        for cell in cells:
            cell.alignment = alignment
            if cell.value is not None:
                cell.data_type = "s"  # or a text that begins with = would be a formula
    book.save(path)
