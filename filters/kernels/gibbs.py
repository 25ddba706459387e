"""One Gibbs step in every chain, on transitions in CSR form."""

import numpy as np

from filters.arrays import TINY, Floats, Ints, States
from filters.kernels.jit import inner_loop, kernel
from filters.kernels.random_bits import bits, uniform
from filters.kernels.search import place_of

Sparse = tuple[Ints, Ints, Floats]


@inner_loop
def weigh_options(
    chain: int,
    origins: States,
    options: Sparse,
    likelihood: Floats,
    goals: States,
    onward: Sparse,
    running: Floats,
) -> float:
    """Write the running sum of the options' weights, and return the total."""
    (starts, states, chances), (onward_starts, onward_states, onward_chances) = options, onward
    begin, total = starts[origins[chain]], 0.0
    for entry in range(begin, starts[origins[chain] + 1]):
        state, leads_on = states[entry], 1.0
        if len(goals):
            row = slice(onward_starts[state], onward_starts[state + 1])
            move = place_of(goals[chain], onward_states[row])
            leads_on = onward_chances[row][move] if move >= 0 else 0.0
        total += chances[entry] * likelihood[state] * leads_on
        running[entry - begin] = total
    return total


@kernel
def redraw_chains(
    origins: States,
    options: Sparse,
    likelihood: Floats,
    goals: States,
    onward: Sparse,
    key: int,
    out: States,
) -> None:
    """A chain with no possible option stays as it is."""
    stream, running = bits(key, 0), np.empty(len(likelihood))
    for chain in range(len(out)):
        total = weigh_options(chain, origins, options, likelihood, goals, onward, running)
        if total >= TINY:
            point, pick = uniform(stream, chain) * total, 0
            while running[pick] <= point and running[pick] < total:
                pick += 1
            out[chain] = options[1][options[0][origins[chain]] + pick]
