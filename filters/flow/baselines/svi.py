"""Stochastic variational inference."""

import numpy as np

from filters.arrays import Floats
from filters.flow.baselines.history import Stochastic

DRAWS = 32


class SVI(Stochastic):
    """One Gaussian, mean + ε · factor, fitted by natural gradients. The points are its draws."""

    mean: Floats
    factor: Floats

    def _hear(self, reading: Floats) -> None:
        self._remember(reading)
        if not self.heard:
            self.mean, self.factor = np.zeros(self.model.dim), np.eye(self.model.dim)
        for _ in range(self.steps):
            noise = self.rng.standard_normal((DRAWS, self.model.dim))
            gradient = self._noisy_gradient(self.mean + noise @ self.factor)
            # ∇ log (posterior / q) in q's own coordinates, where one rate suits any width.
            pull = np.clip(gradient @ self.factor.T + noise, -10, 10)
            self.mean = self.mean + self.rate * pull.mean(0) @ self.factor
            self.factor = self.factor + self.rate / 2 * noise.T @ pull / DRAWS @ self.factor
        self.points = self.mean + self.rng.standard_normal(self.points.shape) @ self.factor
