"""Stochastic gradient Langevin dynamics."""

import numpy as np

from filters.arrays import Floats
from filters.flow.baselines.history import Remembering
from filters.flow.continuous import Seed
from filters.flow.models import Model


class SGLD(Remembering):
    """n chains, which carry on from reading to reading. The step is `rate` / (readings + 1)."""

    def __init__(
        self,
        model: Model,
        n: int = 256,
        seed: Seed = None,
        *,
        steps: int = 20,
        rate: float = 0.2,
        batch: int = 16,
    ) -> None:
        super().__init__(model, n, seed, steps)
        self.rate, self.batch = rate, batch

    def _hear(self, reading: Floats) -> None:
        self._remember(reading)
        dt = self.rate / (len(self.readings) + 1)
        for _ in range(self.steps):
            noise = np.sqrt(2 * dt) * self.rng.standard_normal(self.points.shape)
            self.points = self.points + dt * self._noisy_gradient(self.points, self.batch) + noise
