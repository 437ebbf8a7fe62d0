"""Blocks in this process, worked on by its threads."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Block, Screen
from centra.data.dataset import Dataset, Result, Totals, joined
from centra.data.ledger import Ledger
from centra.data.threads import run_in_lanes
from centra.kernels.seeding.pairs import Pairs


class Plan(Protocol):
    """Which screens suit some blocks."""

    def screen(self, centers: NDArray, *, follow: bool) -> Screen:
        """A screen for these centres; `follow` says that they will move from round to round."""

    def fits(self, centers: NDArray) -> bool:
        """Whether a screen of this plan can move to these centres."""


class LocalDataset(Dataset):
    def __init__(
        self,
        blocks: Sequence[Block],
        n_features: int,
        dtype: np.dtype,
        cutters: NDArray,
        plan: Plan,
        n_threads: int,
    ) -> None:
        self.blocks, self.n_features, self.dtype = blocks, n_features, dtype
        self.n_samples = sum(block.n_samples for block in blocks)
        self.is_weighted = len(blocks[0].weights) > 0
        self.cutters, self.plan, self.n_threads = cutters, plan, min(n_threads, len(blocks))
        self._screen: Screen | None = None
        self._ledger: Ledger | None = None
        self._summed: NDArray | None = None  # the centres that the ledger is up to date with

    def fork(self) -> "LocalDataset":
        twin = copy.copy(self)
        twin.blocks = [block.fork() for block in self.blocks]
        twin._screen = twin._ledger = None
        return twin

    def _visit(self, work: Callable[[Block, int], Result]) -> list[Result]:
        def visit(block: Block, lane: int) -> Result:
            result = work(block, lane)
            block.rest()
            return result

        return run_in_lanes(visit, self.blocks, self.n_threads)

    def _labeller(self, centers: NDArray | None, *, follow: bool) -> Screen | None:
        """The screen that gives the blocks these centres' labels, or None if they need none."""
        screen = self._screen
        if centers is None or (screen is not None and screen.centers is centers):
            return None
        if (
            screen is None
            or len(screen.centers) != len(centers)
            or screen.outgrown
            or not self.plan.fits(centers)
        ):
            screen = self._screen = self.plan.screen(centers, follow=follow)
        else:
            screen.move_to(centers)
        return screen

    def assign(self, centers: NDArray) -> Totals:
        if centers is self._summed and self._ledger is not None:
            return Totals(self._ledger, 0)
        screen, self._summed = self._labeller(centers, follow=True), None
        if self._ledger is None or len(self._ledger.means) != len(centers):
            shape = len(centers), self.n_features
            self._ledger = Ledger(shape, self.dtype, self.cutters, self._n_lanes)
            for block in self.blocks:
                block.booked = None
        changed = self._label_and_book(screen, self._ledger)
        self._ledger.close(self.n_threads)
        self._summed = centers
        return Totals(self._ledger, changed)

    @property
    def _n_lanes(self) -> int:
        return self.n_threads

    def _label_and_book(self, screen: Screen | None, ledger: Ledger) -> int:
        """In one visit, while a block's labels are in the cache. Returns the rows that moved."""

        def visit(block: Block, lane: int) -> int:
            if screen is not None:
                screen.assign(block)
            return block.book(ledger.lanes[lane])

        return sum(self._visit(visit))

    def map(
        self, operation: Callable[..., Result], *args: Any, labelled_by: NDArray | None = None
    ) -> list[Result]:
        screen = self._labeller(labelled_by, follow=False)

        def operate(block: Block, _: int) -> Result:
            if screen is not None:
                screen.assign(block)
            return operation(block, *args)

        return self._visit(operate)

    def within(self, points: NDArray, limits: NDArray) -> Pairs:
        screen, first = self.plan.screen(points, follow=False), self.blocks[0].first

        def search(block: Block, _: int) -> list[Pairs]:
            return block.within(screen, limits[block.first - first :][: block.n_samples])

        return joined([piece for pieces in self._visit(search) for piece in pieces])
