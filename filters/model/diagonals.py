"""The transition as diagonals and a sparse remainder: the view that vectorises.

In a room nearly every move lies on one of a few diagonals of the K×K matrix. Applying those is
limited by memory, so where each is made of whole multiples of one unit it is stored as bytes.
"""

from weakref import WeakKeyDictionary

import numpy as np

from filters.arrays import Floats
from filters.kernels.diagonals import GROUP, Multiples, address, apply_diagonals, apply_rows
from filters.model.moves import Moves, Patch, Rows

LEAST_FILL = 0.1  # An emptier diagonal is cheaper as part of the remainder.
LEAST_STATES = 32  # And so is a shorter one.

# K values, and a view of the same with zeros at each end, so that no diagonal runs off them.
Padded = tuple[Floats, Floats]


class Diagonals:
    """P(j | j − offsets[d]) = units[d] × multiples[d, j], and P(j | j) = units[-1] × stays[j].

    `remainder` holds the states that have more moves, and those moves, laid out like a patch.
    """

    def __init__(self, moves: Moves) -> None:
        rows, kinds, self.size = moves.rows, moves.kinds, moves.size
        owners = np.arange(len(rows.widths)).repeat(rows.widths)
        distinct, which = np.unique(rows.offsets, return_inverse=True)
        fill = np.bincount(which, np.bincount(kinds, minlength=len(rows.widths))[owners])
        full = (fill >= LEAST_FILL * self.size) & (self.size >= LEAST_STATES)
        chosen = distinct[full & (distinct != 0)]
        self.margin = int(abs(chosen).max(initial=0))

        offsets = np.zeros(max(1, -(-len(chosen) // GROUP)) * GROUP, np.int64)
        offsets[: len(chosen)] = chosen
        by_kind, stays_by_kind = (
            np.zeros((len(offsets), len(rows.widths))),
            np.zeros(len(rows.widths)),
        )
        on, still = np.isin(rows.offsets, chosen), rows.offsets == 0
        by_kind[chosen.searchsorted(rows.offsets[on]), owners[on]] = rows.probabilities[on]
        stays_by_kind[owners[still]] = rows.probabilities[still]
        units, multiples = _as_multiples(by_kind)
        stay_unit, stays = _as_multiples(stays_by_kind[None])
        shifted = np.array([np.roll(multiples[d, kinds], offsets[d]) for d in range(len(offsets))])
        self.arrays = stays[0, kinds], offsets, np.append(units, stay_unit), shifted

        left = ~on & ~still
        widths = np.bincount(owners[left], minlength=len(rows.widths))
        rest = Rows(widths, rows.offsets[left], rows.probabilities[left])
        others = np.flatnonzero((widths > 0)[kinds])
        places, entries = rest.entries(kinds[others])
        from_places = others[places] + rest.offsets[entries] - places
        rest = Rows(widths[kinds[others]], from_places, rest.probabilities[entries])
        self.remainder = (others.astype(np.uint32), *rest.arrays) if len(others) else None

    def zeros(self) -> Padded:
        """Room for a belief. It begins on a cache line, which vector stores like."""
        block = np.zeros(self.size + 2 * self.margin + 8)
        skip = -(address(block) // 8 + self.margin) % 8
        padded = block[skip : skip + self.size + 2 * self.margin]
        return padded[self.margin : self.margin + self.size], padded

    def advance(self, belief: Padded, patch: Patch | None, out: Floats) -> None:
        """out[j] = Σ_i belief[i] P(j | i). The belief is used up."""
        values, padded = belief
        if patch is not None:
            patch.check(self.size)
            held = values[patch.states]
            values[patch.states] = 0
        apply_diagonals(padded, *self.arrays, out)
        if self.remainder is not None:
            apply_rows(values, *self.remainder, out)
        if patch is not None:
            apply_rows(held, patch.places, *patch.rows.arrays, out)


_views: WeakKeyDictionary[Moves, Diagonals] = WeakKeyDictionary()


def diagonals_of(moves: Moves) -> Diagonals:
    if (view := _views.get(moves)) is None:
        view = _views[moves] = Diagonals(moves)
    return view


def _as_multiples(table: Floats) -> tuple[Floats, Multiples]:
    """A unit for each row, and the table in those units: bytes if every row allows it."""
    units = np.ones(len(table))
    for index, row in enumerate(table):
        units[index] = _unit(row) if row.any() else 1
        if not units[index]:
            return np.ones(len(table)), table
    return units, np.rint(table / units[:, None]).astype(np.uint8)


def _unit(values: Floats) -> float:
    """A number of which each value is a multiple below 256, to rounding. Zero if none is."""
    distinct = np.unique(values[values > 0])
    if len(distinct) < 1024:
        for divisor in range(1, 256):
            unit = float(distinct[-1]) / divisor
            if np.all(abs(np.rint(distinct / unit) * unit - distinct) <= 1e-15 * distinct):
                return unit
    return 0.0
