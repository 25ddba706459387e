"""Checks on what callers pass in. Each error names the argument, and the row if there is one."""

import numpy as np
import psutil
from numpy.typing import ArrayLike

from filters.arrays import Floats, Ints, States
from filters.errors import TooLarge

# Loose enough for probabilities that were stored in float32. Rows are then rescaled exactly.
SUM_TOLERANCE = 1e-6


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if type(value) is int or isinstance(value, np.integer):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    span = f"of {least} or more" if most is None else f"from {least} to {most:,}"
    raise ValueError(f"{name} must be a whole number {span}, not {value!r}")


def numbers(name: str, values: ArrayLike, ndim: int) -> Floats:
    """A float64 copy of `values`, which must have `ndim` dimensions."""
    try:
        array = np.array(values, dtype=np.float64, order="C")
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
    wrong = (array < 0) | (array >= limit)
    if array.dtype.kind == "f":
        wrong |= array != np.floor(array)
    if wrong.any():
        at = wrong.argmax()
        raise ValueError(f"{name}[{at}] is {array[at]}, not a whole number from 0 to {limit - 1}")
    return array.astype(np.uint32)


def row_totals(name: str, values: Floats, rows: Ints, count: int) -> Floats:
    """The sum of each of `count` distributions, where values[i] belongs to row rows[i]."""
    wrong = ~(values >= 0)
    if wrong.any():
        at = wrong.argmax()
        raise ValueError(f"{name} row {rows[at]} holds {values[at]}, which is not a probability")
    totals = np.bincount(rows, values, count).astype(np.float64)
    wrong = abs(totals - 1) > SUM_TOLERANCE
    if wrong.any():
        at = wrong.argmax()
        raise ValueError(f"{name} row {at} sums to {totals[at]:.8g}, not 1")
    return totals


def distributions(name: str, values: ArrayLike, ndim: int) -> Floats:
    """A copy of one distribution, or of a table with one in each row."""
    array = numbers(name, values, ndim)
    table = np.atleast_2d(array)
    totals = table.sum(axis=1)
    wrong = ~((table.min(axis=1) >= 0) & (abs(totals - 1) <= SUM_TOLERANCE))
    if wrong.any():
        at = wrong.argmax()
        where = f"{name} row {at}" if ndim == 2 else name
        if not table[at].min() >= 0:
            raise ValueError(f"{where} holds {table[at].min()}, which is not a probability")
        raise ValueError(f"{where} sums to {totals[at]:.8g}, not 1")
    table /= totals[:, None]
    return array


def fits_in_memory(what: str, size: int) -> None:
    """Refuse, before allocating, a job of `size` bytes that needs over half of all memory."""
    spare = psutil.virtual_memory().total // 2
    if size > spare:
        raise TooLarge(
            f"{what} needs {size / 2**30:,.1f} GiB, "
            f"and this machine can spare {spare / 2**30:,.1f} GiB"
        )


def window_and_sweeps(window: object, sweeps: object, step_bytes: int) -> tuple[int, int]:
    steps = whole_number("window", window, 1)
    fits_in_memory(f"a window of {steps:,} steps", steps * step_bytes)
    return steps, whole_number("sweeps", sweeps, 0)
