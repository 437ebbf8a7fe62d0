from fractions import Fraction
from functools import cache
from unittest.mock import patch

import numpy as np
import pytest
from awkward import KINDS, awkward_rows
from hypothesis import given
from hypothesis import strategies as st

import centra
from centra.algorithms.refining import optimal_1d, search
from centra.algorithms.refining.optimal_1d import optimal_centers

UNWEIGHTED = np.empty(0)
WEIGHTS = {
    "none": lambda rng, n: UNWEIGHTED,
    "some zero": lambda rng, n: np.append(1.0, rng.integers(3, size=n - 1)),
    "extreme": lambda rng, n: 10.0 ** rng.integers(-12, 13, n),
}


def exact_inertia(values, weights):
    pairs = [(Fraction(value), Fraction(weight)) for value, weight in zip(values, weights, strict=True)]
    if not (total := sum(weight for _, weight in pairs)):
        return 0
    return sum(w * x * x for x, w in pairs) - sum(w * x for x, w in pairs) ** 2 / total


def partition_inertia(values, weights, labels):
    weights = weights if len(weights) else np.ones(len(values))
    return float(sum(exact_inertia(values[labels == each], weights[labels == each]) for each in set(labels)))


def least_inertia(values, weights, n_clusters):
    """Over every way to cut the sorted values, in rational arithmetic."""
    order = np.argsort(values)
    run = cache(lambda start, stop: exact_inertia(values[order[start:stop]], weights[order[start:stop]]))

    @cache
    def best(stop, count):
        if count == 1:
            return run(0, stop)
        return min(best(cut, count - 1) + run(cut, stop) for cut in range(stop + 1))

    return best(len(values), n_clusters)


def least_by_layers(values, n_clusters):
    """The textbook table, for more values than rational arithmetic can take."""
    values = np.sort(values)
    runs = np.full((len(values) + 1,) * 2, np.inf)
    for start in range(len(values)):
        gaps = values[start:] - values[start]
        runs[start, start + 1 :] = np.cumsum(gaps**2) - np.cumsum(gaps) ** 2 / np.arange(1, len(gaps) + 1)
    best = runs[0]
    for _ in range(n_clusters - 1):
        best = (best[:, None] + runs).min(axis=0)
    return best[-1]


def nearest(values, centers):
    return np.abs(values[:, None] - centers.T).argmin(axis=1)


@given(
    kind=st.sampled_from(sorted(KINDS)),
    weighting=st.sampled_from(sorted(WEIGHTS)),
    seed=st.integers(0, 1000),
    n=st.sampled_from([1, 3, 9, 20, 40]),
    k=st.integers(1, 7),
)
def test_the_partition_is_as_good_as_brute_force(kind, weighting, seed, n, k):
    values, weights = awkward_rows(kind, seed, n, 1)[:, 0], WEIGHTS[weighting](np.random.default_rng(seed), n)
    centers = optimal_centers(values, weights, k, 1)
    found = partition_inertia(values, weights, nearest(values, centers))
    least = least_inertia(values, weights if len(weights) else np.ones(n), k)
    assert centers.shape == (k, 1)
    assert found == pytest.approx(float(least), rel=1e-11, abs=0)


SHAPES = {
    "normal": lambda rng, n: rng.standard_normal(n),
    "heavy tails": lambda rng, n: rng.standard_cauchy(n),
    "even steps": lambda rng, n: np.arange(float(n)),
    "lumps": lambda rng, n: rng.random(30)[rng.integers(30, size=n)] + rng.standard_normal(n) / 300,
    "far apart": lambda rng, n: rng.standard_normal(n) + rng.integers(2, size=n) * 1e11,
    "outliers": lambda rng, n: np.append(rng.random(n - 2), [-1e40, 1e25]),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("k", [3, 7, 40, 350])
def test_longer_input_matches_the_textbook_table(shape, k, monkeypatch):
    monkeypatch.setattr(optimal_1d, "_BIN", 3)
    monkeypatch.setattr(optimal_1d, "_PREFIXES_AT_ONCE", 100)
    values = SHAPES[shape](np.random.default_rng(k), 600)
    labels = nearest(values, optimal_centers(values, UNWEIGHTED, k, 2))
    groups = [values[labels == label] for label in range(k)]
    found = sum(np.var(group - group[0]) * len(group) for group in groups)
    assert found == pytest.approx(least_by_layers(values, k), rel=1e-10)


@given(
    kind=st.sampled_from(sorted(KINDS)),
    weighting=st.sampled_from(sorted(WEIGHTS)),
    seed=st.integers(0, 1000),
    k=st.integers(1, 9),
)
def test_ruling_out_cuts_by_bins_loses_no_optimum(kind, weighting, seed, k):
    values = awkward_rows(kind, seed, 400, 1)[:, 0]
    weights, inertias = WEIGHTS[weighting](np.random.default_rng(seed), 400), []
    for size in (6, 400):
        with patch.object(optimal_1d, "_BIN", size):
            labels = nearest(values, optimal_centers(values, weights, k, 1))
        inertias.append(partition_inertia(values, weights, labels))
    assert inertias[0] == pytest.approx(inertias[1], rel=1e-11, abs=0)


def test_the_centres_are_the_means_of_the_best_runs():
    centers = optimal_centers(np.array([25, 0, 2, 5, 9, 12, 14, 19], np.float32), UNWEIGHTED, 3, 1)
    np.testing.assert_allclose(centers, [[7 / 3], [35 / 3], [22]], rtol=1e-15)


def test_too_few_distinct_values_repeat_the_last():
    centers = optimal_centers(np.array([4.0, 1, 4, 9]), np.array([1.0, 2, 1, 0]), 4, 1)
    assert centers.ravel().tolist() == [1, 4, 4, 4]


def test_fit_finds_the_optimum_within_the_budget_and_searches_past_it(monkeypatch):
    X = np.random.default_rng(0).lognormal(size=(3000, 1))
    exact = centra.fit(X, 40, random_state=0)
    np.testing.assert_allclose(exact.centers, optimal_centers(X, UNWEIGHTED, 40))
    monkeypatch.setattr(search, "_MOST_VALUES", 10)
    searched = centra.fit(X, 40, random_state=0)
    assert searched.n_iter > exact.n_iter
    assert searched.inertia >= exact.inertia
