import numpy as np

from centra import fit
from centra.quality.sweep import Sweeper


class UnluckySweeper(Sweeper):
    """Starts each fresh fit from the first rows, and takes no step."""

    def fit(self, X, weights, k, init="first"):
        return fit(X[::-1] if k % 2 and isinstance(init, str) else X, k, init=init, max_iter=0)


def test_a_fit_worse_than_the_one_before_is_replaced():
    X = np.random.default_rng(0).random((200, 2))
    sweeper, ks = UnluckySweeper("euclidean", 0, None), range(1, 20)
    assert (np.diff([sweeper.fit(X, None, k).inertia for k in ks]) > 0).any()
    fits = sweeper.sweep(X, np.ones(200), ks)
    assert [len(found.centers) for found in fits] == list(ks)
    assert (np.diff([found.inertia for found in fits]) <= 0).all()
