"""Bayes' rule on a whole belief vector: belief × likelihood, and its sum."""

import numpy as np
from numpy.typing import NDArray

from filters.arrays import BLOCK, Codes, Floats, States
from filters.kernels.jit import inner_loop, unordered_add

# Looking likelihoods up is the slow part, so with few labels it is done two states at a time.
# This is a number for the labels of each two states, or is empty.
Pairs = NDArray[np.uint16]
MOST_PAIRED_LABELS = 48  # Their table must fit in the fastest cache.
LEAST_POSITIVE = 5e-324


@inner_loop
def condition(
    belief: Floats,
    scale: float,
    labels: Codes,
    column: Floats,
    pairs: Pairs,
    scratch: Floats,
    out: Floats,
) -> float:
    """out = belief × scale × column[labels], or × column with no labels. Returns its sum."""
    total = 0.0
    if not len(labels):
        for s in range(len(out)):
            out[s] = joint = column[s] * (belief[s] * scale)
            total = unordered_add(total, joint)
        return total
    pair_up(column, pairs, scratch)
    for begin in range(0, len(out), BLOCK):
        block = out[begin : begin + BLOCK]
        look_up_block(begin, labels, column, pairs, scratch, block)
        total += reweigh(block, belief[begin:], scale)
    return total


@inner_loop
def pair_up(column: Floats, pairs: Pairs, both: Floats) -> None:
    """Write each two entries of the column side by side, for `look_up_block`."""
    for first in range(len(column) if len(pairs) else 0):
        row = both[2 * first * len(column) :]
        for second in range(len(column)):
            row[2 * second], row[2 * second + 1] = column[first], column[second]


@inner_loop
def look_up_block(
    begin: int, labels: Codes, column: Floats, pairs: Pairs, both: Floats, block: Floats
) -> None:
    """block = column[labels[begin : begin + len(block)]]"""
    paired = pairs[begin // 2 : (begin + len(block)) // 2]
    for i in range(len(paired)):
        at = 2 * np.int64(paired[i])
        block[2 * i], block[2 * i + 1] = both[at], both[at + 1]
    single, label = block[2 * len(paired) :], labels[begin + 2 * len(paired) :]
    for s in range(len(single)):
        single[s] = column[label[s]]


@inner_loop
def look_up(states: States, labels: Codes, column: Floats, out: Floats) -> float:
    """out = column[labels[states]]. Returns the sum."""
    total = 0.0
    for begin in range(0, len(states), BLOCK):
        some, chances = states[begin : begin + BLOCK], out[begin : begin + BLOCK]
        for i in range(len(some)):
            chances[i] = column[labels[some[i]]]
        for i in range(len(some)):  # Apart from the look-ups, the sum vectorises.
            total = unordered_add(total, chances[i])
    return total


@inner_loop
def reweigh(likelihoods: Floats, belief: Floats, scale: float) -> float:
    """Multiply the likelihoods by belief × scale, in place, and return the sum."""
    total = 0.0
    for s in range(len(likelihoods)):
        likelihoods[s] *= belief[s] * scale
        total = unordered_add(total, likelihoods[s])
    return total


@inner_loop
def multiply(product: Floats, factors: Floats) -> float:
    """Multiply in place, and return the sum, or −1 if any of the factors is no likelihood.

    What is positive stays positive, so that underflow can be told from impossibility.
    """
    total, valid = 0.0, True
    for i in range(len(product)):
        possible = (product[i] > 0) & (factors[i] > 0)
        product[i] = max(product[i] * factors[i], LEAST_POSITIVE) if possible else 0.0
        total = unordered_add(total, product[i])
        valid &= (factors[i] >= 0) & (factors[i] < np.inf)
    return total if valid else -1.0


@inner_loop
def divide(values: Floats, total: float, out: Floats) -> None:
    """Twice as fast as NumPy's, and a game asks for the belief at every step."""
    for s in range(len(out)):
        out[s] = values[s] / total
