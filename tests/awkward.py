"""Rows that make cheap arithmetic go wrong."""

import numpy as np


def _near_ties(rng, n, d):
    corners = rng.standard_normal((4, d))
    midpoints = (corners[rng.integers(4, size=n)] + corners[rng.integers(4, size=n)]) / 2
    return midpoints + rng.standard_normal((n, d)) * 10.0 ** rng.integers(-16, -2, (n, 1))


def _outlier(rng, n, d):
    X = rng.standard_normal((n, d))
    X[rng.integers(n)] = 10.0 ** rng.integers(4, 30)
    return X


KINDS = {
    "noise": lambda rng, n, d: rng.standard_normal((n, d)),
    "ties": lambda rng, n, d: rng.integers(3, size=(n, d)).astype(float),
    "near ties": _near_ties,
    "duplicates": lambda rng, n, d: rng.random((9, d))[rng.integers(9, size=n)],
    "huge offset": lambda rng, n, d: rng.standard_normal((n, d)) + 10.0 ** rng.integers(3, 14),
    "mixed columns": lambda rng, n, d: rng.standard_normal((n, d)) * 10.0 ** rng.integers(-8, 9, d),
    "mixed rows": lambda rng, n, d: rng.standard_normal((n, d)) * 10.0 ** rng.integers(-20, 20, (n, 1)),
    "tight groups": lambda rng, n, d: (
        rng.standard_normal((5, d))[rng.integers(5, size=n)] * 1e4 + rng.random((n, d))
    ),
    "outlier": _outlier,
    # The next two drive sums of integer codes to their limits.
    "two directions": lambda rng, n, d: rng.choice([-1, 1], (n, 1)) * rng.uniform(0.98, 1, (n, d)),
    "spikes": lambda rng, n, d: (
        rng.choice([-1, 1], (n, 1)) * (np.arange(d) % 32 < 2) + rng.random((n, d)) / 99
    ),
    "vast": lambda rng, n, d: rng.standard_normal((n, d)) * 1e36,
    "minute": lambda rng, n, d: rng.standard_normal((n, d)) * 1e-39,
}


def awkward_rows(kind, seed, n, d, dtype=np.float64):
    return KINDS[kind](np.random.default_rng(seed), n, d).astype(dtype)
