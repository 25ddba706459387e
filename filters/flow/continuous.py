"""Particle Flow Bayes' Rule on a continuous model, and what it shares with its baselines."""

from __future__ import annotations

import sys
import warnings
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import Floats
from filters.flow.learned import LearnedFlow
from filters.flow.models import Array, Model
from filters.flow.scope import RETRAIN, OutOfScope, Scope, check_plausible
from filters.model import checks

Seed = int | np.random.Generator | None


class Method(ABC):
    """n weighted points (n×dim) that stand for the posterior. They start as the prior."""

    def __init__(self, model: Model, n: int = 256, seed: Seed = None) -> None:
        self.model, self.n = model, checks.whole_number("n", n, 2)
        self.rng = np.random.default_rng(seed)
        self.points: Array = model.sample_prior(self.rng, n)
        self.weights: Floats = np.full(n, 1 / n)
        self.heard = 0

    def update(self, reading: ArrayLike) -> None:
        """Take in the next reading. A state that moves does so between readings."""
        vector = np.atleast_1d(np.asarray(reading, np.float64))
        if vector.shape != (self.model.reading_size,) or not np.isfinite(vector).all():
            size = self.model.reading_size
            raise ValueError(f"reading must be {size} finite number(s), not {reading!r}")
        self._hear(vector)
        self.heard += 1

    @abstractmethod
    def _hear(self, reading: Floats) -> None: ...

    def _predicted(self) -> Array:
        return self.model.advance(self.rng, self.points) if self.heard else self.points


class ParticleFlow(Method):
    """Every particle moves to the posterior. None is weighed, copied or dropped.

    It raises `OutOfScope` for a model, a reading or a length that the flow was not trained for.
    A reading that is refused leaves the points as they were.
    """

    def __init__(self, model: Model, n: int = 256, seed: Seed = None, *, flow: LearnedFlow) -> None:
        trained, given = flow.design[:2], (model.dim, model.reading_size)
        if trained != given:
            raise OutOfScope(
                f"flow is for (dim, reading_size) = {trained}, not the model's {given}"
            )
        # The network reads the cloud's shape, so the cloud must fill every dimension.
        super().__init__(model, checks.whole_number("n", n, least_particles(model)), seed)
        self.flow, self.scope = flow, flow.scope or _assumed_scope(model)
        self.scope.check_model(model)
        self._checking = np.random.default_rng(0)  # Its draws must not disturb the particles'.

    def _hear(self, reading: Floats) -> None:
        self.scope.check_reading(reading, self.heard)
        single, cloud = reading.astype(np.float32), self._predicted().astype(np.float32)
        check_plausible(self.model, cloud, reading, self.heard, self._checking)
        moved = self.flow.move(cloud, single, lambda x: self.model.sense(x, single), self.heard)
        self.scope.check_cloud(moved)
        self.points = moved


def _assumed_scope(model: Model) -> Scope:
    """For a version 1 file: take the caller's word for the model, which still gives a range."""
    warnings.warn(
        "these weights do not record their model or their most readings, so neither is checked: "
        f"train them again to have that ({RETRAIN})",
        stacklevel=3,
    )
    return Scope.of(model, 100)._replace(length=sys.maxsize)


def least_particles(model: Model) -> int:
    return model.dim + 6
