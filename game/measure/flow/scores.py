"""How far a weighted cloud is from an exact posterior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from filters.arrays import Floats

AXIS, STEP = np.linspace(-5, 5, 161), 1 / 16
"""Both axes of the mixture's grid. It is fine enough for the modes of 1,000 readings."""
GRID = np.stack(np.meshgrid(AXIS, AXIS, indexing="ij"), axis=-1)
BLOCK = 256


@dataclass(frozen=True, eq=False)
class GridPosterior:
    """The probabilities of the points of GRID."""

    mass: Floats

    def draw(self, rng: np.random.Generator, n: int) -> Floats:
        cells = rng.choice(self.mass.size, n, p=self.mass.ravel())
        centres: Floats = GRID.reshape(-1, 2)[cells]
        return centres + STEP * rng.uniform(-0.5, 0.5, (n, 2))

    def mmd2(self, points: Floats, weights: Floats) -> float:
        """The squared maximum mean discrepancy, with an RBF kernel of σ = 1."""
        rows, cols = (_near_axis(column) for column in points.T)
        between = weights @ (rows @ self.mass * cols).sum(1)
        return float(_self_similarity(points, weights, 1) - 2 * between + self._within)

    def level(self, share: float) -> float:
        """The height of the contour that holds this share of the mass."""
        ordered = np.sort(self.mass, axis=None)
        return float(ordered[ordered.cumsum().searchsorted(1 - share)])

    @cached_property
    def _within(self) -> float:
        return float((self.mass * (_near_axis(AXIS) @ self.mass @ _near_axis(AXIS))).sum())


@dataclass(frozen=True, eq=False)
class GaussianPosterior:
    mean: Floats
    covariance: Floats

    def draw(self, rng: np.random.Generator, n: int) -> Floats:
        return rng.multivariate_normal(self.mean, self.covariance, n, method="cholesky")

    def mmd2(self, points: Floats, weights: Floats) -> float:
        """The squared maximum mean discrepancy, with an RBF kernel whose σ² is the dimension."""
        dim, gaps = len(self.mean), points - self.mean
        once, twice = (np.eye(dim) + times * self.covariance / dim for times in (1, 2))
        near = np.exp(-(gaps @ np.linalg.inv(once) * gaps).sum(1) / (2 * dim))
        between = weights @ near / np.sqrt(np.linalg.det(once))
        return float(
            _self_similarity(gaps, weights, dim) - 2 * between + np.linalg.det(twice) ** -0.5
        )


def cross_entropy(points: Floats, weights: Floats, draws: Floats) -> float:
    """−E log KDE(cloud), over draws from the posterior, with Silverman's diagonal bandwidth."""
    (n, dim), mean = points.shape, weights @ points
    spread = np.sqrt(weights @ (points - mean) ** 2)
    # The floor leaves a score for a cloud that has collapsed onto one particle.
    bandwidth = np.maximum(spread * (4 / ((dim + 2) * n)) ** (1 / (dim + 4)), 0.1)
    log_kernels = _log_rbf((draws - mean) / bandwidth, (points - mean) / bandwidth)
    log_density = logsumexp(log_kernels + np.log(weights + 1e-300).astype(np.float32), axis=1)
    return float(np.log(np.sqrt(2 * np.pi) * bandwidth).sum() - log_density.mean())


def density(points: Floats, weights: Floats, bandwidth: float = 0.1) -> Floats:
    """A cloud in the plane, smoothed onto GRID, for drawing beside the exact posterior."""
    rows, cols = (_near_axis(column, bandwidth) for column in points.T)
    return rows.T * weights @ cols


def _near_axis(values: Floats, sigma: float = 1.0) -> Floats:
    near: Floats = np.exp(-np.minimum(((values[:, None] - AXIS) / sigma) ** 2 / 2, 100))
    return near


def _log_rbf(a: Floats, b: Floats) -> NDArray[np.float32]:
    """−|a − b|² / 2 for every pair, as one product, and in single precision for speed."""
    left = np.column_stack([a, -(a * a).sum(1) / 2, np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), -(b * b).sum(1) / 2])
    return left.astype(np.float32) @ right.T.astype(np.float32)


def _self_similarity(points: Floats, weights: Floats, variance: float) -> float:
    """The mean kernel between two draws from the cloud, a block of pairs at a time."""
    scaled, shares, total = points / np.sqrt(variance), weights.astype(np.float32), 0.0
    shares[shares < 1e-12] = 0  # Subnormal numbers would make the products crawl.
    for start in range(0, len(points), BLOCK):
        own = slice(start, start + BLOCK)
        kernels = np.exp(_log_rbf(scaled[own], scaled[start:]))
        later = shares[start:] * 2  # Each pair of different blocks is visited once.
        later[:BLOCK] /= 2
        total += float(shares[own] @ kernels @ later)
    return total
