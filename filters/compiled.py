"""The two numba decorators that every kernel uses."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    try:
        return cast(Function, numba.njit(function, cache=True, nogil=True, **options))
    except RuntimeError:  # No folder is writable, so compile afresh in each process.
        return cast(Function, numba.njit(function, nogil=True, **options))


def hot(function: Function) -> Function:
    """A kernel that runs every step. It can't allocate, and its sums may be reordered.

    Without reference counts a call costs 0.2 µs, not 0.35, and reordering lets sums vectorise.
    """
    return kernel(function, _nrt=False, error_model="numpy", fastmath={"reassoc", "contract"})
