"""Several matrices read as one, without joining them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Shards:
    """Matrices of one width, one below the other: memory maps, or a worker's chunks of a Dask array."""

    ndim = 2

    def __init__(self, pieces: Sequence[NDArray], dtype: np.dtype | None = None) -> None:
        self.pieces = pieces
        self.dtype = dtype or np.result_type(*{piece.dtype for piece in pieces})
        self._starts = np.cumsum([0] + [len(piece) for piece in pieces])
        self.shape = int(self._starts[-1]), pieces[0].shape[1]
        self.size = math.prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray:
        return np.concatenate(self.pieces, dtype=dtype or self.dtype, casting="unsafe")

    @property
    def T(self) -> Iterator[NDArray]:
        return (self[:, column] for column in range(self.shape[1]))

    def __getitem__(self, rows: Any) -> Any:
        """A run of rows without a copy; or a copy of a row, of rows by number, or of `[rows, column]`."""
        if isinstance(rows, slice):
            return self._run(*rows.indices(len(self))[:2])
        if isinstance(rows, tuple):
            column = Shards([piece[:, rows[1], None] for piece in self.pieces], self.dtype)
            return np.asarray(column[rows[0]])[..., 0]
        if np.ndim(rows) == 0:
            return self[np.array([rows])][0]
        taken, owners = np.empty((len(rows), self.shape[1]), self.dtype), self._owner(rows)
        for owner in np.unique(owners):
            taken[owners == owner] = self.pieces[owner][rows[owners == owner] - self._starts[owner]]
        return taken

    def _owner(self, rows: Any) -> Any:
        return self._starts.searchsorted(rows, "right") - 1

    def _run(self, first: int, last: int) -> "NDArray | Shards":
        pieces = [
            self.pieces[at][max(first - self._starts[at], 0) : last - self._starts[at]]
            for at in range(self._owner(first), self._owner(last - 1) + 1)
        ]
        return pieces[0] if len(pieces) == 1 and pieces[0].dtype == self.dtype else Shards(pieces, self.dtype)
