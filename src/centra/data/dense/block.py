"""A block of a dense array."""

from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from centra.data.block import Block
from centra.data.checks import checked_magnitudes, read_only, row_dtype
from centra.data.dense.conversion import converted, is_readable
from centra.data.dense.sphere import unit_rows
from centra.data.memory.alignment import aligned, in_columns
from centra.data.memory.budget import Ration, in_own_pages, size_of
from centra.data.memory.slab import Slab
from centra.kernels.distance import distances_to_own
from centra.kernels.sums import Sums, book_moves
from centra.kernels.transform import WIDTH, all_distances

Packed = TypeVar("Packed")


class DenseBlock(Block):
    """Rows of any real dtype and memory order. They are converted only if the kernels cannot read them."""

    ration: Ration | None = None  #: set where the memory budget cannot hold all that blocks would keep
    slab: Slab | None = None  #: set where it can, and there are several blocks

    def __init__(self, source: NDArray, first: int, weights: NDArray, *, unit: bool, keep: bool) -> None:
        super().__init__(first, len(source), weights)
        self.source = source
        self.unit = unit  #: whether rows are scaled to length 1
        self.keep = keep  #: whether copies and bounds outlive an operation
        self._copies: dict[str, Any] = {}  # shared with forks

    def _converted(self, source: NDArray, numbers: Any) -> NDArray:
        return unit_rows(source, numbers) if self.unit else converted(source, row_dtype(source.dtype))

    @property
    def rows(self) -> NDArray:
        """The rows as the kernels read them: C-ordered float32 or float64."""
        if (rows := self._copies.get("rows")) is None:
            numbers = range(self.first, self.first + self.n_samples)
            rows = self._copies["rows"] = read_only(self._converted(self.source, numbers))
        return rows

    def packed(self, packing: Hashable, pack: Callable[[Self], Packed]) -> Packed:
        """The rows as a screen wants them. Only the latest packing is kept."""
        kept, packed = self._copies.get("packed", (None, None))
        if kept != packing:
            packed = pack(self)
            self._copies["packed"] = packing, packed
        return packed

    def unpack(self) -> None:
        self._copies.pop("packed", None)

    def room(self, shape: tuple[int, ...], dtype: DTypeLike, rows_each: int = 1) -> NDArray:
        """An empty array for the bulk of a packing, with an item for every `rows_each` rows."""
        return (
            aligned(shape, dtype)
            if self.slab is None
            else self.slab.part(self.first, shape, dtype, rows_each)
        )

    def rest(self) -> None:
        if not self.keep:
            self._copies.clear()
            self.notes = None
        elif self.ration is not None:
            self._keep_within(self.ration)

    def _keep_within(self, ration: Ration) -> None:
        """Bounds save the most time for their size, then the packed copy, then converted rows."""
        rows = self._copies.pop("rows", None)
        is_copy = self.unit or not is_readable(self.source)
        caches = self.notes, self._copies.pop("packed", None), rows if is_copy else None
        # What this operation did without still needs its room.
        sizes = list(map(max, map(size_of, caches), self._copies.get("sizes", (0, 0, 0))))
        kept = in_own_pages(caches[: ration.kinds_kept(sizes)])
        self.notes = kept[0] if kept else None
        copies = zip(("packed", "rows"), kept[1:], strict=False)
        self._copies.update({name: copy for name, copy in copies if copy is not None}, sizes=sizes)

    def make_room(self) -> None:
        if self.ration is not None:
            self.notes = None
            for name in ("packed", "rows"):
                self._copies.pop(name, None)

    def fork(self) -> Self:
        if self.ration is not None:
            self.notes = None  # the fork takes over the room for bounds
        return super().fork()

    def magnitudes(self) -> tuple[float, float]:
        return checked_magnitudes(self.rows, self.first)

    def take(self, indices: NDArray) -> NDArray:
        return self._converted(self.source[indices], self.first + indices)

    def box(self) -> NDArray:
        return np.array([self.rows.min(axis=0), self.rows.max(axis=0)])

    def distances(self, centers: NDArray, labels: NDArray) -> NDArray:
        out = np.empty(self.n_samples)
        distances_to_own(self.rows, centers, labels, out)
        return out

    def transform(self, centers: NDArray, out: NDArray) -> None:
        all_distances(self.rows, centers, in_columns(centers, WIDTH, centers.dtype), out)

    def _book_moves(self, booked: NDArray, sums: Sums) -> int:
        return book_moves(self.rows, self.weights, self.labels, booked, sums)
