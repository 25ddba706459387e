"""Baselines that know the mixture's symmetry: swapping its two means leaves the likelihood alone.

So only the prior tells a point from its mirror image, and the two modes' masses come for free.
"""

import numpy as np

from filters.arrays import Floats
from filters.flow.baselines.gibbs import Gibbs
from filters.flow.baselines.smc import SMC
from filters.flow.frames import sigmoid
from filters.flow.models import Model


class SwappingGibbs(Gibbs):
    """Gibbs, and then a move that swaps the two means."""

    def _hear(self, reading: Floats) -> None:
        super()._hear(reading)
        self.points = unfold(fold(self.points), self.model, self.rng)


class FoldedSMC(SMC):
    """SMC that resamples and jitters with the two modes laid on top of each other."""

    def _resample(self) -> None:
        self.points = fold(self.points)
        super()._resample()
        self.points = unfold(self.points, self.model, self.rng)


def swap(points: Floats) -> Floats:
    """(x₁, x₂) becomes (x₁ + x₂, −x₂)."""
    mirrored: Floats = points @ np.array([[1.0, 0.0], [1.0, -1.0]])
    return mirrored


def fold(points: Floats) -> Floats:
    return np.where(points[:, 1:] < 0, swap(points), points)


def unfold(points: Floats, model: Model, rng: np.random.Generator) -> Floats:
    """Each point or its mirror image, by their priors. Stratified draws keep the masses true."""
    mirrored = swap(points)
    chance = sigmoid(model.log_prior(mirrored) - model.log_prior(points))
    draws = (rng.permutation(len(points)) + rng.random()) / len(points)
    return np.where((draws < chance)[:, None], mirrored, points)
