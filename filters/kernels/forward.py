"""The forward algorithm over a whole sequence of symbols, in one compiled loop."""

import numpy as np

from filters.arrays import TINY, Codes, Floats, Ints, States
from filters.kernels.conditioning import Pairs, condition
from filters.kernels.diagonals import Multiples, apply_diagonals, apply_rows
from filters.kernels.jit import inner_loop, unordered_add


@inner_loop
def forward_by_matrix(
    symbols: States,
    sensor: tuple[Codes, Floats],
    arrivals: Floats,
    results: tuple[Floats, Floats, Floats],
) -> int:
    """Returns how many readings were possible. arrivals[j, i] = P(j | i)."""
    (labels, table), (predicted, filtered, totals) = sensor, results
    for t in range(len(symbols)):
        total = 0.0
        for j in range(len(labels)):
            if t:
                mass = 0.0
                for i in range(len(labels)):
                    mass = unordered_add(mass, filtered[np.uint64(t - 1), i] * arrivals[j, i])
                predicted[t, j] = mass
            filtered[t, j] = predicted[t, j] * table[symbols[t], labels[j]]
            total += filtered[t, j]
        if total < TINY:
            return t
        totals[t] = total
        for j in range(len(labels)):
            filtered[t, j] /= total
    return len(symbols)


@inner_loop
def forward_by_diagonals(
    symbols: States,
    sensor: tuple[Codes, Floats],
    pairs: Pairs,
    diagonals: tuple[Multiples, Ints, Floats, Multiples],
    remainder: tuple[States, States, Ints, Floats] | None,
    scratch: tuple[Floats, Floats],
    results: tuple[Floats, Floats, Floats],
) -> int:
    """Returns how many readings were possible."""
    (labels, table), (now, padded), (predicted, filtered, totals) = sensor, scratch, results
    for t in range(len(symbols)):
        if t:
            apply_diagonals(padded, *diagonals, predicted[t])
            if remainder is not None:
                apply_rows(now, *remainder, predicted[t])
        totals[t] = total = condition(predicted[t], 1.0, labels, table[symbols[t]], *pairs, now)
        if total < TINY:
            return t
        for s in range(len(now)):
            filtered[t, s] = now[s] = now[s] / total
    return len(symbols)
