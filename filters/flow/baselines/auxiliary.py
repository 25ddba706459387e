"""The fully adapted auxiliary particle filter."""

import numpy as np

from filters.arrays import Floats
from filters.flow.continuous import Method, Seed
from filters.flow.models import Linear
from filters.methods.resampling import systematic


class Auxiliary(Method):
    """Resample by p(o | x), the chance of the coming reading, and then draw from p(x′ | x, o).

    For a linear system both are Gaussian, so it is the proposal that ASMC tries to learn.
    """

    model: Linear

    def __init__(self, model: Linear, n: int = 256, seed: Seed = None) -> None:
        super().__init__(model, n, seed)
        emission = model.emission.astype(float)
        covariance = np.linalg.inv(np.eye(model.dim) + emission.T @ emission)
        self._gain, self._root = emission @ covariance, np.linalg.cholesky(covariance).T
        self._precision = np.linalg.inv(np.eye(model.reading_size) + emission @ emission.T)

    def _hear(self, reading: Floats) -> None:
        expected = self.points @ self.model.transition.T * bool(self.heard)  # the prior's mean is 0
        news = reading - expected @ self.model.emission.T
        log_weights = -(news @ self._precision * news).sum(1) / 2
        picks = systematic(np.exp(log_weights - log_weights.max()), self.n, self.rng.random)
        noise = self.rng.standard_normal(expected.shape) @ self._root
        self.points = (expected + news @ self._gain)[picks] + noise
