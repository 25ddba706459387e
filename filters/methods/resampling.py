"""Four ways to draw n indices in proportion to some weights.

Lay the weights end to end, drop n points on them, and take the index under each point. The
schemes differ only in where the points fall. `random(k)` gives k uniform numbers, as a NumPy
generator's `random` does. The indices come out in order, and none has a weight of zero.
"""

from collections.abc import Callable

import numpy as np

from filters.arrays import Floats, Ints
from filters.kernels.resampling import pick

Random = Callable[[int], Floats]


def systematic(weights: Floats, n: int, random: Random) -> Ints:
    """Evenly spaced points, with one random offset. The least noisy."""
    edges = weights.cumsum()
    points = (np.arange(1, n + 1) - random(1)) / n
    picks: Ints = edges.searchsorted(points * edges[-1])
    return picks


def stratified(weights: Floats, n: int, random: Random) -> Ints:
    """One random point in each of n equal strata."""
    return pick(weights, (np.arange(n) + random(n)) / n)


def multinomial(weights: Floats, n: int, random: Random) -> Ints:
    """Independent points. Sums of exponential gaps give them ready sorted."""
    sums = np.log1p(-random(n + 1)).cumsum()
    return pick(weights, sums[:-1] / sums[-1])


def residual(weights: Floats, n: int, random: Random) -> Ints:
    """The whole part of each share for certain, and independent draws for the rest."""
    shares = weights * (n / weights.sum())
    copies = (shares * (1 + 1e-10)).astype(np.int64)  # A share of 1 may round to just under it.
    lucky = multinomial(np.maximum(shares - copies, 0), n - copies.sum(), random)
    return np.arange(len(weights)).repeat(copies + np.bincount(lucky, minlength=len(weights)))


SCHEMES = {scheme.__name__: scheme for scheme in (systematic, multinomial, stratified, residual)}
