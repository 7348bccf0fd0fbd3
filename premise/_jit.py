"""How every numba kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL, and cache the machine code.

    numba keeps the cache in NUMBA_CACHE_DIR, else beside the source, else in the user's cache
    folder. It watches only the defining file, so kernels that call each other share one.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # none of the three is writable
        return njit(**options)(function)
