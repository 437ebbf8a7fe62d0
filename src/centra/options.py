"""The options of a fit, checked once."""

import math
import os
from collections.abc import Collection, Mapping
from contextlib import nullcontext
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.moving import Rules
from centra.algorithms.seeding.starts import STARTS, Start
from centra.data.checks import as_matrix, checked_magnitudes, read_only
from centra.data.dataset import Dataset
from centra.data.dense.sphere import unit_rows
from centra.data.memory.budget import checked_memory

RandomState = int | np.random.Generator | np.random.RandomState | None

DEFAULT_TOL = 1e-4
_RESTARTS_OF_RANDOM_STARTS = 10  # as in scikit-learn
#: For fits that draw nothing. Making a generator would be a tenth of the time of a small one.
_UNUSED_GENERATOR = np.random.default_rng(0)


def whole_number(name: str, value: Any, least: int) -> int:
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)


def non_negative(name: str, value: Any) -> float:
    if (
        not (type(value) is float or (isinstance(value, Real) and type(value) is not bool))
        or not 0 <= float(value) < math.inf
    ):
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def thread_count(n_threads: Any) -> int | None:
    return None if n_threads is None else whole_number("n_threads", n_threads, 1)


def generator(random_state: RandomState) -> np.random.Generator:
    """None draws from NumPy's global state, so that `np.random.seed` works as it does in scikit-learn."""
    if isinstance(random_state, np.random.Generator):
        return random_state
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(int((random_state or np.random).random() * 2**53))
    return np.random.default_rng(whole_number("random_state", random_state, 0))


def check_enough_rows(n_samples: int, n_clusters: int) -> None:
    if n_clusters > n_samples:
        raise ValueError(
            f"n_samples={n_samples} should be >= n_clusters={n_clusters}: more clusters than rows"
        )


def _checked_centers(given: Any, data: Dataset, n_clusters: int) -> NDArray:
    matrix = as_matrix(given.toarray() if hasattr(given, "toarray") else given, "init")
    for size, wanted, what in zip(
        matrix.shape, (n_clusters, data.n_features), ("clusters", "features of the data"), strict=True
    ):
        if size != wanted:
            raise ValueError(
                f"The shape of the initial centers {matrix.shape} "
                f"does not match the number of {what} {wanted}."
            )
    with np.errstate(over="ignore") if matrix.dtype != data.dtype else nullcontext():
        centers = np.array(matrix, data.dtype, order="C")
    checked_magnitudes(read_only(centers), name="init")
    return centers


class Starting(NamedTuple):
    """How the first centres are chosen."""

    choose: Start
    name: str
    is_random: bool
    is_given: bool  #: by the caller, who then expects textbook Lloyd
    default_restarts: int

    def restarts(self, n_init: Any) -> int:
        wanted = (
            self.default_restarts
            if isinstance(n_init, str) and n_init == "auto"
            else whole_number("n_init", n_init, 1)
        )
        return wanted if self.is_random else 1

    def effort(self, refine: Any) -> float:
        """How hard to search for a better optimum; 0 for not at all."""
        if isinstance(refine, str):
            one_of("refine", refine, ("auto",))
            return 0.0 if self.is_given else 1.0
        return float(refine) if isinstance(refine, bool | np.bool_) else non_negative("refine", refine)


def checked_start(init: Any, X: Any, rules: Rules) -> Starting:
    if isinstance(init, str):
        restarts = 1 if init == "k-means++" else _RESTARTS_OF_RANDOM_STARTS
        starting = Starting(
            STARTS[one_of("init", init, STARTS)], init, init != "first", init == "first", restarts
        )
    elif callable(init):

        def called(data: Dataset, n_clusters: int, rng: np.random.Generator) -> NDArray:
            rows = X if hasattr(X, "toarray") or hasattr(X, "dask") else read_only(as_matrix(X))
            state = np.random.RandomState(rng.integers(2**32))
            return _checked_centers(init(rows, n_clusters, random_state=state), data, n_clusters)

        starting = Starting(called, "a callable", True, True, _RESTARTS_OF_RANDOM_STARTS)
    else:
        starting = Starting(
            lambda data, n_clusters, _: _checked_centers(init, data, n_clusters), "an array", False, True, 1
        )
    if not rules.unit:
        return starting

    def on_sphere(data: Dataset, n_clusters: int, rng: np.random.Generator) -> NDArray:
        return unit_rows(starting.choose(data, n_clusters, rng), range(n_clusters), "init")

    return starting._replace(choose=on_sphere)


class Options(NamedTuple):
    """Those of `fit`, known to be valid."""

    n_clusters: int
    starting: Starting
    restarts: int
    max_iter: int
    tol: float
    rules: Rules
    effort: float  #: of refinement
    size_min: int | None
    size_max: int | None
    rng: np.random.Generator
    is_seeded: bool
    n_threads: int | None
    memory: float | None
    checkpoint: str | os.PathLike[str] | None

    @classmethod
    def checked(cls, given: Mapping[str, Any], X: Any) -> "Options":
        """From the values of `fit`'s parameters by name. A callable `init` will be handed X."""
        rules = Rules(
            relocate=one_of("empty", given["empty"], ("relocate", "keep")) == "relocate",
            unit=one_of("metric", given["metric"], ("euclidean", "cosine")) == "cosine",
        )
        starting = checked_start(given["init"], X, rules)
        effort, seed = starting.effort(given.get("refine", False)), given["random_state"]
        size_min, size_max = given.get("size_min"), given.get("size_max")
        return cls(
            n_clusters=whole_number("n_clusters", given["n_clusters"], 1),
            starting=starting,
            restarts=starting.restarts(given.get("n_init", 1)),
            max_iter=whole_number("max_iter", given["max_iter"], 0),
            tol=non_negative("tol", given["tol"]),
            rules=rules,
            effort=effort,
            size_min=None if size_min is None else whole_number("size_min", size_min, 0),
            size_max=None if size_max is None else whole_number("size_max", size_max, 1),
            rng=generator(seed) if seed is not None or starting.is_random or effort else _UNUSED_GENERATOR,
            is_seeded=seed is not None,
            n_threads=thread_count(given["n_threads"]),
            memory=checked_memory(given.get("memory")),
            checkpoint=given.get("checkpoint"),
        )

    def starting_with(self, choose: Start) -> "Options":
        return self._replace(starting=self.starting._replace(choose=choose))

    @property
    def metric(self) -> str:
        return "cosine" if self.rules.unit else "euclidean"

    @property
    def limits_sizes(self) -> bool:
        return self.size_min is not None or self.size_max is not None
