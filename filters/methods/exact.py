"""The forward algorithm on the sparse transition: O(K) a step, in float64.

update    P(s | x_1..x_t)      ∝  P(x_t | s) · P(s | x_1..x_{t-1})
predict   P(s' | x_1..x_t)     =  Σ_s P(s' | s) · P(s | x_1..x_t)
"""

from math import log
from typing import Any

from filters.arrays import TINY, Floats
from filters.errors import ImpossibleEvidence
from filters.kernels.conditioning import condition, pairs_for, reweigh
from filters.kernels.diagonals import diagonals_of
from filters.kernels.forward import forward
from filters.methods.base import Filter, Run
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Patch
from filters.model.sequences import Patches, Readings, paired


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
        if total < 1e-8:  # Divide now, or the next move would underflow before it had to.
            out /= total
            self._total = 1.0

    def predict(self, patch: Patch | None = None) -> None:
        self._view.advance(self._now, patch, self._spare[0])
        self._now, self._spare = self._spare, self._now

    def belief(self) -> Floats:
        return self._now[0] / self._total

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Every kind of copy comes through here, and needs arrays and views of its own."""
        vars(self).update(state)
        self._store(self._now[0])

    def run(self, xs: Readings, patches: Patches = None) -> Run:
        """Plain symbols go through in one compiled loop, which matters when K is small."""
        xs, patched = paired(xs, patches)
        symbols = self.hmm.symbols_of(xs)
        if symbols is None or not len(symbols) or patched:
            return super().run(xs, patched)
        predicted, filtered = self._blank_beliefs(len(xs))
        predicted[0] = self.belief()
        self._log_evidence += forward(self.hmm, symbols, predicted, filtered)
        self._now[0][:], self._total = filtered[-1], 1.0
        return Run(predicted, filtered, self._log_evidence)
