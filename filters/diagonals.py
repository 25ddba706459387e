"""The transition as diagonals and a sparse remainder: the view that vectorises.

In a room nearly every move lies on one of a few diagonals of the K×K matrix. Applying those is
limited by memory, so where each is made of whole multiples of one unit it is stored as bytes.
"""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from filters.arrays import Floats, Ints, States
from filters.compiled import hot
from filters.moves import Moves, Rows

GROUP = 4  # Diagonals applied in one pass.
BLOCK = 2048  # States finished at a time, so that all their passes stay in the cache.
LEAST_FILL = 0.1  # An emptier diagonal is cheaper as part of the remainder.
LEAST_STATES = 32  # And so is a shorter one.


class Diagonals(NamedTuple):
    """P(j | j) = stays[j], and P(j | j − offsets[d]) = units[d] × multiples[d, j].

    A belief is stored with `margin` zeros at each end, so that no diagonal runs off it.
    The states in `others` have more moves, in the rows of `remainder`, laid out like a patch.
    """

    stays: Floats
    offsets: Ints
    units: Floats
    multiples: NDArray[Any]
    margin: int
    others: States
    remainder: Rows


_views: WeakKeyDictionary[Moves, Diagonals] = WeakKeyDictionary()


def diagonals_of(moves: Moves) -> Diagonals:
    if moves not in _views:
        _views[moves] = _split(moves)
    return _views[moves]


def _split(moves: Moves) -> Diagonals:
    rows, kinds, size = moves.rows, moves.kinds, moves.size
    owners = np.arange(len(rows.widths)).repeat(rows.widths)
    distinct, which = np.unique(rows.offsets, return_inverse=True)
    fill = np.bincount(which, np.bincount(kinds, minlength=len(rows.widths))[owners]) / size
    chosen = distinct[(fill >= LEAST_FILL) & (distinct != 0) & (size >= LEAST_STATES)]

    def by_kind(offset: int) -> Floats:
        values, on_it = np.zeros(len(rows.widths)), rows.offsets == offset
        values[owners[on_it]] = rows.probabilities[on_it]
        return values

    count = -(-len(chosen) // GROUP) * GROUP
    offsets, units = np.zeros(count, np.int64), np.ones(count)
    columns = [by_kind(offset) for offset in chosen]
    found = [_unit(column) for column in columns]
    multiples = np.zeros((count, size), np.uint8 if all(found) else np.float64)
    for d, (offset, column) in enumerate(zip(chosen.tolist(), columns, strict=True)):
        if all(found):
            units[d], column = found[d], np.rint(column / found[d]).astype(np.uint8)
        offsets[d], multiples[d] = offset, np.roll(column[kinds], offset)

    left = ~np.isin(rows.offsets, [0, *chosen])
    rest = Rows(
        np.bincount(owners[left], minlength=len(rows.widths)),
        rows.offsets[left],
        rows.probabilities[left],
    )
    others = np.flatnonzero((rest.widths > 0)[kinds])
    places, entries = rest.entries(kinds[others])
    remainder = Rows(
        rest.widths[kinds[others]],
        others[places] + rest.offsets[entries] - places,
        rest.probabilities[entries],
    )
    margin = int(abs(offsets).max(initial=0))
    stays = by_kind(0)[kinds]
    return Diagonals(stays, offsets, units, multiples, margin, others.astype(np.uint32), remainder)


def _unit(values: Floats) -> float:
    """A number of which each value is a multiple below 256, to rounding. Zero if none is."""
    distinct = np.unique(values[values > 0])
    if len(distinct) < 1024:
        for divisor in range(1, 256):
            unit = float(distinct[-1]) / divisor
            if np.all(abs(np.rint(distinct / unit) * unit - distinct) <= 1e-15 * distinct):
                return unit
    return 0.0


@hot
def apply_diagonals(
    padded: Floats, stays: Floats, offsets: Ints, units: Floats, multiples: Ints, out: Floats
) -> None:
    """out[j] = Σ_i belief[i] P(j | i), over the diagonals. `padded` is the belief with margins."""
    margin = (len(padded) - len(out)) // 2
    for begin in range(0, len(out), BLOCK):
        end = min(begin + BLOCK, len(out))
        block, here, stay = out[begin:end], padded[margin + begin :], stays[begin:end]
        for j in range(len(block)):
            block[j] = stay[j] * here[j]
        for d in range(0, len(offsets), GROUP):
            a, b = padded[margin + begin - offsets[d] :], padded[margin + begin - offsets[d + 1] :]
            c = padded[margin + begin - offsets[d + 2] :]
            e = padded[margin + begin - offsets[d + 3] :]
            ma, mb = multiples[d, begin:end], multiples[d + 1, begin:end]
            mc, me = multiples[d + 2, begin:end], multiples[d + 3, begin:end]
            ua, ub, uc, ue = units[d], units[d + 1], units[d + 2], units[d + 3]
            for j in range(len(block)):
                block[j] += (ua * ma[j] * a[j] + ub * mb[j] * b[j]) + (
                    uc * mc[j] * c[j] + ue * me[j] * e[j]
                )


@hot
def apply_rows(
    belief: Floats, states: States, starts: States, offsets: Ints, chances: Floats, out: Floats
) -> None:
    """Add the moves of a few states to `out`. Row i is for states[i], and counts from i."""
    for i in range(len(states)):
        mass = belief[states[i]]
        for entry in range(starts[i], starts[i + 1]):
            out[np.uint64(i + offsets[entry])] += mass * chances[entry]
