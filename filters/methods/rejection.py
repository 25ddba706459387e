"""Rejection sampling: walk n samples, and strike out each whose reading misses the real one.

A sample in state s would emit the real reading with chance P(x | s), so it survives with that
chance. The survivors are exact draws from the belief, and their number falls exponentially.

    states = states[rng.random(len(states)) < likelihood[states]]
"""

from math import log

import numpy as np

from filters.arrays import Ints
from filters.methods.sampler import Sampler
from filters.model.evidence import Reading


class Rejection(Sampler):
    def update(self, x: Reading) -> None:
        if self.lost or x is None:
            return
        chances = np.empty(len(self._states))
        log_scale = self.hmm.weigh(x, self._states, chances)[1]
        ceiling = max(chances.max(), 1.0)  # A density may pass 1, but a chance of surviving can't.
        self._survivors = np.flatnonzero(self._random(len(chances)) * ceiling < chances)
        count = len(self._survivors)
        self._states, self._spare = self._states[self._survivors], self._spare[:count]
        self._phase, self.lost = "selected", count == 0
        if count:
            self._log_evidence += log(count / len(chances) * ceiling) + log_scale

    def _ancestors(self) -> Ints:
        return self._survivors.copy()
