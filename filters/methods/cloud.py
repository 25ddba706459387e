"""What `particle` and `flow` share: weighted particles that move by exact spreading."""

import numpy as np

from filters.arrays import Floats
from filters.errors import LostTrack
from filters.kernels.spreading import Cloud, heaviest_parents
from filters.methods.base import Filter, Particles, lay_out
from filters.model.hmm import HMM
from filters.model.moves import Patch


class CloudFilter(Filter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        # No array of a cloud is ever written again, so copies of the filter share them.
        self._cloud: Cloud = hmm.start_states, hmm.start_weights
        # The cloud before the last move, and that move's patch, until the next reading.
        self._last_move: tuple[Cloud, Patch | None] | None = None

    def belief(self) -> Floats:
        if self.lost:
            raise LostTrack
        (states, weights), belief = self._cloud, np.zeros(self.hmm.size)
        lay_out(states, weights, belief)
        return belief

    @property
    def live(self) -> int:
        return 0 if self.lost else len(self._cloud[0])

    def particles(self) -> Particles:
        if self.lost:
            return Particles(np.empty(0, np.int64), np.empty(0))
        (states, weights), parents = self._cloud, None
        if self._last_move is not None:
            parents = heaviest_parents(states, self.hmm.moves, *self._last_move)
        return Particles(states.astype(np.int64), weights.copy(), parents)
