"""What the processor that Numba compiles for can do. It need not be the host: see NUMBA_CPU_NAME."""

from numba.core.registry import cpu_target

TRIPLE, CPU_NAME, _flags = cpu_target.target_context.codegen().magic_tuple()

# Numba reports no flags for a CPU chosen by name.
_IMPLIED_BY_NAME = {"haswell": {"avx2"}, "skylake-avx512": {"avx2", "avx512bw"}}
FEATURES = frozenset(
    {flag[1:] for flag in _flags.split(",") if flag.startswith("+")} or _IMPLIED_BY_NAME.get(CPU_NAME, set())
)

#: float32 lanes in one register.
LANES = 16 if "avx512bw" in FEATURES else 8 if "avx2" in FEATURES else 4
HAS_SHORT_PRODUCTS = TRIPLE.startswith("x86_64")
HAS_BYTE_PRODUCTS = {16: "avx512vnni", 8: "avxvnni"}.get(LANES) in FEATURES
