"""The memory that blocks may keep between operations. It changes the speed, never a result."""

import mmap
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from centra.data.checks import center_dtype, row_dtype
from centra.data.dense.conversion import is_readable
from centra.data.dense.shards import Shards

#: The default for a memory map, whose owner has chosen not to hold the data. No default is less.
MAPPED_BUDGET = 256e6
#: The default for an array in memory, as a share of the machine's.
_SHARE_OF_MACHINE = 0.25
#: Bytes a row that no budget can save: its label, the label in the sums, and the one returned.
_LABEL_BYTES = 12
#: A row's packed copy and bounds take at most a float32 copy's bytes and this many more.
_MOST_EXTRA_BYTES = 112
_WORTH_OWN_PAGES = 1 << 17  # bytes
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_SIZE = re.compile(r"(\d+\.?\d*) ?(?:([kmgt])(i?))?b?", re.IGNORECASE)


def checked_memory(memory: Any) -> float | None:
    """Bytes, from a number or from text such as "500MB" or "2 GiB"."""
    if memory is None:
        return None
    if isinstance(memory, str) and (size := _SIZE.fullmatch(memory.strip())):
        return float(size[1]) * (1024 if size[3] else 1000) ** " kmgt".index((size[2] or " ").lower())
    if isinstance(memory, Real) and not isinstance(memory, bool) and float(memory) >= 0:
        return float(memory)
    raise ValueError(f'memory must be a number of bytes or a size such as "500MB", not {memory!r}')


@cache
def machine_memory() -> float:
    """The bytes that this machine or its container has, or 0 where the system does not say."""
    limits = []
    with suppress(AttributeError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):
        limits.append(int(_CONTAINER_LIMIT.read_text()))
    return min(limits, default=0)


def is_mapped(rows: Any) -> bool:
    if isinstance(rows, Shards):
        return any(map(is_mapped, rows.pieces))
    while isinstance(rows, np.ndarray):
        rows = rows.base
    return isinstance(rows, mmap.mmap)


def bytes_a_row(matrix: Any, memory: float | None, unit: bool) -> float | None:
    """What the budget leaves for each row's copies and bounds, or None if there is room for all of them."""
    n_samples, n_features = matrix.shape
    most = n_samples * (_LABEL_BYTES + _MOST_EXTRA_BYTES + 4 * n_features)
    if memory is None and most + 8 * matrix.size <= MAPPED_BUDGET:
        return None
    if unit or not is_readable(matrix):
        most += matrix.size * (center_dtype if unit else row_dtype)(matrix.dtype).itemsize
    if memory is None:
        memory = max(MAPPED_BUDGET, 0 if is_mapped(matrix) else _SHARE_OF_MACHINE * machine_memory())
    return None if most <= memory else max(memory / n_samples - _LABEL_BYTES, 0)


def size_of(cached: Any) -> int:
    """The bytes in an array, or in nested tuples of them."""
    if isinstance(cached, tuple):
        return sum(map(size_of, cached))
    return cached.nbytes if isinstance(cached, np.ndarray) else 0


def in_own_pages(cached: Any) -> Any:
    """The same nested tuples, with each large array moved to pages that the system gets back when it goes.

    In the heap, the holes that it leaves would still count as the process's memory.
    """
    if isinstance(cached, tuple):
        return getattr(type(cached), "_make", tuple)(map(in_own_pages, cached))
    if size_of(cached) < _WORTH_OWN_PAGES or is_mapped(cached):
        return cached
    moved = np.ndarray(cached.shape, cached.dtype, mmap.mmap(-1, cached.nbytes, access=mmap.ACCESS_COPY))
    moved[...] = cached
    moved.flags.writeable = cached.flags.writeable
    return moved


class Ration(NamedTuple):
    """One block's part in a budget.

    Each kind of cache is kept by all blocks before any keeps the next kind, and the kind that does not fit
    whole is kept by the first blocks. So a block can decide alone, from its own sizes and its position.
    """

    room: float  #: bytes, if every block took the same for each row
    position: float  #: the share of all rows that lie in this block or before it

    def kinds_kept(self, sizes: Sequence[int]) -> int:
        """How many to keep of the caches with these sizes, the most useful first."""
        room = self.room
        for kept, size in enumerate(sizes):
            if size * self.position > room:
                return kept
            room -= size
        return len(sizes)
