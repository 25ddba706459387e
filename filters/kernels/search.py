"""Finding a value among sorted ones, rows that are alike, and which states lead to which.

SciPy has the graph searches too, but wants the whole matrix, at 64 bytes a state and more.
"""

import numpy as np
from numpy.typing import NDArray

from filters.arrays import Floats, Ints, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits
from filters.kernels.rows import Table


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


@inner_loop
def mark_reachable(table: Table, marked: NDArray[np.bool_], waiting: Ints) -> None:
    """Mark every state that a marked one can lead to. `waiting` is room for K states."""
    kinds, starts, offsets, _ = table
    count = 0
    for state in range(len(marked)):
        if marked[state]:
            waiting[count] = state
            count += 1
    while count:
        count -= 1
        source = waiting[count]
        for entry in range(starts[kinds[source]], starts[kinds[source] + 1]):
            target = source + offsets[entry]
            if not marked[target]:
                marked[target], waiting[count] = True, target
                count += 1


@inner_loop
def number_parts(table: Table, parts: Ints) -> int:
    """Number the weakly connected components, by union and find. Returns how many there are."""
    kinds, starts, offsets, _ = table
    for state in range(len(parts)):
        parts[state] = state
    for state in range(len(parts)):
        for entry in range(starts[kinds[state]], starts[kinds[state] + 1]):
            ours, theirs = state, state + offsets[entry]
            while parts[ours] != parts[theirs]:  # Rem's algorithm: each points to a lower state.
                if parts[ours] < parts[theirs]:
                    ours, theirs = theirs, ours
                above = parts[ours]
                parts[ours] = parts[theirs]
                ours = above
    count = 0
    for state in range(len(parts)):
        is_first = parts[state] == state
        parts[state] = count if is_first else parts[parts[state]]
        count += is_first
    return count


@kernel
def number_cores(table: Table, most_alone: int) -> Ints:
    """A number for each strongly connected component of more than `most_alone` states, and for
    each other state. This is Pearce's form of Tarjan's search, without recursion."""
    kinds, starts, offsets, _ = table
    size = len(kinds)
    # A rank is the earliest visit that a state leads back to, and later its number, from the top.
    ranks, is_root = np.zeros(size, np.int32), np.ones(size, np.bool_)
    # The path grows from the front, and states that await their root from the back.
    stack, entries = np.empty(size, np.int32), np.empty(size, np.uint32)
    visits, number, back = 0, size, size
    for first in range(size):
        depth = -1 if ranks[first] else 0
        if not depth:
            stack[0] = first
        while depth >= 0:
            state = stack[depth]
            if not ranks[state]:
                visits += 1
                ranks[state], entries[depth] = visits, starts[kinds[state]]
            if entries[depth] < starts[kinds[state] + 1]:
                target = state + offsets[entries[depth]]
                if not ranks[target]:
                    depth += 1
                    stack[depth] = target
                    continue
                if ranks[target] < ranks[state]:
                    ranks[state], is_root[state] = ranks[target], False
                entries[depth] += 1
                continue
            depth, back = depth - 1, back - 1
            stack[back] = state
            if is_root[state]:
                end = back + 1
                while end < size and ranks[stack[end]] >= ranks[state]:
                    end += 1
                for place in range(back, end):
                    ranks[stack[place]] = number
                    number -= end - back <= most_alone or place == end - 1
                visits, back = visits - (end - back), end
    for state in range(size):
        ranks[state] = size - ranks[state]
    return ranks
