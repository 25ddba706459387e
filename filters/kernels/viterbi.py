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
    # Too short for a vector: then it pays to add the reading at once, and swap the two buffers.
    is_short = len(unrolled) < 4
    for t in range(len(rows)):
        column, possible = table[rows[t]], False
        for j in range(columns(unrolled, scores)):
            best, source = scores[0] + matrix[0, j], 0
            for i in range(1, len(unrolled)):
                best, source = _better(best, source, scores[i] + matrix[i, j], i)
            arrivals[j], sources[j] = best + column[labels[j]] if is_short else best, source
        if is_short:
            scores, arrivals = arrivals, scores
        for s in range(len(unrolled)):
            if not is_short:
                scores[s] = arrivals[s] + column[labels[s]]
            possible |= scores[s] > -np.inf
        if not possible:
            return t
        for s in range(len(unrolled)):
            came_from[t, s] = sources[s]
    for s in range(len(unrolled)):
        buffers[0][s] = scores[s]
    return len(rows)


@inner_loop
def _better(best: float, source: int, score: float, other: int) -> tuple[float, int]:
    """With no branch, so that a loop of these vectorises."""
    return score if score > best else best, other if score > best else source


@inner_loop
def _best_by_matrix(scores: Floats, matrix: Floats, arrivals: Floats, sources: Ints) -> None:
    """Four rows at a time, so that the results are read and written a quarter as often."""
    last = len(scores) - 1
    for j in range(len(scores)):
        arrivals[j] = -np.inf
    for a in range(0, len(scores), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        at_a, at_b, at_c, at_d = scores[a], scores[b], scores[c], scores[d]
        from_a, from_b, from_c, from_d = matrix[a], matrix[b], matrix[c], matrix[d]
        for j in range(len(scores)):
            best, source = _better(arrivals[j], sources[j], at_a + from_a[j], a)
            best, source = _better(best, source, at_b + from_b[j], b)
            best, source = _better(best, source, at_c + from_c[j], c)
            arrivals[j], sources[j] = _better(best, source, at_d + from_d[j], d)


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
                best[j], source[j] = _better(
                    best[j], source[j], before[j] + move[j], low - offset + j
                )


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
