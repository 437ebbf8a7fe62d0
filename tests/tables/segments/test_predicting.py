import numpy as np
import polars as pl
import pytest
from sample_tables import GROUPS, PENGUINS, customers, with_cells

from centra import fit, load, segment
from centra.tables.segments.predicting import assign


@pytest.fixture(scope="module")
def model():
    return segment(customers(), 3)


@pytest.mark.parametrize("scale", ["standard", "robust", "log", "none"])
def test_saved_model_repeats_the_training_clusters(tmp_path, scale):
    segments = segment(PENGUINS, 5, scale=scale)
    segments.save(tmp_path / "model.npz")
    again = load(tmp_path / "model.npz").assign(PENGUINS)
    np.testing.assert_array_equal(again.labels, segments.labels)
    np.testing.assert_array_equal(again.distances, segments.distances)
    assert len(again.far_rows) == 0


def test_columns_match_whatever_their_order_case_or_padding(model):
    frame = customers(extra=np.arange(120)).select("extra", "spending", "income")
    frame.columns = ["extra", " SPENDING ", "Income"]
    assert model.predict(frame).tolist() == GROUPS.tolist()


def test_single_row_is_scaled_as_the_training_rows_were(model):
    assert model.predict(pl.DataFrame({"income": [91_000], "spending": [88]})).tolist() == [2]


def test_missing_or_textual_column_is_an_error(model):
    with pytest.raises(ValueError, match='no column "spending"'):
        model.predict(customers().drop("spending"))
    with pytest.raises(ValueError, match='"spending" holds text'):
        model.predict(customers(spending=["a lot"] * 120))


def test_gap_takes_the_training_median_and_predict_warns(model):
    new = pl.DataFrame({"income": [None, None, 3e4], "spending": [90.0, None, 50]})
    explicit = with_cells(new, "income", [0], customers()["income"].median())
    assert model.assign(new).distances[0] == model.assign(explicit).distances[0]
    with pytest.warns(UserWarning, match="Filled 1 missing cell|no cluster to 1 row"):
        assert model.predict(new).tolist() == [2, -1, 0]


def test_missing_value_codes_are_remembered(tmp_path):
    frame = with_cells(with_cells(customers(), "income", [0, 1], -200.0), "spending", [2, 3], -200.0)
    segment(frame, 3, na=777).save(tmp_path / "model.npz")
    rows = load(tmp_path / "model.npz").assign(
        pl.DataFrame({"income": [-200, 90_000], "spending": [90, 777]})
    )
    assert (rows.n_filled, len(rows.far_rows)) == (2, 0)


@pytest.mark.parametrize("factor", [1e-3, 1e3])
def test_row_in_another_unit_is_flagged(model, factor):
    frame = with_cells(customers(), "income", [7], customers()["income"][7] * factor)
    rows = model.assign(frame)
    assert rows.far_rows.tolist() == [7]
    assert '"income"' in rows.warnings[0]
    assert rows.to_frame()["far_outside"].arg_true().to_list() == [7]


def test_amounts_that_start_at_zero_are_flagged_when_all_shrink():
    frame = customers(grams=np.linspace(0, 5000, 120))
    assert len(segment(frame, 3).assign(frame.with_columns(pl.col("grams") / 1000)).far_rows) == 120


def test_fresh_rows_from_the_same_source_are_not_flagged():
    old, new = (pl.DataFrame(np.random.default_rng(seed).normal([0, 50], 5, (500, 2))) for seed in (0, 1))
    assert segment(old, 2).assign(new).warnings == []


def test_unnamed_features_match_by_position_and_count():
    array = customers().to_numpy()
    model = segment(array, 3, scale="standard")
    assert model.predict(customers(id=np.arange(120))).tolist() == GROUPS.tolist()
    with pytest.raises(ValueError, match=r"2 unnamed features.*3 columns"):
        model.predict(np.column_stack([np.arange(120), array]))


def test_plain_clustering_takes_a_table_as_it_is():
    clustering = fit(np.array([[0.0, 0], [0, 1], [9, 9], [9, 10]]), 2, init=np.array([[0.0, 0], [9, 9]]))
    rows = assign(
        pl.DataFrame({"name": ["a", "b", "c"], "x": [8, 1, 9000], "y": [8, 1, 0]}), clustering, None
    )
    assert (rows.labels.tolist(), rows.far_rows.tolist()) == ([1, 0, 1], [2])
    with pytest.raises(ValueError, match="no value in data row 2"):
        assign(np.array([[0, 0], [1, np.nan]]), clustering, None)


def test_saved_model_refuses_another_unit_and_keeps_the_cells_as_written(tmp_path):
    def spending_in(unit):
        return customers().with_columns(pl.col("spending").cast(pl.String) + unit)

    segment(spending_in(" kg"), 3).save(tmp_path / "model.npz")
    model = load(tmp_path / "model.npz")
    assert model.predict(customers()).tolist() == GROUPS.tolist()
    rows = model.assign(spending_in(" kg")).to_frame()
    assert rows["cluster"].to_list() == GROUPS.tolist()
    assert rows["spending"].equals(spending_in(" kg")["spending"])
    with pytest.raises(ValueError, match='"spending" is in "lb", but the model was fitted on "kg"'):
        model.predict(spending_in(" lb"))
