"""Each screen's multiply-adds a second on one core, with nothing pruned, against the core's peak."""

import harness
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils

from centra.data.dense.screens.costs import CODES
from centra.data.opening import open_dataset
from centra.kernels.simd.target import LANES
from centra.kernels.simd.vector_type import broadcast, primitive
from centra.kernels.wide.products import multiply_add_words

CHAINS = 10  # independent sums, enough to fill every multiplier


@primitive
def _spin(_, codes, count):
    """Multiply-adds on registers alone."""
    word = ir.FloatType() if codes.dtype == numba.float32 else ir.IntType(32)

    def emit(context, builder, _, values):
        start = builder.bitcast(
            context.make_array(codes)(context, builder, values[0]).data, word.as_pointer()
        )
        places = [builder.gep(start, [values[1].type(each)]) for each in range(CHAINS + 1)]
        factor, *firsts = (broadcast(builder, builder.load(place), LANES) for place in places)
        totals = [cgutils.alloca_once_value(builder, first) for first in firsts]
        held = cgutils.alloca_once_value(builder, factor)
        with cgutils.for_range(builder, values[1]):
            for total in totals:
                # An empty instruction hides the factor, or its product would be taken out of the loop.
                factor = builder.asm(
                    ir.FunctionType(factor.type, [factor.type]), "", "=v,0", [builder.load(held)], True
                )
                builder.store(factor, held)
                builder.store(
                    multiply_add_words(builder, codes.dtype, builder.load(total), factor, factor), total
                )
        for total, place in zip(totals, places, strict=False):
            builder.store(builder.extract_element(builder.load(total), ir.IntType(32)(0)), place)

    return numba.none(codes, numba.intp), emit


@numba.njit
def spin(codes, count):
    _spin(codes, count)


def peak_rate(code, count=20_000_000):
    seconds, _ = harness.best_time(lambda: spin(np.zeros(64, code), count), seconds=30)
    return count * CHAINS * LANES * (4 // code.itemsize) / seconds


def screen_rate(kind, code, d, k, n=20_000):
    X = np.random.default_rng(0).standard_normal((n, d), np.float32)
    data = open_dataset(X, k, n_threads=1)
    centers = X[:k].copy()
    data.plan.kind, data.plan.code = kind, code
    return n * d * k / harness.best_time(lambda: data.fork().labels(centers), seconds=30, most=5)[0]


def main():
    rows = []
    for kind, code, d in [("narrow", CODES[-1], 3), ("narrow", CODES[-1], 16)] + [
        ("wide", code, d) for code in CODES for d in (128, 784)
    ]:
        rate, peak = screen_rate(kind, code, d, 1024), peak_rate(code)
        rows.append([f"{kind}, {code}", d, f"{rate / 1e9:.0f}", f"{peak / 1e9:.0f}", f"{rate / peak:.0%}"])
    harness.print_table(["screen", "features", "10⁹ multiply-adds a second", "peak", "share"], rows)


if __name__ == "__main__":
    main()
