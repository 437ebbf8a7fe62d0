import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics

from centra import choose_k, segment

N_ROWS = 400


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def standardised(*columns):
    X = np.column_stack(columns).astype(float)
    return (X - X.mean(axis=0)) / X.std(axis=0)


@pytest.mark.parametrize("n_continuous", [0, 3])
@pytest.mark.parametrize(
    "chances", [[0.5, 0.5], [0.95, 0.05], [0.4, 0.1, 0.5], [0.3, 0.05, 0.3, 0.05, 0.3]], ids=str
)
def test_random_answers_make_no_clusters(chances, n_continuous, rng):
    answers = rng.choice(len(chances), (N_ROWS, 3), p=chances)
    choice = choose_k(standardised(answers, rng.normal(size=(N_ROWS, n_continuous))), random_state=0)
    assert (choice.k, choice.has_structure) == (1, False)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_planted_clusters_are_found_beside_random_flags(convert, rng):
    labels = rng.integers(3, size=N_ROWS)
    X = standardised(rng.normal(size=(N_ROWS, 3)) + 9 * np.eye(3)[labels], rng.integers(2, size=(N_ROWS, 2)))
    choice = choose_k(convert(np.column_stack([np.zeros(N_ROWS), X])), random_state=0)
    assert (choice.k, choice.ignored_columns) == (3, (4, 5))
    assert "2 columns" in choice.reason
    assert metrics.adjusted_rand_score(labels, choice.clustering.labels) == 1
    means = pd.DataFrame(X).groupby(choice.clustering.labels).mean()
    np.testing.assert_allclose(choice.clustering.centers[:, 1:], means, atol=1e-12)


def test_a_flag_that_another_column_bears_out_marks_clusters(rng):
    flag = rng.integers(2, size=N_ROWS)
    choice = choose_k(standardised(flag, 2 * flag + rng.normal(size=N_ROWS)), random_state=0)
    assert (choice.k, choice.ignored_columns) == (2, ())


def test_flags_that_depend_on_one_another_only_in_threes_mark_clusters(rng):
    first, second = rng.integers(2, size=(2, N_ROWS))
    assert choose_k(np.column_stack([first, second, first ^ second]), random_state=0).k == 4


def test_whole_numbers_that_fall_into_groups_by_themselves_mark_clusters(rng):
    values = rng.choice([1, 2, 3, 41, 42, 43], N_ROWS)
    assert choose_k(np.column_stack([values, rng.normal(size=N_ROWS)]), random_state=0).k == 2


def test_a_rounded_measurement_with_two_peaks_marks_clusters(rng):
    values = np.round(rng.normal(0, 0.9, N_ROWS) + 5 * rng.integers(2, size=N_ROWS))
    assert choose_k(np.column_stack([values, rng.normal(size=N_ROWS)]), random_state=0).k == 2


def test_a_lone_column_of_two_values_is_two_clusters():
    assert choose_k([[0, 7], [1, 7]] * 50, random_state=0).k == 2


def test_random_flags_can_still_be_cut_on_request(rng):
    choice = choose_k(rng.integers(2, size=(N_ROWS, 3)), range(2, 5), random_state=0)
    assert (choice.has_structure, len(set(choice.clustering.labels))) == (False, choice.k)


def test_a_table_with_random_flags_has_one_segment(rng):
    table = pd.DataFrame({"spend": rng.normal(size=N_ROWS), "age": rng.normal(size=N_ROWS)})
    table[["member", "online"]] = rng.integers(2, size=(N_ROWS, 2))
    assert segment(table, columns=list(table)).k == 1
