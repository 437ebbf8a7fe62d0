"""A pytest plugin that runs the AVX-512 kernels' logic on any processor: `pytest -p imitate_avx512`.

Vectors get AVX-512's width, and its integer products are spelt out in portable instructions.
"""

import os
import tempfile

from llvmlite import ir

from centra.kernels.simd import target

# The cache would take these kernels for the processor's own.
_CACHE = tempfile.TemporaryDirectory()
os.environ["CENTRA_CACHE_DIR"] = _CACHE.name


def pytest_addoption(parser):
    parser.addoption("--without-vnni", action="store_true", help="imitate Skylake, not a later processor")


def _summed_products(builder, left, right, count, *, unsigned_left):
    """int32 sums of each `count` neighbouring products."""
    from centra.kernels.simd.vector_type import pick

    lanes = left.type.count
    wide = ir.VectorType(ir.IntType(32), lanes)
    left = builder.zext(left, wide) if unsigned_left else builder.sext(left, wide)
    products = builder.mul(left, builder.sext(right, wide))
    total, *others = (pick(builder, products, products, range(at, lanes, count)) for at in range(count))
    for other in others:
        total = builder.add(total, other)
    return total


def pytest_configure(config):
    target.LANES, target.HAS_VNNI = 16, not config.getoption("without_vnni")
    target.HAS_BYTE_PRODUCTS = target.HAS_SHORT_PRODUCTS = True
    from centra.kernels.wide import products

    call = products.call

    def imitated(builder, name, result, operands):
        if not name.startswith("llvm.x86.avx512."):
            return call(builder, name, result, operands)
        is_bytes = operands[-1].type.element.width == 8
        sums = _summed_products(
            builder, *operands[-2:], 4 if "vpdpbusd" in name else 2, unsigned_left=is_bytes
        )
        if "pmaddubs" in name:  # it saturates
            sums = call(builder, "llvm.smin.v32i32", sums.type, [sums, sums.type([32767] * 32)])
            sums = call(builder, "llvm.smax.v32i32", sums.type, [sums, sums.type([-32768] * 32)])
            return builder.trunc(sums, result)
        return builder.add(operands[0], sums) if "vpdp" in name else sums

    products.call = imitated
