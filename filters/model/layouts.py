"""Two ways to lay a transition out, so that `belief @ transition` vectorises.

A small or dense transition is a plain matrix. In a room, nearly every move lies on one of a few
diagonals of that matrix, one for each direction, so only those are kept, with a sparse remainder.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from filters.arrays import STATE, Floats, log_of
from filters.kernels.moving import (
    GROUP,
    MOST_UNROLLED,
    Bands,
    FewRows,
    Multiples,
    Unrolled,
    address,
    apply_diagonals,
    apply_matrix,
    apply_rows,
)
from filters.kernels.rows import write_dense
from filters.model.moves import Moves, Patch, Rows

LEAST_FILL = 0.1  # An emptier diagonal is cheaper as part of the remainder.
# The plain matrix is fastest if it has at most this many cells a move, or is this small.
CELLS_A_MOVE, SMALL = 6, 32

# K values, and a view of the same with zeros at each end, so that no diagonal runs off them.
Padded = tuple[Floats, Floats]


NO_ROWS: FewRows = np.empty(0, STATE), np.zeros(1, STATE), np.empty(0, np.int32), np.empty(0)


class Layout(ABC):
    margin = 0

    def __init__(self, moves: Moves) -> None:
        self.size, self.least = moves.size, moves.rows.least

    def zeros(self) -> Padded:
        """Room for a belief."""
        padded = aligned_zeros(self.size, self.margin)
        return padded[self.margin : self.margin + self.size], padded

    def advance(self, belief: Padded, patch: Patch | None, out: Floats) -> None:
        """out[j] = Σ_i belief[i] P(j | i). The patch is taken on trust."""
        if patch is None:
            return self._apply(belief, out)
        values, held = belief[0], belief[0][patch.states]
        values[patch.states] = 0
        self._apply(belief, out)
        values[patch.states] = held
        return apply_rows(held, patch.places, *patch.rows.arrays, out)

    @property
    @abstractmethod
    def for_kernel(self) -> tuple[Any, Any, Any, Any, Any]:
        """The five arguments by which `forward` knows the transition."""

    @abstractmethod
    def _apply(self, belief: Padded, out: Floats) -> None: ...


class Matrix(Layout):
    def __init__(self, moves: Moves) -> None:
        super().__init__(moves)
        self.matrix = aligned_zeros(self.size**2).reshape(self.size, self.size)
        write_dense(moves.table, self.matrix)
        self.unrolled: Unrolled = (0,) * self.size if self.size <= MOST_UNROLLED else ()

    @cached_property
    def logs(self) -> Floats:
        logs = aligned_zeros(self.size**2).reshape(self.size, self.size)
        logs[:] = log_of(self.matrix)
        return logs

    @property
    def for_kernel(self) -> tuple[Any, Any, Any, Any, Any]:
        return self.matrix, self.unrolled, None, None, None

    def _apply(self, belief: Padded, out: Floats) -> None:
        apply_matrix(belief[0], self.matrix, out)


class Diagonals(Layout):
    """P(j | j − offsets[d]) = units[d] × multiples[d, j], and P(j | j) = units[-1] × stays[j].

    Reading these tables is most of the cost, so they are made small. Where a diagonal holds only
    whole multiples of one number, such as 0.15, 0.2 and 0.3 of 0.05, the multiples are bytes.
    Where each of four diagonals holds only one number, `multiples` is None: a bit says whether
    each move is there, and `stays` has those bits under its own. `remainder` holds the states
    that have more moves, and those moves, laid out like a patch.
    """

    def __init__(self, moves: Moves) -> None:
        super().__init__(moves)
        rows, kinds = moves.rows, moves.kinds
        owners = np.arange(len(rows.widths)).repeat(rows.widths)
        distinct, which = np.unique(rows.offsets, return_inverse=True)
        fill = np.bincount(which, np.bincount(kinds, minlength=len(rows.widths))[owners])
        full = fill >= LEAST_FILL * self.size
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
        shifted = np.empty((len(offsets), self.size), multiples.dtype)
        for d, offset in enumerate(offsets):
            shifted[d] = np.roll(multiples[d, kinds], offset)
        stays, self.multiples = stays[0, kinds], cast(Multiples | None, shifted)
        is_bytes = stays.dtype == shifted.dtype == np.uint8
        if is_bytes and len(offsets) == GROUP and multiples.max() <= 1 and stays.max() < 16:
            stays = stays << GROUP | sum(bits << d for d, bits in enumerate(shifted))
            self.multiples = None
        self.arrays = stays, offsets, np.append(units, stay_unit)

        left = ~on & ~still
        widths = np.bincount(owners[left], minlength=len(rows.widths))
        rest = Rows(widths, rows.offsets[left], rows.probabilities[left])
        others = np.flatnonzero((widths > 0)[kinds])
        places, entries = rest.entries(kinds[others])
        from_places = others[places] + rest.offsets[entries] - places
        rest = Rows(widths[kinds[others]], from_places, rest.probabilities[entries])
        self.remainder = (others.astype(np.uint32), *rest.arrays) if len(others) else None

    @property
    def for_kernel(self) -> tuple[Any, Any, Any, Any, Any]:
        return None, (), self.arrays, self.multiples, self.remainder

    def bands(self, in_logs: bool) -> Bands:
        """For the passes that can't read multiples. It takes 8 bytes a state for each diagonal."""
        stays, offsets, units = self.arrays
        multiples = self.multiples
        if multiples is None:
            multiples, stays = np.array([stays >> d & 1 for d in range(GROUP)]), stays >> GROUP
        values = np.vstack([multiples, stays]) * units[:, None]
        states, starts, steps, rest = self.remainder or NO_ROWS
        if in_logs:
            values, rest = log_of(values), np.log(rest)
        return np.append(offsets, 0), values, (states, starts, steps, rest)

    def _apply(self, belief: Padded, out: Floats) -> None:
        apply_diagonals(belief[1], *self.arrays, self.multiples, out)
        if self.remainder is not None:
            apply_rows(belief[0], *self.remainder, out)


_layouts: WeakKeyDictionary[Moves, Layout] = WeakKeyDictionary()


def layout_of(moves: Moves) -> Layout:
    if (layout := _layouts.get(moves)) is None:
        is_dense = moves.size <= max(SMALL, CELLS_A_MOVE * moves.mean_width)
        layout = _layouts[moves] = Matrix(moves) if is_dense else Diagonals(moves)
    return layout


def aligned_zeros(size: int, margin: int = 0) -> Floats:
    """With `margin` more at each end. The middle begins on a cache line, which vectors like."""
    block = np.zeros(size + 2 * margin + 8)
    skip = -(address(block) // 8 + margin) % 8
    return block[skip : skip + size + 2 * margin]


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
    if len(distinct := np.unique(values[values > 0])) > 255:
        return 0.0
    units = distinct[-1] / np.arange(1, 256)[:, None]
    fits = (abs(np.rint(distinct / units) * units - distinct) <= 1e-15 * distinct).all(axis=1)
    return float(units[fits.argmax(), 0]) if fits.any() else 0.0
