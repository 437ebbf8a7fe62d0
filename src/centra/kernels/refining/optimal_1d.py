"""The best cuts of sorted values when each cluster costs a fixed penalty on top of its inertia."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel
from centra.kernels.refining.spans import Piece, Spans, span


class Prefixes(NamedTuple):
    """The best clustering of the first 0, 1, ... n values."""

    inertias: NDArray  #: without the penalties, which could swamp it
    counts: NDArray  #: of clusters
    last_cuts: NDArray


class Queue(NamedTuple):
    """The cuts that may yet be the last of a longer prefix, and the first prefix that each is best for."""

    cuts: NDArray
    reigns: NDArray


@inline
def _takeover(spans: Spans, cut: int, between: Piece, lead: float, low: int, hint: int) -> int:
    """The first prefix after `low` for which `cut` beats an earlier cut; n + 1 if there is none.

    The earlier cut has a `lead`, but must join the piece `between` them, whose mean is measured from
    `cut`, to the last cluster. That costs more as the prefix grows. The search gallops from `hint`.
    """
    high, step = len(spans.values) + 1, 1
    probe = min(max(hint, low + 1), high - 1)
    while high - low > 1:
        weight, mean, _ = span(spans, cut, probe)
        gap = mean - between[1]
        if gap * gap * (between[0] * (weight / (weight + between[0]))) > lead:
            high, probe = probe, probe - step
        else:
            low, probe = probe, probe + step
        step *= 2
        if not low < probe < high:
            probe = (low + high) >> 1
    return high


@kernel
def extend_prefixes(
    spans: Spans, penalty: float, best: Prefixes, queue: Queue, front: int, back: int, first: int, last: int
) -> tuple[int, int]:
    """Solve prefixes first..last, given those before; return the queue's new front and back.

    Inertia obeys the quadrangle inequality, so a later cut that once beats an earlier one does so for good.
    """
    values, inertias, counts = spans.values, best.inertias, best.counts
    reign = first
    for cut in range(first, last):
        if front < back and queue.reigns[front + 1] <= cut:
            front += 1
        before = best.last_cuts[cut] = np.int64(queue.cuts[front])
        inertias[cut] = inertias[before] + span(spans, before, cut)[2]
        counts[cut] = counts[before] + 1
        while cut < len(values):
            rival, low = np.int64(queue.cuts[back]), max(queue.reigns[back] - 1, cut)
            weight, mean, inertia = span(spans, rival, cut)
            mean -= values[cut] - values[rival]
            lead = (inertias[cut] - inertias[rival] - inertia) + penalty * (counts[cut] - counts[rival])
            reign = _takeover(spans, cut, (weight, mean, inertia), lead, low, reign)
            if reign == low + 1 and back > front:
                back -= 1
                continue
            if reign <= len(values):
                back += 1
                queue.cuts[back], queue.reigns[back] = cut, reign
            break
    return front, back


@kernel
def trace_cuts(best: Prefixes, cuts: NDArray) -> None:
    """Write the cuts of the whole, from 0 to n."""
    at = len(best.counts) - 1
    for cluster in range(len(cuts) - 1, -1, -1):
        cuts[cluster], at = at, best.last_cuts[at]
