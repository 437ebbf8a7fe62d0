"""A fit's journal on disk, from which a killed run goes on to the result of an unbroken one.

A fit is a fixed series of starts and descents, with a few passes between them. A resumed run goes through
the same series, reading what the journal has in place of computing it.
"""

import hashlib
import json
import os
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra import model_file
from centra.algorithms.lloyd import Descent, OnRound, Round, descend
from centra.algorithms.moving import Rules
from centra.algorithms.seeding.starts import Start
from centra.atomic_file import check_writable
from centra.data.block import Block
from centra.data.dataset import Dataset
from centra.kernels.seeding.draws import digest_rows
from centra.options import Options

SECTION = "checkpoint"
#: A write that takes longer than this many seconds is followed by so many times as long without one.
_SLOW_WRITE, _PAUSE_AFTER_SLOW_WRITE = 0.1, 10
_PROBE_ROWS = 16


def journaled(path: str | os.PathLike[str], data: Dataset, options: Options) -> Options:
    """The same options, with each start and descent going through a journal at `path`."""
    starting, rules = options.starting, options.rules
    identity = {
        "init": starting.name
        if starting.is_random
        else starting.choose(data, options.n_clusters, options.rng),
        "n_clusters": options.n_clusters,
        "n_init": options.restarts,
        "max_iter": options.max_iter,
        "tol": options.tol,
        "empty": "relocate" if rules.relocate else "keep",
        "refine": options.effort,
        "metric": options.metric,
        "size limits": [options.size_min, options.size_max],
    }
    journal = Journal(path, data, identity, options.rng, is_seeded=options.is_seeded)
    options = options.starting_with(journal.starts_of(starting.choose))
    return options._replace(rules=rules._replace(journal=journal))


def _block_digest(block: Block, probe: NDArray) -> int:
    distances = block.distances(probe, np.zeros(block.n_samples, np.int32))
    values, weights = (
        digest_rows(np.array(each).view(np.int64), block.first) for each in (distances, block.weights)
    )
    return values + 3 * weights


def fingerprint(data: Dataset) -> str:
    """Covers each row's place, weight and exact distance from a random point, however the rows are split."""
    rows = data.take(np.arange(_PROBE_ROWS) * data.n_samples // _PROBE_ROWS)
    mix = np.random.default_rng(0).uniform(-1, 1, (2, *rows.shape))
    probe = (rows * mix[0] + np.abs(rows).max() * mix[1]).mean(axis=0, keepdims=True).astype(data.dtype)
    digest = sum(data.map(_block_digest, probe)) % 2**64
    return f"{data.n_samples} x {data.n_features} {data.dtype} {digest:016x}"


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=lambda array: array.tolist()))


class Journal:
    """The steps of one fit. All but the last are finished."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        data: Dataset,
        options: dict[str, Any],
        rng: np.random.Generator,
        *,
        is_seeded: bool,
    ) -> None:
        """Read the journal, if there is one. An unseeded `rng` takes on the state that it began with."""
        check_writable(path)
        self._path, self._next, self._quiet_until = path, 0, 0.0
        self._first_state = _as_json(rng.bit_generator.state)
        self._fit = {
            name: hashlib.sha256(value.data).hexdigest() if isinstance(value, np.ndarray) else _as_json(value)
            for name, value in options.items()
        } | {
            "random_state": self._first_state if is_seeded else None,
            "data or weights": fingerprint(data),
            "version of centra": version("centra"),
        }
        self._steps: list[tuple[NDArray, dict[str, Any]]] = []
        if os.path.exists(path):
            self._read()
            rng.bit_generator.state = self._first_state

    def _read(self) -> None:
        advice = "remove it to start afresh, or name another file"
        try:
            arrays, sections = model_file.read(self._path)
            section = sections[SECTION]
            differing = [name for name, value in self._fit.items() if section["fit"][name] != value]
            self._steps = [(arrays[f"centers_{at}"], step) for at, step in enumerate(section["steps"])]
            self._first_state = section["first_state"]
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"{self._path} is not a centra checkpoint, or is damaged; {advice}") from error
        if differing:
            raise ValueError(
                f"the checkpoint {self._path} is of another fit (with other {', '.join(differing)}); {advice}"
            )

    def _note(self, centers: NDArray, **step: Any) -> None:
        """Set the step in hand, and write the journal."""
        self._steps[self._next :] = [(centers, _as_json(step))]
        began = time.monotonic()
        if began < self._quiet_until and "rounds_before" in step:
            return
        arrays = {f"centers_{at}": centers for at, (centers, _) in enumerate(self._steps)}
        section = {"fit": self._fit, "first_state": self._first_state}
        model_file.write(
            self._path, arrays, {SECTION: section | {"steps": [step for _, step in self._steps]}}
        )
        if (took := time.monotonic() - began) > _SLOW_WRITE:
            self._quiet_until = time.monotonic() + _PAUSE_AFTER_SLOW_WRITE * took

    def starts_of(self, choose: Start) -> Start:
        def start(data: Dataset, n_clusters: int, rng: np.random.Generator) -> NDArray:
            if self._next == len(self._steps):
                self._note(choose(data, n_clusters, rng), state=rng.bit_generator.state)
            centers, step = self._steps[self._next]
            rng.bit_generator.state = step["state"]
            self._next += 1
            return centers

        return start

    def descend(
        self,
        data: Dataset,
        centers: NDArray,
        rules: Rules,
        max_iter: int,
        tol: float,
        on_round: OnRound,
    ) -> Descent:
        """`lloyd.descend`, from as far as the journal got."""
        step: dict[str, Any] = {"rounds_before": 0}
        if self._next < len(self._steps):
            centers, step = self._steps[self._next]
        if (skipped := step.get("rounds_before")) is not None:
            watch = self._watcher(skipped, on_round)
            found = descend(data, centers, rules._replace(journal=None), max_iter - skipped, tol, watch)
            centers = found.centers
            step = {"inertia": found.inertia, "n_iter": found.n_iter + skipped, "converged": found.converged}
            self._note(centers, **step)
        self._next += 1
        return Descent(centers, **step)

    def _watcher(self, skipped: int, on_round: OnRound) -> Callable[[Round], None]:
        """Notes where the round before began.

        A resumed run repeats that round, unseen, so that the next can count the rows that change. It is
        known not to be the last, which the repeat could not tell.
        """
        before: NDArray | None = None

        def watch(each: Round) -> None:
            nonlocal before
            if before is not None:
                self._note(before, rounds_before=skipped + each.number - 2)
            before = each._start
            if on_round is not None and (each.number > 1 or not skipped):
                on_round(replace(each, number=skipped + each.number))

        return watch
