"""Moving a cloud exactly. A cloud is (states, weights), with each state at most once."""

import numpy as np

from filters.arrays import TINY, Codes, Floats, Ints, States
from filters.kernels.jit import inner_loop

Cloud = tuple[States, Floats]
# Particles and their table: origins, weights, kinds, and the rows' starts, offsets, probabilities.
Part = tuple[States, Floats, Codes, States, Ints, Floats]


@inner_loop
def outweigh(
    states: States,
    weights: Floats,
    kinds: Codes,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    names: States,
    best: Floats,
    parents: States,
) -> None:
    for i in range(len(states)):
        kind = kinds[states[i]]
        for entry in range(starts[kind], starts[kind + 1]):
            target, share = states[i] + offsets[entry], weights[i] * probabilities[entry]
            if share >= best[target]:
                best[target], parents[target] = share, names[i]


@inner_loop
def _scatter(
    states: States,
    weights: Floats,
    kinds: Codes,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    sums: Floats,
    reached: States,
    count: int,
) -> int:
    found, sum_bits = np.uint64(count), sums.view(np.uint64)
    for i in range(len(states)):
        state, weight = states[i], weights[i]
        kind = kinds[state]
        for entry in range(starts[kind], starts[kind + np.uint32(1)]):
            target = np.uint32(state + offsets[entry])
            # Always note the target, but keep the note only if it is new: no branch to miss.
            reached[found] = target
            found += np.uint64(sum_bits[target] == 0)
            sums[target] += weight * probabilities[entry] + TINY  # So no weight underflows.
    return int(np.int64(found))


@inner_loop
def merge(
    states: States,
    weights: Floats,
    kinds: Codes,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    patched: Part | None,
    sums: Floats,
    reached: States,
    merged: Floats,
) -> int:
    """Scatter the weights into the sums, then take each sum out and leave a zero."""
    count = _scatter(states, weights, kinds, starts, offsets, probabilities, sums, reached, 0)
    if patched is not None:
        count = _scatter(*patched, sums, reached, count)
    for i in range(count):
        merged[i], sums[reached[i]] = sums[reached[i]], 0
    return count


@inner_loop
def lay_out(states: States, weights: Floats | None, belief: Floats) -> None:
    """Add each particle's weight to its state. With no weights, each counts 1."""
    for i in range(len(states)):
        belief[states[i]] += 1.0 if weights is None else weights[i]


@inner_loop
def pack_up(vector: Floats, states: States) -> int:
    """Move a vector's positive weights to its front, list their states, and count them."""
    count = np.uint64(0)
    for state in range(len(vector)):
        weight = vector[state]
        states[count], vector[count] = state, weight
        count += np.uint64(weight > 0)
    return int(np.int64(count))
