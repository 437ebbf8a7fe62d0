"""A Numba type for explicit vectors, with Python's operators. LLVM splits one to fit the registers."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Vector(types.Type):
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")

    @property
    def is_float(self) -> bool:
        return isinstance(self.dtype, types.Float)

    @property
    def suffix(self) -> str:
        """How LLVM spells this type in the name of an intrinsic."""
        return f"v{self.lanes}{'f' if self.is_float else 'i'}{self.dtype.bitwidth}"


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """An operation written as LLVM instructions. Lane counts reach it as compile-time constants."""
    return intrinsic(prefer_literal=True)(definition)


def call(builder: ir.IRBuilder, name: str, result: ir.Type, arguments: Sequence[ir.Value]) -> ir.Value:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def pick(builder: ir.IRBuilder, first: ir.Value, second: ir.Value, lanes: Sequence[int]) -> ir.Value:
    """The given lanes of two vectors laid end to end."""
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
    return builder.shuffle_vector(first, second, order)


def broadcast(builder: ir.IRBuilder, scalar: ir.Value, lanes: int) -> ir.Value:
    empty = ir.Constant(ir.VectorType(scalar.type, lanes), ir.Undefined)
    return pick(builder, builder.insert_element(empty, scalar, ir.IntType(32)(0)), empty, [0] * lanes)


def address(context: Any, builder: ir.IRBuilder, kind: types.Array, array: ir.Value, at: ir.Value) -> Any:
    """A pointer to element `at` of a C-ordered array, counted as if it were flat."""
    assert kind.layout == "C"
    return builder.gep(context.make_array(kind)(context, builder, array).data, [at])


def emit_prefetch(builder: ir.IRBuilder, pointer: ir.Value) -> None:
    read, keep_close, data = map(ir.IntType(32), (0, 3, 1))
    untyped = builder.bitcast(pointer, ir.IntType(8).as_pointer())
    call(builder, "llvm.prefetch.p0", ir.VoidType(), [untyped, read, keep_close, data])


def as_vectors(context: Any, builder: ir.IRBuilder, like: Vector, kinds: Any, values: Any) -> list[ir.Value]:
    """Operands, with each scalar cast to the lanes' type and repeated."""
    return [
        value
        if isinstance(kind, Vector)
        else broadcast(builder, context.cast(builder, value, kind, like.dtype), like.lanes)
        for kind, value in zip(kinds, values, strict=True)
    ]


def compare(builder: ir.IRBuilder, vector: Vector, sign: str, left: ir.Value, right: ir.Value) -> ir.Value:
    if vector.is_float:
        return builder.fcmp_ordered(sign, left, right)
    return builder.icmp_signed(sign, left, right)


def _define_operator(operators: Sequence[Any], emit: Callable[..., ir.Value], gives_mask: bool) -> None:
    """The left operand is a vector; the right is one like it, or a scalar."""

    def result_type(left: Any, right: Any) -> Vector | None:
        if isinstance(left, Vector) and (right == left or isinstance(right, types.Number)):
            return Vector(types.boolean, left.lanes) if gives_mask else left
        return None

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        vector = signature.args[0]
        return emit(builder, vector, *as_vectors(context, builder, vector, signature.args, values))

    for each in operators:
        type_callable(each)(lambda _: result_type)
        lower_builtin(each, Vector, Vector)(lower)
        lower_builtin(each, Vector, types.Number)(lower)


def _arithmetic(on_floats: str, on_integers: str) -> Callable[..., ir.Value]:
    return lambda builder, vector, *pair: getattr(builder, on_floats if vector.is_float else on_integers)(
        *pair
    )


def _comparison(sign: str) -> Callable[..., ir.Value]:
    return lambda builder, vector, *pair: compare(builder, vector, sign, *pair)


for _operators, _instructions in {
    (operator.add, operator.iadd): ("fadd", "add"),
    (operator.sub, operator.isub): ("fsub", "sub"),
    (operator.mul, operator.imul): ("fmul", "mul"),
    (operator.truediv,): ("fdiv", "sdiv"),
    (operator.and_,): ("and_", "and_"),
    (operator.or_, operator.ior): ("or_", "or_"),
}.items():
    _define_operator(_operators, _arithmetic(*_instructions), gives_mask=False)

for _operator, _sign in {
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.eq: "==",
    operator.ne: "!=",
}.items():
    _define_operator([_operator], _comparison(_sign), gives_mask=True)
