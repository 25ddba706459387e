"""The fast ways through `methods/resampling.py`."""

import numpy as np

from filters.arrays import Floats, Ints, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import POINT, fixed, fixed_uniform

UNMARKED = np.uint32(2**32 - 1)


@inner_loop
def last_possible(weights: Floats) -> int:
    last = len(weights) - 1
    while last > 0 and not weights[last] > 0:
        last -= 1
    return last


@inner_loop
def resample_systematically(
    items: States, weights: Floats, total: float, key: int, out: States
) -> None:
    """out = items[systematic(weights, len(out))], where `total` is the weights' positive sum.

    It marks where each item's copies begin, then fills the gaps, so no branch depends on a weight.
    """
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


@kernel
def pick(weights: Floats, points: Floats) -> Ints:
    """For sorted points in [0, 1): weights.cumsum().searchsorted(points * weights.sum())."""
    picks, last, total = np.empty(len(points), np.int64), last_possible(weights), 0.0
    for weight in weights:
        total += weight
    i, edge = 0, weights[0]
    for place in range(len(points)):
        while edge <= points[place] * total and i < last:
            i += 1
            edge += weights[i]
        picks[place] = i
    return picks
