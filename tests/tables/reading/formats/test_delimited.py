"""Delimited text gives the same rows however it was saved, or a message that names the line."""

import csv
import gzip
import io
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from centra.tables.reading import ReadOptions, limits, read_table

CLEAN = "name,x,y\nAda,1.5,20\nBo,2.25,31\nCy,3,47\n"
NUMBERS = {"x": [1.5, 2.25, 3.0], "y": [20.0, 31.0, 47.0]}
MANY_ROWS = "name,x,y\n" + "".join(f"n{i},{i}.5,{i % 7}\n" for i in range(9000))


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "table [1].csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, ReadOptions(**options))

    return read


SAVED_AS = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "end-of-file character": CLEAN + "\x1a",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": CLEAN.replace(",", " "),
    "aligned": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "numpy header": "# " + CLEAN.replace(",", " "),
    "doubled tab": CLEAN.replace(",", "\t").replace("Bo\t", "Bo B\t\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "padded": CLEAN.replace(",", " , "),
    "blank before a quote": CLEAN.replace(",2.25", ', "2.25"'),
    "inch mark": CLEAN.replace("Bo", 'Bo 5" tall'),
    "line break in a cell": CLEAN.replace("Bo", '"Bo,\nB"'),
    "separator at line ends": CLEAN.replace("\n", ",\n"),
    "separator after the header": CLEAN.replace("y\n", "y,\n", 1),
    "separator after data rows": CLEAN.replace("\n", ",\n").replace("y,\nA", "y\nA"),
    "empty rows": "\n" + CLEAN.replace("Bo", "\n,,\n  \nBo") + ",,\n\n",
    "title": "Sales report 2024\n\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN,
    "title with commas": "Sales, north, and south, 2024\n" + CLEAN,
    "export details": "Source,Till\nYear,2024\n" + CLEAN,
    "comments": "# made by: me, you, them\n" + CLEAN,
    "excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": ",Place,\n" + CLEAN,
    "merged header": "name,Place,\n" + CLEAN.replace("name", ""),
    "units": CLEAN.replace("Ada", ",cm,kg\nAda"),
    "totals": CLEAN + "Total,6.75,98\n",
    "totals, mean and source": CLEAN + "\nTotal:,6.75,98\nAverage,2.25,32.7\nSource: our tills\n",
    "footnote": CLEAN + "All figures were checked twice\n",
    "long footnote": CLEAN + "\nFigures from Ada, Bo, Cy, and Di\n",
    "two files joined": CLEAN.replace("Cy", "name,x,y\nCy"),
    "markdown": "| name | x | y |\n|---|---|---|\n| Ada | 1.5 | 20 |\n| Bo | 2.25 | 31 |\n| Cy | 3 | 47 |\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "whole lines quoted": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "full-width commas": CLEAN.replace(",", "，"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "excel's unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(read, form):
    table = read(SAVED_AS[form])
    assert table.cells.columns == ["name", "x", "y"]
    assert table.numbers.to_dict(as_series=False) == NUMBERS
    assert not table.strays


def test_a_clean_file_needs_no_notes_and_keeps_its_cells_as_written(read):
    table = read("id,x\n007,1.50\n12345678901234567890,2e3\n")
    assert table.cells.rows() == [("007", "1.50"), ("12345678901234567890", "2e3")]
    assert table.notes == ()


@pytest.mark.parametrize(
    ("form", "option"),
    [
        ("tabs", "--separator"),
        ("title", "--skip-rows"),
        ("units", "--no-units-row"),
        ("totals", "--skip-footer"),
    ],
)
def test_each_guess_names_its_override(read, form, option):
    (note,) = read(SAVED_AS[form]).notes
    assert option in note


def test_options_override_the_guesses(read):
    assert read(SAVED_AS["totals"], skip_footer=0).numbers["y"].to_list() == [20, 31, 47, 98]
    assert read(CLEAN, skip_footer=1).numbers["y"].to_list() == [20, 31]
    assert read(SAVED_AS["units"], units_row=False).stray_counts == {"x": 1, "y": 1}
    assert read(CLEAN, units_row=True).numbers["y"].to_list() == [31, 47]
    assert read(CLEAN, skip_rows=2).numbers.rows() == [(2.25, 31), (3, 47)]
    assert read(CLEAN, header=False).cells.height == 4
    assert read("7,3\n1,2\n", header=True).numbers.to_dicts() == [{"7": 1, "3": 2}]
    assert read("a:b\n1:2\n", separator=":").numbers.rows() == [(1, 2)]
    assert read("1,5\n2,5\n", separator="none").numbers.rows() == [(1.5,), (2.5,)]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,2,3\n4,5,6\n7,8,9\n", 3),
        ("0,1\n2,0\n5,5\n", 3),
        ("1 1\n2 2\n3 3\n6 6\n", 4),
        ("A,1,2\nB,3,4\n", 2),
        ("NA,NA\n1,2\n3,4\n", 3),
        ("1,5;2,5\n3,5;4,5\n", 2),
        ("2001,2005,1.5\n1999,2003,2.5\n", 2),
        ("Points\n1.5 2\n3 4\n", 2),
        ("# made by hand\n1.5 2\n3 4\n", 2),
        ("5\n7\n", 2),
        ("3\n1 2\n3 4\n5 6\n", 3),
        ("1,2\n", 1),
    ],
)
def test_a_first_row_of_data_is_not_taken_for_a_header(read, text, rows):
    table = read(text)
    assert (table.has_header, table.cells.height) == (False, rows)


@pytest.mark.parametrize(
    "text",
    [
        "country,2019,2020\nPeru,1.5,2\nChad,3,4\n",
        "id,2020\n1,2.5\n2,3.5\n",
        ",0,1\n0,1.5,2\n1,3,4\n",
        "0,1,2\n1.5,2,9\n3.5,4,1\n",
        "sample,400,402,404,406,408,410\na,.1,.5,.2,.2,.1,.4\nb,.3,.1,.2,.9,.1,.4\n",
        "#,x\n1,2\n2,5\n",
        "price\n1,5\n2,25\n",
        "item name\tunit price\nBolt 1\t3.5\nBolt 2\t4\n",
        "name,x\nAda,\nBo,2\n",
        "name,x,y\nAda,NA,NA\nBo,1,2\n",
        "name,x\nAda,unknown\nBo,2\n",
        "rating,x\nAverage,1\nAverage,2\n",
        "name,x,y\nAda,1,2\nBo,,\n",
        "name,town\nAda,Oslo\nBo,Rome\n",
    ],
)
def test_the_first_line_is_the_header_and_the_rest_are_data(read, text):
    table = read(text)
    assert (table.has_header, table.cells.height) == (True, 2)


def test_a_totals_row_is_known_by_its_sums_whatever_it_is_called(read):
    rows = "".join(f"n{i},{i},{i * i}\n" for i in range(1, 7))
    assert read(f"name,x,y\n{rows}Yhteensä,21,91\n").cells.height == 6
    assert read(f"name,x,y\n{rows}Yhteensä,21,90\n").cells.height == 7


@pytest.mark.parametrize("text", ["(1, 2)\n(5,6)\n", "A = (1, 2),\r\nB(5,6)"])
def test_points_typed_in_brackets_are_not_negative_amounts(read, text):
    assert read(text).numbers.rows() == [(1, 2), (5, 6)]


def test_a_total_among_the_rows_is_pointed_out(read):
    assert "line 3" in read(CLEAN.replace("Bo", "Subtotal")).notes[0]


@pytest.mark.parametrize("text", ['"","x"\n"a",1\n"b",2\n', '"x" "y"\n"a" 1 5\n"b" 2 3\n', ",x\n0,1\n1,2\n"])
def test_an_unnamed_first_column_names_the_rows(read, text):
    table = read(text)
    assert table.row_names == table.cells.columns[0]
    assert table.numbers["x"].to_list() == [1, 2]


def test_names_are_made_unique_without_taking_another_columns_name(read):
    assert read("a,a,a_2,, b \n1,2,3,4,5\n").cells.columns == ["a", "a_3", "a_2", "column_4", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "Di,4", "line 5 is cut off: it has 2 of 3"),
        ("x,y\n1,2\n3,4\n5,6\n7", "line 5 is cut off"),
        ("1,2\n# remark\n3,4\n5,6\n", "line 2 is cut off"),
        (CLEAN + "Di", "line 5 is cut off"),
        (CLEAN + '"Di, D",4', "line 5 is cut off: it has 2 of 3"),
        (CLEAN.replace("Bo,2.25", "Bo"), "line 3 is cut off"),
        (CLEAN.replace("Ada", '"A\nda"') + "\nDi,4\n", "line 7 is cut off"),
        (CLEAN + 'Di,4,"5', "line 5 is cut off"),
        (CLEAN.replace("2.25", "2,25"), "line 3 has 4 cells"),
        ("x,y\n1.5,2,3\n2.5,4,5\n", "line 2 has 3 cells"),
        (MANY_ROWS + "Di,4", "line 9002 is cut off"),
        (MANY_ROWS + "Di,4,5,6\nEd,1,1\n", "line 9002 has 4 cells"),
        (MANY_ROWS + 'Di,4,"5\nEd,1,1\n', "line 9002 .* never closed"),
        ("x,y\n", "no data rows"),
        ("", "is empty"),
        (bytes(range(256)), "not text"),
        (gzip.compress(MANY_ROWS.encode())[:-50], "damaged or cut off"),
        (",".join("1" * 50_001), "50,001 columns; the limit is 50,000"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_damage_is_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_rows_that_leave_off_their_empty_last_cells_are_read_and_named(read):
    table = read("x,y,remark\n1,2\n3,4,late\n5,6\n7,8,early\n9,1,on time\n")
    assert table.numbers.rows() == [(1, 2), (3, 4), (5, 6), (7, 8), (9, 1)]
    assert "2 and 4" in table.notes[0]


def test_gzip_is_refused_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match="unpacks to more than"):
        read(gzip.compress(MANY_ROWS.encode()))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Größe der Straße"), ("cp1251", "Доход покупателя"), ("gb18030", "客户的年收入和年龄")],
)
def test_a_legacy_encoding_is_read_and_reported(read, encoding, name):
    text = CLEAN.replace("name", name).encode(encoding)
    assert read(text).cells.columns[0] == name
    assert "--encoding" in read(text).notes[0]
    assert read(text, encoding=encoding).notes == ()
    with pytest.raises(ValueError, match="line 1 is not utf-8"):
        read(text, encoding="utf-8")


def test_standard_input_and_missing_files(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read_table("-").numbers.to_dict(as_series=False) == NUMBERS
    with pytest.raises(ValueError, match=r"cannot read .*absent\.csv: No such file"):
        read_table(tmp_path / "absent.csv")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(
        st.tuples(
            st.text('ab é客,;"\n|', max_size=6).map("n{}".format),
            st.floats(-1e9, 1e9).map(lambda value: value + 0.0625),
            st.integers(-(10**6), 10**6),
        ),
        min_size=1,
        max_size=12,
    ),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator, decimal, line_end):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator=line_end)
        writer.writerow(["name", "x", "y"])
        writer.writerows((name, f"{x:.4f}".replace(".", decimal), y) for name, x, y in rows)
    table = read_table(path)
    assert table.cells["name"].to_list() == [name for name, _, _ in rows]
    assert table.numbers.rows() == [(round(x, 4), y) for _, x, y in rows]


@pytest.mark.parametrize("text", ["a,b\n1.5 kg,70 cm\n2 kg,81 cm\n", "a;b\n1,5 kg;70 cm\n2 kg;81 cm\n"])
def test_a_unit_is_not_split_from_its_number(tmp_path, text):
    (tmp_path / "parcels.csv").write_text(text)
    assert read_table(tmp_path / "parcels.csv").numbers.rows() == [(1.5, 70), (2, 81)]
