import numpy as np
import pytest

from centra import fit
from centra.quality.choosing.splitting import split_clusters
from centra.quality.choosing.sweep import Sweeper


class UnluckySweeper(Sweeper):
    """Starts each fresh fit from the first rows, and takes no step."""

    def fit(self, X, weights, k, init="first"):
        return fit(X[::-1] if k % 2 and isinstance(init, str) else X, k, init=init, max_iter=0)


def test_a_fit_worse_than_the_one_before_is_replaced():
    X = np.random.default_rng(0).random((200, 2))
    sweeper, ks = UnluckySweeper("euclidean", 0, None), [*range(1, 20), 23]
    assert (np.diff([sweeper.fit(X, None, k).inertia for k in ks]) > 0).any()
    fits = sweeper.sweep(X, np.ones(200), ks)
    assert [len(found.centers) for found in fits] == list(ks)
    assert (np.diff([found.inertia for found in fits]) <= 0).all()


def test_the_cut_that_gains_most_is_made_first():
    X = np.array([[0.0], [2], [100], [110], [200], [206]])
    means, gain = split_clusters(X, np.ones(6), np.array([0, 0, 1, 1, 2, 2]), 5)
    assert sorted(means.ravel()) == [1, 100, 110, 200, 206]
    assert gain == pytest.approx(2 * 5**2 + 2 * 3**2)
