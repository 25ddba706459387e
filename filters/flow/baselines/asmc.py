"""Adaptive SMC: a small network proposes each particle's next state with the reading in view."""

from functools import cache

import numpy as np

from filters.arrays import Floats
from filters.flow.baselines.smc import SMC
from filters.flow.continuous import Seed
from filters.flow.learned import SHIPPED, load_arrays
from filters.flow.models import Array, Linear
from filters.flow.network import Weights, dense, layer

WIDTH = 32


class ASMC(SMC):
    """proposal: trained weights; by default those for `Linear.standard()`."""

    model: Linear

    def __init__(
        self,
        model: Linear,
        n: int = 256,
        seed: Seed = None,
        *,
        threshold: float = 0.5,
        proposal: Weights | None = None,
    ) -> None:
        super().__init__(model, n, seed, threshold=threshold)
        self.proposal = proposal or _shipped()

    def _propose(self, reading: Floats) -> Floats:
        expected = self.points @ self.model.transition.T * bool(self.heard)  # the prior's mean is 0
        noise = self.rng.standard_normal(expected.shape, np.float32)
        self.points, log_weights = propose(
            self.proposal,
            self.model,
            expected.astype(np.float32),
            reading.astype(np.float32),
            noise,
        )
        return np.asarray(log_weights, np.float64)


def initial_proposal(model: Linear, rng: np.random.Generator) -> Weights:
    """It starts as the transition itself, which is the bootstrap filter."""
    return {
        **layer("hidden", model.reading_size, WIDTH, rng),
        **layer("shift", WIDTH, model.dim),
        **layer("skip", model.reading_size, model.dim),
        **layer("scale", model.dim, model.dim),
    }


def propose(
    weights: Weights, model: Linear, expected: Array, reading: Array, noise: Array
) -> tuple[Array, Array]:
    """Draws from the Gaussian q(x′ | x, o), and log p(x′ | x) p(o | x′) / q(x′ | x, o)."""
    xp = expected.__array_namespace__()
    news = reading - expected @ model.emission.T
    hidden = xp.tanh(dense(weights, "hidden", news))
    log_scales = weights["scale_bias"]
    factor = xp.triu(weights["scale"], k=1) + xp.diag(xp.exp(log_scales))
    step = dense(weights, "shift", hidden) + dense(weights, "skip", news) + noise @ factor
    log_ratio = (noise * noise - step * step).sum(1) / 2 + log_scales.sum()
    return expected + step, log_ratio + model.sense(expected + step, reading)[0]


@cache
def _shipped() -> Weights:
    return load_arrays(SHIPPED / "asmc.npz")
