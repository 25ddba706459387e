"""Likelihood weighting: n samples walk blind, and each is weighed by P(x_1..x_t | its path).

Nothing is resampled, so one sample soon holds nearly all the weight. The weights are kept as
logarithms, which can't underflow.

    log_weights += np.log(likelihood[states])
"""

import numpy as np

from filters.arrays import Floats
from filters.methods.sampler import Sampler
from filters.model.evidence import Reading
from filters.model.hmm import HMM


class Weighting(Sampler):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        self._log_weights, self._chances = np.zeros(self.n), np.empty(self.n)
        self._heaviest = 0.0

    def update(self, x: Reading) -> None:
        if self.lost or x is None:
            return
        self._log_evidence += self.hmm.weigh(x, self._states, self._chances)[1]
        with np.errstate(divide="ignore"):
            self._log_weights += np.log(self._chances, out=self._chances)
        self._heaviest = float(self._log_weights.max())
        self._phase, self.lost = "weighed", self._heaviest == -np.inf

    @property
    def log_evidence(self) -> float:
        if self.lost:
            return -np.inf
        return self._log_evidence + self._heaviest + float(np.log(self._uneven_weights().mean()))

    def _uneven_weights(self) -> Floats:
        return np.exp(self._log_weights - self._heaviest)
