"""Stochastic gradient Langevin dynamics."""

import numpy as np

from filters.arrays import Floats
from filters.flow.baselines.history import Stochastic


class SGLD(Stochastic):
    """n chains, which carry on from reading to reading. The step is `rate` / (readings + 1)."""

    def _hear(self, reading: Floats) -> None:
        self._remember(reading)
        dt = self.rate / (len(self.readings) + 1)
        for _ in range(self.steps):
            noise = np.sqrt(2 * dt) * self.rng.standard_normal(self.points.shape)
            self.points = self.points + dt * self._noisy_gradient(self.points) + noise
