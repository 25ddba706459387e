"""One Gibbs step in every chain."""

import numpy as np

from filters.arrays import TINY, Floats, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits, uniform
from filters.kernels.rows import Table
from filters.kernels.search import place_of


@inner_loop
def weigh_options(
    chain: int,
    origins: States,
    options: Table,
    likelihood: Floats,
    goals: States,
    onward: Table,
    running: Floats,
) -> float:
    """Write the running sum of the options' weights, and return the total."""
    kinds, starts, offsets, chances = options
    onward_kinds, onward_starts, onward_offsets, onward_chances = onward
    origin, total = origins[chain], 0.0
    begin = starts[kinds[origin]]
    for entry in range(begin, starts[kinds[origin] + 1]):
        state, leads_on = origin + offsets[entry], 1.0
        if len(goals):
            row = slice(onward_starts[onward_kinds[state]], onward_starts[onward_kinds[state] + 1])
            is_full = row.stop - row.start == len(likelihood)
            move = (
                np.int64(goals[chain])
                if is_full
                else place_of(goals[chain] - state, onward_offsets[row])
            )
            leads_on = onward_chances[row][move] if move >= 0 else 0.0
        total += chances[entry] * likelihood[state] * leads_on
        running[entry - begin] = total
    return total


@kernel
def redraw_chains(
    origins: States,
    options: Table,
    likelihood: Floats,
    goals: States,
    onward: Table,
    key: int,
    out: States,
) -> None:
    """A chain with no possible option stays as it is."""
    kinds, starts, offsets, _ = options
    stream, running = bits(key, 0), np.empty(len(likelihood))
    for chain in range(len(out)):
        total = weigh_options(chain, origins, options, likelihood, goals, onward, running)
        if total >= TINY:
            point, pick = uniform(stream, chain) * total, 0
            while running[pick] <= point and running[pick] < total:
                pick += 1
            out[chain] = origins[chain] + offsets[starts[kinds[origins[chain]]] + pick]
