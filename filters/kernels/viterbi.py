"""The loops behind `methods/offline/viterbi.py`."""

import numpy as np

from filters.arrays import Codes, Floats, Ints
from filters.kernels.forward import Heard
from filters.kernels.jit import inner_loop
from filters.kernels.moving import Unrolled, columns
from filters.kernels.rows import Table


@inner_loop
def extend_best_paths(
    heard: Heard,
    matrix: Floats | None,
    moves: Table | None,
    buffers: tuple[Floats, Floats, Ints],
    came_from: Codes,
) -> int:
    """Lengthen the best path to each state, all in logs. Returns how many steps were possible."""
    (rows, labels, table), (scores, arrivals, sources) = heard, buffers
    for t in range(len(rows)):
        if matrix is not None:
            _best_by_matrix(scores, matrix, arrivals, sources)
        if moves is not None:
            _best_by_rows(scores, moves, arrivals, sources)
        possible, column, back = False, table[rows[t]], came_from[t]
        for s in range(len(scores)):
            scores[s], back[s] = arrivals[s] + column[labels[s]], sources[s]
            possible |= scores[s] > -np.inf
        if not possible:
            return t
    return len(rows)


@inner_loop
def extend_few_best_paths(
    heard: Heard,
    matrix: Floats,
    unrolled: Unrolled,
    buffers: tuple[Floats, Floats, Ints],
    came_from: Codes,
) -> int:
    """The same for a tiny model, where the wait for each step's result is most of the cost."""
    (rows, labels, table), (scores, arrivals, sources) = heard, buffers
    for t in range(len(rows)):
        column = table[rows[t]]
        for j in range(columns(unrolled, scores)):
            best, source = scores[0] + matrix[0, j], 0
            for i in range(1, len(unrolled)):
                score = scores[i] + matrix[i, j]
                source, best = (i if score > best else source), (score if score > best else best)
            arrivals[j], sources[j] = best, source
        possible = False
        for s in range(len(unrolled)):
            scores[s] = score = arrivals[s] + column[labels[s]]
            possible |= score > -np.inf
        if not possible:
            return t
        for s in range(len(unrolled)):
            came_from[t, s] = sources[s]
    return len(rows)


@inner_loop
def _best_by_matrix(scores: Floats, matrix: Floats, arrivals: Floats, sources: Ints) -> None:
    """Two rows at a time, with no branch, so that it vectorises."""
    for j in range(len(scores)):
        arrivals[j] = -np.inf
    for i in range(0, len(scores), 2):
        k = min(i + 1, len(scores) - 1)
        first, second, from_first, from_second = scores[i], scores[k], matrix[i], matrix[k]
        for j in range(len(scores)):
            a, b, best, source = (
                first + from_first[j],
                second + from_second[j],
                arrivals[j],
                sources[j],
            )
            source, best = (i if a > best else source), (a if a > best else best)
            sources[j], arrivals[j] = (k if b > best else source), (b if b > best else best)


@inner_loop
def _best_by_rows(scores: Floats, moves: Table, arrivals: Floats, sources: Ints) -> None:
    kinds, starts, offsets, log_probabilities = moves
    for state in range(len(scores)):
        arrivals[state] = -np.inf
    for i in range(len(scores)):
        if scores[i] > -np.inf:
            for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
                j, score = np.uint64(i + offsets[entry]), scores[i] + log_probabilities[entry]
                sources[j] += (i - sources[j]) * (score > arrivals[j])
                arrivals[j] = max(arrivals[j], score)


@inner_loop
def trace_back(came_from: Codes, last: int, path: Ints) -> None:
    state = np.uint64(last)
    for back in range(len(path)):
        t = np.uint64(len(path) - 1 - back)
        path[t], state = state, np.uint64(came_from[t, state])
