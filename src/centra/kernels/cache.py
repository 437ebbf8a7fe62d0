"""Compiled kernels on disk.

Numba's own cache fails on a read-only install, misses changes to a callee in another file, and keeps an
index that two processes can corrupt. Here each file is named by everything that its code depends on and
appears by an atomic rename, so there is no index and nothing can be stale.
"""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

_DIGEST_SIZE = hashlib.sha256().digest_size


@cache
def _sources_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources + f"{numba.__version__} {sys.version}".encode()).hexdigest()[:16]


def folder() -> Path:
    root = os.environ.get("CENTRA_CACHE_DIR") or user_cache_dir("centra", appauthor=False)
    return Path(root) / _sources_digest()


class KernelCache(NullCache):
    """One function's compiled forms. A file that cannot be read or written only costs a compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def _path(self, signature: Any, context: Any) -> Path:
        key = f"{signature} {context.codegen().magic_tuple()}"
        return folder() / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        try:
            stored = self._path(signature, context).read_bytes()
        except OSError:
            return None
        digest, payload = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
        if hashlib.sha256(payload).digest() != digest:
            return None
        # All that loading needs. Numba would refresh the whole context, which imports SciPy.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: CompileResult) -> None:
        if result.library.has_dynamic_globals:
            return
        path, payload = self._path(signature, result.target_context), dumps(result._reduce())
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                draft = Path(scratch) / path.name
                draft.write_bytes(hashlib.sha256(payload).digest() + payload)
                draft.replace(path)
