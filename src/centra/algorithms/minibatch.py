"""Mini-batch k-means (Sculley 2010): each centre is a running mean of the rows that batches gave it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.lloyd import descend, lloyd
from centra.algorithms.moving import Rules
from centra.algorithms.reassignment import ROWS_BETWEEN_REASSIGNMENTS, reassign, wasted_centers
from centra.algorithms.refining.search import refined
from centra.data.dataset import Dataset, row_costs
from centra.data.selection import Sampler
from centra.kernels.sums import measure_shifts

#: Step t of a fit weighs about t to this power. Early rows were assigned by poor centres; forgetting
#: them faster leaves fewer rows to average the noise away.
_FORGETTING = 2
#: Centres move less and less, so steps are taken together, up to this share of the steps so far.
_SHARE_TOGETHER = 0.25
_MOST_STEPS_TOGETHER, _MOST_VALUES_TOGETHER = 16, 1 << 22
#: The cost is smoothed over this many rows a cluster (a mean of m rows adds about 1 / m to the inertia),
#: and over no less than so many steps and such a share of X, which cost little beside the last pass.
_SMOOTHING_ROWS, _FEWEST_SMOOTHING_STEPS, _LEAST_SMOOTHING_SHARE = 100, 10, 0.125
_LEAST_IMPROVEMENT = 5e-4  # that counts as a new low
_TRIAL_ROUNDS = 3  # a start's own inertia says little about where it leads
_MOST_REPAIR_ROUNDS = 100  # one or two are the rule
#: A start is improved on its sample if that costs little beside a pass over X, and is not fitting noise.
_ROWS_PER_SAMPLED_ROW, _SAMPLED_ROWS_PER_CLUSTER = 32, 40
_SEARCH_EFFORT, _SEARCH_ROUNDS, _SEARCH_TOL = 0.1, 100, 1e-3


@dataclass(frozen=True)
class Stream:
    """All that is remembered of the batches so far."""

    centers: NDArray
    means: NDArray  #: the centres in float64, where late and small moves are not rounded away
    counts: NDArray  #: the weight behind each mean
    n_steps: int = 0
    unchecked_rows: int = 0  #: since the last look for starved clusters

    @classmethod
    def at(cls, centers: NDArray) -> "Stream":
        return cls(centers, centers.astype(np.float64), np.zeros(len(centers)))

    def moved_to(self, centers: NDArray) -> "Stream":
        """The same history behind other centres."""
        if centers.shape != self.centers.shape:
            return Stream.at(centers)
        means = np.where(centers == self.centers, self.means, centers)
        return Stream(centers, means, self.counts, self.n_steps, self.unchecked_rows)


class Step(NamedTuple):
    stream: Stream
    costs: NDArray  #: of each row of the batch, before the move
    saving: float  #: about what the move took off the batch's inertia


def step(
    stream: Stream,
    batch: Dataset,
    ratio: float,
    rng: np.random.Generator,
    n_steps: int = 1,
    kept: float = 1.0,
) -> Step:
    """Fold a batch into the means, once the weight of their past has been multiplied by `kept`."""
    before = stream.centers
    compared = before.astype(batch.dtype, copy=False)
    costs = np.concatenate(batch.map(row_costs, compared, labelled_by=compared))
    ledger = batch.assign(compared).ledger
    counts = stream.counts * kept + ledger.weights
    means = ledger.means - stream.means
    means *= (ledger.weights / np.where(counts > 0, counts, 1))[:, None]
    means += stream.means
    # A first mean is copied, since a start far from the rows would leave its rounding behind.
    fresh = (stream.counts == 0) & (counts > 0)
    means[fresh] = ledger.means[fresh]
    n_steps, unchecked = stream.n_steps + n_steps, stream.unchecked_rows + batch.n_samples
    if ratio and unchecked >= ROWS_BETWEEN_REASSIGNMENTS * len(counts):
        unchecked, mean_cost = 0, costs.sum() / ledger.weights.sum()
        if len(wasted := wasted_centers(means, counts, ratio, mean_cost, n_steps)):
            reassign(means, counts, wasted, batch, batch.labels(compared), rng)
    centers = means.astype(before.dtype)
    _, saving = measure_shifts(before, centers, ledger.weights)
    return Step(Stream(centers, means, counts, n_steps, unchecked), costs, saving)


def with_all_clusters_used(data: Dataset, centers: NDArray) -> tuple[NDArray, int]:
    """The centres, after rounds of Lloyd if any has no row, and how many are then in use."""
    rounds, weights, settled = lloyd(data, centers, Rules()), data.weights(), False
    while True:
        used = np.count_nonzero(np.bincount(data.labels(centers), weights if len(weights) else None))
        if used == len(centers) or settled:
            return centers, int(used)
        each = next(rounds)
        centers, settled = each._move.centers, each.is_last or each.number == _MOST_REPAIR_ROUNDS


class Schedule(NamedTuple):
    batch_size: int
    most_steps: int
    tol: float
    patience: float  #: steps without a new low in the smoothed cost
    ratio: float  #: of the greatest count, below which a cluster is starved


class Progress(NamedTuple):
    stream: Stream
    cost: float  #: of a row, smoothed over the last steps
    ending: str | None  #: why the run ends here by itself


def best_start(starts: list[NDArray], sample: Dataset, *, as_given: bool) -> NDArray:
    """The start with the least inertia on the sample, after a few rounds unless it must stay `as_given`."""
    if len(starts) == 1:
        return starts[0]
    trials = (descend(sample, start, Rules(), 0 if as_given else _TRIAL_ROUNDS, 0.0) for start in starts)
    return min(trials, key=lambda trial: trial.inertia).centers


def improved_start(start: NDArray, sample: Dataset, n_samples: int, rng: np.random.Generator) -> NDArray:
    """Search the sample for a better optimum, since small steps never leave the one that they start in."""
    if not _SAMPLED_ROWS_PER_CLUSTER * len(start) <= sample.n_samples <= n_samples / _ROWS_PER_SAMPLED_ROW:
        return start
    descent = descend(sample, start, Rules(), _SEARCH_ROUNDS, _SEARCH_TOL)
    return refined(sample, descent, Rules(), _SEARCH_EFFORT, _SEARCH_ROUNDS, _SEARCH_TOL, rng).centers


def first_step(start: NDArray, sample: Dataset, whole: Dataset, schedule: Schedule) -> Stream:
    """The means of the sample that the start came from, weighing as much as one batch.

    So a centre on a rare group does not look dead. One that misses the sample is tried on all the rows.
    """
    ledger = sample.assign(start).ledger
    shares = ledger.weights / ledger.weights.sum()
    if shares.all():
        centers = ledger.means.copy()
    else:
        centers, _ = with_all_clusters_used(whole, start)
    return Stream(centers, centers.astype(np.float64), shares * schedule.batch_size)


def minibatches(stream: Stream, sampler: Sampler, schedule: Schedule) -> Iterator[Progress]:
    """Step through random batches until the centres or the cost settle."""
    size, n_clusters = schedule.batch_size, len(stream.centers)
    epoch = sampler.rows.n_samples / size
    window = max(_SMOOTHING_ROWS * n_clusters / size, _FEWEST_SMOOTHING_STEPS, _LEAST_SMOOTHING_SHARE * epoch)
    window = min(window, epoch)
    trend = _Trend(min(2 / window, 1))
    row_values = sampler.rows.matrix.size / sampler.rows.n_samples + 1
    most = max(min(_MOST_STEPS_TOGETHER, _MOST_VALUES_TOGETHER / (size * row_values)), 1)
    ending = None
    while ending is None and (done := stream.n_steps) < schedule.most_steps:
        count = math.ceil(min(_SHARE_TOGETHER * (done + 1), most, schedule.most_steps - done))
        batch = sampler.draw(count * size).open_once(n_clusters)
        kept = ((done + 1) / (done + 1 + count)) ** _FORGETTING
        # Forgetting must not make a rare cluster look smaller than one row of X.
        stream = replace(
            stream, counts=np.maximum(stream.counts, stream.counts.sum() / sampler.rows.n_samples)
        )
        stream, costs, saving = step(stream, batch, schedule.ratio, sampler.rng, count, kept)
        for cost in costs.reshape(count, size).mean(axis=1).tolist():
            trend.add(cost)
            if trend.count >= window and trend.steps_since_low >= schedule.patience:
                ending = "lack of improvement in inertia"
        step_saving = saving / (count * (1 + _FORGETTING) ** 2)  # as of one step that forgets nothing
        if schedule.tol and step_saving <= schedule.tol * (costs.sum() - costs.max()):
            ending = "small centers change"
        yield Progress(stream, trend.cost, ending)


class _Trend:
    """An exponentially weighted mean, and how long ago it was lowest."""

    def __init__(self, rate: float) -> None:
        self.rate, self.count, self.cost, self.lowest, self.steps_since_low = rate, 0, 0.0, math.inf, 0

    def add(self, cost: float) -> None:
        self.count += 1
        self.cost += (cost - self.cost) * max(self.rate, 2 / (self.count + 1))
        self.steps_since_low += 1
        if self.cost < self.lowest * (1 - _LEAST_IMPROVEMENT):
            self.lowest, self.steps_since_low = self.cost, 0
