"""Hindsight: P(S_t | x_1..x_T) for every t, by a pass forward and a pass back.

    for t in reversed(range(T - 1)):
        predicted = filtered[t] @ transition
        smoothed[t] = filtered[t] * (transition @ (smoothed[t + 1] / predicted))

The pass back needs no readings, and writes over the filtered beliefs, so one table serves.
"""

from itertools import pairwise

import numpy as np

from filters.arrays import Floats
from filters.kernels.backward import smooth_by_matrix, smooth_by_rows, smooth_in_logs
from filters.methods.exact import Exact
from filters.model.checks import fits_in_memory
from filters.model.hmm import HMM
from filters.model.layouts import Matrix, aligned_zeros, layout_of
from filters.model.moves import Moves
from filters.model.sequences import STRETCH, Patches, Readings, Sequence


def log_evidence(hmm: HMM, xs: Readings, patches: Patches = None) -> float:
    """log P(xs), in O(K) memory. patches[t] belongs to the move that follows xs[t]."""
    forward = Exact(hmm)
    nothing = np.empty((0, hmm.size))
    forward.follow(Sequence(hmm, xs, patches), nothing, nothing)
    return float(forward.log_evidence)


def smooth(hmm: HMM, xs: Readings, patches: Patches = None) -> Floats:
    """T×K. patches[t] belongs to the move that follows xs[t]."""
    return forward_backward(Sequence(hmm, xs, patches))[0]


class MoveCounts:
    """How often each entry of a transition table is expected to have been used."""

    def __init__(self, moves: Moves) -> None:
        self._moves, layout = moves, layout_of(moves)
        self.by_entry = np.zeros(len(moves.rows.offsets))
        # Σ_t filtered[t, i] × smoothed[t + 1, j] / predicted[t + 1, j], which lacks only P(j | i).
        self.by_cell = np.zeros((moves.size,) * 2 if isinstance(layout, Matrix) else 0)

    def total(self) -> Floats:
        if not self.by_cell.size:
            return self.by_entry
        rows = self._moves.rows
        sources, entries = rows.entries(self._moves.kinds)
        cells = self.by_cell[sources, sources + rows.offsets[entries]]
        return self.by_entry + np.bincount(entries, cells, len(rows.offsets)) * rows.probabilities


def forward_backward(sequence: Sequence, counts: MoveCounts | None = None) -> tuple[Floats, float]:
    """The smoothed beliefs and the log evidence. The moves are added to `counts`, if given."""
    hmm, steps = sequence.hmm, len(sequence)
    fits_in_memory(f"keeping {steps:,} beliefs of {hmm.size:,} states", 8 * steps * hmm.size)
    forward, beliefs = Exact(hmm), np.empty((steps, hmm.size))
    in_logs = forward.follow(sequence, beliefs[:0], beliefs)
    if in_logs[-1:].any():
        beliefs[-1] = np.exp(beliefs[-1])

    # Steps that share their moves and their kind of numbers go through in one call.
    patches, last = sequence.patches, max(steps - 1, 0)
    scratch = aligned_zeros(2 * hmm.size).reshape(2, -1)
    layout = layout_of(hmm.moves)
    cuts = {last, *patches, *(t + 1 for t in patches), *np.flatnonzero(np.diff(in_logs)) + 1}
    cuts |= {*range(0, last, max(STRETCH // hmm.size, 512))}
    for begin, end in reversed(list(pairwise(sorted(cuts)))):
        moves, some = hmm.moves.patched(patches.get(begin)), beliefs[begin : end + 1]
        if isinstance(layout, Matrix) and not in_logs[begin] and begin not in patches:
            filtered = some[: -1 if counts else 0].copy()
            ratios = aligned_zeros(max(filtered.size, hmm.size)).reshape(-1, hmm.size)
            smooth_by_matrix(some, layout.matrix, layout.unrolled, scratch[0], ratios)
            if counts:
                counts.by_cell += filtered.T @ ratios
            continue
        used = np.zeros(len(moves.rows.offsets) if counts else 0)
        if in_logs[begin]:
            smooth_in_logs(some, moves.log_table, scratch, used)
        else:
            smooth_by_rows(some, moves.table, scratch[0], used)
        if counts:  # A patch's own entries come last, and teach nothing about the model.
            counts.by_entry += used[: len(counts.by_entry)]
    return beliefs, float(forward.log_evidence)
