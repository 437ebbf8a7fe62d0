"""Compiled kernels on disk.

Numba's own cache fails on a read-only install, misses changes to a callee in another file, and keeps an
index that two processes can corrupt. Here each file is named by everything that its code depends on and
appears by an atomic rename, so there is no index and nothing can be stale.
"""

import hashlib
import os
import pickle
import re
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
def _source_digest(module: str) -> str:
    """Covers a kernel module's source and that of every kernel module that it imports."""
    source = (Path(__file__).parents[2] / f"{module.replace('.', '/')}.py").read_text("utf-8")
    imported = re.findall(r"^from (centra\.kernels\.[\w.]+) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_source_digest, imported)]).encode()).hexdigest()


def folder() -> Path:
    return Path(os.environ.get("CENTRA_CACHE_DIR") or user_cache_dir("centra", appauthor=False))


class KernelCache(NullCache):
    """One function's compiled forms. A file that cannot be read or written only costs a compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__.removeprefix('centra.kernels.')}.{function.__qualname__}"
        # Read now: after an upgrade on disk, the sources would no longer be the code that is running.
        self._source = _source_digest(function.__module__)

    def _path(self, signature: Any, context: Any) -> Path:
        key = (
            f"{self._source} {numba.__version__} {sys.version} {signature} {context.codegen().magic_tuple()}"
        )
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

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        path, payload = self._path(signature, result.target_context), dumps(result._reduce())
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                draft = Path(scratch) / path.name
                draft.write_bytes(hashlib.sha256(payload).digest() + payload)
                draft.replace(path)
