"""The forward algorithm as the textbook has it, on the whole K×K matrix: O(m⁴) a step.

    update    belief = belief * likelihood; belief /= belief.sum()
    predict   belief = belief @ transition

`forward.py` is those lines. Here the belief is held in logarithms,
so that a state can fall any distance behind and come back.
"""

import numpy as np

from filters.arrays import Floats, log_of
from filters.errors import ImpossibleEvidence
from filters.kernels.magnitudes import FLOOR
from filters.methods.base import Filter
from filters.model.checks import fits_in_memory
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Patch


def bayes_in_logs(log_prior: Floats, log_likelihood: Floats) -> tuple[Floats, float]:
    """The log posterior, and the log of the reading's chance."""
    joint = log_prior + log_likelihood
    if (peak := joint.max()) == -np.inf:
        raise ImpossibleEvidence
    log_total = np.log(np.exp(joint - peak).sum())
    return joint - peak - log_total, float(peak + log_total)


def product_in_logs(logs: Floats, matrix: Floats, least: float) -> Floats:
    """log(exp(logs) @ matrix), where `least` is the matrix's smallest positive entry.

    States are moved in bands, each narrow enough for float64. Nearly always there is just one.
    """
    product, left = np.full(matrix.shape[1], -np.inf), logs > -np.inf
    while left.any():
        peak = logs[left].max()
        band = left & (logs >= peak - max(np.log(least / FLOOR), 0))
        shares = np.exp(np.where(band, logs - peak, -np.inf))
        # Picking rows out copies them, which pays only if they are few.
        moved = shares @ matrix if band.mean() > 0.25 else shares[band] @ matrix[band]
        product, left = np.logaddexp(product, peak + log_of(moved)), left & ~band
    return product


class Dense(Filter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        fits_in_memory(f"dense: a {hmm.size:,}×{hmm.size:,} matrix", 8 * hmm.size**2)
        self._transition = hmm.moves.dense()
        self._logs = log_of(hmm.start)

    def update(self, x: Reading) -> None:
        if x is not None:
            self._logs, log_chance = bayes_in_logs(self._logs, self.hmm.log_likelihood(x))
            self._log_evidence += log_chance

    def predict(self, patch: Patch | None = None) -> None:
        logs, patched = self._logs.copy(), np.full(self.hmm.size, -np.inf)
        if patch is not None:
            rows = patch.dense(self.hmm.size)
            patched = product_in_logs(logs[patch.states], rows, patch.rows.least)
            logs[patch.states] = -np.inf
        plain = product_in_logs(logs, self._transition, self.hmm.moves.rows.least)
        self._logs = np.logaddexp(plain, patched)

    def belief(self) -> Floats:
        return np.exp(self._logs)
