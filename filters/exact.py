"""The forward algorithm on the sparse transition: O(K) a step, in float64.

update    P(s | x_1..x_t)      ∝  P(x_t | s) · P(s | x_1..x_{t-1})
predict   P(s' | x_1..x_t)     =  Σ_s P(s' | s) · P(s | x_1..x_t)
"""

from collections.abc import Sequence
from math import log
from typing import Self

import numpy as np

from filters.arrays import TINY, Floats, Ints, States
from filters.base import Filter, Run
from filters.compiled import hot
from filters.diagonals import apply_diagonals, apply_rows, diagonals_of
from filters.errors import ImpossibleEvidence
from filters.evidence import Reading
from filters.model import HMM
from filters.moves import Patch


class Exact(Filter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        self._view = diagonals_of(hmm.moves)
        # The belief is `_now / _total`. The next update divides as it goes, which saves a pass.
        self._total = 1.0
        self._store(hmm.start)

    def _store(self, belief: Floats) -> None:
        """Make two (values, values with margins) pairs, which take turns to hold the belief."""
        self._now, self._spare = (_aligned(len(belief), self._view.margin) for _ in range(2))
        self._now[0][:] = belief

    def update(self, x: Reading) -> None:
        hmm, now, out = self.hmm, self._now[0], self._spare[0]
        if (symbol := hmm.symbol(x)) is not None:
            total = _condition(now, 1 / self._total, hmm.labels, hmm.columns[symbol], out)
        else:
            total = _condition(now, 1 / self._total, hmm.states, hmm.likelihood(x), out)
        if total < TINY:
            raise ImpossibleEvidence
        self._now, self._spare, self._total = self._spare, self._now, total
        if x is not None:
            self._log_evidence += log(total)

    def predict(self, patch: Patch | None = None) -> None:
        (now, padded), out, view = self._now, self._spare[0], self._view
        if patch is not None:
            patch.check(len(now))
            held = now[patch.states]
            now[patch.states] = 0
        apply_diagonals(padded, view.stays, view.offsets, view.units, view.multiples, out)
        if len(view.others):
            rows = view.remainder
            apply_rows(now, view.others, rows.starts, rows.offsets, rows.probabilities, out)
        if patch is not None:
            rows = patch.rows
            apply_rows(held, patch.places, rows.starts, rows.offsets, rows.probabilities, out)
        self._now, self._spare = self._spare, self._now

    def belief(self) -> Floats:
        return self._now[0] / self._total

    def copy(self) -> Self:
        twin = super().copy()
        twin._store(self._now[0])
        return twin

    def run(self, xs: Sequence[Reading], patches: Sequence[Patch | None]) -> Run:
        """Plain symbols go through in one compiled loop, which matters when K is small."""
        symbols = self.hmm.symbols_of(xs)
        if symbols is None or not len(symbols) or any(patches):
            return super().run(xs, patches)
        predicted, filtered = self._blank_beliefs(len(xs))
        predicted[0], totals = self.belief(), np.empty(len(xs))
        hmm, view, rows = self.hmm, self._view, self._view.remainder
        done = _forward(
            symbols,
            (hmm.labels, hmm.table),
            (view.stays, view.offsets, view.units, view.multiples),
            (view.others, rows.starts, rows.offsets, rows.probabilities),
            self._spare,
            (predicted, filtered, totals),
        )
        if done < len(xs):
            raise ImpossibleEvidence(f"xs[{done}]: {ImpossibleEvidence()}")
        self._now[0][:], self._total = filtered[-1], 1.0
        self._log_evidence += float(np.log(totals[symbols < hmm.symbols]).sum())
        return Run(predicted, filtered, self._log_evidence)


def _aligned(size: int, margin: int) -> tuple[Floats, Floats]:
    """Zeros that begin on a cache line, and the same with a margin at each end."""
    block = np.zeros(size + 2 * margin + 8)
    skip = -(block.ctypes.data // 8 + margin) % 8
    padded = block[skip : skip + size + 2 * margin]
    return padded[margin : margin + size], padded


@hot
def _condition(belief: Floats, scale: float, labels: States, column: Floats, out: Floats) -> float:
    total = 0.0
    for s in range(len(out)):
        mass = belief[s] * scale * column[labels[s]]
        out[s] = mass
        total += mass
    return total


@hot
def _forward(
    symbols: States,
    sensor: tuple[States, Floats],
    diagonals: tuple[Floats, Ints, Floats, Ints],
    remainder: tuple[States, States, Ints, Floats],
    scratch: tuple[Floats, Floats],
    results: tuple[Floats, Floats, Floats],
) -> int:
    """Fill in the results from predicted[0], and return how many readings were possible."""
    (labels, table), (now, padded), (predicted, filtered, totals) = sensor, scratch, results
    for t in range(len(symbols)):
        if t:
            apply_diagonals(padded, *diagonals, predicted[t])
            apply_rows(now, *remainder, predicted[t])
        totals[t] = total = _condition(predicted[t], 1.0, labels, table[symbols[t]], now)
        if total < TINY:
            return t
        for s in range(len(now)):
            filtered[t, s] = now[s] = now[s] / total
    return len(symbols)
