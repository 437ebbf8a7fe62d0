"""Blocks on the workers of a Dask cluster.

Each part is one future, built by tasks from the caller's graph, and every question is a fresh task on it.
So the scheduler can rebuild a lost part, and has no history to replay.
"""

import copy
import pickle
from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise
from typing import Any
from uuid import uuid4

import cloudpickle
import dask
import numpy as np
from numpy.typing import NDArray

from centra.data.checks import NO_WEIGHTS, center_dtype, row_dtype
from centra.data.dask.arrays import dask_matrix, dask_weights, lazily, part_edges, pieces_between
from centra.data.dask.part import Asker, Layout, Part, Surveyed, added
from centra.data.dask.scheduler import active_client
from centra.data.dataset import Dataset, Result, Totals, joined
from centra.data.ledger import Ledger
from centra.data.memory.budget import MAPPED_BUDGET
from centra.data.opening import cutters_for
from centra.kernels.seeding.pairs import Pairs

#: The default budget. Dask cannot spill it, and pauses a worker at 80% of its limit.
_SHARE_OF_WORKER = 0.2
#: Sums are added on the workers, this many at a time, until no more than this many are left to fetch.
_FAN_IN = 16


def _ask(part: Part, question: bytes) -> Any:
    method, *args = pickle.loads(question)
    return method(part, *args)


def _question(method: Callable[..., Any], *args: Any) -> bytes:
    """As bytes, which Dask does not search for keys, and from which each task gets arrays of its own."""
    return cloudpickle.dumps((method, *args))


def _distances(data: Dataset, centers: NDArray) -> NDArray:
    return data.nearest(centers)[1]


class DaskDataset(Dataset):
    """Labels and distances come back as lazy arrays, chunked like X; they need no cluster."""

    def __init__(
        self,
        X: Any,
        n_clusters: int,
        sample_weight: Any,
        *,
        unit: bool,
        centers: NDArray | None,
        memory: float | None,
    ) -> None:
        self._matrix = dask_matrix(X)
        self.n_samples, self.n_features = map(int, self._matrix.shape)
        self._weights = dask_weights(sample_weight, self.n_samples)
        self.is_weighted = self._weights is not None
        self.dtype = center_dtype(self._matrix.dtype)
        self._rows_dtype = self.dtype if unit else row_dtype(self._matrix.dtype)
        if centers is not None:
            self.dtype = np.promote_types(self._rows_dtype, centers.dtype)
        self._n_clusters, self._unit, self._given, self._memory = n_clusters, unit, centers, memory
        self._name = uuid4().hex
        self._assigned: NDArray | None = None

    @cached_property
    def _client(self) -> Any:
        return active_client()

    @cached_property
    def _workers(self) -> list[dict[str, Any]]:
        return list(self._client.scheduler_info(n_workers=-1)["workers"].values())

    @cached_property
    def _edges(self) -> list[int]:
        return part_edges(self._matrix, sum(worker["nthreads"] for worker in self._workers) or 1 << 20)

    @cached_property
    def parts(self) -> list[Any]:
        """A future for each part."""
        budgets = [
            _SHARE_OF_WORKER * (worker["memory_limit"] or 0) or MAPPED_BUDGET for worker in self._workers
        ] or [MAPPED_BUDGET]
        memory = sum(budgets) if self._memory is None else self._memory * len(budgets)
        layout = Layout(self._n_clusters, self._unit, self._given is not None, memory / self.n_samples)
        edges = self._edges
        weights: Any = [NO_WEIGHTS] * len(edges)
        if self._weights is not None:
            weights = self._weights.rechunk((tuple(np.diff(edges).tolist()),)).to_delayed()
        build = dask.delayed(partial(Part, layout=layout), name=f"centra-part-{uuid4().hex}")
        pieces = pieces_between(self._matrix, edges)
        return self._client.compute([build(*each) for each in zip(pieces, weights, edges, strict=False)])

    @cached_property
    def _surveyed(self) -> Surveyed:
        leasts, greatests = zip(*self._client.gather(self._on_parts(Part.magnitudes)), strict=True)
        greatest = max(*greatests, 0 if self._given is None else float(np.abs(self._given).max()))
        extremes = NO_WEIGHTS
        if (weights := self._weights) is not None:
            positive = np.where(weights > 0, weights, np.inf)
            extremes = np.array(self._client.compute([positive.min(), weights.max()], sync=True))
        cutters = cutters_for(self.n_samples, min(leasts), greatest, self._rows_dtype, extremes)
        return Surveyed(self.dtype, greatest, cutters)

    @property
    def _asker(self) -> Asker:
        return Asker(self._name, self._surveyed)

    def _submit(self, name: str, questions: list[bytes]) -> list[Any]:
        group = f"centra-{name}-{uuid4().hex}"
        return self._client.map(
            _ask, self.parts, questions, key=[(group, at) for at in range(len(questions))]
        )

    def _on_parts(self, method: Callable[..., Any], *args: Any) -> list[Any]:
        return self._submit(method.__name__, [_question(method, *args)] * len(self.parts))

    def fork(self) -> "DaskDataset":
        _ = self._surveyed  # made now, so that it and the parts are shared
        twin = copy.copy(self)
        twin._name, twin._assigned = uuid4().hex, None
        return twin

    def assign(self, centers: NDArray) -> Totals:
        sums = self._on_parts(Part.assign, self._asker, centers, self._assigned)
        while len(sums) > _FAN_IN:
            groups = [sums[at : at + _FAN_IN] for at in range(0, len(sums), _FAN_IN)]
            sums = [self._client.submit(added, *group, pure=False) for group in groups]
        limbs, sizes, changed = added(*self._client.gather(sums))
        ledger = Ledger(centers.shape, self.dtype, self._surveyed.cutters)
        ledger.add(limbs, sizes)
        ledger.close()
        self._assigned = centers
        return Totals(ledger, changed)

    def map(
        self, operation: Callable[..., Result], *args: Any, labelled_by: NDArray | None = None
    ) -> list[Result]:
        answers = self._client.gather(self._on_parts(Part.map, self._asker, operation, args, labelled_by))
        return [result for answer in answers for result in answer]

    def within(self, points: NDArray, limits: NDArray) -> Pairs:
        questions = [
            _question(Part.within, self._asker, points, limits[first:last])
            for first, last in pairwise(self._edges)
        ]
        found = self._client.gather(self._submit("within", questions))
        return joined([Pairs(*map(np.array, pairs)) for pairs in found])  # Dask may deliver them read-only

    def labels(self, centers: NDArray) -> Any:
        return lazily(self._matrix, Dataset.labels, centers, self._unit, np.empty(0, np.int32))

    def nearest(self, centers: NDArray) -> Any:
        return self.labels(centers), lazily(self._matrix, _distances, centers, self._unit, np.empty(0))

    def transform(self, centers: NDArray) -> Any:
        blank = np.empty((0, len(centers)), self.dtype)
        return lazily(self._matrix, Dataset.transform, centers, self._unit, blank)
