"""Stochastic variational inference."""

import numpy as np

from filters.arrays import Floats
from filters.flow.baselines.history import Remembering
from filters.flow.continuous import Seed
from filters.flow.models import Model

DRAWS = 32


class SVI(Remembering):
    """One Gaussian, mean + ε · factor, fitted by natural gradients. The points are its draws."""

    def __init__(
        self,
        model: Model,
        n: int = 256,
        seed: Seed = None,
        *,
        steps: int = 20,
        rate: float = 0.05,
        batch: int = 16,
    ) -> None:
        super().__init__(model, n, seed, steps)
        self.rate, self.batch = rate, batch
        self.mean, self.factor = np.zeros(model.dim), np.eye(model.dim)

    def _hear(self, reading: Floats) -> None:
        self._remember(reading)
        for _ in range(self.steps):
            noise = self.rng.standard_normal((DRAWS, self.model.dim))
            gradient = self._noisy_gradient(self.mean + noise @ self.factor, self.batch)
            # ∇ log (posterior / q) in q's own coordinates, where one rate suits any width.
            pull = np.clip(gradient @ self.factor.T + noise, -10, 10)
            self.mean = self.mean + self.rate * pull.mean(0) @ self.factor
            self.factor = self.factor + self.rate / 2 * noise.T @ pull / DRAWS @ self.factor
        self.points = self.mean + self.rng.standard_normal(self.points.shape) @ self.factor
