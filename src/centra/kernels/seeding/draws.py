"""Random draws that depend on a row's number alone, and so not on how rows are split into blocks."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel


@inline
def scrambled(key: int, number: int) -> np.uint64:
    """Output `number` of the SplitMix64 generator (Steele, Lea and Flood 2014) that starts at `key`."""
    state = np.uint64(key) + np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def draw_by_chance(chances: NDArray, first: int, key: int, drawn: NDArray) -> int:
    """List each place with its chance, where place 0 is row number `first`; return how many were drawn."""
    count = 0
    for place in range(len(chances)):
        if np.int64(scrambled(key, first + place) >> np.uint64(11)) * 2.0**-53 < chances[place]:
            drawn[count] = place
            count += 1
    return count


@kernel
def digest_rows(patterns: NDArray, first: int) -> np.uint64:
    """A sum of hashes of 64-bit patterns, each with its row's number. Blocks' sums add up, modulo 2**64."""
    total = np.uint64(0)
    for place in range(len(patterns)):
        total += scrambled(scrambled(0, first + place + 1), patterns[place])
    return total
