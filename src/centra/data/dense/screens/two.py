"""The screen for two centres, which bisecting uses. Packing the rows would cost more than it saves."""

import numpy as np

from centra.data.dense.block import DenseBlock
from centra.data.dense.screens.plain import PlainScreen
from centra.kernels.two_centers import assign_to_two


class TwoScreen(PlainScreen):
    def assign(self, block: DenseBlock) -> None:
        if block.notes is None or block.notes[0] is not self:
            block.notes = self, self.centers, np.zeros(block.n_samples)
        _, before, leads = block.notes
        assign_to_two(block.rows, self.centers, before, leads, block.labels)
        block.notes = self, self.centers, leads
