"""Workbooks."""

from datetime import date

import pytest
import xlsxwriter

from centra.tables.reading import ReadOptions, Stray, limits, read_table

ROWS = [["id", "x", "y"], ["007", 0.1234567890123, 20], ["008", 1e-12, 31], ["009", 3.5, 47]]


@pytest.fixture
def save(tmp_path):
    def save(corner=(0, 0), **sheets):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for i, row in enumerate(rows):
                    sheet.write_row(corner[0] + i, corner[1], row)
        return path

    return save


def test_cells_keep_their_types_and_every_digit(save):
    rows = [[*row, extra] for row, extra in zip(ROWS, ["day", *[date(2024, 1, 31)] * 3], strict=True)]
    table = read_table(save(data=rows))
    assert table.cells.rows() == [tuple(row) for row in rows[1:]]
    assert table.kinds["day"] == "date"


def test_the_table_is_found_among_titles_units_and_totals(save):
    rows = [["Sales"], [], ROWS[0], [None, "cm", "kg"], *ROWS[1:3], [], ROWS[3], ["Total", 3.62, 98]]
    table = read_table(save(corner=(2, 1), data=rows))
    assert table.cells.columns == ROWS[0]
    assert table.cells.rows() == [tuple(row) for row in ROWS[1:]]


def test_numbers_among_text_keep_every_digit_and_the_text_is_named_by_row(save):
    table = read_table(save(corner=(2, 1), data=[*ROWS, ["010", "12k", 5]]))
    assert table.numbers["x"].to_list() == [0.1234567890123, 1e-12, 3.5, None]
    assert table.strays == (Stray("x", 3, "row 7", "12k"),)


def test_a_stored_number_is_not_respelled_like_the_text_beside_it(save):
    table = read_table(save(data=[["text", "number"], ["1,5", 1.234], ["2,25", 5.678]]))
    assert table.numbers.rows() == [(1.5, 1.234), (2.25, 5.678)]


def test_a_sheet_of_notes_is_passed_over_unless_asked_for(save):
    path = save(blank=[], about=[["Read me"], ["Made by hand"]], data=ROWS, more=[["z"], [1]])
    assert read_table(path).cells.columns == ROWS[0]
    assert "--sheet" in read_table(path).notes[0]
    assert read_table(path, ReadOptions(sheet="More")).cells.columns == ["z"]
    assert read_table(path, ReadOptions(sheet="4")).cells.columns == ["z"]
    with pytest.raises(ValueError, match=r'no sheet "other".*"data"'):
        read_table(path, ReadOptions(sheet="other"))
    with pytest.raises(ValueError, match="no data rows"):
        read_table(path, ReadOptions(sheet="blank"))


def test_a_far_cell_is_refused_but_far_formatting_is_not(tmp_path):
    for name, value in [("formatted", None), ("filled", 1)]:
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["x", 1, 2])
            sheet.write("XFD1048576", value, book.add_format({"bold": True}))
    assert read_table(tmp_path / "formatted.xlsx").numbers.rows() == [(1,), (2,)]
    with pytest.raises(ValueError, match="1,048,576 rows by 16,384 columns"):
        read_table(tmp_path / "filled.xlsx")


def test_a_workbook_is_refused_past_the_unpacked_limit(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match="unpacks to more than"):
        read_table(save(data=ROWS))


def test_a_damaged_workbook_is_named_as_such(save):
    path = save(data=ROWS)
    whole = path.read_bytes()
    for damaged in [whole[:2000], *(whole[:at] + bytes(40) + whole[at + 40 :] for at in (1100, 1200))]:
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="damaged"):
            read_table(path)
