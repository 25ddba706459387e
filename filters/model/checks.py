"""Checks on what callers pass in. Each error names the argument, and the row if there is one."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np
import psutil
from numpy.typing import ArrayLike, NDArray

from filters.arrays import Floats, Ints, States
from filters.errors import TooLarge
from filters.kernels.rows import normalise_rows

LEAST_SPARE = 2**26  # A small job is always worth a try.


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    is_whole_float = isinstance(value, float | np.floating) and float(value).is_integer()
    if type(value) is int or isinstance(value, np.integer) or is_whole_float:
        number = int(cast(int, value))
        if least <= number and (most is None or number <= most):
            return number
    span = f"of {least} or more" if most is None else f"from {least} to {most:,}"
    raise ValueError(f"{name} must be a whole number {span}, not {value!r}")


def numbers(name: str, values: ArrayLike, ndim: int, copy: bool | None = True) -> Floats:
    """A float64 copy of `values`, which must have `ndim` dimensions."""
    values = values.toarray() if hasattr(values, "toarray") else values
    try:
        array = np.array(values, dtype=np.float64, order="C", copy=copy)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} {_why_not_numbers(values)}") from error
    if array.ndim != ndim or not array.size:
        wanted = "list" if ndim == 1 else "table"
        raise ValueError(f"{name} must be a {wanted} of numbers, but its shape is {array.shape}")
    return array


def _why_not_numbers(values: object) -> str:
    if isinstance(values, list | tuple):
        for index, row in enumerate(values):
            try:
                np.array([values[0], row], dtype=np.float64)
            except (TypeError, ValueError):
                return f"row {index} holds something other than numbers, or has the wrong length"
    return "must hold only numbers"


def indices(name: str, values: ArrayLike, limit: int) -> States:
    """A copy of `values`, which must be a list of whole numbers below `limit`."""
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a list of whole numbers")
    # Read as unsigned, a negative number is too large, so one pass settles the usual case.
    if array.dtype == np.int64 and array.view(np.uint64).max(initial=0) < limit:
        return array.astype(np.uint32)
    wrong = (array < 0) | (array >= limit)
    if array.dtype.kind == "f":
        wrong |= array != np.floor(array)
    if wrong.any():
        at = wrong.argmax()
        raise ValueError(f"{name}[{at}] is {array[at]}, not a whole number from 0 to {limit - 1}")
    return array.astype(np.uint32)


def normalise(name: str, values: Floats, starts: Ints, length: int) -> None:
    """Make each row, values[starts[i] : starts[i + 1]], sum to 1. `name` takes its number at {}.

    A row may be off by as much as printing it to a few decimals explains, and no more.
    """
    if (at := normalise_rows(starts.astype(np.uint32, copy=False), values, length)) >= 0:
        row = values[starts[at] : starts[at + 1]]
        if not row.min(initial=0) >= 0:
            raise ValueError(f"{name.format(at)} holds {row.min()}, which is not a probability")
        raise ValueError(f"{name.format(at)} sums to {row.sum():.8g}, not 1")


def distributions(name: str, values: ArrayLike, ndim: int) -> Floats:
    """A copy of one distribution, or of a table with one in each row."""
    array = numbers(name, values, ndim)
    starts = np.arange(0, array.size + 1, array.shape[-1])
    normalise(name + " row {}" * (ndim - 1), array.ravel(), starts, array.shape[-1])
    return array


def unmasked(values: Any) -> NDArray[Any]:
    """As an array, with NaN for whatever is masked, and for pandas' missing value."""
    if isinstance(values, list | tuple) and np.ma.MaskedArray in map(type, values):
        values = np.ma.array(values)
    if isinstance(values, np.ma.MaskedArray) and values.dtype.kind in "biuf":
        return np.asarray(np.ma.filled(values.astype(np.float64), np.nan))
    array = np.asarray(values.tolist() if isinstance(values, np.ma.MaskedArray) else values)
    if array.dtype == object and hasattr(values, "isna"):
        return np.array(np.where(values.isna(), np.nan, array).tolist())
    return array


def likelihoods(name: str, values: NDArray[Any], in_logs: bool) -> None:
    """One reading's likelihoods, or a row for each reading. A missing reading is all NaN."""
    least = -np.inf if in_logs else 0
    if values.size and not (values.min() >= least and values.max() < np.inf):
        missing = np.isnan(values).all(axis=-1, keepdims=True)
        if (wrong := ~((values >= least) & (values < np.inf) | missing)).any():
            at = np.unravel_index(wrong.argmax(), wrong.shape)
            kind = "log-likelihood" if in_logs else "likelihood"
            hint = ": for logs, use LogLikelihood" if values[at] < least else ""
            place = "".join(f"[{index}]" for index in at)
            raise ValueError(f"{name}{place} is {values[at]}, which is not a {kind}{hint}")


def fits_in_memory(what: str, size: int) -> None:
    """Refuse, before allocating, a job of `size` bytes that needs more than `spare_memory`."""
    spare = spare_memory()
    if size > spare:
        raise TooLarge(
            f"{what} needs {size / 2**30:,.1f} GiB, "
            f"and this machine can spare {spare / 2**30:,.1f} GiB"
        )


def window_and_sweeps(window: object, sweeps: object, step_bytes: int) -> tuple[int, int]:
    steps = whole_number("window", window, 1)
    fits_in_memory(f"a window of {steps:,} steps", steps * step_bytes)
    return steps, whole_number("sweeps", sweeps, 0)


@cache
def spare_memory() -> int:
    """Half of the machine's memory, or of a lower limit that a container or `ulimit` sets."""
    spare: int = min([psutil.virtual_memory().total, *_container_limits()]) // 2
    if psutil.LINUX:
        process = psutil.Process()
        for kind, used in ((psutil.RLIMIT_AS, "vms"), (psutil.RLIMIT_DATA, "data")):
            if (limit := process.rlimit(kind)[0]) >= 0:  # Libraries take up addresses too.
                spare = min(spare, limit // 2, limit - getattr(process.memory_info(), used))
    return max(spare, LEAST_SPARE)


def _container_limits(root: Path = Path("/")) -> list[int]:
    """Those of this process's control groups and their parents, in either version."""
    limits = []
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                with suppress(OSError, ValueError):
                    file = root / "sys/fs/cgroup" / controllers / group / name
                    limits.append(int(file.read_text()))
    return limits
