import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import centra
from centra.data.dense.conversion import converted
from centra.data.dense.shards import Shards
from centra.data.memory import budget
from centra.data.opening import open_dataset


def mapped(X, folder):
    np.save(folder / "rows.npy", X)
    return np.load(folder / "rows.npy", mmap_mode="r")


def rows_of(dtype, n, d):
    rng = np.random.default_rng(0)
    return (rng.integers(200, size=(30, d))[rng.integers(30, size=n)] + rng.random((n, d)) * 50).astype(dtype)


def bytes_kept(data):
    return sum(budget.size_of((block.notes, *block._copies.values())) for block in data.blocks)


@pytest.mark.parametrize(
    ("dtype", "d", "metric"),
    [(np.float16, 96, "euclidean"), (np.uint8, 3, "euclidean"), (np.float16, 40, "cosine")],
)
def test_no_budget_changes_a_result(tmp_path, dtype, d, metric):
    X = rows_of(dtype, 30_000, d)
    options = {"random_state": 0, "max_iter": 8, "metric": metric}
    expected = centra.fit(X.astype(np.float32 if dtype == np.float16 else float), 40, **options)
    for memory in (0, 20 * len(X), (d + 20) * len(X), (4 * d + 40) * len(X)):
        result = centra.fit(mapped(X, tmp_path), 40, memory=memory, **options)
        np.testing.assert_array_equal(result.centers, expected.centers, strict=True)
        np.testing.assert_array_equal(result.labels, expected.labels)
        assert result.inertia == expected.inertia


@pytest.mark.parametrize("memory", [1e6, 4e6, 20e6])
def test_blocks_use_the_budget_and_stay_within_it(tmp_path, memory):
    X = rows_of(np.float16, 60_000, 256)
    data, centers = open_dataset(mapped(X, tmp_path), 40, memory=memory), X[:40].astype(np.float32)
    for _ in range(3):
        assert bytes_kept(data) <= memory
        centers = data.assign(centers).ledger.means.copy()
    assert bytes_kept(data) > (memory - 12 * len(X)) / 2
    data.fork().assign(centers)
    data.costs(centers)
    assert bytes_kept(data) <= memory


def test_only_a_memory_map_is_held_to_the_small_default(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "MAPPED_BUDGET", 1e6)
    X = rows_of(np.float16, 10_000, 100)
    assert budget.bytes_a_row(np.asarray(mapped(X, tmp_path))[::2], None, False) == 1e6 / 5000 - 12
    assert budget.bytes_a_row(X, None, False) is None


@pytest.mark.parametrize(
    ("given", "size"), [("500MB", 5e8), ("1.5 GiB", 1.5 * 2**30), ("2g", 2e9), ("64", 64), (np.int64(7), 7)]
)
def test_sizes_are_read_in_their_units(given, size):
    assert budget.checked_memory(given) == size


@pytest.mark.parametrize("given", ["lots", "-1GB", "5 parsecs", -1, True, np.nan, [1]])
def test_a_bad_size_is_refused(given):
    with pytest.raises(ValueError, match="memory must be"):
        centra.fit([[0], [1]], 1, memory=given)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_every_float16_is_widened_exactly(dtype):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)[1:].reshape(-1, 15)
    for rows in (halves, halves[::2, 1:]):
        with np.errstate(invalid="ignore"):
            np.testing.assert_array_equal(converted(rows, np.dtype(dtype)), rows.astype(dtype), strict=True)


@given(st.lists(st.integers(0, 40), max_size=6), st.integers(0, 39), st.integers(1, 50))
def test_shards_read_as_the_joined_matrix(cuts, first, count):
    X = np.arange(80).reshape(40, 2)
    shards = Shards(np.split(X, sorted(cuts)))
    np.testing.assert_array_equal(shards[first : first + count], X[first : first + count])
    numbers = np.arange(first, first + count) * 7 % 40
    np.testing.assert_array_equal(shards[numbers], X[numbers])


def test_shards_of_mixed_dtypes_fit_as_one_array():
    X = rows_of(np.uint8, 9000, 20)
    shards = Shards([X[:1000], X[1000:1001].astype(np.float16), X[1001:].astype(np.float32)])
    result, expected = (centra.fit(rows, 9, random_state=0) for rows in (shards, X.astype(np.float32)))
    np.testing.assert_array_equal(result.centers, expected.centers, strict=True)
    np.testing.assert_array_equal(result.labels, reference.nearest(X, result.centers))
