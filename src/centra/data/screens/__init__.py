"""The ways to search centres for dense rows, and the cost model that picks one."""

from centra.data.screens.plan import DensePlan, round_cost, screen_pays

__all__ = ["DensePlan", "round_cost", "screen_pays"]
