"""Continuous models: what a flow needs to know of one, and the two of the experiments."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from filters.arrays import Floats

Array: TypeAlias = Any  # NumPy's in use, JAX's in training
LOG_ROOT_2PI = float(np.log(2 * np.pi) / 2)


class Model(ABC):
    """A fixed unknown x with prior N(0, I), unless overridden, and independent readings of it.

    Points are N×dim, and a reading is a vector. JAX traces `log_prior` and `sense` in training,
    so write those with operators and the functions of `x.__array_namespace__()`.
    """

    dim: int
    reading_size: int

    def sample_prior(self, rng: np.random.Generator, n: int) -> Floats:
        return rng.standard_normal((n, self.dim))

    def log_prior(self, x: Array) -> Array:
        """log π(x), up to a constant."""
        return -(x * x).sum(-1) / 2

    @abstractmethod
    def sense(self, x: Array, reading: Array) -> tuple[Array, Array]:
        """log p(reading | x) at each point, and its gradient in x."""

    @abstractmethod
    def observe(self, rng: np.random.Generator, x: Floats) -> Floats:
        """Draw one reading of each point."""

    def advance(self, rng: np.random.Generator, x: Floats) -> Floats:
        """Draw where each point is at the next reading. Override it for a state that moves."""
        return x

    @property
    def moves(self) -> bool:
        return type(self).advance is not Model.advance

    def simulate(self, rng: np.random.Generator, truth: Floats, length: int) -> Floats:
        """A sequence of readings (length × reading_size) of a state that starts at `truth`."""
        path = [truth[None]]
        for _ in range(length - 1):
            path.append(self.advance(rng, path[-1]))
        return self.observe(rng, np.concatenate(path))


class Mixture(Model):
    """o ~ ½ N(x₁, 1) + ½ N(x₁ + x₂, 1). Swapping the two means gives a second mode."""

    dim, reading_size = 2, 1

    def sense(self, x: Array, reading: Array) -> tuple[Array, Array]:
        xp = x.__array_namespace__()
        first = reading[..., 0] - x[..., 0]
        second = first - x[..., 1]
        lead = (first * first - second * second) / 2  # the second mean's log odds
        share = (1 + xp.tanh(lead / 2)) / 2
        nearest = xp.minimum(first * first, second * second)
        log_likelihood = -nearest / 2 - xp.log(2 * xp.maximum(share, 1 - share)) - LOG_ROOT_2PI
        return log_likelihood, xp.stack([first - share * x[..., 1], share * second], axis=-1)

    def observe(self, rng: np.random.Generator, x: Floats) -> Floats:
        return rng.normal(x[:, :1] + rng.integers(2, size=(len(x), 1)) * x[:, 1:])


class Linear(Model):
    """x′ = Ax + ε and o = Bx + δ, with unit noises."""

    def __init__(self, transition: Floats, emission: Floats) -> None:
        self.transition = transition.astype(np.float32)
        self.emission = emission.astype(np.float32)
        self.reading_size, self.dim = emission.shape

    @classmethod
    def standard(cls) -> Linear:
        """The ten-dimensional system of the efficiency experiment."""
        rng = np.random.default_rng(0)
        transition, emission = rng.normal(0, 0.27, (10, 10)), rng.normal(0, 0.23, (10, 10))
        return cls(0.99 * transition / np.abs(np.linalg.eigvals(transition)).max(), emission)

    def sense(self, x: Array, reading: Array) -> tuple[Array, Array]:
        miss = reading - x @ self.emission.T
        return -(miss * miss).sum(-1) / 2 - self.reading_size * LOG_ROOT_2PI, miss @ self.emission

    def observe(self, rng: np.random.Generator, x: Floats) -> Floats:
        return x @ self.emission.T + rng.standard_normal((len(x), self.reading_size))

    def advance(self, rng: np.random.Generator, x: Floats) -> Floats:
        return x @ self.transition.T + rng.standard_normal(x.shape)

    def kalman(self, readings: Floats) -> Iterator[tuple[Floats, Floats]]:
        """The exact posterior's mean and covariance after each reading."""
        a, b, identity = self.transition, self.emission.astype(float), np.eye(self.dim)
        mean, covariance = np.zeros(self.dim), identity
        for reading in readings:
            covariance = np.linalg.inv(np.linalg.inv(covariance) + b.T @ b)
            mean = mean + covariance @ b.T @ (reading - b @ mean)
            yield mean, covariance
            mean, covariance = a @ mean, a @ covariance @ a.T + identity
