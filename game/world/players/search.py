"""The planner's inner loops: all that a belief may become, and the best net for each outcome."""

from typing import NamedTuple

import numpy as np

from filters.arrays import Floats, Ints
from filters.kernels.jit import kernel

_FAINT = 0.02  # A state with less than this share of the peak is not followed further.


class Rows(NamedTuple):
    """A sparse matrix. Row i is the entries from starts[i] up to starts[i + 1]."""

    starts: Ints
    columns: Ints
    weights: Floats


@kernel
def branch(
    beliefs: Rows,
    stirs: Ints,
    ears: Ints,
    targets: Ints,
    moves: Floats,
    hearing: Floats,
    worth: Floats,
) -> tuple[tuple[Ints, Ints, Floats], Floats]:
    """A belief for each belief × action × reading, scaled by its chance.

    Under action a, belief i moves by moves[stirs[i, a]] and is heard by hearing[ears[i, a]].
    An ear is 2 × the hunter's place, plus 1 if listening, and −1 for an action that is blocked.
    Also returns each outcome's chance, the part of that which is kept, and its total `worth`.
    """
    (count, actions), (_, readings, size) = stirs.shape, hearing.shape
    most = min(count * size, len(beliefs.columns) * targets.shape[1]) * actions * readings
    starts = np.zeros(count * actions * readings + 1, np.intp)
    totals = np.zeros((len(starts) - 1, 3))
    columns, weights = np.empty(most, np.intp), np.empty(most)
    moved, reached, row, end = np.zeros(size), np.empty(size, np.intp), 0, 0
    for i in range(count):
        for action in range(actions):
            found, peak, ear = 0, 0.0, ears[i, action]
            for entry in range(beliefs.starts[i], beliefs.starts[i + 1] if ear >= 0 else 0):
                state = beliefs.columns[entry]
                for move in range(targets.shape[1]):
                    target = targets[state, move]
                    flow = beliefs.weights[entry] * moves[stirs[i, action], state, move]
                    if flow > 0:
                        if moved[target] == 0:
                            reached[found] = target
                            found += 1
                        moved[target] += flow
                        peak = max(peak, moved[target])
            for reading in range(readings):
                chance = kept = total = 0.0
                for state in reached[:found]:
                    weight = moved[state] * hearing[ear, reading, state]
                    chance += weight
                    total += weight * worth[ear // 2, state]
                    if weight > _FAINT * peak:
                        columns[end], weights[end] = state, weight
                        kept += weight
                        end += 1
                totals[row, 0], totals[row, 1], totals[row, 2] = chance, kept, total
                row += 1
                starts[row] = end
            for state in reached[:found]:
                moved[state] = 0
    return (starts, columns[:end], weights[:end]), totals.T


@kernel
def best_catches(beliefs: Rows, hunters: Ints, catches: Rows, nearness: Floats) -> Floats:
    """For each belief, the most that one net would hold, times nearness[hunter, net]."""
    best, held = np.zeros(len(hunters)), np.zeros(nearness.shape[1])
    touched = np.empty(len(held) + 1, np.intp)
    for i in range(len(hunters)):
        found = 0
        for entry in range(beliefs.starts[i], beliefs.starts[i + 1]):
            state, weight = beliefs.columns[entry], beliefs.weights[entry]
            for catch in range(catches.starts[state], catches.starts[state + 1]):
                net = touched[found] = catches.columns[catch]
                found += held[net] == 0
                held[net] += weight * catches.weights[catch]
        for net in touched[:found]:
            best[i] = max(best[i], held[net] * nearness[hunters[i], net])
            held[net] = 0
    return best
