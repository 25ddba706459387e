"""The pass back through time, whose plain version is in `methods/offline/smoothing.py`.

Each smoother turns filtered beliefs into smoothed ones, from the last but one back. It adds each
move's expected count to `counts`, unless that is empty.
"""

import numpy as np

from filters.arrays import BLOCK, TINY, Codes, Floats, Ints, States
from filters.kernels.jit import inner_loop, unordered_add
from filters.kernels.moving import Bands, FewRows, Unrolled, apply_rows, columns, times_matrix
from filters.kernels.rows import Table, push, push_logs


@inner_loop
def smooth_by_matrix(
    beliefs: Floats, matrix: Floats, unrolled: Unrolled, predicted: Floats, ratios: Floats
) -> None:
    """It leaves the counting to a matrix product: ratios[t] is smoothed / predicted at t + 1.

    A caller who counts nothing passes just one row of ratios.
    """
    size = len(unrolled) if len(unrolled) else len(matrix)
    keeps = np.uint64(len(ratios) > 1)
    times_matrix(beliefs[-2], matrix, predicted, unrolled)
    for back in range(len(beliefs) - 1):
        t = np.uint64(len(beliefs) - 2 - back)
        now, later, ratio = beliefs[t], beliefs[t + np.uint64(1)], ratios[t * keeps]
        earlier = beliefs[t - np.uint64(t > 0)]
        for j in range(columns(unrolled, now) or size):
            ratio[j], predicted[j] = later[j] * (1 / max(predicted[j], TINY)), 0.0
        if not len(unrolled):
            _pull_and_push(matrix, ratio, now, earlier, predicted)
            continue
        for i in range(size):
            total = 0.0
            for j in range(size):
                total = unordered_add(total, matrix[i, j] * ratio[j])
            now[i] *= total
        times_matrix(earlier, matrix, predicted, unrolled)


@inner_loop
def _pull_and_push(
    matrix: Floats, ratio: Floats, now: Floats, earlier: Floats, predicted: Floats
) -> None:
    """now *= matrix @ ratio, and predicted += earlier @ matrix, in one pass over the matrix."""
    for i in range(0, len(now), 2):
        k = min(i + 1, len(now) - 1)
        first, second, a, b = matrix[i], matrix[k], 0.0, 0.0
        from_first, from_second = earlier[i], earlier[k] * (k > i)
        for j in range(len(now)):
            p, q = first[j], second[j]
            a, b = unordered_add(a, p * ratio[j]), unordered_add(b, q * ratio[j])
            predicted[j] = predicted[j] + from_first * p + from_second * q
        now[i], now[k] = now[i] * a, now[k] * b


@inner_loop
def smooth_by_bands(
    beliefs: Floats, bands: Bands, patch: FewRows, places: States, held: Floats, scratch: Floats
) -> None:
    """It counts nothing. `held` has room for the probabilities of the patched states."""
    (offsets, values, rest), ratio, pulled = bands, scratch[0], scratch[1]
    for t in range(len(beliefs) - 2, -1, -1):
        now, later = beliefs[t], beliefs[t + 1]
        for place, state in enumerate(patch[0]):
            held[place], now[state] = now[state], 0
        _through_bands(now, offsets, values, 1, ratio)
        apply_rows(now, *rest, ratio)
        apply_rows(held, places, *patch[1:], ratio)
        for j in range(len(now)):
            ratio[j] = later[j] / max(ratio[j], TINY)
        _through_bands(ratio, offsets, values, -1, pulled)
        for place, state in enumerate(rest[0]):
            pulled[state] += _row_times(rest, place, ratio)
        for i in range(len(now)):
            now[i] *= pulled[i]
        for place, state in enumerate(patch[0]):
            now[state] = held[place] * _row_times(patch, place, ratio)


@inner_loop
def _through_bands(vector: Floats, offsets: Ints, values: Floats, way: int, out: Floats) -> None:
    """out = vector @ matrix if `way` is 1, and matrix @ vector if it is −1."""
    for begin in range(0, len(out), BLOCK):
        end = min(begin + BLOCK, len(out))
        for i in range(begin, end):
            out[np.uint64(i)] = 0
        for d in range(len(offsets)):
            shift = way * offsets[d]
            low, high = max(begin, shift), max(min(end, len(out) + shift), 0)
            block, terms = out[low:high], vector[low - shift :]
            weights = values[d, low if way > 0 else low - shift :]
            for i in range(len(block)):
                block[i] += weights[i] * terms[i]


@inner_loop
def _row_times(rows: FewRows, place: int, vector: Floats) -> float:
    (_, starts, offsets, values), total = rows, 0.0
    for entry in range(starts[place], starts[place + 1]):
        total += values[entry] * vector[np.uint64(place + offsets[entry])]
    return total


@inner_loop
def smooth_by_rows(beliefs: Floats, moves: Table, ratio: Floats, counts: Floats) -> None:
    kinds, starts, offsets, probabilities = moves
    for t in range(len(beliefs) - 2, -1, -1):
        now, later = beliefs[t], beliefs[t + 1]
        push(now, moves, ratio)
        for j in range(len(now)):
            ratio[j] = later[j] / max(ratio[j], TINY)
        for i in range(len(now)):
            mass = now[i]
            if mass != 0:
                total = 0.0
                for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
                    both = mass * probabilities[entry] * ratio[np.uint64(i + offsets[entry])]
                    total += both
                    if len(counts):
                        counts[entry] += both
                now[i] = total


@inner_loop
def smooth_in_logs(beliefs: Floats, moves: Table, scratch: Floats, counts: Floats) -> None:
    """The filtered beliefs and the moves are in logs. The last row and the results are not."""
    (kinds, starts, offsets, log_probabilities), predicted = moves, scratch[0]
    for t in range(len(beliefs) - 2, -1, -1):
        now, later = beliefs[t], beliefs[t + 1]
        push_logs(now, moves, scratch[1], predicted)
        for i in range(len(now)):
            total = 0.0
            for entry in range(starts[kinds[i]], starts[kinds[i] + np.uint32(1)]):
                j = np.uint64(i + offsets[entry])
                share = now[i] + log_probabilities[entry] - predicted[j]
                if later[j] > 0 and share > -700:
                    both = np.exp(share) * later[j]
                    total += both
                    if len(counts):
                        counts[entry] += both
            now[i] = total


@inner_loop
def count_symbols(symbols: States, smoothed: Floats, labels: Codes, counts: Floats) -> None:
    for t in range(len(symbols)):
        for s in range(len(labels)):
            counts[symbols[t], labels[s]] += smoothed[t, s]
