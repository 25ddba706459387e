"""Loops over a transition table, one row at a time."""

import numpy as np

from filters.arrays import Codes, Floats, Ints, States
from filters.kernels.jit import inner_loop, unordered_add

# Each state's kind; where each kind's row starts; and each entry's offset and value.
Table = tuple[Codes, States, Ints, Floats]

FLOAT32_ERROR = 1e-6
MOST_ROUNDING_ERROR = 0.021  # Six times 0.17 is 1.02.


@inner_loop
def push(vector: Floats, table: Table, out: Floats) -> None:
    """out = vector @ matrix"""
    kinds, starts, offsets, values = table
    for j in range(len(out)):
        out[j] = 0
    for i in range(len(vector)):
        mass = vector[i]
        if mass != 0:
            for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
                out[np.uint64(i + offsets[entry])] += mass * values[entry]


@inner_loop
def pull(table: Table, vector: Floats, out: Floats) -> None:
    """out = matrix @ vector"""
    kinds, starts, offsets, values = table
    for i in range(len(out)):
        total = 0.0
        for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
            total += values[entry] * vector[np.uint64(i + offsets[entry])]
        out[i] = total


@inner_loop
def push_logs(logs: Floats, table: Table, sums: Floats, out: Floats) -> None:
    """out = log(exp(logs) @ exp(matrix)), at any range. `sums` is scratch."""
    kinds, starts, offsets, values = table
    for state in range(len(out)):
        out[state], sums[state] = -np.inf, 0
    for i in range(len(logs)):
        if logs[i] > -np.inf:
            for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
                j, term = np.uint64(i + offsets[entry]), logs[i] + values[entry]
                gap = abs(term - out[j])
                lesser = np.exp(-gap) if gap < 45 else 0.0  # Any less would be rounded away.
                sums[j] = sums[j] * lesser + 1 if term > out[j] else sums[j] + lesser
                out[j] = max(out[j], term)
    for state in range(len(out)):
        if sums[state] > 1:
            out[state] += np.log(sums[state])


@inner_loop
def write_csr(table: Table, row_starts: Ints, targets: Ints, data: Floats) -> None:
    kinds, starts, offsets, values = table
    at = np.uint64(0)
    for i in range(len(kinds)):
        for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
            targets[at], data[at] = i + offsets[entry], values[entry]
            at += np.uint64(1)
        row_starts[i + 1] = at


@inner_loop
def write_dense(table: Table, matrix: Floats) -> None:
    kinds, starts, offsets, values = table
    for i in range(len(kinds)):
        for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
            matrix[i, np.uint64(i + offsets[entry])] = values[entry]


@inner_loop
def read_dense(matrix: Floats, starts: States, targets: Ints, values: Floats) -> None:
    """Fill in the CSR form of a matrix."""
    at = 0
    for i in range(len(matrix)):
        for j in range(matrix.shape[1]):
            if matrix[i, j] != 0:
                targets[at], values[at] = j, matrix[i, j]
                at += 1
        starts[i + 1] = at


@inner_loop
def keep_rows(kept: Ints, starts: States, targets: Ints, values: Floats) -> int:
    """Pack some rows of a CSR matrix at its front, with offsets for targets. Returns their size."""
    at = 0
    for row in kept:
        for entry in range(starts[row], starts[row + 1]):
            targets[at], values[at] = targets[entry] - row, values[entry]
            at += 1
    return at


@inner_loop
def normalise_rows(starts: States, values: Floats, length: int) -> int:
    """Make each row sum to 1, up to the first that is no distribution. Returns that row, or −1.

    A row has `length` entries, of which those left out of `values` are zero.
    """
    for index in range(len(starts) - 1):
        row, total, valid = values[starts[index] : starts[index + 1]], 0.0, True
        for i in range(len(row)):
            total = unordered_add(total, row[i])
            valid &= row[i] >= 0
        error = abs(total - 1)
        if not (valid and (error <= FLOAT32_ERROR or error < _rounding_error(row, length))):
            return index
        for i in range(len(row)):
            row[i] /= total
    return -1


@inner_loop
def _rounding_error(row: Floats, length: int) -> float:
    """The most that printing can have moved a sum, judged by the decimals of its larger terms."""
    largest, terms, unit = 0.0, 0, 0.01
    for value in row:
        largest, terms = max(largest, value), terms + (value > 0)
    decade = 10 ** np.floor(np.log10(largest))  # Smaller terms may have been given more decimals.
    for value in row:
        while (
            value >= decade
            and unit > 1e-7
            and abs(np.rint(value / unit) * unit - value) > 1e-7 * value
        ):
            unit /= 10
    # A few of the zeros may have been rounded too.
    return min(min(length, terms + 3) * unit * 0.4999, MOST_ROUNDING_ERROR)
