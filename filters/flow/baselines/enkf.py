"""The ensemble Kalman filter."""

import numpy as np

from filters.arrays import Floats
from filters.flow.continuous import Method, Seed
from filters.flow.models import Linear


class EnKF(Method):
    """The square-root form, which adds no noise to the readings and so beats the perturbed one.

    inflation: the factor on the predicted spread.
    """

    model: Linear

    def __init__(
        self, model: Linear, n: int = 256, seed: Seed = None, *, inflation: float = 1.0
    ) -> None:
        super().__init__(model, n, seed)
        self.inflation = inflation

    def _hear(self, reading: Floats) -> None:
        points, emission = self._predicted(), self.model.emission
        mean = points.mean(0)
        centred = (points - mean) * self.inflation
        seen = centred @ emission.T
        cross = seen.T @ centred / (self.n - 1)
        variances, axes = np.linalg.eigh(seen.T @ seen / (self.n - 1) + np.eye(len(reading)))
        gain = axes / variances @ axes.T @ cross
        spread_gain = axes / (variances + np.sqrt(variances)) @ axes.T @ cross
        self.points = mean + (reading - emission @ mean) @ gain + centred - seen @ spread_gain
