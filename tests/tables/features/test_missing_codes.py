import numpy as np
import polars as pl
import pytest
from sample_tables import GROUPS, customers, with_cells

from centra import segment
from centra.tables.features.missing_codes import blank_missing_codes
from centra.tables.reading import read_table
from centra.tables.remarks import Remarks


def blanked(frame):
    table, codes = blank_missing_codes(read_table(frame), frame.columns, Remarks())
    return codes, table.numbers.null_count().row(0)


def sensors(code, rows=(3, 4, 5)):
    rng = np.random.default_rng(0)
    values = rng.uniform([5, 20, 100], [30, 60, 5000], (100, 3)).round(1)
    values[list(rows)] = code
    return pl.DataFrame(values, schema=["heat", "damp", "dust"])


@pytest.mark.parametrize("code", [-200, -1, -9999, 99999])
def test_far_repeated_value_is_blanked_in_every_column(code):
    assert blanked(sensors(code)) == ([code], (3, 3, 3))


def test_code_inside_a_columns_own_range_is_a_true_value_there():
    assert blanked(sensors(999)) == ([999], (3, 3, 0))


def test_survey_may_have_two_codes():
    answers = np.random.default_rng(0).integers(1, 6, (100, 3))
    answers[:3], answers[3:5] = -9, 99
    codes, n_missing = blanked(pl.DataFrame(answers))
    assert (sorted(codes), n_missing) == ([-9, 99], (5, 5, 5))


def test_zeros_and_a_single_outlier_are_no_codes():
    assert blanked(sensors(0)) == ([], (0, 0, 0))
    assert blanked(sensors(80_000, rows=[3])) == ([], (0, 0, 0))


@pytest.mark.parametrize("seed", range(10))
def test_clean_data_has_no_codes(seed):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(10, 300), 4)
    tables = [
        rng.integers(-1, 2, shape),
        rng.integers(-2, 3, shape),
        rng.integers(1, 100, shape),
        rng.poisson(1.5, shape),
        rng.normal(80, 30, shape).clip(0, 100).round(),
        rng.lognormal(2, 1, shape).round(),
    ]
    assert [blanked(pl.DataFrame(table))[0] for table in tables] == [[]] * len(tables)


def test_code_makes_no_segment_unless_it_is_kept():
    frame = with_cells(with_cells(customers(), "income", [0, 1], -200.0), "spending", [2, 3, 4], -200.0)
    segments = segment(frame, 3)
    assert segments.n_filled == 5
    assert segments.centers.min() > 0
    assert (segments.labels[5:] == GROUPS[5:]).all()
    assert any("-200" in warning and "--na none" in warning for warning in segments.warnings)
    assert segment(frame, 3, na="none").centers.min() == pytest.approx(-200)


def test_code_in_one_column_is_pointed_out_and_obeys_na():
    frame = with_cells(customers(), "spending", [2, 3], 9999.0)
    assert any("--na=9999" in warning for warning in segment(frame, 3).warnings)
    assert segment(frame, 3, na=9999).n_filled == 2
