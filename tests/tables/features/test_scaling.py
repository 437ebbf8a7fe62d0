import numpy as np
import pytest
from sklearn.preprocessing import RobustScaler, StandardScaler

from centra.tables.features.scaling import Scaling

METHODS = ["standard", "robust", "log", "none"]


def amounts(seed=0, n_rows=200):
    return np.random.default_rng(seed).lognormal([3, 6, 9], 1, (n_rows, 3)).round()


def scaled(method, values):
    return Scaling.learn(method, values).apply(values)


def test_methods_agree_with_scikit_learn():
    values = np.asfortranarray(amounts(n_rows=5000))
    np.testing.assert_allclose(scaled("standard", values), StandardScaler().fit_transform(values), atol=1e-12)
    np.testing.assert_allclose(scaled("robust", values), RobustScaler().fit_transform(values), atol=1e-12)
    np.testing.assert_allclose(
        scaled("log", values), StandardScaler().fit_transform(np.log1p(values)), atol=1e-12
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_inverse_restores_zeros_negatives_and_constants(method, seed):
    values = np.column_stack([amounts(seed) * [1, 1e-9, -1], np.full(200, 0.1), np.arange(200) == 0])
    values[0, :2] = 0
    scaling = Scaling.learn(method, values)
    size = np.abs(values).max(axis=0)
    np.testing.assert_allclose(scaling.invert(scaling.apply(values)) / size, values / size, atol=1e-12)


@pytest.mark.parametrize("method", ["standard", "robust"])
@pytest.mark.parametrize("unit", [1e-200, 1e3, 1e200])
def test_units_make_no_difference(method, unit):
    values = np.column_stack([amounts(), np.arange(200) < 10])
    np.testing.assert_allclose(scaled(method, values * unit), scaled(method, values), atol=1e-9)


def test_logarithm_evens_out_tiny_amounts_too():
    skew = np.mean(scaled("log", amounts() * 1e-9) ** 3, axis=0)
    assert np.abs(skew).max() < 1


def test_weight_counts_like_repeated_rows():
    values, weights = amounts(), np.random.default_rng(1).integers(0, 4, 200)
    weighted = Scaling.learn("standard", values, weights)
    repeated = StandardScaler().fit(np.repeat(values, weights, axis=0))
    np.testing.assert_allclose([weighted.offset, weighted.spread], [repeated.mean_, repeated.scale_])
