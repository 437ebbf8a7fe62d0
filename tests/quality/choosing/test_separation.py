import numpy as np
import pytest

from centra.quality.choosing.separation import APART, rounding_variances, separation

N_ROWS = 20_000


def halves(values):
    return separation(values[:, None], (values > 0).astype(int), np.ones(len(values)))


def test_halves_of_a_bell_and_of_a_block_lie_as_far_apart_as_theory_says():
    rng = np.random.default_rng(0)
    assert halves(rng.normal(size=N_ROWS)) == pytest.approx(np.sqrt(2 / (np.pi - 2)), rel=0.03)
    assert halves(rng.uniform(-1, 1, N_ROWS)) == pytest.approx(np.sqrt(3), rel=0.03)


def test_noisy_features_and_a_wide_cluster_elsewhere_do_not_hide_a_gap():
    rng = np.random.default_rng(0)
    labels = np.arange(6000) % 3
    X = rng.normal(size=(6000, 40)) * np.array([1, 1, 20])[labels, None]
    X[:, 0] += np.array([0, 8, 1000])[labels]
    assert separation(X, labels, np.ones(6000)) == pytest.approx(8 / 2, rel=0.05)


def test_few_rows_in_many_dimensions_are_not_apart_by_chance():
    X = np.random.default_rng(0).normal(size=(20, 500))
    assert separation(X, np.arange(20) % 2, np.ones(20)) < APART


def test_neighbouring_whole_numbers_lie_as_far_apart_as_the_halves_of_a_block():
    rng = np.random.default_rng(0)
    flags = rng.integers(2, size=N_ROWS)
    rows = np.column_stack([7 * flags, rng.normal(size=N_ROWS)])
    assert separation(rows, flags, np.ones(N_ROWS), rounding_variances(rows)) == pytest.approx(
        3**0.5, rel=0.01
    )
