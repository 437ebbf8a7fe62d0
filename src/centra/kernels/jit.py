"""The one compile policy.

Kernels run without the GIL and without Numba's reference counting, whose atomic updates would sit in the
hot loops. So a kernel allocates nothing and returns no array: its caller passes outputs and scratch space.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from centra.kernels.cache import KernelCache

_compiled: Any = partial(numba.njit, nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)

if hasattr(os, "register_at_fork"):
    # A child forked while another thread compiles would inherit a lock that nobody releases.
    os.register_at_fork(
        before=global_compiler_lock._lock.acquire,
        after_in_parent=global_compiler_lock._lock.release,
        after_in_child=global_compiler_lock._lock.release,
    )


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that Python calls: compiled on first use and kept on disk."""
    dispatcher = _compiled()(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """A piece of a kernel, merged into each caller."""
    return _compiled(no_cpython_wrapper=True, forceinline=True)(function)


def subroutine(function: Callable[..., Any]) -> Callable[..., Any]:
    """A piece of a kernel that is too long or too rarely run to force into its callers."""
    return _compiled(no_cpython_wrapper=True)(function)


class _FirstCompile(event.Listener):
    def __init__(self, callback: Callable[[], object]) -> None:
        self._pending = [callback]

    def on_start(self, _: event.Event) -> None:
        if self._pending:
            self._pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def on_first_compile(callback: Callable[[], object]) -> Iterator[None]:
    """Call back once if a kernel is missing from the cache, just before the pause that this causes."""
    with event.install_listener("numba:compile", _FirstCompile(callback)):
        yield
