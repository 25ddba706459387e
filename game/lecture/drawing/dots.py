"""Samples as dots. Each keeps its own spot in a cell, so the eye can follow it between phases."""

import numpy as np

from filters import Particles
from filters.arrays import Floats, Ints
from game.lecture.drawing.stage import Stage
from game.ui.board.camera import Camera
from game.ui.board.motes import Motes, sample
from game.ui.charts import Tone, ink

HEAVIEST = 0.75
"""The radius, in cells, at which a dot stops growing."""


def places(cols: int, states: Ints) -> Floats:
    """n × 2 (row, column) for samples in these cells."""
    spread = (np.arange(len(states))[:, None] * [0.754877666, 0.569840291] + 0.5) % 1
    spots: Floats = np.stack(np.divmod(states, cols), axis=1) + (spread - 0.5) * 0.62
    return spots


def draw(
    stage: Stage,
    camera: Camera,
    end: Floats,
    weights: Floats,
    *,
    start: Floats | None = None,
    glide: float = 1.0,
    tone: Tone = "orange",
    n: int | None = None,
) -> None:
    """Dots at places, on their way from `start`. Area is weight, and 1 / `n` is the usual size."""
    if not (stage.switches.belief and len(weights)):
        return
    n = n or len(weights)
    usual = np.clip(0.085 * max(camera.shape) / np.sqrt(n), 0.045, 0.02 * max(camera.shape))
    shown = sample(weights)
    radii = np.minimum(usual * np.sqrt(weights[shown] * n), HEAVIEST * max(camera.shape) / 10)
    order = np.argsort(-radii, kind="stable")  # The light ones go on top, or they would be hidden.
    origins = end if start is None else start
    motes = Motes(origins[shown][order], end[shown][order], radii[order])
    motes.draw(stage.canvas, camera, glide, ink(stage.theme, tone), largest=1.0)


def cloud(
    stage: Stage,
    camera: Camera,
    particles: Particles | None,
    glide: float = 1.0,
    n: int | None = None,
) -> None:
    """A filter's samples, gliding from their parents if they have just moved."""
    if particles is not None:
        cols, parents = camera.shape[1], particles.parents
        start = None if parents is None else places(cols, parents)
        end = places(cols, particles.states)
        draw(stage, camera, end, particles.weights, start=start, glide=glide, n=n)


def blobs(stage: Stage, camera: Camera, belief: Floats | None, tone: Tone) -> None:
    """A dot's area is its cell's probability, which carries further than a small cell's glow."""
    if belief is not None:
        cells = np.flatnonzero(belief > 2e-4)
        spots = np.stack(np.divmod(cells, camera.shape[1]), axis=1).astype(np.float64)
        draw(stage, camera, spots, belief[cells], tone=tone, n=max(camera.shape))
