"""Blocks of 64 floats for numba kernels, which LLVM maps to the processor's widest registers.

Numba's own vectoriser keeps no partial sums in registers across a short loop over rows,
which is all that a word2vec step does.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

LANES = 64

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)


class _Block(types.Type):
    def __init__(self) -> None:
        super().__init__("Block")


@register_model(_Block)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_BLOCK = _Block()
_Typed = tuple[Any, Callable[..., Any]]


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of matrix[row, column], which are the first three arguments."""
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    index = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    item = cgutils.get_item_pointer(context, builder, kind, matrix, index)
    return builder.bitcast(item, _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, **options)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> _Typed:
    """matrix[row, column : column + LANES]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _BLOCK(matrix, row, column), generate


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, block: Any) -> _Typed:
    """matrix[row, column : column + LANES] = block"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, block), generate


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> _Typed:
    """Start fetching the cache line of matrix[row, column]."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        to_read, into_level_two, as_data = _INT(0), _INT(2), _INT(1)
        _call(
            builder, "llvm.prefetch.p0", ir.VoidType(), [address, to_read, into_level_two, as_data]
        )

    return types.void(matrix, row, column), generate


@intrinsic
def splat(_: Any, value: Any) -> _Typed:
    """A block that holds one value in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scalar = context.cast(builder, arguments[0], signature.args[0], types.float32)
        first = builder.insert_element(_VECTOR(ir.Undefined), scalar, _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))

    return _BLOCK(value), generate


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> _Typed:
    """a * b + c, lane by lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, arguments)

    return _BLOCK(a, b, c), generate


@intrinsic
def total(_: Any, block: Any) -> _Typed:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        return _call(builder, name, _FLOAT, [_FLOAT(-0.0), arguments[0]], fastmath=("reassoc",))

    return types.float32(block), generate
