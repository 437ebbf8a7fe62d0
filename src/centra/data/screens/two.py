"""The screen for two centres, which bisecting uses. Packing the rows would cost more than it saves."""

import numpy as np

from centra.data.dense import DenseBlock
from centra.data.screens.plain import PlainScreen
from centra.kernels.two_centers import assign_to_two


class TwoScreen(PlainScreen):
    def assign(self, block: DenseBlock) -> None:
        if block.memory is None or block.memory[0] is not self:
            block.memory = self, self.centers, np.zeros(block.n_samples)
        _, before, leads = block.memory
        assign_to_two(block.rows, self.centers, before, leads, block.labels)
        block.memory = self, self.centers, leads
