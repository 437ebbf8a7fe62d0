import numpy as np
import pytest
from sklearn import datasets, metrics

from centra import fit, stability
from centra.quality.resampling import adjusted_rand_index
from centra.quality.sampling import MOST_ROWS


def blobs(n_rows):
    return datasets.make_blobs(n_rows, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)[0]


@pytest.mark.parametrize("seed", range(20))
def test_adjusted_rand_index_equals_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    first = rng.integers(1 + seed % 4, size=30)
    second = np.where(rng.random(30) < 0.6, first, rng.integers(1 + seed % 3, size=30))
    table = metrics.cluster.contingency_matrix(first, second).astype(float)
    assert adjusted_rand_index(table) == pytest.approx(metrics.adjusted_rand_score(first, second))


def test_real_clusters_always_come_back():
    result = stability(blobs(300), 3, random_state=0)
    assert (result.ari, result.per_cluster, result.n_rows_sampled) == (1, (1, 1, 1), 300)


def test_the_halves_of_one_cluster_score_low_and_the_whole_cluster_high():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(400, 6)), 50 + 0.1 * rng.normal(size=(50, 6))])
    clustering = fit(X, 3, random_state=0)
    result = stability(X, clustering, random_state=0)
    halves = list(result.per_cluster)
    assert halves.pop(clustering.labels[-1]) == 1
    assert max(*halves, result.ari) < 0.7


def test_large_data_is_sampled_and_says_so():
    result = stability(blobs(30_000), 3, n_resamples=2, random_state=0)
    assert (result.ari, result.n_rows, result.n_rows_sampled, result.n_resamples) == (1, 30_000, MOST_ROWS, 2)


def test_the_unit_of_the_weights_changes_nothing():
    rng = np.random.default_rng(0)
    X, weights = rng.random((200, 2)), rng.uniform(1, 3, 200)
    first, second = (stability(X, 3, sample_weight=weights * unit, random_state=0) for unit in (1, 2.0**-20))
    assert first == second


def test_refuses_a_clustering_of_other_rows_and_no_resamples():
    X = blobs(60)
    with pytest.raises(ValueError, match="labels 60 rows, but X has 30"):
        stability(X[:30], fit(X, 3))
    with pytest.raises(ValueError, match="n_resamples"):
        stability(X, 3, n_resamples=0)
