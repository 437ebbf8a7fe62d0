"""Every screen gives the labels of float64 brute force. CI also runs these on other processor targets."""

import numpy as np
import pytest
import reference
from awkward import KINDS, awkward_rows
from hypothesis import given
from hypothesis import strategies as st

from centra.algorithms.lloyd import lloyd
from centra.algorithms.moving import Rules
from centra.data.dense.screens.costs import CODES
from centra.data.opening import open_dataset
from centra.kernels.narrow.tiles import TILE

SCREENS = [(kind, None) for kind in ("plain", "narrow", "boxes", "leads")] + [
    ("wide", code) for code in CODES
]
every_screen = pytest.mark.parametrize("screen", SCREENS, ids=lambda screen: f"{screen[0]}-{screen[1]}")
both_dtypes = pytest.mark.parametrize("dtype", [np.float32, np.float64])
problems = st.tuples(
    st.sampled_from(sorted(KINDS)),
    st.integers(0, 2**32),
    st.sampled_from([1, 7, 63, 65, 200, 513, 1100]),
    st.sampled_from([1, 2, 3, 5, 8, 15, 17, 33, 70, 150]),
    st.sampled_from([1, 2, 5, 16, 17, 40, 130]),
)


def forced(screen, problem, dtype):
    """Awkward rows, centres among them, and a data set that has no choice of screen."""
    kind, seed, n, d, k = problem
    X = awkward_rows(kind, seed, n, d % 7 + 1 if screen[0] == "boxes" else d, dtype)
    data = open_dataset(X, k)
    data.plan.kind, data.plan.code = screen
    data.plan._too_coarse = lambda *_: False
    return X, X[np.random.default_rng(seed).integers(n, size=k)], data


@every_screen
@both_dtypes
@given(problem=problems)
def test_labels_are_nearest_in_every_round(screen, dtype, problem):
    X, centers, data = forced(screen, problem, dtype)
    for _, each in zip(range(5), lloyd(data, centers, Rules()), strict=False):
        labels = np.concatenate([block.labels for block in data.blocks])
        np.testing.assert_array_equal(labels, reference.nearest(X, centers))
        centers = each.centers


@every_screen
@given(problem=problems, power=st.integers(-12, 40))
def test_bounds_survive_any_jump_of_the_centres(screen, problem, power):
    X, centers, data = forced(screen, problem, np.float64)
    rng = np.random.default_rng(0)
    for scale in (10.0**power, 1e-3, -(10.0**power), 0):
        data.assign(centers)
        np.testing.assert_array_equal(data.labels(centers), reference.nearest(X, centers))
        centers = centers + X.std() * scale * rng.random(centers.shape) * (
            rng.random((len(centers), 1)) < 0.3
        )


@every_screen
@both_dtypes
@given(problem=problems)
def test_within_lists_exactly_the_pairs_below_their_limits(screen, dtype, problem):
    X, points, data = forced(screen, problem, dtype)
    distances = reference.squared_distances(X, points)
    limits = distances[:, 0].copy()
    limits[::2] = np.nextafter(limits[::2], np.inf)
    pairs = data.within(points, limits)
    found = np.full(distances.shape, np.inf)
    for starts in pairs.starts:
        listed = slice(starts[0], starts[-1])
        found[pairs.rows[listed], np.repeat(np.arange(len(points)), np.diff(starts))] = pairs.distances[
            listed
        ]
    np.testing.assert_array_equal(found, np.where(distances < limits[:, None], distances, np.inf))
    assert len(pairs.rows) == np.isfinite(found).sum()


@pytest.mark.parametrize("kind", ["noise", "tight groups", "near ties", "ties"])
@pytest.mark.parametrize("n_features", [2, 9])
def test_leads_stay_true_through_a_long_descent(kind, n_features):
    X = awkward_rows(kind, 1, 8000, n_features, np.float32)
    data, most_skipped = open_dataset(X, 40), 0
    data.plan.kind = "leads"
    for _, each in zip(range(25), lloyd(data, X[:40].copy(), Rules()), strict=False):
        distances = np.sqrt(reference.squared_distances(X, each._start))
        np.testing.assert_array_equal(data.labels(each._start), reference.nearest(X, each._start))
        gaps = (distances - distances.min(axis=1, keepdims=True)) * data._screen.frame.scale
        for block in data.blocks:
            tiles = block.first + block.packed("tiles", None).order.reshape(-1, TILE)
            leads = block.notes.leads[:, :40]
            assert (leads <= gaps[tiles].min(axis=1)).all()
            most_skipped = max(most_skipped, (leads > 0).mean())
    assert most_skipped > 0.2


def test_blocks_that_share_memory_move_to_finer_codes_together():
    X = awkward_rows("tight groups", 0, 6000, 300, np.float32)
    data = open_dataset(X, 64, n_threads=2)
    data.plan.kind, data.plan.code = "wide", CODES[0]
    for _, each in zip(range(5), lloyd(data, X[:64].copy(), Rules()), strict=False):
        np.testing.assert_array_equal(data.labels(each._start), reference.nearest(X, each._start))
    assert len(data.blocks) > 1
    assert data.plan.code == np.float32


def test_labels_stay_exact_when_restless_centres_are_regrouped():
    X = awkward_rows("noise", 0, 6000, 200, np.float32)
    data, centers, orders = open_dataset(X, 100), X[:100].copy(), set()
    data.plan._too_coarse = lambda *_: False
    for _, each in zip(range(7), lloyd(data, centers, Rules()), strict=False):
        np.testing.assert_array_equal(data.labels(each._start), reference.nearest(X, each._start))
        orders.add(data._screen.packed.center_in.tobytes())
    assert len(orders) == 2
