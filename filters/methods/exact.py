"""The forward algorithm on the sparse transition: O(K) a step, in float64.

    update    belief = belief * likelihood; belief /= belief.sum()
    predict   belief = belief @ transition

`dense.py` is those lines and little else, so read it first. This gives the same answers, faster.
"""

from math import log
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from filters.arrays import TINY, Floats, States
from filters.errors import ImpossibleEvidence
from filters.kernels.conditioning import MOST_PAIRED_LABELS, Pairs, condition, reweigh
from filters.kernels.forward import forward_by_diagonals, forward_by_matrix
from filters.methods.base import Filter, Run
from filters.model.diagonals import diagonals_of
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

    @property
    def log_evidence(self) -> float:
        return self._log_evidence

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
        self._log_evidence += _forward(self.hmm, symbols, predicted, filtered)
        self._now[0][:], self._total = filtered[-1], 1.0
        return Run(predicted, filtered, self._log_evidence)


# The plain matrix is fastest if it has at most this many cells a move, or is this small.
CELLS_A_MOVE, SMALL = 3, 24


def _forward(hmm: HMM, symbols: States, predicted: Floats, filtered: Floats) -> float:
    """Fill in both T×K tables from predicted[0], and return the log evidence."""
    totals = np.empty(len(symbols))
    sensor, results = (hmm.labels, hmm.table), (predicted, filtered, totals)
    if hmm.size <= SMALL or hmm.size <= CELLS_A_MOVE * hmm.moves.mean_width:
        done = forward_by_matrix(symbols, sensor, hmm.moves.matrix().T.toarray("C"), results)
    else:
        view = diagonals_of(hmm.moves)
        transition = view.arrays, view.remainder
        done = forward_by_diagonals(
            symbols, sensor, pairs_for(hmm), *transition, view.zeros(), results
        )
    if done < len(symbols):
        raise ImpossibleEvidence().at(done)
    return float(np.log(totals, out=totals).sum(where=symbols < hmm.symbols))


_numbers: WeakKeyDictionary[HMM, NDArray[np.uint16]] = WeakKeyDictionary()


def pairs_for(hmm: HMM) -> Pairs:
    count = len(hmm.emission)
    if count > MOST_PAIRED_LABELS or hmm.size < 8 * count**2:
        return np.empty(0, np.uint16), np.empty(0)
    if hmm not in _numbers:
        _numbers[hmm] = hmm.labels[:-1:2].astype(np.uint16) * count + hmm.labels[1::2].astype(
            np.uint16
        )
    return _numbers[hmm], np.empty(2 * count**2)
