"""How a pack moves.

With n joint states, K states, and at most W moves from any state:

    members   n×count     the state of each member
    targets   K×W         where each move leads; a short row is padded with moves of chance 0
    chances   K×W         each move's probability for a member that is alone
    odds      n×count×W   each move's probability, given where the other members are

W is a multiple of five, or 1 where nothing moves. Five moves at a time stay in registers, which
is over twice as fast as a loop, and five is what a room has.
"""

from typing import Any

import numpy as np

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits, uniform

GROUP = 5
FAINT = 1e-200  # A member whose moves weigh less than this in all may have lost some to underflow.

Five = tuple[Any, Any, Any, Any, Any]


@inner_loop
def five(row: Floats | States, first: int) -> Five:
    at, one = np.uint64(first), np.uint64(1)
    two = one + one
    return row[at], row[at + one], row[at + two], row[at + two + one], row[at + two + two]


@inner_loop
def times(a: Five, b: Five) -> Five:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3], a[4] * b[4]


@inner_loop
def sum_of(a: Five) -> float:
    return float((a[0] + a[1]) + (a[2] + a[3]) + a[4])


@inner_loop
def dot(a: Floats, b: Floats) -> float:
    if len(a) == 1:
        return float(a[0] * b[0])
    total = sum_of(times(five(a, 0), five(b, 0)))
    for first in range(GROUP, len(a), GROUP):
        total += sum_of(times(five(a, first), five(b, first)))
    return total


@inner_loop
def fill_odds(
    members: States, targets: States, chances: Floats, pulls: Floats, odds: Floats
) -> None:
    """pulls[o, s′] is the coupling of a move to s′ with another member at o, or has no rows."""
    n, count, width = odds.shape
    for p in range(n):
        for member in range(count):
            here, mine, total = members[p, member], odds[p, member], 0.0
            for first in range(0, width, GROUP):
                (a, b, c, d, e), weights = five(targets[here], first), five(chances[here], first)
                for other in range(count if len(pulls) and weights[0] else 0):
                    if other != member:
                        pull = pulls[members[p, other]]
                        weights = times(weights, (pull[a], pull[b], pull[c], pull[d], pull[e]))
                total += sum_of(weights)
                scale = 1 / total if width == GROUP else 1.0
                for move in range(GROUP):
                    mine[np.uint64(first + move)] = weights[move] * scale
            if total < FAINT:
                total = _weigh_in_logs(
                    members[p], member, targets[here], chances[here], pulls, mine
                )
            elif width == GROUP:
                continue
            for move in range(width):
                mine[move] /= total


@inner_loop
def _weigh_in_logs(
    pack: States, member: int, targets: States, chances: Floats, pulls: Floats, out: Floats
) -> float:
    """One member's weights again, and their sum. If all are 0, it moves as if alone."""
    heaviest, total = -np.inf, 0.0
    for move in range(len(out)):
        out[move] = np.log(chances[move])
        for other in range(len(pack)):
            if other != member:
                out[move] += np.log(pulls[pack[other], targets[move]])
        heaviest = max(heaviest, out[move])
    for move in range(len(out)):
        out[move] = chances[move] if heaviest == -np.inf else np.exp(out[move] - heaviest)
        total += out[move]
    return total


@inner_loop
def draw_moves(members: States, targets: States, odds: Floats, key: int, out: States) -> None:
    """Move each member at random, by its odds."""
    stream, (n, count, width) = bits(key, 0), odds.shape
    for p in range(n):
        for member in range(count):
            # Just short of 1, so that rounding never carries it on to the padding.
            luck, move = uniform(stream, p * count + member) * (1 - 1e-12), np.uint64(0)
            for first in range(0, width, GROUP):
                luck, move = passing(five(odds[p, member], first), luck, move)
            out[p, member] = targets[members[p, member], min(move, np.uint64(width - 1))]


@inner_loop
def passing(weights: Five, luck: float, passed: np.uint64) -> tuple[float, np.uint64]:
    """Lay the weights end to end, and count those that `luck` lies beyond. Nothing branches."""
    for move in range(GROUP):
        luck -= weights[move]
        passed += np.uint64(luck >= 0)
    return luck, passed


@inner_loop
def shuffle(states: States, key: int) -> None:
    stream = bits(key, 0)
    for i in range(1, len(states)):
        j = (bits(stream, i) >> np.uint64(32)) * np.uint64(i + 1) >> np.uint64(32)
        states[i], states[j] = states[j], states[i]


@kernel
def spread_jointly(
    members: States, weights: Floats, targets: States, odds: Floats, table: Floats
) -> None:
    """Add every combination of moves into `table`, which has an entry for each of the K^count."""
    (n, count, width), size = odds.shape, np.uint64(len(targets))
    # The combinations of all members but the last, which grow in place from the back.
    most = min(width, len(targets)) ** (count - 1)
    places, shares = np.empty(most, np.uint64), np.empty(most)
    for p in range(n):
        places[0], shares[0], known = 0, weights[p], 1
        for member in range(count):
            ways = 0
            for move in range(width):
                ways += odds[p, member, move] > 0
            for move in range(width):
                chance = odds[p, member, move]
                if not chance > 0:
                    continue
                end, ways = np.uint64(targets[members[p, member], move]), ways - 1
                if member == count - 1:
                    for i in range(known):
                        table[places[i] * size + end] += shares[i] * chance
                else:
                    for i in range(known):
                        at = np.uint64(ways * known + i)
                        places[at], shares[at] = places[i] * size + end, shares[i] * chance
            for move in range(width):
                ways += odds[p, member, move] > 0
            known *= ways


@kernel
def merge_orders(table: Floats, count: int, size: int) -> None:
    """Members are alike, so move each entry to the one that lists the same states in order."""
    states, ordered = np.zeros(count, np.int64), np.empty(count, np.int64)
    for place in range(len(table)):
        if table[place]:
            for i in range(count):
                state = states[i]
                for j in range(i):
                    ordered[j], state = min(ordered[j], state), max(ordered[j], state)
                ordered[i] = state
            home = 0
            for i in range(count):
                home = home * size + ordered[i]
            share, table[place] = table[place], 0.0
            table[home] += share
        last = count - 1
        while last > 0 and states[last] == size - 1:
            states[last], last = 0, last - 1
        states[last] += 1
