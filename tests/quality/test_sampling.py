import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

from centra.quality.sampling import draw_sample


def draw(X, weights=None, metric="euclidean"):
    return draw_sample(X, weights, metric, 10, np.random.default_rng(0))


@pytest.mark.parametrize("n_features", [20, 100_000])
def test_sparse_rows_become_few_dense_columns_at_the_same_distances(n_features):
    X = sparse.random_array((30, n_features), density=5 / n_features, rng=0)
    rows = draw(X).rows
    assert rows.shape[1] <= 30
    np.testing.assert_allclose(pdist(rows), pdist(X.toarray()), atol=1e-6)


def test_a_heavy_row_keeps_its_share_of_the_weight():
    weights = np.ones(100_000)
    weights[777] = 100_000
    sample = draw(np.arange(100_000.0)[:, None], weights)
    assert np.average(sample.rows[:, 0] == 777, weights=sample.weights) == pytest.approx(0.5, abs=0.03)


def test_a_nan_in_a_sparse_matrix_is_placed():
    with pytest.raises(ValueError, match="NaN at row 2, column 1"):
        draw(sparse.csr_array([[1, 0], [0, 0], [0, np.nan]]))
