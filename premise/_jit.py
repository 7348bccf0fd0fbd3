"""How every numba kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, typeof, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, *, allocates: bool = False) -> Function:
    """Compile on first use, without the GIL, and cache the machine code.

    A kernel gets all its arrays from the caller. Without numba's counting of references, it
    compiles and runs much faster.

    numba keeps the cache in NUMBA_CACHE_DIR, else beside the source, else in the user's cache
    folder. It watches only the defining file: after editing a kernel that another file's kernels
    call, touch that file too.
    """
    try:
        return njit(cache=True, _nrt=allocates, **_OPTIONS)(function)
    except RuntimeError:  # none of the three is writable
        return njit(_nrt=allocates, **_OPTIONS)(function)


def allocating_kernel(function: Function) -> Function:
    return kernel(function, allocates=True)


def inner_kernel(function: Function) -> Function:
    """Compiled only for other kernels, which is quicker. From Python it runs as it is written."""
    compiled = njit(_nrt=False, no_cpython_wrapper=True, **_OPTIONS)(function)
    # Not `register_jitable`, which compiles anew for each kind of caller.
    vars(function).update(compiled=compiled, _numba_type_=typeof(compiled))
    return function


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
