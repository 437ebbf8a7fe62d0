"""No screen at all: for jobs too small to repay packing."""

from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.dense.block import DenseBlock
from centra.kernels.distance import nearest_by_brute_force
from centra.kernels.seeding.pairs import Found, within_by_brute_force


class PlainScreen(Screen):
    def assign(self, block: DenseBlock) -> None:
        block.notes = None
        nearest_by_brute_force(block.rows, self.centers, block.labels)

    def within(self, block: DenseBlock, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        return within_by_brute_force(block.rows, self.centers, limits, start, found)


class StopgapScreen(PlainScreen):
    """For centres too far out for the frame. They are replaced within a round or two."""

    @property
    def outgrown(self) -> bool:
        return True
