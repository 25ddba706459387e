"""The part of the flow that carries particles from one mode to another.

Two modes can trade mass only if particles race through the empty gap between them: by the
continuity equation their speed is flux / density. No solver step follows that, but along one
axis the equation has an exact solution, in which every particle keeps its quantile. So the
network only has to put out the rate, as a tilt of the density along the cloud's longest axis.
"""

from __future__ import annotations

from filters.flow.frames import principal_axes
from filters.flow.models import Array

KNOTS = 96


def log_tilt(cloud: Array, tilt: Array, x: Array) -> Array:
    """The log of the factor by which the cloud's density at x is to grow, up to a constant."""
    mean, axes, spread = principal_axes(cloud)
    return (x - mean) @ axes[:, -1] / spread[-1] * (tilt @ axes[:, -1])


def cross(cloud: Array, tilt: Array) -> Array:
    """Slide the particles along their longest axis until their density there is the tilted one."""
    xp = cloud.__array_namespace__()
    mean, axes, spread = principal_axes(cloud)
    along = (cloud - mean) @ axes[:, -1]
    reach = xp.abs(along).max() + spread[-1] / 2
    edges = xp.linspace(-1, 1, KNOTS + 1, dtype=cloud.dtype) * reach
    gaps = ((edges[1:] + edges[:-1]) / 2 - along[:, None]) / (edges[1] - edges[0])
    bumps = xp.exp(-xp.minimum(gaps * gaps / 2, 14))  # the floor keeps the quantiles distinct

    def quantiles(density: Array) -> Array:
        return xp.concat([xp.zeros_like(density[:1]), xp.cumsum(density) / density.sum()])

    before, after = quantiles(bumps.sum(0)), quantiles(xp.exp(log_tilt(cloud, tilt, cloud)) @ bumps)
    arrived = xp.interp(xp.interp(along, edges, before), after, edges)
    return cloud + (arrived - along)[:, None] * axes[:, -1]
