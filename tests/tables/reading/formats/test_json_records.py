"""JSON and JSON Lines."""

import json

import pytest

from centra.tables.reading import ReadOptions, read_table

RECORDS = [{"x": 7, "y": 14}, {"y": 2, "x": 1.5}, {"x": 3, "y": None}]
ROWS = [(7, 14), (1.5, 2), (3, None)]


@pytest.fixture
def read(tmp_path):
    def read(document, **options):
        path = tmp_path / "table"
        path.write_text(document if isinstance(document, str) else json.dumps(document))
        return read_table(path, ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        "\n".join(map(json.dumps, RECORDS)) + "\n\n",
        "```json\n// typed\n" + json.dumps(RECORDS)[:-1] + ",]\n```",
        [{"x": "7", "y": 14}, {"x": 1.5, "y": "2"}, {"x": 3}],
        {"count": 3, "items": RECORDS},
        {"status": "ok", "result": {"items": RECORDS}},
        {"x": [7, 1.5, 3], "y": [14, 2, None]},
        {"x": {"0": 7, "1": 1.5, "2": 3}, "y": {"0": 14, "1": 2, "2": None}},
        {"columns": ["x", "y"], "index": [0, 1, 2], "data": ROWS},
        [["x", "y"], *ROWS],
    ],
)
def test_every_shape_of_table_gives_the_same_rows(read, document):
    table = read(document)
    assert (table.numbers.columns, table.numbers.rows(), table.is_array) == (["x", "y"], ROWS, False)


@pytest.mark.parametrize("points", [dict(zip("ABC", rows, strict=True)) for rows in (RECORDS, ROWS)])
@pytest.mark.parametrize("wrapped", [False, True])
def test_named_points_are_coordinates_with_names(read, points, wrapped):
    table = read({"k": 2, "points": points} if wrapped else points)
    assert (table.numbers.rows(), table.is_array) == (ROWS, True)
    assert table.cells[table.row_names].to_list() == ["A", "B", "C"]


def test_records_filed_under_ids_are_a_table(read):
    table = read({"c1": {"name": "Ada", "age": 30}, "c2": {"name": "Bo", "age": 41}})
    assert (table.is_array, table.cells.rows()) == (False, [("c1", "Ada", 30), ("c2", "Bo", 41)])


def test_the_header_option_says_whether_keys_are_columns(read):
    assert read({"a": [1, 2], "b": [3, 4]}).numbers.rows() == [(1, 2), (3, 4)]
    assert read({"a": [1, 2], "b": [3, 4]}, header=True).numbers.rows() == [(1, 3), (2, 4)]


def test_bare_rows_are_an_array(read):
    table = read(ROWS)
    assert (table.numbers.rows(), table.is_array) == (ROWS, True)


def test_nested_values_become_columns_and_long_ids_survive(read):
    table = read([{"id": 10**30, "at": {"x": 1}, "v": [2, 3]}])
    assert table.cells.to_dicts() == [{"id": str(10**30), "at.x": 1, "v.1": 2, "v.2": 3}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"x": 1}\n{"x": 2}\n{"x": \n', "line 3 is cut off"),
        ('[{"x": 1},\n{"x" 2},\n{"x": 3}]', "line 2 is not valid JSON"),
        ('{"A": {"x": 1}, "A": {"x": 2}}', '"A" appears twice'),
        ("[[1, 2], [3]]", "record 2 has 1 values"),
        ('[{"x": 1}, 2]', "record 2 is not an object"),
        ('{"x": [1, 2, 3], "y": [1, 2]}', "differ in length"),
        ("[]", "no data rows"),
        ("{}", "no data rows"),
        ("[" * 40 + "1" + "]" * 40, "nested deeper than the limit of 32"),
        ('{"a":' * 40 + "1" + "}" * 40, "nested deeper than the limit of 32"),
        ("[" * 100_000, "nested deeper than the limit of 32"),
        (json.dumps([{str(i): 1} for i in range(20_000)]), "20,000 rows by 20,000 columns"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, format="json")
