"""How large and how small the numbers in a vector are, so that none is lost to underflow."""

import numpy as np

from filters.arrays import Floats, Ints
from filters.kernels.jit import inner_loop

# No probability may fall below this while it is held as a float64. The rest is slack.
FLOOR = 1e-290


@inner_loop
def extremes(values: Floats) -> tuple[float, float]:
    """The least of the positive values (0 if there is none), and the greatest."""
    # The bits of floats sort as the floats do, and vectorise. Less one, zero sorts last.
    patterns, one, no_sign = values.view(np.uint64), np.uint64(1), np.uint64(2**63 - 1)
    least, most = np.uint64(2**64 - 1), np.uint64(0)
    for i in range(len(patterns)):
        pattern = patterns[i] & no_sign
        least, most = min(least, pattern - one), max(most, pattern)
    return float(np.uint64(least + one).view(np.float64)), float(np.uint64(most).view(np.float64))


@inner_loop
def shrinkage(least: float, most: float) -> float:
    """The most that any probability, scaled or not, shrinks by likelihoods with these extremes."""
    return min(least, 1.0) / max(most, 1.0) if most else 1.0


@inner_loop
def count_above(values: Floats, threshold: float) -> int:
    count = 0
    for i in range(len(values)):
        count += values[i] > threshold
    return count


@inner_loop
def group_peaks(values: Floats, groups: Ints, peaks: Floats) -> None:
    """np.maximum.at(peaks, groups, values)"""
    for i in range(len(values)):
        if values[i] > peaks[groups[i]]:
            peaks[groups[i]] = values[i]


@inner_loop
def scale_groups(values: Floats, groups: Ints, factors: Floats) -> None:
    """values *= factors[groups]"""
    for i in range(len(values)):
        values[i] *= factors[groups[i]]


@inner_loop
def below_peaks(logs: Floats, peaks: Floats, out: Floats) -> None:
    """Each row less its greatest, but never so low that its exponential would be zero."""
    for row in range(len(logs)):
        peak = -np.inf
        for s in range(logs.shape[1]):
            peak = max(peak, logs[row, s])
        peaks[row] = peak = peak if peak > -np.inf else 0.0
        for s in range(logs.shape[1]):
            out[row, s] = max(logs[row, s] - peak, -705.0)
