import csv
from contextlib import suppress
from random import Random

import pytest
from openpyxl import Workbook, load_workbook

from semcrawl.api import labelling, sheets
from semcrawl.errors import InputError
from tests.measuring.judging import (
    FORMULA_TITLE,
    LONG_ENDING,
    LONG_PAGE,
    SITE,
    is_relevant,
    judged_rows,
    label_all,
    read_rows,
    save_rows,
)


@pytest.fixture
def sheet(folder, tmp_path):
    sheets.sample(folder, tmp_path / "sample.csv", 12, seed=1)
    return tmp_path / "sample.csv"


def stored(folder):
    labels = labelling.settled_labels(folder).items()
    return {labelling.page_to_label(folder, url_id).url: label.verdict for url_id, label in labels}


def expected(sheet):
    return {row["url"]: "relevant" if is_relevant(row["url"]) else "irrelevant" for row in read_rows(sheet)}


def test_a_sheet_shows_the_whole_text_but_no_score_and_runs_no_formula(folder, tmp_path):
    sheets.sample(folder, tmp_path / "all.csv", 500, "fetched", seed=7)
    rows = {row["url"]: row for row in read_rows(tmp_path / "all.csv")}
    long = rows[f"{SITE}{LONG_PAGE}.html"]
    assert list(long) == ["id", "url", "title", "excerpt", "relevant", "notes", "text", "text_2"]
    assert long["text_2"].endswith(LONG_ENDING)
    assert rows[SITE + "1.html"]["title"] == "'" + FORMULA_TITLE
    assert "seed 7, topic version 1, threshold 0.5" in next(iter(rows.values()))["notes"]
    assert not any(row["relevant"] for row in rows.values())


def test_a_workbook_holds_only_text_and_is_read_back(folder, tmp_path):
    path = tmp_path / "all.xlsx"
    (drawn,) = sheets.sample(folder, path, 500, "fetched")
    book = load_workbook(path)
    assert {cell.data_type for row in book.active for cell in row if cell.value} == {"s"}
    assert FORMULA_TITLE in [cell.value for cell in book.active["C"]]
    for row in book.active.iter_rows(min_row=2):
        row[4].value = int(is_relevant(row[1].value))
    book.save(path)
    sheets.import_labels(folder, path)
    report = labelling.precision(folder)
    assert (report.labelled, report.exact) == (drawn.size, True)


def test_a_file_is_never_overwritten_and_a_failure_leaves_no_sample(folder, sheet, tmp_path):
    before = sheet.read_bytes()
    with pytest.raises(InputError, match="exists already"):
        sheets.sample(folder, sheet)
    with pytest.raises(InputError, match="holds no crawl"):
        sheets.sample([folder, tmp_path / "missing"], tmp_path / "other.csv")
    assert sheet.read_bytes() == before
    assert len(labelling.samples(folder)) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["crawl", "sample.csv"]


@pytest.mark.parametrize(
    ("words", "saved"),
    [
        (("1", "0"), {"columns": ["url", "relevant"]}),
        (("Y", " n "), {"columns": ["relevant", "id"], "delimiter": ";", "above": "sep=;\r\n"}),
        (("是", "否"), {"encoding": "gbk", "above": "判断表\r\n\r\n"}),
        (("是", "否"), {"encoding": "gbk", "columns": ["url", "relevant"]}),
        (("相关", "不相关"), {"encoding": "utf-16", "delimiter": "\t"}),
        (("１", "０"), {"encoding": "utf-8-sig", "quoting": csv.QUOTE_ALL, "lineterminator": "\r"}),
        (("TRUE", "0.0"), {"encoding": "gb18030"}),
    ],
)
def test_a_sheet_is_read_however_it_was_saved_and_sorted(folder, sheet, tmp_path, words, saved):
    rows = sorted(judged_rows(sheet, *words), key=lambda row: row["url"])
    sheets.import_labels(folder, save_rows(tmp_path / "judged.csv", rows, **saved))
    assert stored(folder) == expected(sheet)


def test_a_workbook_may_have_a_title_and_other_sheets(folder, sheet, tmp_path):
    book = Workbook()
    book.active.append(["说明"])
    table = book.create_sheet()
    for row in [
        ["判断表"],
        [],
        ["URL", "Relevant "],
        *([row["url"], row["relevant"] == "1"] for row in judged_rows(sheet)),
    ]:
        table.append(row)
    book.save(tmp_path / "judged.xlsx")
    sheets.import_labels(folder, tmp_path / "judged.xlsx")
    assert stored(folder) == expected(sheet)


def test_blanks_keep_earlier_labels_and_changes_are_counted(folder, sheet):
    label_all(folder)
    rows = read_rows(sheet)
    rows[0]["relevant"], rows[1]["relevant"] = "？", "不确定"
    assert sheets.import_labels(folder, save_rows(sheet, rows)) == sheets.Imported(0, 0, 2, 10, changed=2)
    assert stored(folder) == expected(sheet) | {row["url"]: "unsure" for row in rows[:2]}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows[5].update(relevant="maybe"), 'row 7: "maybe"'),
        (lambda rows: rows[5].update(url=rows[6]["url"]), "row 7: its id and url belong to different pages"),
        (lambda rows: rows[5].update(id="", url="http://other.example/"), "row 7: http://other.example/ is no page"),
        (lambda rows: rows[5].update(id="", url=""), "row 7 has a label, but no id"),
        (lambda rows: rows.append(rows[0] | {"relevant": "?"}), "row 14 labels a page otherwise than .* row 2"),
        (lambda rows: [row.pop("relevant") for row in rows], "no header row"),
        (lambda rows: [row.update(RELEVANT="1") for row in rows], "two columns"),
        (lambda rows: [row.update(relevant="?", title="?" * 9) for row in rows], "without its Chinese"),
    ],
)
def test_a_bad_sheet_is_explained_and_imports_nothing(folder, sheet, spoil, message):
    rows = judged_rows(sheet)
    spoil(rows)
    with pytest.raises(InputError, match=message):
        sheets.import_labels(folder, save_rows(sheet, rows))
    assert stored(folder) == {}


def test_an_unclosed_quote_swallows_no_rows(folder, sheet):
    lines = [f'{row["url"]},1,"a note' if at == 3 else f"{row['url']},1," for at, row in enumerate(read_rows(sheet))]
    sheet.write_text("\n".join(["url,relevant,notes", *lines]), "utf-8")
    with pytest.raises(InputError, match="never closed"):
        sheets.import_labels(folder, sheet)


def test_disagreements_are_settled_through_a_sheet(folder, sheet, tmp_path):
    rows = judged_rows(sheet)
    sheets.import_labels(folder, save_rows(sheet, rows), "甲")
    rows[0]["relevant"] = "?"
    sheets.import_labels(folder, save_rows(sheet, rows), "乙")
    disputes = tmp_path / "disputes.csv"
    assert sheets.write_disputes(folder, disputes) == 1
    assert "乙: unsure" in read_rows(disputes)[0]["notes"]
    sheets.import_labels(folder, save_rows(disputes, judged_rows(disputes)), settle=True)
    assert stored(folder) == expected(sheet)


@pytest.mark.parametrize(("suffix", "count"), [("csv", 1000), ("xlsx", 150)])
def test_mutated_sheets_are_read_or_refused(folder, tmp_path, suffix, count):
    path = tmp_path / f"sample.{suffix}"
    sheets.sample(folder, path, 3, seed=1)
    if suffix == "csv":
        save_rows(path, judged_rows(path, "是", "0"), ["id", "url", "title", "relevant"])
    original, random, read = path.read_bytes(), Random(1), 0
    for _ in range(count):
        content = bytearray(original)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(content) + 1)
            scrap = random.choice(
                [b"", b'"', b",", b"\n", b"\r", b"\0", b"[", random.randbytes(2), original[at // 2 : at]]
            )
            content[at : at + random.choice([0, 1, 2, 30])] = scrap
        path.write_bytes(content)
        with suppress(InputError):
            sheets.import_labels(folder, path)
            read += 1
    assert 0 < read < count
