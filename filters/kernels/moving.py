"""belief @ transition, for a transition that is laid out as in `model/layouts.py`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from filters.arrays import BLOCK, Floats, Ints, States
from filters.kernels.jit import inlined, inner_loop, unordered_add

GROUP = 4  # Diagonals applied in one pass.
Multiples = NDArray[Any]
# For a tiny model, K items, which tell the compiler K so that it unrolls the loops. Else none.
Unrolled = tuple[int, ...]
MOST_UNROLLED = 8
# The moves of a few states, for `apply_rows`: those states, and starts, offsets and values.
FewRows = tuple[States, States, Ints, Floats]
# Diagonals in full: P(j | j − offsets[d]) = values[d, j], and the moves that lie on none of them.
Bands = tuple[Ints, Floats, FewRows]


@inner_loop
def address(array: Floats) -> int:
    return array.ctypes.data  # Ten times as fast as the same line in Python.


@inner_loop
def apply_matrix(belief: Floats, matrix: Floats, out: Floats) -> None:
    """Four rows at a time, so that `out` is read and written a quarter as often."""
    whole = len(belief) - len(belief) % 4
    for j in range(len(out)):
        out[j] = 0
    for i in range(0, whole, 4):
        b0, b1, b2, b3 = belief[i], belief[i + 1], belief[i + 2], belief[i + 3]
        r0, r1, r2, r3 = matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3]
        for j in range(len(out)):
            out[j] = out[j] + b0 * r0[j] + b1 * r1[j] + b2 * r2[j] + b3 * r3[j]
    for i in range(whole, len(belief)):
        mass, row = belief[i], matrix[i]
        for j in range(len(out)):
            out[j] += mass * row[j]


@inlined
def columns(unrolled: Unrolled, row: Floats) -> int:
    """K for a tiny model, else 0. From 4 on it hides K, so that the loop becomes one vector."""
    return len(unrolled) if len(unrolled) < 4 else len(row)


@inlined
def times_matrix(belief: Floats, matrix: Floats, out: Floats, unrolled: Unrolled) -> None:
    """`apply_matrix`, for use inside a loop over time."""
    if not len(unrolled):
        apply_matrix(belief, matrix, out)
    for j in range(columns(unrolled, out)):
        mass = belief[0] * matrix[0, j]
        for i in range(1, len(unrolled)):
            mass = unordered_add(mass, belief[i] * matrix[i, j])
        out[j] = mass


@inner_loop
def apply_diagonals(
    padded: Floats,
    stays: Multiples,
    offsets: Ints,
    units: Floats,
    multiples: Multiples | None,
    out: Floats,
) -> None:
    belief = padded, (len(padded) - len(out)) // 2
    for begin in range(0, len(out), BLOCK):
        block = out[begin : begin + BLOCK]
        if multiples is None:
            move_block_by_bits(belief, begin, stays, offsets, units, None, 1.0, block)
        else:
            _move_block(belief, begin, stays, offsets, units, multiples, block)


@inner_loop
def _move_block(
    belief: tuple[Floats, int],
    begin: int,
    stays: Multiples,
    offsets: Ints,
    units: Floats,
    multiples: Multiples,
    block: Floats,
) -> None:
    padded, at = belief[0], belief[1] + begin
    here, stay, stay_unit = padded[at:], stays[begin:], units[-1]
    for d in range(0, len(offsets), GROUP):
        b0, m0, u0 = padded[at - offsets[d] :], multiples[d, begin:], units[d]
        b1, m1, u1 = padded[at - offsets[d + 1] :], multiples[d + 1, begin:], units[d + 1]
        b2, m2, u2 = padded[at - offsets[d + 2] :], multiples[d + 2, begin:], units[d + 2]
        b3, m3, u3 = padded[at - offsets[d + 3] :], multiples[d + 3, begin:], units[d + 3]
        for j in range(len(block)):
            mass = block[j] if d else stay_unit * stay[j] * here[j]
            mass += u0 * m0[j] * b0[j] + u1 * m1[j] * b1[j]
            block[j] = mass + u2 * m2[j] * b2[j] + u3 * m3[j] * b3[j]


@inner_loop
def move_block_by_bits(
    belief: tuple[Floats, int],
    begin: int,
    stays: Multiples,
    offsets: Ints,
    units: Floats,
    likelihoods: Floats | None,
    scale: float,
    block: Floats,
) -> float:
    """Where each state's moves fit in a byte. Given likelihoods, it weighs and sums as it goes."""
    padded, at = belief[0], belief[1] + begin
    here, codes, stay_unit, total = padded[at:], stays[begin:], units[-1] * scale, 0.0
    b0, u0 = padded[at - offsets[0] :], units[0] * scale
    b1, u1 = padded[at - offsets[1] :], units[1] * scale
    b2, u2 = padded[at - offsets[2] :], units[2] * scale
    b3, u3 = padded[at - offsets[3] :], units[3] * scale
    for j in range(len(block)):
        code, x0, x1, x2, x3 = np.int64(codes[j]), b0[j], b1[j], b2[j], b3[j]
        mass = stay_unit * (code >> GROUP) * here[j]
        mass = mass + u0 * (x0 if code & 1 else 0.0) + u1 * (x1 if code & 2 else 0.0)
        mass = mass + u2 * (x2 if code & 4 else 0.0) + u3 * (x3 if code & 8 else 0.0)
        if likelihoods is not None:
            mass *= likelihoods[j]
            total = unordered_add(total, mass)
        block[j] = mass
    return total


@inner_loop
def apply_rows(
    belief: Floats, states: States, starts: States, offsets: Ints, chances: Floats, out: Floats
) -> None:
    """Add the moves of a few states to `out`. Row i is for states[i], and counts from i."""
    for i in range(len(states)):
        mass = belief[states[i]]
        for entry in range(starts[i], starts[i + 1]):
            out[np.uint64(i + offsets[entry])] += mass * chances[entry]
