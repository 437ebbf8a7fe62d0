import itertools
from collections import Counter

import numpy as np
import pytest
import reference
from scipy.stats import chisquare

from centra.algorithms.seeding import greedy
from centra.data.opening import open_dataset

X = np.array([[0.0, 0], [1, 0.3], [2.7, 1], [6, 0.1], [7.2, 2.3], [50, 50]])
WEIGHTS = np.array([1, 2.1, 1.3, 3.4, 0.7, 0])


def chances(seeds, n_clusters, n_trials):
    """Each ending of greedy k-means++ from `seeds`, with its exact probability."""
    if len(seeds) == n_clusters:
        return {tuple(seeds): 1.0}
    distances = reference.squared_distances(X, X)
    shares = WEIGHTS * (distances[:, seeds].min(axis=1) if seeds else 1)
    endings = Counter()
    for draws in itertools.product(np.flatnonzero(shares), repeat=n_trials if seeds else 1):
        best = min(draws, key=lambda row: WEIGHTS @ distances[:, [*seeds, row]].min(axis=1))
        for ending, chance in chances([*seeds, best], n_clusters, n_trials).items():
            endings[ending] += chance * np.prod(shares[list(draws)] / shares.sum())
    return endings


@pytest.fixture(params=["directly", "in pools"])
def method(request, monkeypatch):
    if request.param == "in pools":
        monkeypatch.setattr(greedy, "_DIRECT_WORK", 0)
        monkeypatch.setattr(greedy, "_POOL_PER_SEED", 6)  # so that one pool serves several steps


@pytest.mark.usefixtures("method")
def test_seeds_have_the_textbook_distribution():
    data, rng, runs = open_dataset(X, 4, WEIGHTS), np.random.default_rng(0), 6000
    seen = Counter(tuple(greedy.greedy_seeds(data, 4, rng, 2)) for _ in range(runs))
    expected = chances([], 4, 2)
    assert set(seen) <= set(expected)
    common = [ending for ending, chance in expected.items() if chance * runs >= 10]
    counts, shares = [seen[ending] for ending in common], [expected[ending] * runs for ending in common]
    assert chisquare([*counts, runs - sum(counts)], [*shares, runs - sum(shares)]).pvalue > 1e-3


@pytest.mark.usefixtures("method")
def test_seeds_repeat_only_when_distinct_rows_run_out():
    seeds = greedy.greedy_seeds(open_dataset(X, 6, WEIGHTS), 6, np.random.default_rng(0))
    assert sorted(seeds[:5]) == [0, 1, 2, 3, 4]
    assert seeds[5] == seeds[0]
