"""The loops behind `methods/offline/viterbi.py`."""

import numpy as np

from filters.arrays import BLOCK, Codes, Floats, Ints
from filters.kernels.forward import Heard
from filters.kernels.jit import inner_loop
from filters.kernels.moving import Bands, FewRows, Unrolled, columns


@inner_loop
def extend_best_paths(
    heard: Heard,
    matrix: Floats | None,
    bands: Bands | None,
    patch: FewRows,
    held: Floats,
    buffers: tuple[Floats, Floats, Ints],
    came_from: Codes,
) -> int:
    """Lengthen the best path to each state, all in logs. Returns how many steps were possible.

    `held` has room for the scores of the patched states.
    """
    (rows, labels, table), (scores, arrivals, sources) = heard, buffers
    for t in range(len(rows)):
        for place, state in enumerate(patch[0]):
            held[place], scores[state] = scores[state], -np.inf
        if matrix is not None:
            _best_by_matrix(scores, matrix, arrivals, sources)
        if bands is not None:
            _best_by_bands(scores, bands[0], bands[1], arrivals, sources)
            _best_by_rows(scores, False, bands[2], arrivals, sources)
        _best_by_rows(held, True, patch, arrivals, sources)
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
def _best_by_bands(
    scores: Floats, offsets: Ints, logs: Floats, arrivals: Floats, sources: Ints
) -> None:
    for begin in range(0, len(scores), BLOCK):
        end = min(begin + BLOCK, len(scores))
        for j in range(begin, end):
            arrivals[np.uint64(j)] = -np.inf
        for d, offset in enumerate(offsets):
            low, high = max(begin, offset), max(min(end, len(scores) + offset), 0)
            best, source = arrivals[low:high], sources[low:]
            before, move = scores[low - offset :], logs[d, low:]
            for j in range(len(best)):
                score, old, old_source = before[j] + move[j], best[j], source[j]
                source[j] = low - offset + j if score > old else old_source
                best[j] = score if score > old else old


@inner_loop
def _best_by_rows(
    scores: Floats, by_place: bool, rows: FewRows, arrivals: Floats, sources: Ints
) -> None:
    states, starts, offsets, logs = rows
    for place in range(len(states)):
        before = scores[place] if by_place else scores[states[place]]
        for entry in range(starts[place], starts[place + 1]):
            j, score = np.uint64(place + offsets[entry]), before + logs[entry]
            if score > arrivals[j]:
                arrivals[j], sources[j] = score, states[place]


@inner_loop
def trace_back(came_from: Codes, last: int, path: Ints) -> None:
    state = np.uint64(last)
    for back in range(len(path)):
        t = np.uint64(len(path) - 1 - back)
        path[t], state = state, np.uint64(came_from[t, state])
