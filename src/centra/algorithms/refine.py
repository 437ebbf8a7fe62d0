"""The search for a better optimum than Lloyd's."""

import numpy as np

from centra.algorithms.lloyd import Descent
from centra.algorithms.moving import Rules
from centra.data.dataset import Dataset


def refined(
    data: Dataset,
    best: Descent,
    rules: Rules,
    effort: float,
    max_iter: int,
    tol: float,
    rng: np.random.Generator,
) -> Descent:
    return best
