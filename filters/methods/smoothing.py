"""Hindsight: P(S_t | x_1..x_T), for every t."""

from itertools import pairwise

import numpy as np

from filters.arrays import Floats, Ints
from filters.kernels.jit import inner_loop
from filters.methods.exact import Exact
from filters.model.hmm import HMM
from filters.model.sequences import Patches, Readings, paired


def smooth(hmm: HMM, xs: Readings, patches: Patches = None) -> Floats:
    """T×K. patches[t] belongs to the move that follows xs[t]."""
    xs, patched = paired(xs, patches)
    forward = Exact(hmm).run(xs, patched)
    predicted, beliefs = forward.predicted, forward.filtered
    # The moves between two patches share a matrix, so they go through in one call.
    cuts = sorted({0, max(len(xs) - 1, 0), *patched, *(t + 1 for t in patched)})
    for begin, last in reversed(list(pairwise(cuts))):
        patch, end = patched.get(begin), last + 1
        matrix = hmm.moves.matrix(patch)
        _backward(
            matrix.indptr, matrix.indices, matrix.data, predicted[begin:end], beliefs[begin:end]
        )
    return beliefs


@inner_loop
def _backward(
    starts: Ints, targets: Ints, probabilities: Floats, predicted: Floats, beliefs: Floats
) -> None:
    """Turn filtered beliefs into smoothed ones, from the last but one back.

    P(i | all) = Σ_j P(S_t = i | S_{t+1} = j, x_1..x_t) · P(j | all). Each factor is a
    probability, so nothing needs rescaling.
    """
    for t in range(len(beliefs) - 2, -1, -1):
        now, later, expected = beliefs[t], beliefs[t + 1], predicted[t + 1]
        for i in range(len(now)):
            total = 0.0
            for entry in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
                j = np.uint64(targets[entry])
                if expected[j] > 0:
                    total += now[i] * probabilities[entry] / expected[j] * later[j]
            now[i] = total
