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
from filters.conditioning import Pairs, condition, pairs_for, reweigh
from filters.diagonals import Multiples, apply_diagonals, apply_rows, diagonals_of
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
        self._now, self._spare = self._view.zeros(), self._view.zeros()
        self._now[0][:] = belief
        self._pairs = pairs_for(self.hmm)

    def update(self, x: Reading) -> None:
        hmm, now, scale, out = self.hmm, self._now[0], 1 / self._total, self._spare[0]
        if (symbol := hmm.symbol(x)) is not None:
            total = condition(now, scale, hmm.labels, hmm.columns[symbol], *self._pairs, out)
        else:
            hmm.weigh(x, hmm.states, out)
            total = reweigh(out, now, scale)
        if total < TINY:
            raise ImpossibleEvidence
        self._now, self._spare, self._total = self._spare, self._now, total
        if symbol != hmm.symbols:
            self._log_evidence += log(total)

    def predict(self, patch: Patch | None = None) -> None:
        self._view.advance(self._now, patch, self._spare[0])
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
        hmm, view, results = self.hmm, self._view, (predicted, filtered, totals)
        sensor = hmm.labels, hmm.table, self._pairs
        done = _forward(symbols, sensor, view.arrays, view.remainder, self._spare, results)
        if done < len(xs):
            raise ImpossibleEvidence(f"xs[{done}]: {ImpossibleEvidence()}")
        self._now[0][:], self._total = filtered[-1], 1.0
        self._log_evidence += float(np.log(totals[symbols < hmm.symbols]).sum())
        return Run(predicted, filtered, self._log_evidence)


@hot
def _forward(
    symbols: States,
    sensor: tuple[States, Floats, Pairs],
    diagonals: tuple[Multiples, Ints, Floats, Multiples],
    remainder: tuple[States, States, Ints, Floats] | None,
    scratch: tuple[Floats, Floats],
    results: tuple[Floats, Floats, Floats],
) -> int:
    """Fill in the results from predicted[0], and return how many readings were possible."""
    (labels, table, pairs), (now, padded) = sensor, scratch
    predicted, filtered, totals = results
    for t in range(len(symbols)):
        if t:
            apply_diagonals(padded, *diagonals, predicted[t])
            if remainder is not None:
                apply_rows(now, *remainder, predicted[t])
        totals[t] = total = condition(predicted[t], 1.0, labels, table[symbols[t]], *pairs, now)
        if total < TINY:
            return t
        for s in range(len(now)):
            filtered[t, s] = now[s] = now[s] / total
    return len(symbols)
