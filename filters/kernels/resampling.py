"""Four ways to fill `out` with draws from weighted items.

Each gives item i, on average, len(out) × weights[i] / total copies, in order, and never gives a
copy to an item of weight zero. The caller sees to it that `total` is the positive sum of weights.
"""

from collections.abc import Callable

import numpy as np

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import POINT, bits, fixed, fixed_uniform, uniform

Scheme = Callable[[States, Floats, float, int, States], None]

UNMARKED = np.uint32(2**32 - 1)


def systematic(items: States, weights: Floats, total: float, key: int, out: States) -> None:
    """Evenly spaced points, with one random offset. The least noisy, and the fastest."""
    _comb(items, weights, total, key, out)


def stratified(items: States, weights: Floats, total: float, key: int, out: States) -> None:
    """One random point in each of n equal strata."""
    points = _uniforms(key, len(out)) + np.arange(len(out))
    _pick(items, weights, points * (total / len(out)), out)


def multinomial(items: States, weights: Floats, total: float, key: int, out: States) -> None:
    """Independent draws. Sums of exponential gaps give them ready sorted."""
    points = np.log1p(-_uniforms(key, len(out) + 1)).cumsum()
    _pick(items, weights, points * (total / points[-1]), out)


def residual(items: States, weights: Floats, total: float, key: int, out: States) -> None:
    """The whole part of each item's share for certain, and independent draws for the rest."""
    shares = weights * (len(out) / total)
    copies = (shares * (1 + 1e-10)).astype(np.int64)  # A share of 1 may round to just under it.
    leftover = np.maximum(shares - copies, 0)
    lucky = np.empty(len(out) - copies.sum(), np.uint32)
    if len(lucky):
        multinomial(np.arange(len(items), dtype=np.uint32), leftover, leftover.sum(), key, lucky)
    out[:] = items.repeat(copies + np.bincount(lucky, minlength=len(items)))


SCHEMES: dict[str, Scheme] = {
    scheme.__name__: scheme for scheme in (systematic, multinomial, stratified, residual)
}


@inner_loop
def last_possible(weights: Floats) -> int:
    last = len(weights) - 1
    while last > 0 and not weights[last] > 0:
        last -= 1
    return last


@inner_loop
def _comb(items: States, weights: Floats, total: float, key: int, out: States) -> None:
    """Mark where each item's copies begin, then fill the gaps. No branch depends on a weight."""
    n, scale = np.uint64(len(out)), len(out) / total
    for place in range(len(out)):
        out[place] = UNMARKED
    edge = fixed_uniform(key)
    # An item with no copies is overwritten by the next. The last that counts takes all the rest,
    # so it doesn't matter if rounding leaves the sum just short.
    for i in range(last_possible(weights) + 1):
        if edge >> POINT < n:
            out[edge >> POINT] = items[i]
        edge += fixed(weights[i] * scale)
    item = out[0]
    for place in range(len(out)):
        item = item if out[place] == UNMARKED else out[place]
        out[place] = item


@inner_loop
def _pick(items: States, weights: Floats, points: Floats, out: States) -> None:
    """For each of the sorted points, the item whose stretch of the total holds it."""
    last = last_possible(weights)
    i, edge = 0, weights[0]
    for place in range(len(out)):
        while edge <= points[place] and i < last:
            i += 1
            edge += weights[i]
        out[place] = items[i]


@kernel
def _uniforms(key: int, count: int) -> Floats:
    stream = bits(key, 0)
    out = np.empty(count)
    for i in range(count):
        out[i] = uniform(stream, i)
    return out
