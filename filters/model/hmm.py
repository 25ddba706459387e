"""A finite hidden Markov model."""

from __future__ import annotations

import copy
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import BLOCK, Codes, Floats, States, compact
from filters.kernels.jit import inner_loop, unordered_add
from filters.model import checks
from filters.model.evidence import Reading
from filters.model.moves import Moves

# Evidence weighs this many states at a time, so that its arrays are reused and stay in the cache.
BATCH = 16_000


class HMM:
    """K hidden states, how they move, and what they emit.

    start: K probabilities, P(S_1).
    transition: transition[i, j] = P(j | i), as lists, an array, a sparse matrix or `Moves`.
    emission: emission[s, x] = P(x | s), or emission[labels[s], x] if there are labels.
    positions: K×2 coordinates, or a function that makes them. Only `flow` needs them.
    """

    def __init__(
        self,
        start: ArrayLike,
        transition: Any,
        emission: ArrayLike,
        labels: ArrayLike | None = None,
        positions: ArrayLike | Callable[[], ArrayLike] | None = None,
    ) -> None:
        self._set_start(start)
        self.size = len(self.start)
        self.moves = transition if isinstance(transition, Moves) else Moves.from_matrix(transition)
        self._check_rows("transition", self.moves.size)
        self.emission = checks.distributions("emission", emission, 2)
        count = len(self.emission)
        self.symbols: int = self.emission.shape[1]
        if labels is None:
            self._check_rows("emission", count)
            self.labels: Codes = self.states
        else:
            self.labels = compact(checks.indices("labels", labels, count), count)
            self._check_rows("labels", len(self.labels))
        # table[x, label] = P(x | label). One more row, of ones, stands for a missing reading.
        self.table = np.ones((self.symbols + 1, count))
        self.table[:-1] = self.emission.T
        self.columns: list[Floats] = list(self.table)
        self._positions = positions if callable(positions) else self._checked_positions(positions)

    def _set_start(self, start: ArrayLike) -> None:
        self.start = checks.distributions("start", start, 1)
        self.start_states: States = np.flatnonzero(self.start).astype(np.uint32)
        self.start_weights: Floats = self.start[self.start_states]

    def _check_rows(self, name: str, rows: int) -> None:
        if rows != self.size:
            raise ValueError(f"{name} has {rows} rows, but start has {self.size} states")

    def _checked_positions(self, positions: ArrayLike | None) -> Floats | None:
        if positions is None:
            return None
        points = checks.numbers("positions", positions, 2)
        self._check_rows("positions", len(points))
        if points.shape[1] != 2:
            raise ValueError(f"positions must have 2 columns, not {points.shape[1]}")
        if not (finite := np.isfinite(points).all(axis=1)).all():
            raise ValueError(f"positions row {finite.argmin()} is not finite")
        return points

    @cached_property
    def positions(self) -> Floats | None:
        given = self._positions
        return self._checked_positions(given()) if callable(given) else given

    @cached_property
    def states(self) -> States:
        return np.arange(self.size, dtype=np.uint32)

    def starting_at(self, start: ArrayLike) -> HMM:
        """The same model from another P(S_1). The tables are shared."""
        other = copy.copy(self)
        other._set_start(start)
        if len(other.start) != self.size:
            raise ValueError(f"start has {len(other.start)} states, but the model has {self.size}")
        return other

    def symbol(self, x: object) -> int | None:
        """The row of `table` for a symbol or a missing reading, and None for other evidence."""
        if type(x) is int and 0 <= x < self.symbols:
            return x
        if x is None:
            return self.symbols
        if isinstance(x, list | tuple):
            return None if x else self.symbols
        if hasattr(x, "likelihood"):
            return None
        number = int(x) if isinstance(x, bool | np.bool_) else x
        return checks.whole_number("symbol x", number, 0, self.symbols - 1)

    def symbols_of(self, xs: Sequence[Reading] | np.ndarray[Any, Any]) -> States | None:
        """`symbol` for a whole sequence, or None if any of it is other evidence."""
        if isinstance(xs, np.ndarray) and xs.dtype.kind in "biu":
            return checks.indices("xs", xs, self.symbols)
        with suppress(TypeError, OverflowError):  # The fast way through a list of plain symbols.
            return checks.indices("xs", array("I", cast(Any, xs)), self.symbols)
        rows = []
        for x in xs:
            try:
                rows.append(self.symbol(x))
            except ValueError as error:
                raise ValueError(f"xs[{len(rows)}]: {error}") from None
        return None if None in rows else np.array(rows, np.uint32)

    def likelihood(self, x: Reading, states: ArrayLike | None = None) -> Floats:
        """P(x | state) for each of `states`, or for all K."""
        chosen = self.states if states is None else checks.indices("states", states, self.size)
        out = np.empty(len(chosen))
        self.weigh(x, chosen, out)
        return out

    def weigh(self, x: Reading, states: States, out: Floats) -> float:
        """Write P(x | state) into `out`, and return the sum. The states are taken on trust."""
        if (symbol := self.symbol(x)) is not None:
            return _look_up(states, self.labels, self.columns[symbol], out)
        pieces: Sequence[Any] = x if isinstance(x, list | tuple) else (x,)
        if not all(hasattr(piece, "likelihood") for piece in pieces):
            raise ValueError(f"x must be one symbol, or Evidence, not {x!r:.60}")
        out.fill(1.0)
        total = 0.0
        for begin in range(0, len(states), BATCH):
            some, product = states[begin : begin + BATCH], out[begin : begin + BATCH]
            for piece in pieces:
                chances = np.ascontiguousarray(piece.likelihood(some), np.float64)
                if chances.shape != some.shape or (subtotal := _multiply(product, chances)) < 0:
                    raise ValueError(
                        f"x: {type(piece).__name__} must give each state a probability"
                    )
            total += subtotal
        return total


@inner_loop
def _look_up(states: States, labels: Codes, column: Floats, out: Floats) -> float:
    total = 0.0
    for begin in range(0, len(states), BLOCK):
        some, chances = states[begin : begin + BLOCK], out[begin : begin + BLOCK]
        for i in range(len(some)):
            chances[i] = column[labels[some[i]]]
        for i in range(len(some)):  # Apart from the look-ups, the sum vectorises.
            total = unordered_add(total, chances[i])
    return total


@inner_loop
def _multiply(product: Floats, chances: Floats) -> float:
    """Multiply in place, and return the sum, or −1 if any of the chances is no probability."""
    total, valid = 0.0, True
    for i in range(len(product)):
        product[i] *= chances[i]
        total = unordered_add(total, product[i])
        valid &= (chances[i] >= 0) & (chances[i] <= 1 + 1e-9)
    return total if valid else -1.0
