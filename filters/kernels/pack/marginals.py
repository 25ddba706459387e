"""Questions to weighted joint states. The arrays are as in `moves.py`."""

import numpy as np

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.pack.moves import GROUP, dot, five


@inner_loop
def add_flows(members: States, odds: Floats, weights: Floats, given: Floats, flows: Floats) -> None:
    """Add to flows[s, move] the weight of the members that leave s by that move.

    If `given` has rows, it marks some moves, and a member counts for each other that takes one.
    """
    n, count, width = odds.shape
    for p in range(n):
        marked = 0.0
        for member in range(count if len(given) else 0):
            marked += dot(odds[p, member], given[members[p, member]])
        for member in range(count):
            mine, here, weight = odds[p, member], members[p, member], weights[p]
            if len(given):
                weight *= max(marked - dot(mine, given[here]), 0.0)
            if width == 1:
                flows[here, 0] += weight
            for first in range(0, width - 1, GROUP):
                shares = five(mine, first)
                for move in range(GROUP):
                    flows[here, np.uint64(first + move)] += shares[move] * weight


@kernel
def add_catches(
    members: States, targets: States, odds: Floats, weights: Floats, covers: Floats, out: Floats
) -> None:
    """Add to out[net] the chance that it holds a member. covers[s, net] is 1 if it covers s."""
    # Neighbouring nets cover the same states, so each state needs only a short stretch of them.
    size, nets = len(targets), len(out)
    firsts, lasts = np.full(size, nets, np.uint64), np.zeros(size, np.uint64)
    lows, highs = firsts.copy(), lasts.copy()
    for state in range(size):
        for net in range(nets):
            if covers[state, net]:
                lows[state], highs[state] = min(lows[state], np.uint64(net)), net + 1
    for state in range(size):
        for end in targets[state]:
            firsts[state], lasts[state] = (
                min(firsts[state], lows[end]),
                max(lasts[state], highs[end]),
            )
    inside, missed = np.empty(nets), np.ones(nets)
    for p in range(len(members)):
        first, last = np.uint64(nets), np.uint64(0)
        for member in range(members.shape[1]):
            state = members[p, member]
            stretch = slice(firsts[state], lasts[state])
            mine, escapes = inside[stretch], missed[stretch]
            if not len(mine):
                continue
            first, last = min(first, firsts[state]), max(last, lasts[state])
            for net in range(len(mine)):
                mine[net] = 1
            for move in range(targets.shape[1]):
                chance, covered = odds[p, member, move], covers[targets[state, move], stretch]
                for net in range(len(mine)):
                    mine[net] -= chance * covered[net]
            for net in range(len(mine)):
                escapes[net] *= mine[net]
        totals, escapes = out[first:last], missed[first:last]
        for net in range(len(totals)):
            totals[net] += weights[p] * (1 - escapes[net])
            escapes[net] = 1
