import numpy as np
import pytest
import reference

import centra
from centra.algorithms.seeding import sampled
from centra.algorithms.seeding.greedy import greedy_seeds
from centra.algorithms.seeding.sampled import sampled_seeds, sampling_pays
from centra.data.local import LocalDataset
from centra.data.opening import open_dataset
from centra.kernels.seeding.draws import draw_by_chance


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(sampled, "_SHORT_DRAWS", 1024)


def seeds_of(X, k, seed=0, weights=None, seeding=sampled_seeds, **options):
    return seeding(open_dataset(X, k, weights, **options), k, np.random.default_rng(seed))


def noise(n, d=2):
    return np.random.default_rng(0).standard_normal((n, d))


@pytest.mark.parametrize("seed", range(5))
def test_small_distant_groups_get_seeds_even_behind_far_larger_ones(seed):
    X = noise(200_000)
    groups = {1e4: [5, 6, 7], 1e9: [150_000], 1e15: range(100, 120), 1e22: [199_999]}
    for place, rows in groups.items():
        X[rows, 0] = place
    assert set(groups) <= set(X[seeds_of(X, 10, seed), 0])


def test_threads_and_blocks_do_not_change_the_seeds():
    X, weights = noise(100_000, 30), np.arange(100_000) % 5 / 3
    expected = seeds_of(X, 30, 0, weights, n_threads=1)
    for options in ({"n_threads": 3}, {"memory": 0}):
        np.testing.assert_array_equal(seeds_of(X, 30, 0, weights, **options), expected)


def test_weights_decide_where_the_seeds_go():
    X, weights = noise(100_000), np.zeros(100_000)
    weights[[3, 50_000, 77_777]] = 1e-20, 1, 1e20
    assert set(seeds_of(X, 3, 0, weights)) == {3, 50_000, 77_777}


def test_a_few_distinct_rows_are_all_found():
    X = np.zeros((100_000, 2))
    X[[10, 99_000]] = [[1, 0], [0, 1e-6]]
    assert len(np.unique(X[seeds_of(X, 5)], axis=0)) == 3


def test_the_seeds_are_about_as_good_as_greedy_ones():
    X = np.exp(noise(40_000, 3))

    def mean_inertia(seeding):
        starts = [X[seeds_of(X, 24, seed, seeding=seeding)] for seed in range(6)]
        return np.mean([reference.inertia(X, start, reference.nearest(X, start)) for start in starts])

    assert mean_inertia(sampled_seeds) < 1.08 * mean_inertia(greedy_seeds)


def test_a_large_fit_seeds_in_three_passes(monkeypatch):
    X, passes, visit = noise(2**20 + 1).astype(np.float32), [], LocalDataset._labeller

    def counting(data, centers, **options):
        passes.extend([1] * (centers is not None and data.n_samples == len(X)))
        return visit(data, centers, **options)

    monkeypatch.setattr(LocalDataset, "_labeller", counting)
    centers, _ = centra.kmeans_plusplus(X, 200, random_state=0)
    assert len(np.unique(centers, axis=0)) == 200
    assert len(passes) == 3


def test_sampling_is_for_large_inputs_with_many_rows_a_centre():
    assert sampling_pays(10**7, 2, 100)
    assert sampling_pays(500_000, 1024, 256)
    assert not sampling_pays(10**6, 128, 100)
    assert not sampling_pays(2 * 10**6, 8, 10**5)


def test_rows_are_drawn_with_their_chances():
    chances, drawn = np.tile([0, 0.01, 0.5, 1], 100_000), np.empty(400_000, np.int64)
    counts = np.bincount(drawn[: draw_by_chance(chances, 10**10, 42, drawn)] % 4, minlength=4)
    np.testing.assert_allclose(counts, [0, 1000, 50_000, 100_000], atol=0, rtol=0.1)
    assert counts[3] == 100_000
