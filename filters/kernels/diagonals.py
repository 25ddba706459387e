"""belief @ transition, for a transition that is laid out as in `model/diagonals.py`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from filters.arrays import BLOCK, Floats, Ints, States
from filters.kernels.jit import inner_loop

GROUP = 4  # Diagonals applied in one pass.
Multiples = NDArray[Any]


@inner_loop
def address(array: Floats) -> int:
    return array.ctypes.data  # Ten times as fast as the same line in Python.


@inner_loop
def apply_diagonals(
    padded: Floats,
    stays: Multiples,
    offsets: Ints,
    units: Floats,
    multiples: Multiples,
    out: Floats,
) -> None:
    margin, step = (len(padded) - len(out)) // 2, len(out) if len(offsets) == GROUP else BLOCK
    for begin in range(0, len(out), step):
        block, at = out[begin : begin + step], margin + begin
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
def apply_rows(
    belief: Floats, states: States, starts: States, offsets: Ints, chances: Floats, out: Floats
) -> None:
    """Add the moves of a few states to `out`. Row i is for states[i], and counts from i."""
    for i in range(len(states)):
        mass = belief[states[i]]
        for entry in range(starts[i], starts[i + 1]):
            out[np.uint64(i + offsets[entry])] += mass * chances[entry]
