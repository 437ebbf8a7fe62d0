"""One lazily made thread pool for the process, safe for concurrent callers and across `fork`."""

import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, lru_cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 1024  # the pool starts a thread only when none is idle
_VALUES_PER_THREAD = 1 << 15  # fewer do not repay waking it


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="centra")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


@lru_cache(maxsize=1)
def _limited_libraries(n_modules: int) -> list[Any]:
    """The libraries that carry threadpoolctl's limit. The search is slow, so it reruns only after imports."""
    from threadpoolctl import ThreadpoolController

    libraries = ThreadpoolController()
    return libraries.select(user_api="openmp").lib_controllers or libraries.lib_controllers


def default_threads() -> int:
    """The least of OMP_NUM_THREADS, threadpoolctl's limit and the CPUs that the process may use."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    if (setting := os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()).isdecimal():
        limits.append(int(setting))
    if "threadpoolctl" in sys.modules:
        limits += [library.num_threads for library in _limited_libraries(len(sys.modules))]
    return min(limit for limit in limits if limit)


def run_in_lanes(work: Callable[[Item, int], Result], items: Sequence[Item], n_threads: int) -> list[Result]:
    """Map `work(item, lane)`, where no two calls with one lane number overlap.

    The caller's thread is lane 0, so the job ends even if the pool is busy. An error or Ctrl-C drops the
    items not yet begun.
    """
    if n_threads == 1 or len(items) == 1:
        return [work(item, 0) for item in items]
    waiting = deque(enumerate(items))
    results: list[Any] = [None] * len(items)

    def drain(lane: int) -> None:
        try:
            while True:
                try:
                    position, item = waiting.popleft()
                except IndexError:
                    return
                results[position] = work(item, lane)
        finally:
            waiting.clear()

    others: list[Future[None]] = [
        _pool().submit(drain, lane) for lane in range(1, min(n_threads, len(items)))
    ]
    try:
        drain(0)
    except BaseException:
        wait([other for other in others if not other.cancel()], timeout=0.5)
        raise
    for other in others:
        if not other.cancel():
            other.result()
    return results


def run_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], n_threads: int | None = None
) -> list[Result]:
    """Map `work` over the items on the shared pool, keeping their order."""
    return run_in_lanes(lambda item, _: work(item), items, n_threads or default_threads())


def run_in_parts(work: Callable[[int, int], object], count: int, size: int, n_threads: int) -> None:
    """Call `work(first, last)` on parts of `count` items of `size` values, in parallel if they are many."""
    parts = min(n_threads, count * size // _VALUES_PER_THREAD)
    if parts <= 1:
        work(0, count)
    else:
        run_parallel(
            lambda part: work(count * part // parts, count * (part + 1) // parts), range(parts), parts
        )
