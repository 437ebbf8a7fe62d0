"""Lloyd's algorithm: the one loop that every fit runs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.moving import Move, Rules, move
from centra.data.dataset import Dataset
from centra.kernels.sums import measure_shifts

#: The part of `tol` times the inertia that a last round may save. Later rounds add up to many times more.
_LAST_SAVING = 0.2


@dataclass
class Round:
    """One assignment and the move after it. It stays valid once later rounds have run.

    Attributes
    ----------
    number : counts from 1.
    changed : how many rows the assignment gave another label; in the first round, all.
    centers, sizes : of the clusters after the move.
    shift : the summed distance that the centres moved.
    """

    number: int
    changed: int
    shift: float
    _saving: float = field(repr=False)
    _start: NDArray = field(repr=False)
    _move: Move = field(repr=False)
    _data: Dataset = field(repr=False)

    @property
    def centers(self) -> NDArray:
        return self._move.centers.copy()

    @property
    def sizes(self) -> NDArray:
        return self._move.sizes

    @cached_property
    def _replay(self) -> tuple[NDArray, float]:
        # The loop keeps no labels, so they cost nothing unless someone looks.
        data = self._data.fork()
        labels = np.asarray(data.labels(self._start))
        labels[self._move.relocated_rows] = self._move.refilled_clusters
        return labels, data.costs(self._start).inertia

    @property
    def labels(self) -> NDArray:
        """Each row's nearest centre before the move, or the empty cluster that it was given to."""
        return self._replay[0]

    @property
    def inertia_after_assign(self) -> float:
        """With the new labels and the old centres."""
        return self._replay[1]

    @cached_property
    def inertia_after_move(self) -> float:
        """With the new labels and the new centres."""
        return self._data.inertia_by(self._move.centers, self.labels)

    @property
    def is_last(self) -> bool:
        return self.changed == 0 and self.shift == 0


OnRound = Callable[[Round], object] | None


def lloyd(data: Dataset, centers: NDArray, rules: Rules) -> Iterator[Round]:
    """Alternate assignment and update; the caller decides when to stop."""
    number = 0
    while True:
        number += 1
        totals = data.assign(centers)
        moved = move(data, centers, totals.ledger, rules)
        shift, saving = measure_shifts(centers, moved.centers, totals.ledger.weights)
        if shift == 0:
            moved = moved._replace(centers=centers)  # the same array tells `data` that its labels still hold
        changed = totals.changed if number > 1 else data.n_samples
        yield Round(number, changed, shift, saving, centers, moved, data)
        centers = moved.centers


def until_settled(data: Dataset, rounds: Iterator[Round], tol: float) -> Iterator[tuple[Round, bool]]:
    """Each round, with whether the run ends there by itself.

    It does at a fixed point, or once a round relabels at most √tol of the rows and its move saves a small
    part of `tol` of the inertia. The worst row is left out of that, so that it cannot loosen the test.
    """
    few_rows, inertia = math.sqrt(tol) * data.n_samples, math.inf
    for each in rounds:
        settled = each.is_last or (tol > 0 and each.shift == 0)
        is_quiet = each.changed <= few_rows and not len(each._move.relocated_rows)
        # Inertia only falls, so an old figure can say "go on" without a pass over the rows.
        if not settled and is_quiet and each._saving <= _LAST_SAVING * tol * inertia:
            inertia, without_worst_row = data.costs(each._start)
            settled = each._saving <= _LAST_SAVING * tol * without_worst_row
        yield each, settled
        if settled:
            return


class Descent(NamedTuple):
    centers: NDArray
    inertia: float
    n_iter: int
    converged: bool

    @property
    def is_refinable(self) -> bool:
        """Whether it has settled, and could be bettered at all."""
        return self.converged and self.inertia > 0 and len(self.centers) > 1


def descend(
    data: Dataset,
    centers: NDArray,
    rules: Rules,
    max_iter: int,
    tol: float,
    on_round: OnRound = None,
) -> Descent:
    """Run Lloyd from `centers` until it settles, for at most `max_iter` rounds."""
    if rules.journal is not None:
        return rules.journal.descend(data, centers, rules, max_iter, tol, on_round)
    n_iter, converged = 0, False
    for each, settled in islice(until_settled(data, lloyd(data, centers, rules), tol), max_iter):
        centers, n_iter, converged = each._move.centers, each.number, settled
        if on_round is not None:
            on_round(each)
    return Descent(centers, data.costs(centers).inertia, n_iter, converged)
