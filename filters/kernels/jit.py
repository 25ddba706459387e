"""How kernels are compiled."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# numba renews a cached kernel when its own file changes, but not when a kernel that it calls does.
# With this in its name, no kernel from before an upgrade can run on the tables from after it.
SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
EDITION = zlib.crc32(b"".join(map(Path.read_bytes, SOURCES)))


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    function.__qualname__ += f"_{EDITION:x}"
    try:
        return cast(Function, numba.njit(function, cache=True, nogil=True, **options))
    except RuntimeError:  # No folder is writable, so compile afresh in each process.
        return cast(Function, numba.njit(function, nogil=True, **options))


def inner_loop(function: Function) -> Function:
    """A kernel that runs every step. It can't allocate, so a call costs 0.2 µs and not 0.35."""
    return kernel(function, _nrt=False, error_model="numpy", fastmath={"contract"})


def inlined(function: Function) -> Function:
    """A part of other kernels, for where even a compiled call would cost too much."""
    return kernel(function, inline="always")


@partial(kernel, fastmath={"reassoc"})
def unordered_add(total: float, term: float) -> float:
    """An addition that may be reordered, so that a sum vectorises. All other arithmetic stays
    in the order written, which underflow depends on."""
    return total + term
