"""Numbers as people spell them, and what else a column may hold."""

import polars as pl
import pytest

from centra.tables.reading import ReadOptions, Stray, read_table


def read_column(*cells, **options):
    return read_table(pl.DataFrame({"x": cells}), ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\u00a0234,5", 1234.5), ("1'234.5", 1234.5)],
        *[("1,234,567", 1234567), ("1.234.567", 1234567), ("12,34,567", 1234567), ("0,125", 0.125)],
        *[("$1,200.50", 1200.5), ("-$3", -3), ("$-3", -3), ("12,5 €", 12.5), ("Rs. 40", 40), ("5 EUR", 5)],
        *[("(1,200.5)", -1200.5), ("$ (7)", -7), ("7.5-", -7.5), ("−2", -2), ("12.5%", 12.5), (" +4 ", 4)],
        *[
            ("۱۲٫۵", 12.5),
            ("۱٬۲۰۰", 1200),
            ("٣٤", 34),
            ("１２．５", 12.5),
            ("1,5E-3", 0.0015),
            ("$1e-2", 0.01),
        ],
    ],
)
def test_a_number_is_read_in_any_spelling(text, value):
    assert read_column(text, "8").numbers["x"].to_list() == [value, 8]


@pytest.mark.parametrize(
    "text", ["12k", "1-2", "<5", "1.2.3", "10²", "1,23,4", "inf", "1e999", "3 4", "--5", "(5"]
)
def test_text_among_numbers_is_a_stray_and_no_number(text):
    table = read_column("1.5", text, "2.5")
    assert table.numbers["x"].to_list() == [1.5, None, 2.5]
    assert table.strays == (Stray("x", 1, "row 2", text),)


@pytest.mark.parametrize("marker", ["", " ", "NA", "n/a", "NaN", "null", "?", "-", "..", "#DIV/0!", None])
def test_a_missing_marker_is_no_stray(marker):
    table = read_column("1", marker, "2")
    assert (table.numbers["x"].to_list(), table.strays) == ([1, None, 2], ())


def test_declared_markers_match_as_text_or_as_numbers():
    table = read_column("1,5", "-200,0", "Refused", "-200", na=("-200", "refused"))
    assert (table.numbers["x"].to_list(), table.strays) == ([1.5, None, None, None], ())
    assert read_column(1, -9, na=("-9",)).numbers["x"].to_list() == [1, None]


def test_a_stray_is_found_anywhere_in_a_long_column_and_named_by_line(tmp_path):
    cells = ["NA" if i % 2 else str(i) for i in range(5000)]
    cells[4321] = "12k"
    path = tmp_path / "long.csv"
    path.write_text('Title\n\nname,x\n"two\nlines",1\n\n' + "".join(f"n,{cell}\n" for cell in cells))
    assert read_table(path).strays == (Stray("x", 4322, "line 4328", "12k"),)


def test_all_strays_are_counted_though_few_are_kept():
    table = read_column(*["1", "2", "x"] * 100)
    assert (table.stray_counts, len(table.strays)) == ({"x": 100}, 20)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('a,b\n"1,234",1\n950,2\n', [1234, 950]),
        ("a;b\n1,234;1,5\n950;2\n", [1.234, 950]),
        ("a;b\n1,234;1.5\n950;2\n", [1234, 950]),
        ("a;b\n1.234;1,5\n2.500;2\n", [1234, 2500]),
        ("a;b\n1.234;1\n950;2\n", [1234, 950]),
        ("a;b\n1,234;1\n2,500;2\n", [1.234, 2.5]),
    ],
)
def test_an_ambiguous_mark_follows_the_rest_of_the_file_and_is_reported(tmp_path, text, values):
    path = tmp_path / "marks.csv"
    path.write_text(text)
    table = read_table(path)
    assert table.numbers["a"].to_list() == values
    assert any('"a"' in note and "--decimal" in note for note in table.notes)


def test_the_decimal_option_settles_an_ambiguous_mark():
    assert read_column("1,234", decimal=",").numbers.item() == 1.234
    assert read_column("1.234", decimal=",").numbers.item() == 1234
    assert read_column("1,234", decimal=".").notes == ()


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (["12 kg", "7.5kg", "NA", "0"], "kg", [12, 7.5, None, 0]),
        (["-3,5 °C", "21,25 °C"], "°C", [-3.5, 21.25]),
        (["1,200.5 m²", "80 m²"], "m²", [1200.5, 80]),
        (["1 day", "14 days"], "day", [1, 14]),
        (["80 km/h", "120 km/h"], "km/h", [80, 120]),
        (["۱۲ کیلو", "۷ کیلو"], "کیلو", [12, 7]),
        (["35岁", "41岁"], "岁", [35, 41]),
    ],
)
def test_numbers_that_share_a_unit_are_read_without_it(cells, unit, values):
    table = read_column(*cells)
    assert (table.numbers["x"].to_list(), table.units, table.strays) == (values, {"x": unit}, ())
    assert any(f'without their unit, "{unit}"' in note for note in table.notes)


@pytest.mark.parametrize(("unit", "odd"), [("kg", "900 g"), ("k", "900"), ("m", "9 ms"), ("MW", "9 mW")])
def test_a_cell_in_another_unit_is_a_stray(unit, odd):
    table = read_column(f"1 {unit}", f"2 {unit}", odd, f"3 {unit}")
    assert table.numbers["x"].to_list() == [1, 2, None, 3]
    assert table.strays == (Stray("x", 2, "row 3", odd),)


def test_mixed_currencies_are_pointed_out():
    assert "more than one currency" in read_column("$1", "€2").notes[0]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["2024-01-31", "2024-02-01T10:00:00"], "date"),
        (["31.01.2024", "1/31/24", "31 Jan 2024"], "date"),
        (["Yes", "no", "NA", "TRUE"], "boolean"),
        (["yes", "no", "maybe"], "text"),
        (["A1", "B2", "3"], "text"),
        (["4th", "5th", "6th"], "text"),
        (["12A", "12B", "14C", "3D"], "text"),
        (["12 Main St", "14 Main St"], "text"),
        (["NA", "", None], "empty"),
        (["NA", "NA", "NA", "NA", "NA", "1"], "number"),
    ],
)
def test_kinds(cells, kind):
    assert read_column(*cells).kinds == {"x": kind}
