"""Bisecting k-means (Steinbach, Karypis and Kumar 2000): split one cluster in two until there are k."""

import heapq
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.lloyd import Round, descend, lloyd, until_settled
from centra.algorithms.moving import Rules
from centra.data.block import Block
from centra.data.dataset import Dataset, row_costs
from centra.data.selection import Room, Sampler, Selection

#: The sample that takes a large cluster's early rounds. Its own noise would swamp a finer tolerance.
_PILOT_ROWS, _PILOT_TOL = 1024, 1e-3
#: With fewer rows or values, a round on all of them costs little more than one on the sample.
_FEWEST_PILOTED_ROWS, _FEWEST_PILOTED_VALUES = 3 * _PILOT_ROWS, 1 << 16
#: In many dimensions, rows near the dividing plane go on changing sides for little gain. A looser
#: tolerance there halves the rounds and adds about 0.2% to the inertia.
_MANY_FEATURES, _LOOSENING = 100, 10


class Split(NamedTuple):
    poles: NDArray  #: two points; each row belongs to the nearer
    sides: NDArray  #: 0 or 1 for each row
    means: NDArray  #: of the two sides
    inertias: NDArray  #: about those means; infinite for a side with no weight


def two_means(
    part: Selection, data: Dataset, start: NDArray, max_iter: int, tol: float, rng: np.random.Generator
) -> Split:
    """Lloyd on all the rows. On many, a sample first brings the centres near, which saves most rounds."""
    if data.n_samples >= max(_FEWEST_PILOTED_ROWS, _FEWEST_PILOTED_VALUES / data.n_features):
        sample = Sampler(part, rng).draw(_PILOT_ROWS).open(2)
        # A centre on a small distant group, which the sample may have missed, must stay there.
        start = _last_round(sample, start, Rules(relocate=False), max_iter, _PILOT_TOL)._move.centers
    tol *= _LOOSENING if data.n_features >= _MANY_FEATURES else 1
    last = _last_round(data, start, Rules(), max_iter, tol)
    poles = last._move.centers if len(last._move.relocated_rows) else last._start
    ledger, sides = data.assign(poles).ledger, data.labels(poles)
    means = ledger.means.copy()
    inertias = np.bincount(sides, np.concatenate(data.map(row_costs, means)), minlength=2)
    return Split(poles, sides, means, np.where(ledger.weights > 0, inertias, np.inf))


def _last_round(data: Dataset, start: NDArray, rules: Rules, max_iter: int, tol: float) -> Round:
    """Unlike `descend`, this leaves the rows labelled as in that round, and so saves two passes."""
    ((last, _),) = deque(islice(until_settled(data, lloyd(data, start, rules), tol), max_iter), maxlen=1)
    return last


#: Splits the given rows, which come both as they were passed and opened.
Halve = Callable[[Selection, Dataset], Split]


class Tree(NamedTuple):
    """Node 0 is the root. A row goes down to the child with the nearer pole, or on a tie to the first."""

    poles: NDArray  #: (nodes, n_features)
    children: NDArray  #: (2, nodes); a leaf is its own child
    labels: NDArray  #: (nodes,) of the leaves, numbered from left to right

    def predict(self, data: Dataset) -> NDArray:
        """The leaf of each row."""
        poles = self.poles.astype(data.dtype, copy=False)
        return self.labels[np.concatenate(data.map(_leaves, poles, self.children))]


def _leaves(block: Block, poles: NDArray, children: NDArray) -> NDArray:
    nodes = np.zeros(block.n_samples, np.int32)
    while True:
        first, second = children[0].take(nodes), children[1].take(nodes)
        if np.array_equal(first, second):
            return nodes
        nodes = np.where(block.distances(poles, second) < block.distances(poles, first), second, first)


@dataclass
class _Node:
    pole: NDArray
    mean: NDArray
    inertia: float
    members: NDArray  #: the numbers of its rows, until it is split
    children: tuple[int, int] | None = None


class Bisection(NamedTuple):
    tree: Tree
    centers: NDArray  #: the means of the leaves; fewer than were asked for if none could be split further
    labels: NDArray
    inertia: float


def bisect(rows: Selection, n_clusters: int, halve: Halve, *, by_size: bool) -> Bisection:
    """Always split the leaf with the most inertia or, `by_size`, with the most rows."""
    part, data = rows, rows.open(2)
    first_row = data.take(np.zeros(1, np.int64))
    nodes = [_Node(first_row[0], first_row[0], np.inf, np.arange(rows.n_samples))]
    waiting, room = [(0.0, 0)], Room()
    while waiting and len(nodes) < 2 * n_clusters - 1:
        node = nodes[heapq.heappop(waiting)[1]]
        if node is not nodes[0]:
            part = rows.pick(node.members, room)
            data = part.open(2)
        split = halve(part, data)
        if split.inertias.max() == np.inf:
            continue
        for side in (0, 1):
            members, inertia = node.members.compress(split.sides == side), float(split.inertias[side])
            if inertia > 0:
                heapq.heappush(waiting, (-len(members) if by_size else -inertia, len(nodes)))
            nodes.append(_Node(split.poles[side], split.means[side], inertia, members))
        node.children, node.members = (len(nodes) - 2, len(nodes) - 1), np.empty(0, np.int64)
    if len(nodes) == 1:
        whole = descend(data, first_row, Rules(), 1, 0.0)
        nodes[0].mean, nodes[0].inertia = whole.centers[0], whole.inertia
    return _flattened(nodes, rows.n_samples)


def _flattened(nodes: list[_Node], n_samples: int) -> Bisection:
    leaves, pending = [], [0]
    while pending:
        number = pending.pop()
        if (children := nodes[number].children) is None:
            leaves.append(number)
        else:
            pending += reversed(children)
    labels, leaf_labels = np.empty(n_samples, np.int32), np.full(len(nodes), -1, np.int32)
    for label, number in enumerate(leaves):
        labels[nodes[number].members] = leaf_labels[number] = label
    pairs = [node.children or (number, number) for number, node in enumerate(nodes)]
    tree = Tree(np.array([node.pole for node in nodes]), np.array(pairs, np.int32).T.copy(), leaf_labels)
    centers = np.array([nodes[number].mean for number in leaves])
    return Bisection(tree, centers, labels, math.fsum(nodes[number].inertia for number in leaves))
