"""The exact optimum for one feature, where each cluster is a run of the sorted values.

The least inertia is convex in the number of clusters. So instead of fixing that number, each cluster is
charged a penalty, which is tuned until k clusters come out. A try takes the same time for any k.
A coarse version of the problem first gives a penalty to start from, and rules out most places for a cut.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.threads import default_threads, run_in_parts
from centra.kernels.refining.optimal_1d import Prefixes, Queue, extend_prefixes, trace_cuts
from centra.kernels.refining.spans import BUNDLE, Spans, fill_bridges, fill_bundles, measure_runs, weigh_bins

#: Prefixes solved between two chances for Ctrl-C.
_PREFIXES_AT_ONCE = 1 << 17
#: Values in a bin of the coarse problem, and the bins for each cluster below which it rules little out.
_BIN, _BINS_A_CLUSTER = 128, 4
#: Far more than the relative rounding error of a bound, and a size that counts for nothing in one.
_ROUNDING, _TINY = 1e-9, 1e-300


class _Split(NamedTuple):
    """The best clustering under some penalty."""

    cuts: NDArray  #: from 0 to n
    inertia: float
    penalty: float

    @property
    def size(self) -> int:
        return len(self.cuts) - 1


def optimal_centers(
    values: NDArray, weights: NDArray, n_clusters: int, n_threads: int | None = None
) -> NDArray:
    """The rising float64 centres, (n_clusters, 1), with the least inertia.

    `weights` is empty when all are 1. If too few values are distinct, the last centre repeats.
    """
    values = values.reshape(-1)
    if len(weights):
        values, weights = values[weights > 0], weights[weights > 0]
    if len(weights):
        order = np.argsort(values)
        values, weights = values[order], weights[order]
    else:
        values, weights = np.sort(values), np.empty(0)
    values, n_threads = values.astype(np.float64, copy=False), n_threads or default_threads()
    is_edge = np.concatenate([[True], values[1:] != values[:-1], [True]])
    n_distinct, penalty = np.count_nonzero(is_edge) - 1, None
    if n_distinct <= n_clusters:
        return values[is_edge[:-1]].take(np.arange(n_clusters), mode="clip")[:, None]
    if n_distinct > _BIN * _BINS_A_CLUSTER * n_clusters:
        penalty = _rule_out_edges(values, weights, is_edge, n_clusters, n_threads)
    edges = np.flatnonzero(is_edge)
    totals, above, _ = _bins(values, weights, edges)
    spans = _spans(values[edges[:-1]], above, totals, n_threads)
    cuts = _search(spans, n_clusters, penalty).cuts
    return (spans.values[cuts[:-1]] + _runs(spans, cuts)[:, 1])[:, None]


def _rule_out_edges(
    values: NDArray, weights: NDArray, is_edge: NDArray, n_clusters: int, n_threads: int
) -> float | None:
    """Clear `is_edge` inside the bins where the optimum cannot cut; return a penalty to start from.

    The best clustering of whole bins bounds the optimum from above. For a bound from below, each bin's
    weight is moved out to its two ends, keeping its mean. A value's cost is x² less a convex function of
    x, so for any centres that adds no more to the inertia than to the sum of squares.
    """
    marks = values[::_BIN], np.linspace(values[0], values[-1], len(values) // _BIN)
    edges = np.union1d(np.searchsorted(values, np.concatenate(marks)), len(values))
    if len(edges) <= n_clusters + 1:
        return None
    totals, above, below = _bins(values, weights, edges)
    coarse = _search(_spans(values[edges[:-1]], above, totals, n_threads), n_clusters, None)
    ceiling = coarse.inertia + (totals * above * below).sum() + coarse.penalty * n_clusters

    ends = values[np.column_stack([edges[:-1], edges[1:] - 1])].ravel()
    pulls = np.column_stack([below, above]) + _TINY  # a bin of one value gets two equal halves
    masses = np.maximum(pulls / pulls.sum(axis=1, keepdims=True) * totals[:, None], _TINY).ravel()
    before = _least_costs(ends, masses, coarse.penalty)
    after = _least_costs(-ends[::-1], masses[::-1].copy(), coarse.penalty)[::-1]
    is_edge[:-1] &= np.repeat((before + after)[1::2] <= ceiling * (1 + _ROUNDING), np.diff(edges))
    is_edge[edges] = True
    return coarse.penalty


def _least_costs(values: NDArray, weights: NDArray, penalty: float) -> NDArray:
    """For each prefix, the least inertia plus penalties."""
    best = _solved(_spans(values, np.zeros(len(values)), weights, 1), penalty)
    return best.inertias + penalty * best.counts


def _bins(values: NDArray, weights: NDArray, edges: NDArray) -> NDArray:
    bins = np.empty((3, len(edges) - 1))
    weigh_bins(values, weights, edges, bins)
    return bins


def _spans(values: NDArray, offsets: NDArray, weights: NDArray, n_threads: int) -> Spans:
    n_bundles = -(-len(values) // BUNDLE)
    n_levels = (n_bundles - 1).bit_length()
    heads, tails = np.empty((2, len(values), 3))
    levels = np.frexp(np.arange(1 << n_levels))[1] - 1
    spans = Spans(values, offsets, weights, heads, tails, np.empty((n_levels, n_bundles, 3)), levels)
    run_in_parts(partial(fill_bundles, spans), n_bundles, BUNDLE, n_threads)
    fill_bridges(spans)
    return spans


def _runs(spans: Spans, cuts: NDArray) -> NDArray:
    """The weight, the mean less the first value, and the inertia of the runs between the cuts."""
    runs = np.empty((len(cuts) - 1, 3))
    measure_runs(spans, cuts, runs)
    return runs


def _solved(spans: Spans, penalty: float) -> Prefixes:
    n_prefixes = len(spans.values) + 1
    counts, last_cuts, cuts, reigns = np.zeros((4, n_prefixes), np.int32)
    best, queue = Prefixes(np.zeros(n_prefixes), counts, last_cuts), Queue(cuts, reigns)
    ends = 0, 0
    for first in range(1, n_prefixes, _PREFIXES_AT_ONCE):
        last = min(first + _PREFIXES_AT_ONCE, n_prefixes)
        ends = extend_prefixes(spans, penalty, best, queue, *ends, first, last)
    return best


def _split(spans: Spans, penalty: float) -> _Split:
    best = _solved(spans, penalty)
    cuts = np.empty(best.counts[-1] + 1, np.int64)
    trace_cuts(best, cuts)
    return _Split(cuts, float(best.inertias[-1]), penalty)


def _search(spans: Spans, n_clusters: int, penalty: float | None) -> _Split:
    """The best `n_clusters` runs of more values than that, trying `penalty` first."""
    ends = np.array([0, len(spans.values)])
    fewer = _Split(ends, float(_runs(spans, ends)[0, 2]), math.inf)
    more = _Split(np.arange(ends[1] + 1), 0.0, 0.0)
    if n_clusters == 1:
        return fewer._replace(penalty=fewer.inertia)
    # On smooth data the inertia falls as 1 / k², so the penalty that gives k clusters falls as 1 / k³.
    penalty, is_break_even = penalty or 4 * fewer.inertia / n_clusters**3, False
    while (found := _split(spans, penalty)).size != n_clusters:
        is_new = fewer.size < found.size < more.size
        if is_break_even and not is_new:
            return _spliced(fewer, more, n_clusters, penalty)
        if is_new:
            fewer, more = (found, more) if found.size < n_clusters else (fewer, found)
        penalty *= (found.size / n_clusters) ** 3
        # Where the two sides break even, the best clustering either lies between them or ties with both.
        if is_break_even := not (is_new and more.penalty < penalty < fewer.penalty):
            penalty = (fewer.inertia - more.inertia) / (more.size - fewer.size)
    return found


def _spliced(fewer: _Split, more: _Split, n_clusters: int, penalty: float) -> _Split:
    """Clusterings that tie under `penalty` can trade ends where one's cluster lies inside the other's."""
    extra = n_clusters - fewer.size
    at = int(np.argmax(more.cuts[extra + 1 : n_clusters + 1] <= fewer.cuts[1:]))
    cuts = np.concatenate([more.cuts[: at + extra + 1], fewer.cuts[at + 1 :]])
    return _Split(cuts, fewer.inertia - extra * penalty, penalty)
