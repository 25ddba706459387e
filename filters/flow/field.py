"""Smooth fields over a raster of sites, on which a continuous flow can work in a room.

A point's coordinates count sites from the raster's middle.
"""

from __future__ import annotations

import numpy as np

from filters.arrays import Floats, Ints
from filters.flow.models import Array
from filters.flow.network import Sense

SIDE = 32
CENTRES = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
MIDDLES = CENTRES[np.indices((SIDE, SIDE)).reshape(2, -1).T]
FLOOR = 0.03  # The least that a reading is taken to be worth, against its mean.
EMPTY = 1e-5  # Added to the smoothed mass, so that its log stays finite far from every particle.


def rasterise(positions: Floats) -> Ints:
    """Each position's site, row-major. Cells share a site only if they span more than SIDE."""
    sites = np.zeros(len(positions), np.intp)
    for coordinate in positions.T:
        levels = np.unique(coordinate)
        gap = np.diff(levels).min() if len(levels) > 1 else 1.0
        cells = np.rint((coordinate - levels[0]) / max(gap, np.ptp(levels) / 2**20)).astype(np.intp)
        along = cells // (cells.max() // SIDE + 1)
        sites = sites * SIDE + along + (SIDE - 1 - along.max()) // 2
    return sites


def jitter(sites: Ints, rng: np.random.Generator) -> Array:
    """A point anywhere within each site."""
    return MIDDLES[sites] + rng.random((len(sites), 2), np.float32) - 0.5


def site_of(points: Array) -> Ints:
    """The site nearest to each point."""
    rows, cols = np.clip(points + SIDE / 2, 0, SIDE - 1).astype(np.intp).T
    sites: Ints = rows * SIDE + cols
    return sites


def raster_of(points: Array, weights: Floats) -> Array:
    """The weight in each site, as SIDE×SIDE."""
    return np.bincount(site_of(points), weights, SIDE**2).astype(np.float32).reshape(SIDE, SIDE)


def log_smoothed(raster: Array, x: Array) -> tuple[Array, Array]:
    """The log of a raster blurred by half a site, at each point, and its gradient."""
    xp = x.__array_namespace__()
    down, across = CENTRES - x[:, :1], CENTRES - x[:, 1:]
    rows, cols = (xp.exp(-xp.minimum(2 * gap * gap, 20)) for gap in (down, across))
    by_row, by_col = rows * (cols @ raster.T), cols * (rows @ raster)
    total = by_row.sum(1) + EMPTY
    slopes = xp.stack([(by_row * down).sum(1), (by_col * across).sum(1)], axis=1)
    return xp.log(total), 4 * slopes / total[:, None]


def floored(prior: Array, posterior: Array) -> Array:
    return posterior + FLOOR * prior


def sense_of(prior: Array, posterior: Array) -> Sense:
    """The smoothed, floored log-likelihood of the reading that turns one raster into the other."""
    target = floored(prior, posterior)

    def sense(x: Array) -> tuple[Array, Array]:
        (after, rise), (before, fall) = log_smoothed(target, x), log_smoothed(prior, x)
        return after - before, rise - fall

    return sense
