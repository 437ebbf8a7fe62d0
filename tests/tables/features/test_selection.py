import numpy as np
import polars as pl
import pytest
from sample_tables import customers

from centra import segment
from centra.tables.features.selection import choose_features
from centra.tables.reading import read_table
from centra.tables.remarks import Remarks

N = 120


def integers(low, high, n=N, seed=1):
    return np.random.default_rng(seed).integers(low, high + 1, n)


def choose(source):
    table, remarks = read_table(source), Remarks()
    return *choose_features(table, table.cells.columns, remarks), remarks


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("CustomerID", integers(1, 10**6), "an ID"),
        ("customerid", integers(1, 30), "an ID"),
        ("ID#", np.arange(N) * 7, "an ID"),
        ("Policy No.", np.arange(N) * 31, "an ID"),
        ("PID", np.arange(N) * 31, "an ID"),
        ("客户编号", np.arange(N) * 7, "an ID"),
        ("kunde", np.random.default_rng(0).permutation(N) + 500, "an ID"),
        ("zip_code", integers(10_000, 99_999), "a code"),
        ("Region", integers(1, 40), "a code"),
        ("kanal", integers(1, 3), "a code with 3 values"),
        ("Award?", integers(0, 1), "a code with 2 values"),
        ("Year_Birth", integers(1940, 2000), "a date"),
        ("order_date", integers(20240101, 20240128), "a date"),
        ("joined", integers(44_000, 45_000), "a date"),
        ("version", np.full(N, 2.5), "constant"),
        ("city", ["Oslo", "Rome"] * (N // 2), "text"),
        ("bonus", [1.5, 2.5, 4.0] * 4 + [None] * (N - 12), "90% empty"),
    ],
)
def test_column_that_measures_nothing_is_left_out_with_its_reason(name, values, reason):
    features, left_out, remarks = choose(customers(**{name: values}))
    assert features == ["income", "spending"]
    assert left_out == {name: reason}
    assert f'"{name}": {reason}' in remarks.decisions[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", integers(18, 70)),
        ("paid", np.arange(N) * 37),
        ("citric acid", integers(0, 300)),
        ("votes_no", np.random.default_rng(0).permutation(N) * 41),
        ("NO", integers(0, 80)),
        ("phone calls", integers(0, 50)),
        ("lines of code", integers(10, 5000)),
        ("number of children", integers(0, 4)),
        ("income per year", integers(20_000, 90_000)),
        ("fee", integers(1, 3) * 250),
        ("2019", integers(0, 10**9)),
    ],
)
def test_integer_measurement_is_kept(name, values):
    assert choose(customers(**{name: values}))[0] == ["income", "spending", name]


def test_order_lines_are_not_clustered_by_their_order_number():
    frame = pl.DataFrame({"Auftrag": np.arange(N) // 3 + 1}).hstack(customers())
    assert choose(frame)[:2] == (["income", "spending"], {"Auftrag": "an ID"})


def test_survey_keeps_its_answers_but_not_its_id_or_class():
    answers = {f"q{j}": integers(1, 5, seed=j) for j in range(6)}
    frame = pl.DataFrame({"respondent": np.arange(N), **answers, "class": integers(0, 2)})
    assert choose(frame)[0] == list(answers)


@pytest.mark.parametrize("names", ["xy", "ab"])
def test_typed_points_keep_both_coordinates(names):
    frame = pl.DataFrame({names[0]: [1, 2, 3, 4, 5, 6], names[1]: [1, 1, 1, 8, 8, 8]})
    assert choose(frame)[0] == list(names)


@pytest.mark.parametrize(("name", "first_day"), [("beitritt", 44_000), ("Geburtsdatum", 20_000)])
def test_numbers_that_could_be_spreadsheet_dates_are_kept_with_a_warning(name, first_day):
    segments = segment(customers(**{name: integers(first_day, first_day + 1000)}), 3)
    assert name in segments.features
    assert f'"{name}" could be a spreadsheet\'s dates' in segments.warnings[0]


def test_array_keeps_every_column():
    array = np.column_stack([np.arange(N), np.zeros(N), integers(0, 1), np.linspace(0, 1, N)])
    assert len(choose(array)[0]) == 4


def test_guess_gives_way_when_it_would_leave_nothing():
    assert choose(pl.DataFrame({"length": np.arange(100)}))[0] == ["length"]


def test_earlier_output_is_not_clustered_again():
    frame = customers(cluster=integers(0, 2), distance=np.linspace(0, 1, N))
    assert choose(frame)[0] == ["income", "spending"]
    assert choose(frame.drop("cluster"))[0] == ["income", "spending", "distance"]


def test_table_without_measurements_is_refused_with_the_reasons():
    with pytest.raises(ValueError, match=r'"id": an ID; "city": text.*--columns'):
        choose(pl.DataFrame({"id": [1, 2, 3], "city": ["Oslo", "Rome", "Lima"]}))
