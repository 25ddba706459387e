"""What a flow practises on: uses of Bayes' rule, a batch at a time. It needs the `train` extra."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol

import jax
import jax.numpy as jnp
import numpy as np

from filters.flow.frames import principal_axes
from filters.flow.models import Array, Model
from filters.flow.network import Sense

BLOCK = 16  # readings weighed at once


class Schedule(NamedTuple):
    steps: int = 4000
    batch: int = 16  # sequences trained on side by side
    particles: int = 128
    probes: int = 128  # how many of the particles the loss is taken on
    length: int = 25  # the most readings in a sequence
    rate: float = 2e-3


class Problem(NamedTuple):
    """One use of Bayes' rule."""

    cloud: Array
    reading: Array
    sense: Sense
    log_posterior: Callable[[Array], Array]  # up to a constant
    heard: Array = 0  # the readings so far, if they were all of this same state


class Course(Protocol):
    """A stream of batches, in which the next may carry on from the clouds of the last."""

    def batch(self, clouds: Array | None) -> tuple[Array, ...]: ...

    def problem(self, *example: Array) -> Problem: ...


class Sequences:
    """Sequences of a model that go on from step to step, so the flow meets its own mistakes."""

    def __init__(
        self, model: Model, schedule: Schedule, rng: np.random.Generator, length: int
    ) -> None:
        self.model, self.schedule, self.rng = model, schedule, rng
        self.length = length  # Every rung of a ladder pads its readings to one shape.
        self.readings = np.zeros((schedule.batch, schedule.length, model.reading_size), np.float32)
        self.now = np.zeros(schedule.batch, np.int32)
        self.ends = np.zeros(schedule.batch, np.int32)

    def batch(self, clouds: Array | None) -> tuple[Array, ...]:
        model, rng, length = self.model, self.rng, self.length
        shape = (self.schedule.batch, self.schedule.particles, model.dim)
        points = np.zeros(shape) if clouds is None else np.asarray(clouds)
        clouds = self.carried(points.reshape(-1, model.dim)).astype(np.float32).reshape(shape)
        self.now = self.now + 1
        for i in np.flatnonzero((self.now >= self.ends) | ~np.isfinite(clouds).all((1, 2))):
            clouds[i] = self.fresh()
            self.readings[i, :length] = model.simulate(rng, model.sample_prior(rng, 1)[0], length)
            # Half stop early: the first readings move the cloud most, so they need most practice.
            self.now[i], self.ends[i] = 0, min(int(rng.integers(1, 2 * length)), length)
        return clouds, self.readings.copy(), self.now

    def fresh(self) -> Array:
        """The cloud that meets a sequence's first reading."""
        return self.model.sample_prior(self.rng, self.schedule.particles)

    def carried(self, points: Array) -> Array:
        """The points that meet the next reading."""
        return self.model.advance(self.rng, points)

    def problem(self, *example: Array) -> Problem:
        cloud, readings, now = example
        model = self.model

        def sense(x: Array) -> tuple[Array, Array]:
            return model.sense(x, readings[now])

        def log_posterior(x: Array) -> Array:
            if model.moves:  # the prior is a Gaussian fit to the predicted particles
                mean, axes, spread = principal_axes(cloud)
                return sense(x)[0] - (((x - mean) @ axes / spread) ** 2).sum(1) / 2
            return model.log_prior(x) + _log_likelihood(model, x, readings, now + 1)

        return Problem(cloud, readings[now], sense, log_posterior, 0 if model.moves else now)


def _log_likelihood(model: Model, x: Array, readings: Array, count: Array) -> Array:
    """Of the first `count` readings, in time that grows with that count and not with the most.

    JAX cannot differentiate a loop of unknown length, so the model's own gradient is attached.
    """
    fixed = jax.lax.stop_gradient(x)
    blocks = jnp.pad(readings, ((0, -len(readings) % BLOCK), (0, 0)), mode="edge")
    blocks = blocks.reshape(-1, BLOCK, model.reading_size)

    def add_block(i: Array, totals: tuple[Array, Array]) -> tuple[Array, Array]:
        values, scores = jax.vmap(lambda reading: model.sense(fixed, reading))(blocks[i])
        counted = i * BLOCK + jnp.arange(BLOCK) < count
        return totals[0] + counted @ values, totals[1] + jnp.tensordot(counted, scores, 1)

    zeros = jnp.zeros(len(x)), jnp.zeros_like(x)
    value, score = jax.lax.fori_loop(0, -(-count // BLOCK), add_block, zeros)
    return value + ((x - fixed) * score).sum(1)


class Ladder:
    """Sequences of several lengths, which take turns, so that each tenfold gets like practice."""

    def __init__(self, model: Model, schedule: Schedule, rng: np.random.Generator) -> None:
        lengths = [schedule.length]
        while lengths[-1] > 25 and not model.moves:
            lengths.append(lengths[-1] * 2 // 5)
        self.rungs: deque[tuple[Sequences, Array | None]] = deque(
            (Sequences(model, schedule, rng, length), None) for length in lengths
        )

    def batch(self, clouds: Array | None) -> tuple[Array, ...]:
        self.rungs[0] = self.rungs[0][0], clouds
        self.rungs.rotate()
        sequences, clouds = self.rungs[0]
        return sequences.batch(clouds)

    def problem(self, *example: Array) -> Problem:
        return self.rungs[0][0].problem(*example)
