"""How each shipped file of weights is made."""

from __future__ import annotations

from collections.abc import Callable

import jax
import numpy as np

from filters.flow.baselines.asmc import initial_proposal, propose
from filters.flow.courses import Schedule, Sequences
from filters.flow.models import Array, Linear, Mixture
from filters.flow.network import Design, Weights
from filters.flow.rooms import Rooms
from filters.flow.training import Progress, fit, minimise, train
from filters.methods.resampling import systematic


def mixture(schedule: Schedule, seed: int, progress: Progress | None) -> Weights:
    design = Design(dim=2, reading_size=1, crossing=True)
    return train(Mixture(), schedule, design=design, seed=seed, progress=progress).arrays()


def linear(schedule: Schedule, seed: int, progress: Progress | None) -> Weights:
    design = Design(dim=10, reading_size=10, width=16, whiten=False)
    return train(Linear.standard(), schedule, design=design, seed=seed, progress=progress).arrays()


def grid(schedule: Schedule, seed: int, progress: Progress | None) -> Weights:
    design, rng = Design(dim=2, reading_size=0, whiten=False), np.random.default_rng(seed)
    return fit(design, Rooms(schedule, rng), schedule, rng, progress).arrays()


def asmc(schedule: Schedule, seed: int, progress: Progress | None) -> Weights:
    """The baseline's proposal, trained on log Ẑ: the filter's own estimate of the evidence."""
    model, rng, n = Linear.standard(), np.random.default_rng(seed), schedule.particles

    class Proposals(Sequences):
        """Its clouds are the transition's means, since the proposal supplies the noise."""

        def fresh(self) -> Array:
            return np.zeros((n, model.dim))

        def carried(self, points: Array) -> Array:
            return points @ model.transition.T

        def batch(self, clouds: Array | None) -> tuple[Array, ...]:
            expected, readings, now = super().batch(clouds)
            noise = rng.standard_normal(expected.shape, np.float32)
            return expected, readings[np.arange(len(now)), now], noise, rng.random(len(now))

    def loss(weights: Weights, *example: Array) -> tuple[Array, Array]:
        expected, reading, noise, offset = example
        points, log_weights = propose(weights, model, expected, reading, noise)
        shares: Array = jax.nn.softmax(log_weights)
        picks = systematic(shares, n, lambda _: offset)
        return np.log(n) - jax.nn.logsumexp(log_weights), points[picks]

    weights, course = initial_proposal(model, rng), Proposals(model, schedule, rng, schedule.length)
    return minimise(loss, weights, course.batch, schedule, progress)


RECIPES: dict[str, tuple[Callable[[Schedule, int, Progress | None], Weights], Schedule]] = {
    "mixture": (mixture, Schedule(steps=30_000, length=1000)),
    "linear": (linear, Schedule(steps=10_000, batch=8, particles=256, probes=32, rate=4e-4)),
    "grid": (grid, Schedule(steps=5000, length=40, rate=5e-4)),
    "asmc": (asmc, Schedule(steps=20_000, rate=5e-3)),
}
