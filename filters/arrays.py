"""The array types that the kernels are compiled for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Unsigned, so that a kernel indexes with no test for negative numbers.
States = NDArray[np.uint32]
STATE = np.dtype(np.uint32)
Ints = NDArray[np.integer[Any]]

# Kernels that make several passes take this many items at a time, so that they stay in the cache.
BLOCK = 1024

# The smallest probability whose reciprocal is finite. A likelihood below it counts as zero.
TINY = float(np.finfo(np.float64).tiny)
