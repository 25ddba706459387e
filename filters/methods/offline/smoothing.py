"""Hindsight: P(S_t | x_1..x_T) for every t, by a pass forward and a pass back.

    for t in reversed(range(T - 1)):
        predicted = filtered[t] @ transition
        smoothed[t] = filtered[t] * (transition @ (smoothed[t + 1] / predicted))

The pass back needs no readings, and writes over the filtered beliefs, so one table serves.
"""

from itertools import pairwise

import numpy as np

from filters.arrays import Floats
from filters.kernels.backward import (
    smooth_by_bands,
    smooth_by_matrix,
    smooth_by_rows,
    smooth_in_logs,
)
from filters.methods.exact import Exact
from filters.model.checks import fits_in_memory
from filters.model.hmm import HMM
from filters.model.layouts import NO_ROWS, Diagonals, Matrix, aligned_zeros, layout_of
from filters.model.moves import Moves, Patch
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
    cuts = {last, *patches, *(t + 1 for t in patches), *np.flatnonzero(np.diff(in_logs)) + 1}
    cuts |= {*range(0, last, max(STRETCH // hmm.size, 512))}
    backward = _Backward(hmm.moves, counts)
    for begin, end in reversed(list(pairwise(sorted(cuts)))):
        backward.smooth(beliefs[begin : end + 1], patches.get(begin), bool(in_logs[begin]))
    return beliefs, float(forward.log_evidence)


class _Backward:
    """Sends each stretch of the pass back to the fastest kernel that can take it."""

    def __init__(self, moves: Moves, counts: MoveCounts | None) -> None:
        self._moves, self._counts, layout = moves, counts, layout_of(moves)
        self._matrix = layout if isinstance(layout, Matrix) else None
        self._bands = layout.bands(False) if isinstance(layout, Diagonals) and not counts else None
        self._scratch = aligned_zeros(2 * moves.size).reshape(2, -1)

    def smooth(self, beliefs: Floats, patch: Patch | None, in_logs: bool) -> None:
        if self._matrix and not (in_logs or patch):
            self._by_matrix(beliefs, self._matrix)
        elif self._bands and not in_logs:
            rows = (patch.states, *patch.rows.arrays) if patch else NO_ROWS
            places = patch.places if patch else rows[0]
            smooth_by_bands(
                beliefs, self._bands, rows, places, np.empty(len(places)), self._scratch
            )
        else:
            self._by_rows(beliefs, self._moves.patched(patch), in_logs)

    def _by_matrix(self, beliefs: Floats, layout: Matrix) -> None:
        filtered = beliefs[: -1 if self._counts else 0].copy()
        ratios = aligned_zeros(max(filtered.size, layout.size)).reshape(-1, layout.size)
        smooth_by_matrix(beliefs, layout.matrix, layout.unrolled, self._scratch[0], ratios)
        if self._counts:
            self._counts.by_cell += filtered.T @ ratios

    def _by_rows(self, beliefs: Floats, moves: Moves, in_logs: bool) -> None:
        used = np.zeros(len(moves.rows.offsets) if self._counts else 0)
        if in_logs:
            smooth_in_logs(beliefs, moves.log_table, self._scratch, used)
        else:
            smooth_by_rows(beliefs, moves.table, self._scratch[0], used)
        if self._counts:  # A patch's own entries come last, and teach nothing about the model.
            self._counts.by_entry += used[: len(self._counts.by_entry)]
