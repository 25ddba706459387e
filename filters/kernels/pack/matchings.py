"""Sums and draws over the ways to match readings to members.

The first i members take some i of the readings. The sum over their matchings depends only on which
readings those are, so it is built up subset by subset. Equal readings are one kind, and a subset
says only how many of each kind it has. With R kinds and S subsets:

    heard     K×R×W       the likelihood of a kind of reading at the end of each move
    fits      count×R×·   the same for each member, averaged over its moves
    sums      (S+1)×·     the sum over each subset's matchings
    without   (S+1)×R     the subset with one fewer of a kind, or S if it has none
    sizes     S           how many readings each subset has. The last has them all.
    seats     (S+1)×R     the place in the list of the reading that `without` takes away

The other arrays are as in `moves.py`.
"""

import numpy as np

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.pack.moves import GROUP, dot, five, passing, sum_of, times
from filters.kernels.random_bits import bits

LANES = 64  # Joint states taken at a time, along the last axis of `fits` and `sums`.
BROOD = 256  # Children drawn at a time.


@kernel
def weigh(
    members: States, odds: Floats, heard: Floats, without: States, sizes: States, out: Floats
) -> None:
    """Write each joint state's sum over matchings into `out`."""
    fits, sums = (
        np.zeros((members.shape[1], heard.shape[1], LANES)),
        np.zeros((len(without), LANES)),
    )
    chosen = np.empty(LANES, np.uint32)
    for begin in range(0, len(out), LANES):
        totals = out[begin : begin + LANES]
        for lane in range(len(totals)):
            chosen[lane] = begin + lane
        _fit(members, odds, heard, chosen[: len(totals)], fits)
        _sum_subsets(fits, without, sizes, sums)
        for lane in range(len(totals)):
            totals[lane] = sums[len(sizes) - 1, lane]


@inner_loop
def _fit(members: States, odds: Floats, heard: Floats, chosen: States, fits: Floats) -> None:
    _, kinds, width = heard.shape
    for member in range(members.shape[1]):
        fit = fits[member]
        for lane in range(len(chosen)):
            mine, likelihoods = odds[chosen[lane], member], heard[members[chosen[lane], member]]
            if width == GROUP:
                chances = five(mine, 0)
                for kind in range(kinds):
                    fit[kind, lane] = sum_of(times(chances, five(likelihoods[kind], 0)))
            else:
                for kind in range(kinds):
                    fit[kind, lane] = dot(mine, likelihoods[kind])


@inner_loop
def _sum_subsets(fits: Floats, without: States, sizes: States, sums: Floats) -> None:
    for lane in range(LANES):
        sums[0, lane] = 1
    for subset in range(1, len(sizes)):
        for lane in range(LANES):
            sums[subset, lane] = 0
        for kind in range(without.shape[1]):
            rest, fit = without[subset, kind], fits[sizes[subset] - 1, kind]
            if rest < len(sizes):
                for lane in range(LANES):
                    sums[subset, lane] += sums[rest, lane] * fit[lane]


@kernel
def draw(
    members: States,
    targets: States,
    odds: Floats,
    heard: Floats,
    without: States,
    sizes: States,
    seats: States,
    parents: States,
    key: int,
    out: States,
) -> None:
    """For each parent draw a matching, then each member's move given its reading.

    Column r of `out` is the member that took reading r. Copies of a parent should be adjacent.
    """
    (_, count, width), stream, done = odds.shape, bits(key, 0), 0
    fits, sums = np.zeros((count, heard.shape[1], LANES)), np.zeros((len(without), LANES))
    chosen, lanes = np.empty(LANES, np.uint32), np.empty(BROOD, np.uint32)
    subsets, kinds, columns = np.empty_like(lanes), np.empty_like(lanes), np.empty_like(lanes)
    kind_luck, move_luck = np.empty(BROOD), np.empty(BROOD)
    while done < len(parents):
        some, children = parents[done : done + BROOD], out[done : done + BROOD]
        brood, lane, chosen[0] = 0, 0, some[0]
        while brood < len(some) and lane < LANES - 1:
            lane += some[brood] != chosen[lane]
            chosen[lane], lanes[brood], subsets[brood] = some[brood], lane, len(sizes) - 1
            brood += 1
        _fit(members, odds, heard, chosen[: lane + 1], fits)
        _sum_subsets(fits, without, sizes, sums)
        for member in range(count - 1, -1, -1):
            fit, who = fits[member], np.uint64(member)
            # 32 bits stop far enough short of 1 that rounding never picks an impossible option.
            for child in range(brood):
                both = bits(stream, member * len(parents) + done + child)
                kind_luck[child] = np.uint32(both) * 2.0**-32
                move_luck[child] = np.uint32(both >> np.uint64(32)) * 2.0**-32
            for child in range(brood):
                at, subset, kind = lanes[child], subsets[child], np.uint64(0)
                luck = kind_luck[child] * sums[subset, at]
                for passed in range(len(fit) - 1):
                    luck -= fit[passed, at] * sums[without[subset, passed], at]
                    kind += np.uint64(luck >= 0)
                kinds[child], columns[child] = kind, seats[subset, kind]
                subsets[child] = without[subset, kind]
                move_luck[child] *= fit[kind, at]
            for child in range(brood):
                here, luck, move = members[some[child], who], move_luck[child], np.uint64(0)
                mine, likelihood = odds[some[child], who], heard[here, kinds[child]]
                for first in range(0, width - 1, GROUP):
                    weights = times(five(mine, first), five(likelihood, first))
                    luck, move = passing(weights, luck, move)
                children[child, columns[child]] = targets[here, min(move, np.uint64(width - 1))]
        done += brood
