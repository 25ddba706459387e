"""Bayes' rule on a whole belief vector."""

import numpy as np
from numpy.typing import NDArray

from filters.arrays import BLOCK, Codes, Floats
from filters.kernels.jit import inner_loop, unordered_add

# Looking likelihoods up is the slow part, so with few labels it is done two states at a time.
# This holds a number for the labels of each two states, and room for a table of those numbers.
Pairs = tuple[NDArray[np.uint16], Floats]
MOST_PAIRED_LABELS = 48  # Their table must fit in the fastest cache.


@inner_loop
def condition(
    belief: Floats,
    scale: float,
    labels: Codes,
    column: Floats,
    pairs: NDArray[np.uint16],
    both: Floats,
    out: Floats,
) -> float:
    """out[s] = belief[s] × scale × column[labels[s]]. Returns the sum."""
    for first in range(len(column) if len(pairs) else 0):
        row = both[2 * first * len(column) :]
        for second in range(len(column)):
            row[2 * second], row[2 * second + 1] = column[first], column[second]
    total = 0.0
    for begin in range(0, len(out), BLOCK):
        block, prior = out[begin : begin + BLOCK], belief[begin:]
        paired = pairs[begin // 2 : (begin + BLOCK) // 2]
        for i in range(len(paired)):
            at = 2 * np.int64(paired[i])
            block[2 * i], block[2 * i + 1] = both[at], both[at + 1]
        single, label = block[2 * len(paired) :], labels[begin + 2 * len(paired) :]
        for s in range(len(single)):
            single[s] = column[label[s]]
        total += reweigh(block, prior, scale)
    return total


@inner_loop
def reweigh(likelihoods: Floats, belief: Floats, scale: float) -> float:
    """Multiply the likelihoods by belief × scale, in place, and return the sum."""
    total = 0.0
    for s in range(len(likelihoods)):
        likelihoods[s] *= belief[s] * scale
        total = unordered_add(total, likelihoods[s])
    return total
