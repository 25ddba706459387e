"""Sequential Monte Carlo in one pass over the readings."""

import numpy as np

from filters.arrays import Floats
from filters.diagnostics import effective_sample_size
from filters.flow.continuous import Method, Seed
from filters.flow.models import Model
from filters.methods.resampling import systematic


class SMC(Method):
    """Weigh, and resample once the effective sample size is below `threshold` × n.

    A state that never moves would end as copies of one particle, so `jitter` (b) renews them by
    kernel shrinkage: x ← a·x + (1 − a)·mean + b·Σ^½·ε with a = √(1 − b²) keeps both moments.
    """

    def __init__(
        self,
        model: Model,
        n: int = 256,
        seed: Seed = None,
        *,
        threshold: float = 0.5,
        jitter: float = 0.0,
    ) -> None:
        super().__init__(model, n, seed)
        self.threshold, self.jitter = threshold, jitter

    @property
    def ess(self) -> float:
        return effective_sample_size(self.weights)

    def _hear(self, reading: Floats) -> None:
        # Resampling waits for the next reading, since it only adds noise to the estimate at hand.
        if self.ess < self.threshold * self.n:
            self._resample()
        with np.errstate(divide="ignore"):
            log_weights = np.log(self.weights) + self._propose(reading)
        weights = np.exp(log_weights - log_weights.max())
        self.weights = weights / weights.sum()

    def _propose(self, reading: Floats) -> Floats:
        """Move the points, and return the log of the factor on each one's weight."""
        self.points = self._predicted()
        log_likelihood: Floats = self.model.sense(self.points, reading)[0]
        return log_likelihood

    def _resample(self) -> None:
        points = self.points[systematic(self.weights, self.n, self.rng.random)]
        if self.jitter:
            mean = self.weights @ self.points
            centred, shrink = self.points - mean, np.sqrt(1 - self.jitter**2)
            covariance = centred.T * self.weights @ centred + 1e-12 * np.eye(len(mean))
            noise = self.rng.standard_normal(points.shape) @ np.linalg.cholesky(covariance).T
            points = shrink * points + (1 - shrink) * mean + self.jitter * noise
        self.points, self.weights = points, np.full(self.n, 1 / self.n)
