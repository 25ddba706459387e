"""Gibbs sampling for the mixture."""

import numpy as np

from filters.arrays import Floats
from filters.flow.baselines.history import Remembering
from filters.flow.continuous import Seed
from filters.flow.models import Mixture


class Gibbs(Remembering):
    """n chains. A sweep draws the component behind each reading, and then x given those."""

    def __init__(self, model: Mixture, n: int = 256, seed: Seed = None, *, steps: int = 5) -> None:
        super().__init__(model, n, seed, steps)

    def _hear(self, reading: Floats) -> None:
        self._remember(reading)
        readings = self.readings[:, 0]
        for _ in range(self.steps):
            first, gap = self.points.T[:, :, None]
            log_odds = gap * (readings - first - gap / 2)
            second = 2 * self.rng.random(log_odds.shape) - 1 < np.tanh(log_odds / 2)
            self._draw_given(second.sum(1), second @ readings)

    def _draw_given(self, count: Floats, total: Floats) -> None:
        """x is Gaussian once we know how many readings the second mean gave, and their total."""
        share, noise = count / (count + 1), self.rng.standard_normal((2, self.n))
        precision = len(self.readings) + 1 - share * count  # of x₁, with x₂ integrated out
        first = (self.readings.sum() - share * total) / precision + noise[0] / np.sqrt(precision)
        gap = (total - count * first) / (count + 1) + noise[1] / np.sqrt(count + 1)
        self.points = np.stack([first, gap], axis=1)
