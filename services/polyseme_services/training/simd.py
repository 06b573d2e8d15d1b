"""Blocks of 64 floats for numba kernels, which LLVM maps to the processor's widest registers.

Numba's own vectoriser keeps no partial sums in registers across a short loop over rows, which is
all that a word2vec step does.

The public functions are numba intrinsics, which only compiled code can call. Each receives its
arguments' types, and returns a signature and a function that emits the LLVM instructions.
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
    """Numba's type for a block of `LANES` floats."""

    def __init__(self) -> None:
        """Give this numba type, a SIMD vector of floats, its name in numba's messages."""
        super().__init__("Block")


@register_model(_Block)
class _BlockModel(models.PrimitiveModel):
    """Tells numba to represent a block as one LLVM vector."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_BLOCK = _Block()
_Typed = tuple[Any, Callable[..., Any]]


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit LLVM code for a pointer to the block at `matrix[row, column]`.

    The matrix, row and column are the first three of an intrinsic's `arguments`.
    """
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    index = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    item = cgutils.get_item_pointer(context, builder, kind, matrix, index)
    return builder.bitcast(item, _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, arguments: Any, **options: Any) -> Any:
    """Emit a call to the LLVM function `name`, with return type `result`, declaring it if new."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, **options)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> _Typed:
    """Load the block `matrix[row, column : column + LANES]`, in a numba kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Emit the LLVM instruction that loads the block at the arguments' address."""
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _BLOCK(matrix, row, column), generate


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, block: Any) -> _Typed:
    """Store a block in `matrix[row, column : column + LANES]`, in a numba kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        """Emit the LLVM instruction that stores the fourth argument at the others' address."""
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, block), generate


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> _Typed:
    """Start fetching the cache line of `matrix[row, column]` from memory, in a numba kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        """Emit a call of LLVM's prefetch on the address of the arguments' matrix entry."""
        address = _address(context, builder, signature, arguments)
        hints = [_INT(0), _INT(2), _INT(1)]  # For reading, into the second-level cache, as data.
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *hints])

    return types.void(matrix, row, column), generate


@intrinsic
def splat(_: Any, value: Any) -> _Typed:
    """Make a block that holds one value, as float32, in every lane, in a numba kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Emit LLVM code that casts the argument to float32, and copies it to every lane."""
        scalar = context.cast(builder, arguments[0], signature.args[0], types.float32)
        first = builder.insert_element(_VECTOR(ir.Undefined), scalar, _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))

    return _BLOCK(value), generate


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> _Typed:
    """Compute a × b + c on three blocks, lane by lane, in a numba kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Emit a call of LLVM's fused multiply-add on the three blocks in `arguments`."""
        return _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, arguments)

    return _BLOCK(a, b, c), generate


@intrinsic
def total(_: Any, block: Any) -> _Typed:
    """Add up the lanes of a block, in any order, in a numba kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Emit a call of LLVM's reduction that adds up the lanes of the block argument."""
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        return _call(builder, name, _FLOAT, [_FLOAT(-0.0), arguments[0]], fastmath=("reassoc",))

    return types.float32(block), generate
