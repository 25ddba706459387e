"""The Viterbi algorithm: the single most probable path. In logarithms, each step is

    arrivals = scores[:, None] + transition
    came_from[t] = arrivals.argmax(axis=0)
    scores = arrivals.max(axis=0) + likelihood[t]

and then `came_from` is followed back from the best last state.
"""

import numpy as np

from filters.arrays import Ints, log_of
from filters.errors import ImpossibleEvidence
from filters.kernels.viterbi import extend_best_paths, extend_few_best_paths, trace_back
from filters.model.checks import fits_in_memory
from filters.model.hmm import HMM
from filters.model.layouts import NO_ROWS, Diagonals, Matrix, aligned_zeros, layout_of
from filters.model.sequences import Patches, Readings, Sequence


def viterbi(hmm: HMM, xs: Readings, patches: Patches = None) -> tuple[Ints, float]:
    """The path of T states, and log P(path, xs). patches[t] is for the move that follows xs[t]."""
    sequence = Sequence(hmm, xs, patches)
    steps, size, path = len(sequence), hmm.size, np.empty(len(sequence), np.int64)
    if not steps:
        return path, 0.0
    state = np.dtype(np.uint8 if size <= 256 else np.uint32)
    fits_in_memory(
        f"viterbi over {steps:,} steps of {size:,} states", state.itemsize * steps * size
    )
    came_from, layout = np.empty((steps, size), state), layout_of(hmm.moves)
    scores = log_of(hmm.start) + hmm.log_likelihood(sequence[0])
    buffers = scores, aligned_zeros(size), aligned_zeros(size).view(np.int64)
    if scores.max() == -np.inf:
        raise ImpossibleEvidence().at(0)
    matrix = layout.logs if isinstance(layout, Matrix) else None
    bands = layout.bands(in_logs=True) if isinstance(layout, Diagonals) else None
    t = 1
    while t < steps:
        patch = sequence.patches.get(t - 1)
        end = t + 1 if patch else sequence.next_patch(t) + 1
        heard = sequence.stretch(t, end, in_logs=True).heard
        if isinstance(layout, Matrix) and layout.unrolled and not patch:
            done = extend_few_best_paths(
                heard, layout.logs, layout.unrolled, buffers, came_from[t:]
            )
        else:
            rows = (patch.states, *patch.rows.arrays[:2], patch.rows.logs) if patch else NO_ROWS
            held = np.empty(len(rows[0]))
            done = extend_best_paths(heard, matrix, bands, rows, held, buffers, came_from[t:])
        if done < len(heard[0]):
            raise ImpossibleEvidence().at(t + done)
        t += done
    trace_back(came_from, int(scores.argmax()), path)
    return path, float(scores.max())
