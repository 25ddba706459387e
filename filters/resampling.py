"""Four ways to fill `out` with draws from weighted items.

Each gives item i, on average, len(out) × weights[i] / total copies, in order, and never gives a
copy to an item of weight zero. The caller sees to it that `total` is the positive sum of weights.
"""

from collections.abc import Callable

import numpy as np

from filters.arrays import Floats, States
from filters.chance import bits, uniform
from filters.compiled import hot, kernel

Scheme = Callable[[States, Floats, float, int, States], None]

# Copies that `systematic` writes at once. It is one vector store, and few items need more.
BURST = 8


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
    leftover, whole = np.modf(weights * (len(out) / total))
    copies = whole.astype(np.int64)
    lucky = np.empty(len(out) - copies.sum(), np.uint32)
    if len(lucky):
        multinomial(np.arange(len(items), dtype=np.uint32), leftover, leftover.sum(), key, lucky)
    out[:] = items.repeat(copies + np.bincount(lucky, minlength=len(items)))


SCHEMES: dict[str, Scheme] = {
    scheme.__name__: scheme for scheme in (systematic, multinomial, stratified, residual)
}


@hot
def _last_possible(weights: Floats) -> int:
    last = len(weights) - 1
    while last > 0 and not weights[last] > 0:
        last -= 1
    return last


@hot
def _comb(items: States, weights: Floats, total: float, key: int, out: States) -> None:
    """Sum the weights in fixed point, so that the top 32 bits count the copies so far."""
    n = np.uint64(len(out))
    scale = len(out) / total
    edge = bits(key, 0) >> np.uint64(32)
    begin = np.uint64(0)
    for i in range(len(items)):
        item = items[i]
        edge += np.uint64(np.int64(weights[i] * scale * 2.0**32))
        end = edge >> np.uint64(32)
        # Write a burst whatever the count is, to save a branch. Later items overwrite the excess.
        if end <= begin + np.uint64(BURST) <= n:
            for k in range(BURST):
                out[begin + np.uint64(k)] = item
        else:
            for place in range(begin, min(end, n)):
                out[place] = item
        begin = end
    if begin < n:  # Rounding left the sum just short.
        out[begin:] = items[_last_possible(weights)]


@hot
def _pick(items: States, weights: Floats, points: Floats, out: States) -> None:
    """For each of the sorted points, the item whose stretch of the total holds it."""
    last = _last_possible(weights)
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
