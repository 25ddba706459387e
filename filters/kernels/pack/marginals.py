"""Questions to weighted joint states. The arrays are as in `moves.py`."""

import numpy as np

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop, kernel


@inner_loop
def add_flows(states: States, odds: Floats, weights: Floats, flows: Floats) -> None:
    """For one member, add to flows[s, move] the weight that leaves s by that move."""
    for p in range(len(states)):
        for move in range(len(odds)):
            flows[states[p], move] += odds[move, p] * weights[p]


@kernel
def add_catches(
    members: States, targets: States, odds: Floats, weights: Floats, covers: Floats, out: Floats
) -> None:
    """Add to out[net] the chance that it holds a member. covers[s, net] is 1 if it covers s."""
    # Neighbouring nets cover the same states, so each state needs only a short stretch of them.
    size, nets = targets.shape[1], len(out)
    firsts, lasts = np.full(size, nets, np.uint64), np.zeros(size, np.uint64)
    for state in range(size):
        for move in range(len(targets)):
            for net in range(nets):
                if covers[targets[move, state], net]:
                    firsts[state] = min(firsts[state], np.uint64(net))
                    lasts[state] = max(lasts[state], np.uint64(net + 1))
    inside, missed = np.empty(nets), np.ones(nets)
    for p in range(members.shape[1]):
        first, last = np.uint64(nets), np.uint64(0)
        for member in range(len(members)):
            state = members[member, p]
            stretch = slice(firsts[state], lasts[state])
            mine, escapes = inside[stretch], missed[stretch]
            if not len(mine):
                continue
            first, last = min(first, firsts[state]), max(last, lasts[state])
            for net in range(len(mine)):
                mine[net] = 1
            for move in range(len(targets)):
                chance, covered = odds[member, move, p], covers[targets[move, state], stretch]
                for net in range(len(mine)):
                    mine[net] -= chance * covered[net]
            for net in range(len(mine)):
                escapes[net] *= mine[net]
        totals, escapes = out[first:last], missed[first:last]
        for net in range(len(totals)):
            totals[net] += weights[p] * (1 - escapes[net])
            escapes[net] = 1
