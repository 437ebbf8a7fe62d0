"""The cost model: which screen suits n rows of d features, k centres and this processor.

Costs are rough nanoseconds of one thread, for a row and a round unless they say otherwise.
"""

from typing import Literal

import numpy as np

from centra.kernels.distance import QUICK_FROM
from centra.kernels.simd.target import HAS_BYTE_PRODUCTS, HAS_SHORT_PRODUCTS, HAS_VNNI, LANES

Kind = Literal["plain", "narrow", "boxes", "leads", "wide"]

#: The codes that this processor can multiply, coarsest and fastest first.
CODES = [
    np.dtype(code)
    for code, usable in [(np.int8, HAS_BYTE_PRODUCTS), (np.int16, HAS_SHORT_PRODUCTS), (np.float32, True)]
    if usable
]
#: Past these many features, integer products could overflow, and float32's error bounds say nothing.
_MOST_INTEGER_FEATURES, _MOST_FEATURES = 1 << 16, 1 << 20
#: Centres, and values in them all. With fewer, and no VNNI, bytes' close calls cost more than they save.
_FEWEST_CENTERS_FOR_BYTES, _FEWEST_VALUES_FOR_BYTES = 192, 1 << 16
#: Boxes prune better than leads up to the first many features, and better than nothing up to the second.
_BEST_IN_BOXES, MOST_IN_BOXES = 3, 6
#: Registers of centres that repay sorting the rows into boxes: for a fit, and for one pass.
_FEWEST_BOXED, _FEWEST_BOXED_ONCE = 1.5, 12
#: Leads take 4 bytes for each centre and tile: with these many centres, 80 bytes a row.
_MOST_CENTERS_WITH_LEADS = 1280
_FEWEST_ROWS_WITH_LEADS = 2000  # fewer make too few tiles for one to be compact
#: The share of the products that leads leave: about 0.1 on clear clusters, and 0.5 or more on noise.
_LEFT_BY_LEADS = 0.4
#: The cost of setting up any screen and of moving it, and the rounds that a fit spreads the first over.
_SETUP, _EACH_ROUND, _MOST_ROUNDS = 100e3, 5e3, 10
_MORE_IF_WIDE = 40e3  # each round, for all the rows


def first_code(n_features: int, n_clusters: int) -> np.dtype:
    if n_features > _MOST_INTEGER_FEATURES:
        return CODES[-1]
    bytes_pay = HAS_VNNI or n_clusters >= max(
        _FEWEST_CENTERS_FOR_BYTES, _FEWEST_VALUES_FOR_BYTES / n_features
    )
    return CODES[HAS_BYTE_PRODUCTS and not bytes_pay]


def plain_cost(n_features: int, n_clusters: int, dtype: np.dtype) -> float:
    if n_features < QUICK_FROM * dtype.itemsize:
        return n_clusters * (2.2 + n_features % 8 * 0.5 + n_features * 0.1)
    return -(-n_clusters // 4) * (16 + n_features * dtype.itemsize * 0.28 / LANES)


def _narrow_cost(n_features: int, n_clusters: int, *, leads: bool = False) -> float:
    products = n_clusters * (n_features + 4) * 0.14 / LANES
    return 3 + n_features * 0.3 + products * _LEFT_BY_LEADS if leads else 0.5 + n_features * 0.25 + products


def _wide_cost(n_features: int, n_clusters: int, once: bool) -> float:
    """Between rounds, bounds skip about a third of the rows and two thirds of the other panels."""
    rows, others = (1, 1) if once else (0.65, 0.35)
    panel = 2 + n_features * first_code(n_features, n_clusters).itemsize * 0.64 / LANES
    close_calls = min(max(n_clusters, 14), 32)
    return rows * (15 + close_calls + n_features * 0.05 + panel) + others * ((n_clusters - 1) // 16) * panel


def pass_cost(n_samples: int, n_features: int, n_clusters: int) -> float:
    """For all the rows, with no bounds to help."""
    return n_samples * min(_narrow_cost(n_features, n_clusters), _wide_cost(n_features, n_clusters, True))


def cheapest_kind(
    n_samples: int,
    n_features: int,
    n_clusters: int,
    dtype: np.dtype,
    *,
    once: bool,
    keeps_tiles: bool = False,
) -> Kind:
    """`once` is for one pass, not a fit. Leads repay sorting only if a block `keeps_tiles` between rounds."""
    if n_samples <= 4 or n_features > _MOST_FEATURES:
        return "plain"
    rounds = 1 if once else min(2 + n_samples // 100, _MOST_ROUNDS)
    setup = (_SETUP + (n_samples + 8 * n_clusters + 1000) * n_features * 0.5) / rounds + _EACH_ROUND
    if (affordable := plain_cost(n_features, n_clusters, dtype) - setup / n_samples) <= 0:
        return "plain"
    costs: dict[Kind, float] = {
        "plain": affordable,
        "narrow": _narrow_cost(n_features, n_clusters),
        "wide": _wide_cost(n_features, n_clusters, once) + _MORE_IF_WIDE / n_samples,
    }
    if keeps_tiles and n_samples >= _FEWEST_ROWS_WITH_LEADS and n_clusters <= _MOST_CENTERS_WITH_LEADS:
        costs["leads"] = _narrow_cost(n_features, n_clusters, leads=True)
    kind = min(costs, key=costs.__getitem__)
    boxes_prune = n_features <= (_BEST_IN_BOXES if "leads" in costs else MOST_IN_BOXES)
    boxes_pay = n_clusters >= LANES * (_FEWEST_BOXED_ONCE if once else _FEWEST_BOXED)
    return "boxes" if kind != "plain" and boxes_prune and boxes_pay else kind
