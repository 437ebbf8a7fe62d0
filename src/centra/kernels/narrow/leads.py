"""Which centres can matter to a tile, from what earlier rounds found.

A tile's lead over a centre is a lower bound on how much farther that centre is, for each of the tile's rows,
than the row's nearest. These are Elkan's (2003) bounds, with one for a whole tile. A lead of 0 or less says
nothing, and every centre that owns one of the rows has such a lead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline
from centra.kernels.narrow.tiles import TILE, pad_columns
from centra.kernels.rows.frame import DOWN, TINY
from centra.kernels.simd.lists import append_lanes
from centra.kernels.simd.operations import bits, lane_max, lane_min, load, maximum, splat, store, where


class Leads(NamedTuple):
    over: NDArray  #: (n_tiles or 0, k padded to 16) float32; infinite in the padding
    drifts: NDArray  #: (k padded to 16,) at least how far each centre has moved since
    scores: NDArray  #: (k + 3 or 0, TILE) scratch: a tile's scores against the listed centres


@inline
def list_by_leads(leads: Leads, tile: int, n_centers: int, listed: NDArray) -> int:
    """Lower a tile's leads by the drifts; list, in order, the centres that are left with none."""
    start, owners = tile * len(leads.drifts), splat(np.float32(0), 16)
    for first in range(0, n_centers, 16):
        is_owner = load(leads.over, start + first, 16) <= 0
        owners = maximum(where(is_owner, load(leads.drifts, first, 16), 0), owners)
    own_drift, count = lane_max(owners), 0
    for first in range(0, n_centers, 16):
        lead = (load(leads.over, start + first, 16) - (load(leads.drifts, first, 16) + own_drift)) * DOWN
        store(leads.over, start + first, lead)
        count = append_lanes(listed, count, bits(lead <= 0), first)
    pad_columns(listed, count, n_centers)
    return count


@inline
def renew_leads(
    leads: Leads, tile: int, listed: NDArray, count: int, ceilings: NDArray, reach: float
) -> None:
    """Set the leads over the listed centres, from their scores and the rows' ceilings.

    No row's squared distance from its nearest centre is above `reach`. If another's is greater by at least g,
    its distance is greater by at least g / (√(reach + g) + √reach).
    """
    ceiling, radius = load(ceilings, 0, TILE), np.sqrt(reach) + np.float32(TINY)
    for at in range(count):
        gap = np.float32(2) * max(lane_min(load(leads.scores, at * TILE, TILE) - ceiling), np.float32(0))
        leads.over[np.uint64(tile), np.uint32(listed[at])] = gap / (np.sqrt(reach + gap) + radius) * DOWN
