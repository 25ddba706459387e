"""Particles as motes of light, which glide from their parents."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.ui.board import sprites
from game.ui.board.camera import Camera
from game.ui.canvas import Canvas
from game.ui.theme import Colour

MOST = 1200
"""More than this would hide the glow, so a larger cloud is shown by a sample."""
MOST_IN_A_CELL = 28
FAINTEST = 1e-3
"""A mote lighter than this share of the heaviest would be under a pixel across."""


@dataclass(frozen=True, eq=False)
class Motes:
    start: NDArray[np.floating]
    """n × 2 places, as (row, column)."""
    end: NDArray[np.floating]
    sizes: NDArray[np.floating]
    """Radii, up to 1 for the heaviest. A mote's area is its own weight."""
    largest: float = 0.06
    """The heaviest mote's radius, in cells."""

    @classmethod
    def of(
        cls,
        cols: int,
        cells: NDArray[np.integer],
        weights: NDArray[np.floating],
        parents: NDArray[np.integer] | None = None,
        most: int = MOST,
    ) -> "Motes":
        """From each particle's row-major cell, its weight, and the cell it came from."""
        shown = sample(weights, most)
        shown = shown[weights[shown] > FAINTEST * weights[shown].max(initial=0)]
        here = cells[shown].astype(np.int64)
        there = here if parents is None else parents[shown].astype(np.int64)
        order = np.argsort(here, kind="stable")
        rank = np.empty_like(here)
        rank[order] = np.arange(len(here)) - np.searchsorted(here[order], here[order])
        sizes = np.sqrt(weights[shown] / (weights[shown].max(initial=0) or 1))
        # The more that share a cell, the finer the dust, so that the glow shows through.
        largest = 0.06 / (1 + rank.max(initial=0)) ** 0.28
        start, end = _scatter(there, rank, cols), _scatter(here, rank, cols)
        room = rank < MOST_IN_A_CELL
        return cls(start[room], end[room], sizes[room], largest)

    def draw(
        self,
        canvas: Canvas,
        camera: Camera,
        progress: float = 1.0,
        colour: Colour | None = None,
        largest: float | None = None,
    ) -> None:
        """`progress` is how far the motes have glided from their parents."""
        places = self.start + (self.end - self.start) * progress
        x = camera.left + (places[:, 1] + 0.5) * camera.cell
        y = camera.top + (places[:, 0] + 0.5) * camera.cell
        box = camera.box
        seen = (x >= box.left) & (x < box.right) & (y >= box.top) & (y < box.bottom)
        widest = max(2 * (largest or self.largest) * camera.cell, 1.8 * canvas.scale)
        radii = np.maximum(self.sizes[seen] * widest, 1).round().astype(int)
        ink = colour or canvas.theme.mote
        images = {radius: sprites.mote(radius, ink) for radius in set(radii.tolist())}
        corners = zip((x[seen] - radii - 2).tolist(), (y[seen] - radii - 2).tolist(), strict=True)
        with canvas.clipped(box):
            canvas.surface.fblits(
                zip(map(images.__getitem__, radii.tolist()), corners, strict=True)
            )


def sample(weights: NDArray[np.floating], most: int = MOST) -> NDArray[np.integer]:
    """Which particles to draw: all of a small cloud, and of a large one a sample by weight."""
    if len(weights) <= most:
        return np.flatnonzero(weights)
    total = np.cumsum(weights)
    # Uneven steps, or an evenly weighted grid of particles would show as stripes.
    steps = np.arange(most) + np.random.default_rng(0).random(most)
    return np.unique(np.searchsorted(total, steps / most * total[-1]))


def _scatter(
    cells: NDArray[np.integer], rank: NDArray[np.integer], cols: int
) -> NDArray[np.floating]:
    """A steady spot in its cell for each mote, spread out when several share one."""
    seed = np.sin(cells * 12.9898) * 43758.5453
    spread = (seed[:, None] * [1, 7] + rank[:, None] * [0.754877666, 0.569840291]) % 1
    places: NDArray[np.floating] = np.stack(np.divmod(cells, cols), axis=1) + (spread - 0.5) * 0.86
    return places
