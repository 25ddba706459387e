"""Sums and draws over the ways to match readings to members.

The first i members take some i of the readings. The sum over their matchings depends only on which
readings those are, so it is built up subset by subset. Equal readings are one kind, and a subset
says only how many of each kind it has. With R kinds and S subsets:

    heard     R×W×K       the likelihood of a kind of reading at the end of each move
    fits      count×R×n   the same for each member, averaged over its moves
    without   (S+1)×R     the subset with one fewer of a kind, or S if it has none
    sizes     S           how many readings each subset has. The last has them all.
    seats     (S+1)×R     the place in the list of the reading that `without` takes away

The other arrays are as in `moves.py`.
"""

import numpy as np

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits

SPAN = 64  # Joint states taken at a time. The sums of all their subsets stay in the cache.


@kernel
def weigh(
    members: States,
    odds: Floats,
    heard: Floats,
    without: States,
    sizes: States,
    fits: Floats,
    out: Floats,
) -> None:
    """Fill `fits`, and write each joint state's sum over matchings into `out`."""
    count, width, n = odds.shape
    sums = np.zeros((len(without), SPAN))
    for begin in range(0, n, SPAN):
        span = slice(begin, begin + SPAN)
        for member in range(count):
            here = members[member, span]
            for kind in range(len(heard)):
                fit = fits[member, kind, span]
                for p in range(len(here)):
                    fit[p] = 0
                for move in range(width):
                    chances, likelihood = odds[member, move, span], heard[kind, move]
                    for p in range(len(here)):
                        fit[p] += chances[p] * likelihood[here[p]]
        _sum_subsets(fits, begin, without, sizes, sums)
        totals = out[span]
        for p in range(len(totals)):
            totals[p] = sums[len(sizes) - 1, p]


@inner_loop
def _sum_subsets(fits: Floats, begin: int, without: States, sizes: States, sums: Floats) -> None:
    for p in range(SPAN):
        sums[0, p] = 1
    for subset in range(1, len(sizes)):
        for p in range(SPAN):
            sums[subset, p] = 0
        for kind in range(without.shape[1]):
            rest = without[subset, kind]
            if rest < len(sizes):
                fit = fits[sizes[subset] - 1, kind, begin : begin + SPAN]
                for p in range(len(fit)):
                    sums[subset, p] += sums[rest, p] * fit[p]


@kernel
def draw(
    members: States,
    targets: States,
    odds: Floats,
    heard: Floats,
    without: States,
    sizes: States,
    seats: States,
    fits: Floats,
    parents: States,
    key: int,
    out: States,
) -> None:
    """For each of the sorted parents draw a matching, then each member's move given its reading.

    Row r of `out` is the member that took reading r.
    """
    n, stream, done = len(parents), bits(key, 0), 0
    sums = np.zeros((len(without), SPAN))
    subsets, kinds = np.empty(4 * SPAN, np.uint32), np.empty(4 * SPAN, np.uint32)
    lanes, rows = np.empty_like(kinds), np.empty_like(kinds)
    kind_luck, move_luck = np.empty(len(kinds)), np.empty(len(kinds))
    while done < n:
        begin, brood = parents[done] // SPAN * SPAN, 0
        while brood < len(lanes) and done + brood < n and parents[done + brood] < begin + SPAN:
            lanes[brood], subsets[brood] = parents[done + brood] - begin, len(sizes) - 1
            brood += 1
        _sum_subsets(fits, begin, without, sizes, sums)
        span = slice(begin, begin + SPAN)
        for member in range(len(members) - 1, -1, -1):
            here, fit, chances = members[member, span], fits[member], odds[member]
            # 32 bits stop far enough short of 1 that rounding never picks an impossible option.
            for child in range(brood):
                both = bits(stream, member * n + done + child)
                kind_luck[child] = np.uint32(both) * 2.0**-32
                move_luck[child] = np.uint32(both >> np.uint64(32)) * 2.0**-32
            for child in range(brood):
                lane, subset, kind = lanes[child], subsets[child], np.uint64(0)
                luck, p = kind_luck[child] * sums[subset, lane], np.uint64(begin + lane)
                for passed in range(len(heard) - 1):
                    luck -= fit[passed, p] * sums[without[subset, passed], lane]
                    kind += np.uint64(luck >= 0)
                kinds[child], rows[child] = kind, seats[subset, kind]
                subsets[child] = without[subset, kind]
            for child in range(brood):
                kind, state, move = kinds[child], here[lanes[child]], np.uint64(0)
                p = np.uint64(begin + lanes[child])
                luck = move_luck[child] * fit[kind, p]
                for passed in range(len(targets) - 1):
                    luck -= chances[passed, p] * heard[kind, passed, state]
                    move += np.uint64(luck >= 0)
                out[rows[child], np.uint64(done + child)] = targets[move, state]
        done += brood
