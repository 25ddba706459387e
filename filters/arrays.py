"""The array types that the kernels are compiled for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Unsigned, so that a kernel indexes with no test for negative numbers.
States = NDArray[np.uint32]
STATE = np.dtype(np.uint32)
Ints = NDArray[np.integer[Any]]
# A number for each state. See `compact`.
Codes = NDArray[np.uint8] | States

# Kernels that make several passes take this many items at a time, so that they stay in the cache.
BLOCK = 1024

# The smallest probability whose reciprocal is finite. A likelihood below it counts as zero.
TINY = float(np.finfo(np.float64).tiny)


def compact(codes: States, count: int) -> Codes:
    """As bytes if they fit. In a large room, looking them up is limited by the cache."""
    return codes.astype(np.uint8) if count <= 256 else codes


def log_of(probabilities: Floats) -> Floats:
    """With −∞ for zero, and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
