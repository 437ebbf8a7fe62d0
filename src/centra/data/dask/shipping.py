"""Getting this process's rows to a cluster's workers."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.dataset import ROW_RUN
from centra.data.dense.shards import Shards
from centra.data.memory.scratch import reporting_no_room, tiles

_CHUNK_BYTES = 128e6
#: Up to this size, rows travel in the task graph. The scheduler keeps that, and warns of a larger one.
_MOST_BYTES_IN_GRAPH = 8e6


class _File(NamedTuple):
    """A C-ordered matrix in a file."""

    path: str
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype

    def rows(self, first: int, last: int, dtype: np.dtype) -> NDArray:
        mapped = np.memmap(self.path, self.dtype, "r", self.offset, self.shape)
        return np.asarray(mapped[first:last], dtype)


def _own_file(rows: NDArray) -> _File | None:
    """The named file that these rows are the whole of, if any."""
    whole: Any = rows
    while isinstance(whole.base, np.ndarray):
        whole = whole.base
    if getattr(whole, "filename", None) is None or whole.nbytes != rows.nbytes or not rows.flags.c_contiguous:
        return None
    return _File(os.fspath(whole.filename), whole.offset, rows.shape, rows.dtype)


def _stamps(paths: list[str]) -> list[tuple[int, int] | None]:
    found = (os.stat(path) if os.access(path, os.R_OK) else None for path in paths)
    return [each and (each.st_size, int(each.st_mtime)) for each in found]


def _all_see(client: Any, files: list[_File]) -> bool:
    paths = [file.path for file in files]
    return all(stamps == _stamps(paths) for stamps in client.run(_stamps, paths).values())


def _copied(rows: Any, path: Path) -> _File:
    with reporting_no_room(), path.open("wb") as file:
        for _, tile in tiles(rows):
            file.write(tile.astype(rows.dtype, copy=False).tobytes())
    return _File(str(path), 0, rows.shape, rows.dtype)


@contextmanager
def on_workers(rows: Any, client: Any) -> Iterator[Any]:
    """The rows as a Dask array. Workers map large ones from their own files, or from a temporary copy."""
    import dask
    import dask.array as da

    n_bytes, n_threads = rows.size * rows.dtype.itemsize, sum(client.nthreads().values())
    step = -(-int(len(rows) * min(1 / n_threads, _CHUNK_BYTES / n_bytes) + 1) // ROW_RUN) * ROW_RUN
    if n_bytes <= _MOST_BYTES_IN_GRAPH:
        yield da.from_array(np.array(rows), chunks=(step, -1), name=False)
        return
    pieces = rows.pieces if isinstance(rows, Shards) else [rows]
    files = [file for file in map(_own_file, pieces) if file is not None]
    with tempfile.TemporaryDirectory(prefix="centra-") as folder:
        if len(files) < len(pieces) or not _all_see(client, files):
            files = [_copied(rows, Path(folder) / "rows")]
            if not _all_see(client, files):
                raise ValueError(
                    f"the workers cannot read {files[0].path}; set TMPDIR to a folder that they share with "
                    "this machine, and run them as the same user"
                )
        yield da.concatenate(
            [
                da.from_delayed(
                    dask.delayed(file.rows)(first, first + step, rows.dtype),
                    (min(step, file.shape[0] - first), rows.shape[1]),
                    rows.dtype,
                )
                for file in files
                for first in range(0, file.shape[0], step)
            ]
        )
