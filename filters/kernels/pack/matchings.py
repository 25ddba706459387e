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
    (_, count, width), done = odds.shape, 0
    fits, sums = np.zeros((count, heard.shape[1], LANES)), np.zeros((len(without), LANES))
    chosen, lanes = np.empty(LANES, np.uint32), np.empty(BROOD, np.uint32)
    subsets, kinds, columns = np.empty_like(lanes), np.empty_like(lanes), np.empty_like(lanes)
    wheels, turns = _wheels(count, len(heard), heard.shape[1] + 1, key)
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
            wheel, kind_turn, move_turn = wheels[member], turns[2 * member], turns[2 * member + 1]
            for child in range(brood):
                at, subset, kind = lanes[child], subsets[child], np.uint64(0)
                here = members[some[child], who]
                luck = _spin(wheel[here], np.uint64(len(fit)), kind_turn) * sums[subset, at]
                for passed in range(len(fit) - 1):
                    luck -= fit[passed, at] * sums[without[subset, passed], at]
                    kind += np.uint64(luck >= 0)
                kinds[child], columns[child] = kind, seats[subset, kind]
                subsets[child] = without[subset, kind]
            for child in range(brood):
                here, kind, move = members[some[child], who], kinds[child], np.uint64(0)
                luck = _spin(wheel[here], kind, move_turn) * fit[kind, lanes[child]]
                mine, likelihood = odds[some[child], who], heard[here, kind]
                for first in range(0, width - 1, GROUP):
                    weights = times(five(mine, first), five(likelihood, first))
                    luck, move = passing(weights, luck, move)
                children[child, columns[child]] = targets[here, min(move, np.uint64(width - 1))]
        done += brood


@kernel
def _wheels(count: int, size: int, each: int, key: int) -> tuple[States, States]:
    """Wheels of fortune for each member and state, and how far each member turns them.

    A wheel starts at random and turns by a fixed angle for each draw. So every draw is uniform and
    independent of the rest of its particle, but the draws made in one state are evenly spread.
    """
    wheels, turns = np.empty(count * size * each, np.uint32), np.empty(2 * count, np.uint32)
    stream = bits(key, 0)
    for i in range(len(wheels)):
        wheels[i] = np.uint32(bits(stream, i))
    # An angle spreads well if its continued fraction has small terms. Random terms keep the
    # members, and the steps, from falling in with one another.
    for i in range(len(turns)):
        angle, terms = 0.5, bits(stream, len(wheels) + i)
        for term in range(24):
            angle = 1 / (angle + (2 if terms >> np.uint64(term) & np.uint64(1) else 1))
        turns[i] = np.uint32(angle * 2.0**32)
    return wheels.reshape(count, size, each), turns


@inner_loop
def _spin(wheels: States, which: np.uint64, turn: np.uint32) -> float:
    """A draw from [0, 1), far enough short of 1 that rounding never picks an impossible option."""
    wheels[which] += turn
    return float(wheels[which]) * 2.0**-32
