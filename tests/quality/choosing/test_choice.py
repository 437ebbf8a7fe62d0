import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets, metrics

from centra import choose_k
from centra.quality.sampling import MOST_ROWS


def mixture(k, n_features, seed, rows=60):
    """Clusters of unequal size and spread, no two nearer than four times their summed spreads."""
    rng = np.random.default_rng(seed)
    spreads, centers, box = rng.uniform(0.5, 1.5, k), [], 3.0
    while len(centers) < k:
        center, box = rng.uniform(-box, box, n_features) / np.sqrt(n_features), box * 1.02
        room = 4 * (spreads[len(centers)] + spreads)
        if all(np.linalg.norm(center - other) > room[index] for index, other in enumerate(centers)):
            centers.append(center)
    labels = np.repeat(np.arange(k), rng.integers(rows // 2, 2 * rows, k))
    return np.array(centers)[labels] + spreads[labels, None] * rng.normal(
        size=(len(labels), n_features)
    ), labels


@pytest.mark.parametrize("n_features", [1, 2, 8, 50])
def test_finds_the_planted_number_of_clusters(n_features):
    planted = list(range(2, 11))
    assert [choose_k(mixture(k, n_features, seed=k)[0], random_state=0).k for k in planted] == planted


@pytest.mark.parametrize("n_features", [1, 2, 10])
@pytest.mark.parametrize("correlated", [False, True])
@pytest.mark.parametrize("shape", ["uniform", "normal"])
def test_answers_one_for_noise(shape, correlated, n_features):
    rng = np.random.default_rng(n_features)
    X = getattr(rng, shape)(size=(300, n_features))
    choice = choose_k(X @ rng.normal(size=(n_features, n_features)) if correlated else X, random_state=0)
    assert (choice.k, choice.has_structure) == (1, False)
    assert "No cluster structure" in choice.reason


@pytest.mark.parametrize(("n_distinct", "n_copies"), [(40, 25), (200, 10)])
def test_copies_of_rows_make_no_clusters_and_hide_none(n_distinct, n_copies):
    noise = np.random.default_rng(0).normal(size=(n_distinct, 3))
    groups = noise + 12 * np.eye(3)[np.arange(n_distinct) % 3]
    assert [choose_k(np.repeat(X, n_copies, axis=0), random_state=0).k for X in (noise, groups)] == [1, 3]


@pytest.mark.parametrize("n_features", [500, 5000])
def test_far_more_columns_than_rows_make_no_clusters_and_hide_none(n_features):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(60, n_features))
    groups = noise + rng.normal(size=(3, n_features))[np.arange(60) % 3]
    assert [choose_k(X, random_state=0).k for X in (noise, groups)] == [1, 3]


@pytest.mark.parametrize("k", [2, 3, 4])
def test_stray_answers_do_not_split_the_groups_of_a_yes_no_survey(k):
    rng = np.random.default_rng(k)
    typical = rng.random((k, 20)) < 0.5
    answers = typical[rng.integers(k, size=300)] ^ (rng.random((300, 20)) < 0.05)
    assert choose_k(answers, random_state=0).k == k


def test_sees_the_clusters_inside_groups_where_the_silhouette_sees_the_groups():
    centers = [[0, 0], [0, 10], [300, 0], [300, 10]]
    choice = choose_k(datasets.make_blobs(400, centers=centers, random_state=0)[0], random_state=0)
    assert max(choice.evidence[1:], key=lambda entry: entry.silhouette).k == 2
    assert (choice.k, 2 in choice.runners_up) == (4, True)


def test_sees_a_small_cluster_beside_a_large_one():
    X, _ = datasets.make_blobs([950, 50], centers=[[0, 0], [8, 0]], random_state=0)
    assert choose_k(X, random_state=0).k == 2


def test_finds_the_three_overlapping_cultivars_of_wine():
    X = datasets.load_wine().data
    choice = choose_k((X - X.mean(axis=0)) / X.std(axis=0), random_state=0)
    assert choice.k == 3
    assert "overlap" in choice.reason


@pytest.mark.parametrize(
    ("X", "k"),
    [
        ([[1, 2]], 1),
        ([[1], [5]], 1),
        ([[3, 3]] * 20, 1),
        ([[0], [1], [2], [10], [11], [12]], 2),
        (np.repeat(np.eye(3), 10, axis=0), 3),
    ],
)
def test_copes_with_few_distinct_rows(X, k):
    assert choose_k(X, random_state=0).k == k


def test_inertia_never_rises_with_k():
    X = np.random.default_rng(0).random((300, 2))
    evidence = choose_k(X, range(1, 41), random_state=0).evidence
    assert [entry.k for entry in evidence] == list(range(1, 41))
    assert (np.diff([entry.inertia for entry in evidence]) <= 0).all()


def test_evidence_describes_the_returned_clustering():
    X, _ = mixture(4, 3, seed=0)
    choice = choose_k(X, [6, 4, 2, 4], random_state=0)
    labels, entry = choice.clustering.labels, choice.evidence[1]
    assert ([entry.k for entry in choice.evidence], sorted(choice.runners_up)) == ([2, 4, 6], [2, 6])
    assert entry.inertia == pytest.approx(((X - choice.clustering.centers[labels]) ** 2).sum())
    assert entry.silhouette == pytest.approx(metrics.silhouette_score(X, labels), abs=1e-6)


def test_says_so_when_it_must_cut_noise():
    choice = choose_k(np.random.default_rng(0).random((300, 2)), range(2, 7), random_state=0)
    assert not choice.has_structure
    assert choice.k == max(choice.evidence, key=lambda entry: entry.silhouette).k
    assert "arbitrary" in choice.reason


def test_says_so_when_the_answer_is_the_last_candidate():
    assert "may be more" in choose_k(mixture(4, 2, seed=0)[0], range(1, 5), random_state=0).reason


def test_large_data_is_judged_on_a_stated_sample_and_fitted_whole():
    X, labels = mixture(3, 4, seed=0, rows=20_000)
    choice = choose_k(X, range(1, 6), random_state=0)
    assert (choice.k, choice.n_rows, choice.n_rows_swept) == (3, len(X), MOST_ROWS)
    assert f"{MOST_ROWS:,} of the {len(X):,} rows" in choice.reason
    assert metrics.adjusted_rand_score(labels, choice.clustering.labels) > 0.99


@pytest.mark.parametrize("rows", [60, 5000])
def test_rows_without_weight_make_no_cluster(rows):
    X, labels = mixture(4, 2, seed=1, rows=rows)
    choice = choose_k(X, range(1, 6), sample_weight=labels > 0, random_state=0)
    assert (choice.k, len(choice.clustering.labels)) == (3, len(X))


def test_cosine_counts_directions_and_ignores_lengths():
    rng = np.random.default_rng(0)
    lengths = rng.lognormal(0, 2, (300, 1))
    rays = np.eye(5)[np.arange(300) % 3] + 0.05 * rng.normal(size=(300, 5))
    assert choose_k(rays * lengths, metric="cosine", random_state=0).k == 3
    for n_features in (2, 5):
        assert choose_k(rng.normal(size=(300, n_features)) * lengths, metric="cosine", random_state=0).k == 1


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame,
        np.float32,
        lambda X: X * 1e-30,
        lambda X: X + 1e9,
        lambda X: (X * 99).astype(int),
    ],
)
def test_takes_any_kind_of_array_in_any_unit(convert):
    assert choose_k(convert(mixture(3, 4, seed=0)[0]), range(1, 6), random_state=0).k == 3


def test_sparse_rows_wider_than_they_are_many_are_judged_at_their_true_distances():
    topics = sparse.block_diag(
        [sparse.csr_array(np.random.default_rng(0).uniform(1, 2, (20, 50)))] * 3, format="csr"
    )
    choice = choose_k(topics, range(1, 6), random_state=0)
    assert choice.k == 3
    assert choice.evidence[2].inertia == pytest.approx(choice.clustering.inertia)


def test_one_seed_gives_one_answer_at_any_thread_count():
    X, _ = mixture(3, 4, seed=0)
    first, second = (choose_k(X, random_state=np.random.default_rng(5), n_threads=n) for n in (1, 2))
    assert first.evidence == second.evidence


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"candidates": []}, ValueError, "one or more"),
        ({"candidates": [0, 2]}, ValueError, "at least 1"),
        ({"candidates": 5}, TypeError, "range"),
        ({"candidates": [2.5]}, TypeError, "whole numbers"),
        ({"candidates": [9]}, ValueError, "4 distinct rows"),
        ({"sample_weight": [1, 1, 1, -1]}, ValueError, "weight"),
        ({"metric": "manhattan"}, ValueError, "metric"),
    ],
)
def test_names_what_is_wrong_with_the_options(options, error, message):
    with pytest.raises(error, match=message):
        choose_k(np.eye(4), **options)


def test_a_nan_is_named_by_its_row_in_the_data_not_in_the_sample():
    X = np.zeros((20_000, 2))
    X[12_345, 1] = np.nan
    with pytest.raises(ValueError, match=r"12,?345"):
        choose_k(X)
