import numpy as np
import pandas as pd
import polars as pl
import pytest
from sample_tables import GROUPS, MEASUREMENTS, PENGUINS, customers, with_cells
from sklearn.metrics import adjusted_rand_score

from centra import segment


@pytest.fixture(scope="module")
def penguins():
    return segment(PENGUINS, 3)


def warned(segments, *phrases):
    return any(all(phrase in warning for phrase in phrases) for warning in segments.warnings)


def test_penguins_fall_into_their_species(penguins):
    species = pd.read_csv(PENGUINS)["species"]
    assert penguins.features == MEASUREMENTS
    assert adjusted_rand_score(species[penguins.used], penguins.labels[penguins.used]) >= 0.75
    assert np.flatnonzero(penguins.labels == -1).tolist() == [3, 271]


def test_centres_distances_and_inertia_equal_those_worked_out_in_pandas(penguins):
    rows = pd.read_csv(PENGUINS)[MEASUREMENTS].dropna()
    clusters = rows.groupby(penguins.labels[rows.index])
    distances = np.linalg.norm((rows - clusters.transform("mean")) / rows.std(ddof=0), axis=1)
    np.testing.assert_allclose(penguins.centers, clusters.mean())
    np.testing.assert_allclose(penguins.distances[rows.index], distances)
    assert penguins.inertia == pytest.approx(np.sum(distances**2))
    assert penguins.sizes.tolist() == clusters.size().tolist() == sorted(clusters.size(), reverse=True)


@pytest.mark.parametrize("frame", [pd.read_csv(PENGUINS), pl.read_csv(PENGUINS, null_values="NA")])
def test_frame_gives_the_clusters_of_its_file(penguins, frame):
    assert segment(frame, 3).labels.tolist() == penguins.labels.tolist()


def test_default_finds_and_names_the_planted_groups():
    segments = segment(customers(id=np.arange(120) + 7))
    assert segments.labels.tolist() == GROUPS.tolist()
    assert segments.names == ["low income", "high income, low spending", "high income, high spending"]
    assert segments.choice.clustering.labels.tolist() == GROUPS.tolist()
    assert segments.row_names[:2] == ["7", "8"]
    assert segments.warnings == []


def test_noise_is_one_cluster_with_a_warning():
    segments = segment(pl.DataFrame(np.random.default_rng(0).uniform(size=(300, 2))))
    assert segments.k == 1
    assert segments.warnings == [segments.choice.reason]


def test_range_limits_the_choice_of_k():
    assert [each.k for each in segment(customers(), "4..6").choice.evidence] == [4, 5, 6]


def test_array_is_neither_scaled_nor_copied():
    array = np.random.default_rng(0).random((300, 200), dtype=np.float32)
    segments = segment(array, 4)
    assert segments.scale == "none"
    assert np.shares_memory(segments.scaled, array)
    assert segments.scaled.shape == array.shape


def test_gap_takes_the_median_or_drops_its_row_or_stops_the_job():
    frame = with_cells(customers(), "income", [5, 70], None)
    filled = segment(frame, 3)
    assert filled.values[[5, 70], 0].tolist() == [np.nanmedian(frame["income"].to_numpy())] * 2
    assert warned(filled, "2 missing cells", "median")
    assert np.flatnonzero(segment(frame, 3, missing="drop").labels == -1).tolist() == [5, 70]
    with pytest.raises(ValueError, match='"income" has no value in data row 6'):
        segment(frame, 3, missing="error")


def test_filling_leaves_the_callers_array_alone():
    array = np.array([[0, 1], [np.nan, 2], [1, 3], [8, 9]])
    assert segment(array, 2).values[1].tolist() == [1, 2]
    assert np.isnan(array[1, 0])


def test_stray_text_is_missing_only_if_it_holds_no_value(tmp_path):
    path = tmp_path / "customers.csv"
    with_cells(customers().cast(pl.String), "income", [12], "ask Sam").write_csv(path)
    assert warned(segment(path, 3), '"income"', "ask Sam", "line 14")
    with_cells(customers().cast(pl.String), "income", [12], "12k").write_csv(path)
    with pytest.raises(ValueError, match=r'"income" holds text in line 14 \("12k"\)'):
        segment(path, 3)
    assert segment(path, 3, missing="median").n_filled == 1


def test_infinity_is_an_error_that_names_its_place():
    with pytest.raises(ValueError, match=r'"column_2".*row 2.*inf'):
        segment(np.array([[0, 1], [2, np.inf], [4, 5]]), 2)


def test_columns_are_named_loosely_and_used_in_file_order():
    frame = customers(**{"weight, kg": np.linspace(50, 90, 120), "id": np.arange(120)})
    assert segment(frame, 2, columns=" ID,Spending").features == ["spending", "id"]
    assert segment(frame, 2, exclude=["Weight, kg", "income"]).features == ["spending"]


def test_weights_move_the_centres_and_are_no_feature():
    weights = np.random.default_rng(0).integers(1, 50, 120)
    segments = segment(customers(visits=weights), 3, weights="visits")
    values = customers().to_numpy()
    expected = [np.average(values[group == GROUPS], 0, weights[group == GROUPS]) for group in range(3)]
    np.testing.assert_allclose(segments.centers, expected)
    assert segments.sizes.tolist() == [60, 40, 20]


def test_skew_is_named_until_the_logarithm_is_taken():
    frame = customers(balance=np.random.default_rng(0).lognormal(5, 2, 120))
    assert warned(segment(frame, 3), 'skew in "balance":', "--scale log")
    assert not warned(segment(frame, 3, scale="log"), "skew")


def test_cluster_of_outliers_is_named():
    segments = segment(with_cells(customers(), "income", [9], 3e6), 3)
    assert warned(segments, "Cluster 2 holds only 1 outlier (data row 10)")


def test_size_limits_hold_and_distances_are_to_the_given_centre():
    segments = segment(customers(), 3, size_min=35, size_max=45)
    assert 35 <= segments.sizes.min() <= segments.sizes.max() <= 45
    offsets = segments.scaled - segments.clustering.centers[segments.labels]
    np.testing.assert_allclose(segments.distances, np.linalg.norm(offsets, axis=1))


def test_cosine_groups_rows_by_direction():
    rng = np.random.default_rng(0)
    angles = np.array([0.1, 0.8, 1.5])[GROUPS] + rng.normal(0, 0.02, 120)
    values = rng.uniform(1, 100, (120, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    segments = segment(pl.DataFrame(values), 3, metric="cosine")
    assert segments.labels.tolist() == GROUPS.tolist()
    np.testing.assert_allclose(segments.centers[2], values[GROUPS == 2].mean(axis=0))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_clusters": 0}, "1 or more"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"n_clusters": True}, "whole number"),
        ({"n_clusters": "many"}, "2..10"),
        ({"n_clusters": "9..2"}, "range for k is empty"),
        ({"n_clusters": "1..99999999999"}, "narrow the range"),
        ({"n_clusters": 121}, "121 clusters from 120 rows"),
        ({"scale": "minmax"}, "standard, robust, log, none"),
        ({"missing": "mean"}, "median, drop, error"),
        ({"columns": "incme"}, 'no column "incme"; did you mean "income"'),
        ({"columns": "city"}, '"city" holds text, such as "Oslo"'),
        ({"columns": "income", "exclude": "income"}, "leave no column"),
        ({"weights": "change"}, "negative in data row 1"),
        ({"weights": np.ones(120)}, "name of a column"),
    ],
)
def test_bad_option_is_named(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        segment(customers(city=["Oslo"] * 120, change=np.arange(120) - 0.5), **options)
