"""The ways to search centres for dense rows, and the cost model that picks one."""

from centra.data.dense.screens.plan import DensePlan, is_trifling, round_cost

__all__ = ["DensePlan", "is_trifling", "round_cost"]
