"""Finding a value among sorted ones, and rows that are alike."""

import numpy as np

from filters.arrays import Floats, Ints, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits


@inner_loop
def place_of(value: int, ordered: Ints) -> int:
    """Its index, or −1. NumPy's own search takes seconds to compile."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return low if low < len(ordered) and ordered[low] == value else -1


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
