import numpy as np
from sklearn.decomposition import PCA

from centra.quality.projection import principal_components


def test_agrees_with_scikit_learn_far_from_the_origin():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 5)) @ rng.normal(size=(5, 5))
    expected, found = PCA(2).fit(X), principal_components(X + 1e8)
    np.testing.assert_allclose(found.variance_share, expected.explained_variance_ratio_, atol=1e-6)
    np.testing.assert_allclose(found.transform(X + 1e8), expected.transform(X), atol=1e-5)


def test_identical_rows_keep_no_variance():
    assert principal_components(np.ones((4, 3))).variance_share.tolist() == [0, 0]
