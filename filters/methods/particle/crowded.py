"""A cloud with a particle in most states is a vector, and it moves fastest as one."""

import numpy as np

from filters.arrays import STATE, Floats, States
from filters.kernels.magnitudes import count_above
from filters.kernels.spreading import Cloud
from filters.methods.base import Particles
from filters.methods.cloud import heaviest_parents
from filters.methods.exact import Exact

NEGLIGIBLE = 1e-15  # Of the whole mass.


class Crowded(Exact):
    """The exact filter, whose particles are the states of more than negligible weight."""

    @property
    def live(self) -> int:
        return count_above(self._now[0], NEGLIGIBLE * self._total)

    def support(self) -> tuple[States, Floats]:
        states, weights = _above(self._now[0], NEGLIGIBLE * self._total)
        return states, weights / self._total

    def particles(self) -> Particles:
        (states, weights), parents = self.support(), None
        if self._last_move is not None:
            before = _above(self._spare[0], 0)
            parents = heaviest_parents(states, self.hmm.moves, before, *self._last_move)
        return Particles(states.astype(np.int64), weights, parents)


def _above(vector: Floats, threshold: float) -> Cloud:
    states = np.flatnonzero(vector > threshold)
    return states.astype(STATE), vector[states]
