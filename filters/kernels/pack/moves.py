"""How a pack moves.

With n joint states, K states, and at most W moves from any state:

    members   count×n     the state of each member
    targets   W×K         where each move leads; a short row is padded with moves of chance 0
    chances   W×K         each move's probability for a member that is alone
    odds      count×W×n   each move's probability, given where the other members are
"""

import numpy as np

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits, uniform

SPAN = 256  # Joint states taken at a time. All their odds stay in the cache.
FAINT = 1e-200  # A member whose moves weigh less than this in all may have lost some to underflow.


@kernel
def fill_odds(
    members: States, targets: States, chances: Floats, pulls: Floats, odds: Floats
) -> None:
    """pulls[o, s′] is the coupling of a move to s′ with another member at o, or has no rows."""
    count, n = members.shape
    ends, totals = np.empty(SPAN, np.uint32), np.empty(SPAN)
    for begin in range(0, n, SPAN):
        span = slice(begin, begin + SPAN)
        for member in range(count):
            here = members[member, span]
            totals[:] = 0
            for move in range(len(targets)):
                weights = odds[member, move, span]
                for p in range(len(here)):
                    ends[p], weights[p] = targets[move, here[p]], chances[move, here[p]]
                for other in range(count if len(pulls) else 0):
                    if other != member:
                        there = members[other, span]
                        for p in range(len(here)):
                            weights[p] *= pulls[there[p], ends[p]]
                for p in range(len(here)):
                    totals[p] += weights[p]
            for p in range(len(here)):
                if totals[p] < FAINT:
                    totals[p] = _weigh_in_logs(
                        members, member, begin + p, targets, chances, pulls, odds
                    )
            for p in range(len(here)):
                totals[p] = 1 / totals[p]
            for move in range(len(targets)):
                weights = odds[member, move, span]
                for p in range(len(here)):
                    weights[p] *= totals[p]


@inner_loop
def _weigh_in_logs(
    members: States,
    member: int,
    p: int,
    targets: States,
    chances: Floats,
    pulls: Floats,
    odds: Floats,
) -> float:
    """One member's weights again, and their sum. If all are 0, it moves as if alone."""
    here, heaviest, total = members[member, p], -np.inf, 0.0
    for move in range(len(targets)):
        log_weight = np.log(chances[move, here])
        for other in range(len(members)):
            if other != member:
                log_weight += np.log(pulls[members[other, p], targets[move, here]])
        odds[member, move, p], heaviest = log_weight, max(heaviest, log_weight)
    for move in range(len(targets)):
        trapped = heaviest == -np.inf
        weight = chances[move, here] if trapped else np.exp(odds[member, move, p] - heaviest)
        odds[member, move, p] = weight
        total += weight
    return total


@inner_loop
def draw_moves(members: States, targets: States, odds: Floats, key: int, out: States) -> None:
    """Move each member at random, by its odds."""
    stream, n = bits(key, 0), members.shape[1]
    for member in range(len(members)):
        for p in range(n):
            # Just short of 1, so that rounding never carries it on to the padding.
            luck, move = uniform(stream, member * n + p) * (1 - 1e-12), np.uint64(0)
            for passed in range(len(targets) - 1):
                luck -= odds[member, passed, p]
                move += np.uint64(luck >= 0)
            out[member, p] = targets[move, members[member, p]]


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
    (count, width, n), size = odds.shape, np.uint64(targets.shape[1])
    # The combinations of all members but the last, which grow in place from the back.
    places, shares = np.empty(width ** (count - 1), np.uint64), np.empty(width ** (count - 1))
    for p in range(n):
        places[0], shares[0], known = 0, weights[p], 1
        for member in range(count):
            ways = 0
            for move in range(width):
                ways += odds[member, move, p] > 0
            for move in range(width):
                chance = odds[member, move, p]
                if not chance > 0:
                    continue
                end, ways = np.uint64(targets[move, members[member, p]]), ways - 1
                if member == count - 1:
                    for i in range(known):
                        table[places[i] * size + end] += shares[i] * chance
                else:
                    for i in range(known):
                        at = np.uint64(ways * known + i)
                        places[at], shares[at] = places[i] * size + end, shares[i] * chance
            for move in range(width):
                ways += odds[member, move, p] > 0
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
