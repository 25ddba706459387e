"""Kernels that build a transition table, once for each model."""

import numpy as np

from filters.arrays import Floats, Ints, States
from filters.chance import bits
from filters.compiled import kernel


@kernel
def first_twins(starts: Ints, targets: Ints, probabilities: Floats) -> States:
    """For each row of a CSR matrix, the first row with the same offsets and probabilities."""
    size = len(starts) - 1
    patterns = probabilities.view(np.uint64)
    slots = np.full(2 * size, -1, np.int32)  # A hash table of rows, probed linearly.
    twins = np.empty(size, np.uint32)
    for row in range(size):
        begin, width = starts[row], starts[row + 1] - starts[row]
        digest = np.uint64(0)
        for entry in range(begin, begin + width):
            digest = bits(digest ^ patterns[entry], targets[entry] - row)
        slot = np.int64(digest >> np.uint64(1)) % len(slots)
        while slots[slot] >= 0:
            other = slots[slot]
            same = starts[other + 1] - starts[other] == width
            for k in range(width):
                mine, theirs = begin + k, starts[other] + k
                same = same and targets[mine] - row == targets[theirs] - other
                same = same and patterns[mine] == patterns[theirs]
            if same:
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot] = row
        twins[row] = slots[slot]
    return twins


@kernel
def fill_alias_table(starts: States, offsets: Ints, probabilities: Floats, table: States) -> None:
    """Walker's alias method: each slot of a row gets (threshold, offset below it, offset above).

    A uniform slot and a uniform 32-bit number then give a draw from the row, with no search.
    """
    shares = np.empty(len(probabilities))
    queue = np.empty(len(probabilities), np.int64)
    for kind in range(len(starts) - 1):
        begin, end = np.int64(starts[kind]), np.int64(starts[kind + 1])
        poor, rich = begin, end  # The queue holds the poor at its front, the rich at its back.
        for slot in range(begin, end):
            shares[slot] = probabilities[slot] * (end - begin)
            table[3 * slot + 1] = table[3 * slot + 2] = offsets[slot]
            if shares[slot] < 1:
                queue[poor] = slot
                poor += 1
            else:
                rich -= 1
                queue[rich] = slot
        for place in range(begin, end):
            if not place < rich < end:
                break
            taker, giver = queue[place], queue[rich]
            table[3 * taker] = np.uint32(max(shares[taker], 0.0) * 2.0**32)
            table[3 * taker + 2] = offsets[giver]
            shares[giver] -= 1 - shares[taker]
            rich += shares[giver] < 1
