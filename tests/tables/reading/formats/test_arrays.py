"""Arrays and .npy files."""

import numpy as np
import pytest

from centra.tables.reading import read_table


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("dtype", "parsed"), [("f4", "f4"), ("f8", "f8"), (">f8", "f8"), ("f2", "f4"), ("u1", "f4"), ("i8", "f8")]
)
def test_a_file_gives_its_exact_values(tmp_path, dtype, parsed, order):
    array = (np.random.default_rng(0).random((700, 5)) * 200).astype(dtype, order=order)
    np.save(tmp_path / "points.npy", array)
    table = read_table(tmp_path / "points.npy")
    assert table.is_array
    for matrix in (table.array, table.numbers.to_numpy()):
        assert matrix.dtype == parsed
        np.testing.assert_array_equal(matrix, array)


def test_an_array_is_neither_copied_nor_changed():
    array = np.array([[1.0, np.nan], [3.0, 4.0]], order="F")
    table = read_table(array)
    assert table.numbers.rows() == [(1, None), (3, 4)]
    assert np.shares_memory(table.array, array)
    assert np.isnan(array[0, 1])


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ([[1, 2.5], [3, None]], [(1, 2.5), (3, None)]),
        ([1, 2], [(1,), (2,)]),
        (np.arange(8).reshape(2, 2, 2), [(0, 1, 2, 3), (4, 5, 6, 7)]),
        (np.ma.masked_equal([[1, 9], [2, 3]], 9), [(1, None), (2, 3)]),
        (np.array([(1, 2.5)], dtype=[("a", "i4"), ("b", "f8")]), [(1, 2.5)]),
        (np.array([[1, np.inf], [2, 3]]), [(1, None), (2, 3)]),
    ],
)
def test_other_shapes(source, rows):
    assert read_table(source).numbers.rows() == rows


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        ([[1, 2], [3]], ValueError, "differ in length"),
        (np.empty((0, 3)), ValueError, "no data rows"),
        (np.zeros((1, 50_001)), ValueError, "the limit is 50,000"),
        (np.ones((2, 2), complex), TypeError, "complex"),
        (None, TypeError, "expected a path"),
    ],
)
def test_what_is_no_table_is_refused(source, error, message):
    with pytest.raises(error, match=message):
        read_table(source)


def test_pickled_and_cut_off_files_are_refused(tmp_path):
    np.save(tmp_path / "pickled.npy", np.array([{}], dtype=object))
    np.save(tmp_path / "cut.npy", np.ones((100, 3)))
    (tmp_path / "cut.npy").write_bytes((tmp_path / "cut.npy").read_bytes()[:-8])
    for name in ("pickled.npy", "cut.npy"):
        with pytest.raises(ValueError, match=r"damaged, or not a \.npy file of numbers"):
            read_table(tmp_path / name)
