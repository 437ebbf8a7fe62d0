import numpy as np
import pytest

from centra import Clustering, fit
from centra.tables.segments.numbering import number_by_size


def test_tied_point_follows_the_new_numbers():
    points = np.array([[0.0], [1.0], [2.0], [2.0], [2.0]])
    start = fit(points, 2, init=np.array([[0.0], [2.0]]), max_iter=0)
    assert start.labels.tolist() == [0, 0, 1, 1, 1]
    clustering, distances = number_by_size(start, points)
    assert clustering.labels.tolist() == [1, 0, 0, 0, 0]
    assert clustering.sizes.tolist() == [4, 1]
    assert distances.tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize("seed", range(20))
def test_sizes_fall_and_labels_stay_nearest_on_a_grid_full_of_ties(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 5, (60, 2)).astype(float)
    start = fit(points, 6, init=rng.permutation(np.unique(points, axis=0))[:6], max_iter=0)
    clustering, _ = number_by_size(start, points)
    nearest = np.square(points[:, None] - clustering.centers).sum(axis=2).argmin(axis=1)
    assert clustering.labels.tolist() == nearest.tolist()
    assert clustering.sizes.tolist() == sorted(np.bincount(nearest, minlength=6), reverse=True)


def test_size_limited_labels_are_kept_though_not_nearest():
    points, centers = np.array([[0.0], [1.0], [9.0]]), np.array([[0.0], [5.0]])
    limited = Clustering(centers, np.array([0, 1, 1]), 32.0, np.array([1, 2]), 1, True, size_min=1)
    clustering, distances = number_by_size(limited, points)
    assert clustering.labels.tolist() == [1, 0, 0]
    assert distances.tolist() == [0, 4, 4]
