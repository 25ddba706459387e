"""A finite hidden Markov model."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from filters.arrays import Codes, Floats, States, compact, log_of
from filters.kernels.conditioning import MOST_PAIRED_LABELS, Pairs, look_up, multiply
from filters.kernels.magnitudes import extremes, shrinkage
from filters.model import checks
from filters.model.evidence import Evidence, Labelled, LogLikelihood, Reading, scaled_likelihoods
from filters.model.layouts import SMALL, aligned_zeros
from filters.model.moves import Moves

# Evidence weighs this many states at a time, so that its arrays are reused and stay in the cache.
BATCH = 16_000
SPELT_OUT = 2**18  # So many likelihoods fit in the cache, and then need no looking up.
LARGE = 2**17  # Past this many states, a crowded start is worth keeping small.


class FastTable(NamedTuple):
    """A table of likelihoods and its rows. With no labels, it has a column for each state."""

    table: Floats
    columns: list[Floats]
    labels: Codes
    pairs: Pairs


class HMM:
    """K hidden states, how they move, and what they emit.

    start: K probabilities, P(S_1).
    transition: transition[i, j] = P(j | i), as lists, an array, a sparse matrix or `Moves`.
    emission: emission[s, x] = P(x | s), or emission[labels[s], x] if there are labels.
        Leave it out if every reading will come as likelihoods or evidence.
    positions: K×2 coordinates, or a function that makes them. Only `flow` needs them.
    """

    def __init__(
        self,
        start: ArrayLike,
        transition: Any,
        emission: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        positions: ArrayLike | Callable[[], ArrayLike] | None = None,
    ) -> None:
        self._set_start(start)
        self.size = len(self._start)
        self.moves = transition if isinstance(transition, Moves) else Moves.from_matrix(transition)
        self._check_rows("transition", self.moves.size)
        self._set_emission(emission, labels)
        self._positions = positions if callable(positions) else self._checked_positions(positions)

    def _set_emission(self, emission: ArrayLike | None, labels: ArrayLike | None) -> None:
        self.emission = None if emission is None else checks.distributions("emission", emission, 2)
        count = 1 if self.emission is None else len(self.emission)
        self.symbols: int = 0 if self.emission is None else self.emission.shape[1]
        self.labels: Codes
        if emission is None:
            if labels is not None:
                raise ValueError("labels choose among the rows of emission, but there is none")
            self.labels = np.zeros(self.size, np.uint8)
        elif labels is None:
            self._check_rows("emission", count)
            self.labels = self.states
        else:
            self.labels = compact(checks.indices("labels", labels, count), count)
            self._check_rows("labels", len(self.labels))
        # table[x, label] = P(x | label). One more row, of ones, stands for a missing reading.
        self.table = np.ones((self.symbols + 1, count))
        if self.emission is not None:
            self.table[:-1] = self.emission.T
        self.columns: list[Floats] = list(self.table)
        self.shrinkages = [(shrinkage(*ends), ends[1]) for ends in map(extremes, self.columns)]
        """For each symbol, the most that it can shrink a probability, and its best likelihood."""

    def _set_start(self, start: ArrayLike) -> None:
        chances = checks.distributions("start", start, 1)
        self._start: NDArray[Any] = chances
        self.start_count = int(np.count_nonzero(chances))
        """How many states the start allows."""
        self._cloud: tuple[States, Floats] | None = None
        if self.start_count <= LARGE:
            self._cloud = self.start_cloud
        elif np.count_nonzero(chances == chances.max()) == self.start_count:
            self._start = chances > 0

    @property
    def start(self) -> Floats:
        return self._start / self.start_count if self._start.dtype == np.bool_ else self._start

    @property
    def start_cloud(self) -> tuple[States, Floats]:
        """The states that the start allows, and their probabilities."""
        if self._cloud is not None:
            return self._cloud
        states = np.flatnonzero(self._start).astype(np.uint32)
        if self._start.dtype == np.bool_:
            return states, np.full(len(states), 1 / len(states))
        return states, self._start[states]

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

    @cached_property
    def log_table(self) -> Floats:
        return log_of(self.table)

    @cached_property
    def fast_table(self) -> FastTable:
        """The fastest way to a symbol's likelihood in every state."""
        table, labels, count = self.table, self.labels, self.table.shape[1]
        pairs = np.empty(0, np.uint16)
        if self.symbols and self.size > SMALL and len(table) * self.size <= SPELT_OUT:
            table = aligned_zeros(len(table) * self.size).reshape(-1, self.size)
            table[:], labels = self.table[:, labels], labels[:0]
        elif self.symbols and count <= MOST_PAIRED_LABELS and self.size >= 8 * count**2:
            pairs = labels[:-1:2].astype(np.uint16) * np.uint16(count) + labels[1::2].astype(
                np.uint16
            )
        return FastTable(table, list(table), labels, pairs)

    def starting_at(self, start: ArrayLike) -> HMM:
        """The same model from another P(S_1). The tables are shared."""
        other = copy.copy(self)
        other._set_start(start)
        if (size := len(other._start)) != self.size:
            raise ValueError(f"start has {size} states, but the model has {self.size}")
        return other

    def with_tables(self, start: ArrayLike, transition: Any, emission: ArrayLike | None) -> HMM:
        """A model with the same labels and positions."""
        labels = None if self.emission is None else self.labels
        return HMM(start, transition, emission, labels, self._positions)

    def symbol(self, x: Any) -> int | None:
        """The row of `table` for a symbol or a missing reading, and None for other evidence."""
        if type(x) is int and 0 <= x < self.symbols:
            return x
        if isinstance(x, np.integer) and 0 <= (symbol := int(x)) < self.symbols:
            return symbol
        if x is None:
            return self.symbols
        if isinstance(x, list | tuple):
            if not x:
                return self.symbols
            if len(x) > 1 or hasattr(x[0], "likelihood"):
                return None
        elif hasattr(x, "likelihood"):
            return None
        if np.ndim(x) and (np.size(x) != 1 or (self.size == 1 and not self.symbols)):
            return None
        number = checks.unmasked(x).item()
        if number is None or type(number).__name__ == "NAType" or number != number:
            return self.symbols
        if not self.symbols:
            raise ValueError(
                f"x is {number!r}, but a model with no emission takes {self.size:,} likelihoods"
            )
        number = int(number) if isinstance(number, bool) else number
        return checks.whole_number("symbol x", number, 0, self.symbols - 1)

    def evidence(self, x: Any) -> tuple[Evidence, ...]:
        """A reading that is no symbol, as factors that won't change."""
        pieces = tuple(x) if isinstance(x, list | tuple) else (x,)
        if not all(hasattr(piece, "likelihood") for piece in pieces):
            return self._as_evidence(x)
        for piece in pieces:
            if type(piece) is LogLikelihood and piece.logs.shape != (self.size,):
                raise ValueError(f"x has {piece.logs.shape} logs, for {self.size:,} states")
        return pieces

    def _as_evidence(self, x: Any) -> tuple[Evidence, ...]:
        with suppress(ValueError):  # Rows of uneven length.
            x = checks.unmasked(x)
        if not isinstance(x, np.ndarray) or x.dtype.kind not in "biuf" or x.shape != (self.size,):
            raise ValueError(
                f"x must be a symbol, {self.size:,} likelihoods or Evidence, not {x!r:.60}"
            )
        checks.likelihoods("x", x, in_logs=False)
        return () if np.isnan(x[0]) else (Labelled(self.states, x),)

    def likelihood(self, x: Reading, states: ArrayLike | None = None) -> Floats:
        """P(x | state) for each of `states`, or for all K."""
        chosen = self.states if states is None else checks.indices("states", states, self.size)
        out = np.empty(len(chosen))
        if log_scale := self.weigh(x, chosen, out)[1]:
            out *= np.exp(log_scale)
        return out

    def log_likelihood(self, x: Reading, states: States | None = None) -> Floats:
        """log P(x | state), at any range. The states are taken on trust."""
        chosen = self.states if states is None else states
        if (symbol := self.symbol(x)) is not None:
            return log_of(self.columns[symbol][self.labels[chosen]])
        logs = np.zeros(len(chosen))
        for piece in self.evidence(x):
            if isinstance(piece, LogLikelihood):
                logs += piece.logs[chosen]
            else:
                logs += log_of(self.likelihood(piece, chosen))
        return logs

    def weigh(self, x: Reading, states: States, out: Floats) -> tuple[float, float]:
        """Write P(x | state) / e^log_scale into `out`, and return their sum and log_scale.

        The scale is 1 unless the reading needs logarithms. The states are taken on trust.
        """
        if (symbol := self.symbol(x)) is not None:
            return look_up(states, self.labels, self.columns[symbol], out), 0.0
        pieces = self.evidence(x)
        if LogLikelihood not in map(type, pieces):
            total = _weigh_product(pieces, states, out)
            if len(pieces) < 2 or total == 0 or 1e-200 < total < 1e200:
                return total, 0.0
        scaled, log_scales = scaled_likelihoods(self.log_likelihood(pieces, states)[None])
        out[:] = scaled[0]
        return float(out.sum()), float(log_scales[0])


def check_is_hmm(hmm: object) -> None:
    if not isinstance(hmm, HMM):
        raise ValueError(f"hmm must be a filters.HMM, not a {type(hmm).__name__}")


def _weigh_product(pieces: tuple[Evidence, ...], states: States, out: Floats) -> float:
    out.fill(1.0)
    total = 0.0
    for begin in range(0, len(states), BATCH):
        some, product = states[begin : begin + BATCH], out[begin : begin + BATCH]
        subtotal = float(len(some))
        for piece in pieces:
            chances = np.ascontiguousarray(piece.likelihood(some), np.float64)
            if chances.shape != some.shape or (subtotal := multiply(product, chances)) < 0:
                raise ValueError(f"x: {type(piece).__name__} must give each state a likelihood")
        total += subtotal
    return total
