"""The Viterbi algorithm: the single most probable path."""

import numpy as np

from filters.arrays import Codes, Floats, Ints, States
from filters.errors import ImpossibleEvidence
from filters.kernels.jit import kernel
from filters.model.checks import fits_in_memory
from filters.model.hmm import HMM
from filters.model.moves import Patch
from filters.model.sequences import Patches, Readings, paired


def viterbi(hmm: HMM, xs: Readings, patches: Patches = None) -> tuple[Ints, float]:
    """The path of T states, and log P(path, xs). patches[t] is for the move that follows xs[t]."""
    xs, patched = paired(xs, patches)
    symbols, steps = hmm.symbols_of(xs), len(xs)
    if not steps:
        return np.empty(0, np.int64), 0.0
    fits_in_memory(f"viterbi over {steps:,} steps of {hmm.size:,} states", 4 * steps * hmm.size)
    came_from = np.empty((steps, hmm.size), np.uint32)
    heard: tuple[States, Codes, Floats]
    # Plain symbols go through in one call, and anything else a step at a time.
    stride = 1 if symbols is None or patched else steps
    with np.errstate(divide="ignore"):
        scores, log_table, plain = np.log(hmm.start), np.log(hmm.table), _log_moves(hmm, None)
        for t in range(0, steps, stride):
            if symbols is None:
                heard = np.zeros(1, np.uint32), hmm.states, np.log(hmm.likelihood(xs[t]))[None]
            else:
                heard = symbols[t : t + stride], hmm.labels, log_table
            moves = _log_moves(hmm, patched[t - 1]) if t - 1 in patched else plain
            if (done := _extend(t, *heard, *moves, scores, came_from)) < t + stride:
                raise ImpossibleEvidence().at(done)
    return _trace_back(came_from, int(scores.argmax())), float(scores.max())


def _log_moves(hmm: HMM, patch: Patch | None) -> tuple[Ints, Ints, Floats]:
    matrix = hmm.moves.matrix(patch)
    return matrix.indptr, matrix.indices, np.log(matrix.data)


@kernel
def _extend(
    first: int,
    symbols: States,
    labels: Codes,
    log_table: Floats,
    starts: Ints,
    targets: Ints,
    log_probabilities: Floats,
    scores: Floats,
    came_from: States,
) -> int:
    """Lengthen the best path to each state, from step `first`. Returns the step it stopped at."""
    arrivals = scores.copy()
    for t in range(first, first + len(symbols)):
        if t:
            arrivals[:] = -np.inf
            for i in range(len(scores)):
                for entry in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
                    j, score = np.uint64(targets[entry]), scores[i] + log_probabilities[entry]
                    better = score > arrivals[j]
                    came_from[t, j] = np.uint32(i) if better else came_from[t, j]
                    arrivals[j] = score if better else arrivals[j]
        possible = False
        for s in range(len(scores)):
            scores[s] = arrivals[s] + log_table[symbols[t - first], labels[s]]
            possible |= scores[s] > -np.inf
        if not possible:
            return t
    return first + len(symbols)


@kernel
def _trace_back(came_from: States, last: int) -> Ints:
    path = np.full(len(came_from), last, np.int64)
    for t in range(len(path) - 1, 0, -1):
        path[t - 1] = came_from[t, path[t]]
    return path
