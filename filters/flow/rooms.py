"""Made-up rooms and readings, for the grid's flow to train on."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from filters.arrays import Floats
from filters.flow.courses import Problem, Schedule
from filters.flow.field import SIDE, floored, jitter, log_smoothed, sense_of
from filters.flow.grid import NO_READING
from filters.flow.models import Array

STEPS = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))


class Rooms:
    """A course of hunts, each in a room of its own."""

    def __init__(self, schedule: Schedule, rng: np.random.Generator) -> None:
        self.rng, self.particles = rng, schedule.particles
        self.hunts = [_hunts(rng, schedule.length) for _ in range(schedule.batch)]

    def batch(self, clouds: Array | None) -> tuple[Array, ...]:
        rasters = np.array([next(hunt) for hunt in self.hunts])
        counts = self.rng.multinomial(self.particles, rasters[:, 0].reshape(len(rasters), -1))
        sites = np.tile(np.arange(SIDE**2), len(rasters)).repeat(counts.ravel())
        points = jitter(sites, self.rng).reshape(len(rasters), -1, 2)
        return points, *rasters.astype(np.float32).swapaxes(0, 1)

    def problem(self, *example: Array) -> Problem:
        cloud, prior, posterior = example
        target = floored(prior, posterior)
        return Problem(
            cloud, NO_READING, sense_of(prior, posterior), lambda x: log_smoothed(target, x)[0]
        )


def _hunts(rng: np.random.Generator, length: int) -> Iterator[tuple[Floats, Floats]]:
    """The (prior, posterior) of each beat of a random walk, in one room after another."""
    rows, cols = np.indices((SIDE, SIDE))
    while True:
        inside = np.maximum(abs(rows - SIDE // 2), abs(cols - SIDE // 2)) < rng.integers(5, 17)
        free = inside & (rng.random(inside.shape) > rng.uniform(0, 0.25))
        tile, colour_count = rng.integers(1, 5), rng.choice([1, 1, 3, 6])
        colours = rng.integers(colour_count, size=free.shape)[rows // tile, cols // tile]
        ear, band_width = rng.integers(SIDE, size=2), rng.uniform(2, 7)
        belief = free / free.sum()
        for _ in range(rng.integers(1, length)):
            # Drawing the state afresh from the belief gives the readings the law of a real walk's.
            state = np.unravel_index(rng.choice(free.size, p=belief.ravel()), free.shape)
            ear = ear + STEPS[rng.integers(len(STEPS))]
            bands = (abs(rows - ear[0]) + abs(cols - ear[1])) // band_width
            miss = abs(bands - bands[state] - rng.choice([-1, 0, 1], p=[0.15, 0.7, 0.15]))
            colour = colours[state] if rng.random() < 0.8 else rng.integers(colour_count)
            posterior = belief * np.select([miss == 0, miss == 1], [0.7, 0.15], 0.005)
            posterior *= np.where(colours == colour, 0.8, 0.0) + 0.2 / colour_count
            posterior /= posterior.sum()
            yield belief, posterior
            kept = rng.multinomial(512, posterior.ravel()).reshape(free.shape)
            belief = free * sum(np.roll(kept, step, (0, 1)) for step in STEPS)
            belief = belief / belief.sum()
