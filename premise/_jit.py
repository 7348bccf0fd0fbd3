"""How every numba kernel is compiled."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, typeof, types
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _ForgivingCache(FunctionCache):
    """numba's own cache stops the program at a file that it cannot read or write."""

    has_warned = False

    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        super().__init__(function)
        self._allocates = allocates

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba first readies its whole compiler, which is slow and only its allocator needs."""
        if not self._allocates:
            with suppress(Exception):  # the method is private, so a release may change it
                return self._load_overload(signature, context)
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            self._forget()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception as error:  # saving reads the index too
            self._forget()  # or the new index could point to the code of an older source
            if not _ForgivingCache.has_warned:
                _ForgivingCache.has_warned = True
                warnings.warn(
                    f"cannot keep the compiled code in {self.cache_path} ({error}), so the next "
                    "run will compile again; make room, or set NUMBA_CACHE_DIR to another folder",
                    stacklevel=1,
                )

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def kernel(function: Function, *, allocates: bool = False) -> Function:
    """Compile on first use, without the GIL, and cache the machine code.

    A kernel gets all its arrays from the caller. Without numba's counting of references, it
    compiles and runs much faster.

    numba keeps the cache in NUMBA_CACHE_DIR, else beside the source, else in the user's cache
    folder. It watches only the defining file: after editing a kernel that another file's kernels
    call, touch that file too.
    """
    compiled = njit(_nrt=allocates, **_OPTIONS)(function)
    with suppress(RuntimeError):  # none of the three is writable
        compiled._cache = _ForgivingCache(function, allocates)
    return compiled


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


@intrinsic
def trailing_zeros(_typing_context: Any, bits: Any) -> Any:
    """In a kernel, the place of the lowest bit that is set. One must be."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.uint64), generate


@intrinsic
def add_to_line(_typing_context: Any, table: Any, line: Any, values: Any) -> Any:
    """In a kernel, adds a tuple of floats to a line of a table of four columns, in one step.

    The compiler does not find the vector instruction by itself.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        four = ir.VectorType(ir.DoubleType(), 4)
        data = context.make_array(table)(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(data, four.as_pointer()), [arguments[1]])
        added = ir.Constant(four, [0.0] * 4)
        for place in range(values.count):
            value = builder.extract_value(arguments[2], place)
            added = builder.insert_element(added, value, ir.IntType(32)(place))
        builder.store(builder.fadd(builder.load(address, align=8), added), address, align=8)

    return types.void(table, types.int64, values), generate
