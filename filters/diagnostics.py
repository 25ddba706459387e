"""How far apart two beliefs are, and how much a weighted sample is worth."""

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import Floats


def total_variation(p: ArrayLike, q: ArrayLike) -> float:
    """½ Σ |p − q|, from 0 to 1. For tables with a belief in each row, the mean over the rows."""
    return min(float(np.abs(np.subtract(p, q)).sum(-1).mean() / 2), 1.0)


def effective_sample_size(weights: Floats) -> float:
    """1 / Σ w², once the weights sum to 1. It is 0 if nothing has any weight."""
    total = weights.sum()
    return float(1 / np.square(weights / total).sum()) if total > 0 else 0.0
