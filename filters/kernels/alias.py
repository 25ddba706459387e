"""Drawing moves by the alias method: constant time a draw, however wide the row."""

import numpy as np

from filters.arrays import BLOCK, Codes, Floats, Ints, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits

SHORTCUT_BITS = np.uint64(10)
NO_SHORTCUT = np.uint32(2**31)  # No offset is this large.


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


@inner_loop
def alias_entry(starts: States, table: States, kind: int, draw: int) -> np.uint64:
    """Where in the alias table the offset for a 32-bit draw is."""
    begin, one = np.uint64(starts[kind]), np.uint64(1)
    # The top half of this product picks a slot, and the bottom half one of its two offsets.
    ticket = np.uint64(draw) * (np.uint64(starts[np.uint64(kind) + one]) - begin)
    slot = np.uint64(3) * (begin + (ticket >> np.uint64(32)))
    return slot + one + np.uint64(np.uint32(ticket) >= table[slot])


@inner_loop
def fill_shortcuts(starts: States, table: States, shortcuts: States) -> None:
    """For each kind, the offset that a draw's top bits settle. They settle nearly all."""
    span = 2**32 // shortcuts.shape[1]
    for kind in range(len(shortcuts)):
        for top in range(shortcuts.shape[1]):
            first = alias_entry(starts, table, kind, top * span)
            last = alias_entry(starts, table, kind, top * span + span - 1)
            shortcuts[kind, top] = table[first] if first == last else NO_SHORTCUT


@inner_loop
def draw_moves(
    states: States,
    kinds: Codes,
    starts: States,
    alias_table: States,
    shortcuts: States,
    key: int,
    out: States,
) -> None:
    stream = bits(key, 0)
    for begin in range(0, len(states), BLOCK):
        some, draws = states[begin : begin + BLOCK], out[begin : begin + BLOCK]
        # Two draws from each 64 bits. On its own, this loop vectorises.
        half = (len(some) + 1) // 2
        front, back = draws[:half], draws[len(some) - half :]
        for i in range(half):
            both = bits(stream, begin + i)
            front[i], back[i] = both >> np.uint64(32), np.uint32(both)
        for i in range(len(some)):
            kind, top = kinds[some[i]], draws[i] >> (np.uint64(32) - SHORTCUT_BITS)
            offset = shortcuts[(kind << SHORTCUT_BITS) + top] if len(shortcuts) else NO_SHORTCUT
            if offset == NO_SHORTCUT:
                offset = alias_table[alias_entry(starts, alias_table, kind, draws[i])]
            draws[i] = some[i] + offset
