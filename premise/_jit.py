"""How every numba kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL, and cache the machine code.

    numba keeps the cache in NUMBA_CACHE_DIR, else beside the source, else in the user's cache
    folder. It watches only the defining file: after editing a kernel that another file's kernels
    call, touch that file too.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # none of the three is writable
        return njit(**options)(function)


@intrinsic
def prefetch(_typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` starts loading that element into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        for_reading, keep_close, is_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        operands = [address, for_reading, keep_close, is_data]
        kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), operands
        )

    return types.void(array, types.int64), generate
