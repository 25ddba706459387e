"""What `particle` and `flow` share: weighted particles that move by exact spreading."""

import threading

import numpy as np

from filters.arrays import STATE, Floats, Ints, States
from filters.errors import LostTrack
from filters.kernels.spreading import Cloud, Part, lay_out, merge, outweigh, pack_up
from filters.methods.base import Filter, Particles
from filters.model.hmm import HMM
from filters.model.layouts import SMALL, layout_of
from filters.model.moves import Moves, Patch


class CloudFilter(Filter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        # No array of a cloud is ever written again, so copies of the filter share them.
        self._cloud: Cloud = hmm.start_cloud
        # The cloud before the last move, and that move's patch, until the next reading.
        self._last_move: tuple[Cloud, Patch | None] | None = None

    def belief(self) -> Floats:
        if self.lost:
            raise LostTrack
        (states, weights), belief = self._cloud, np.zeros(self.hmm.size)
        lay_out(states, weights, belief)
        return belief

    @property
    def live(self) -> int:
        return 0 if self.lost else len(self._cloud[0])

    def particles(self) -> Particles:
        if self.lost:
            return Particles(np.empty(0, np.int64), np.empty(0))
        (states, weights), parents = self._cloud, None
        if self._last_move is not None:
            parents = heaviest_parents(states, self.hmm.moves, *self._last_move)
        return Particles(states.astype(np.int64), weights.copy(), parents)


# A cloud moves faster as a vector than one by one once it holds a state in every CROWDED.
CROWDED = 10


class _Tally(threading.local):
    """Zeros to add weights up in. All of a thread's filters share them, so a copy is cheap."""

    _zeros: Floats = np.zeros(0)

    def zeros(self, least: int) -> Floats:
        zeros = self._zeros
        if len(zeros) < least:
            zeros = self._zeros = np.zeros(least)
        return zeros


_tally = _Tally()


def spread(cloud: Cloud, moves: Moves, patch: Patch | None) -> Cloud:
    """Share each particle's weight exactly among its successors, and merge those that meet.

    The patch is taken on trust.
    """
    (states, weights), size, rows = cloud, moves.size, moves.even_rows
    if len(states) * CROWDED > size > SMALL:
        layout, reached, merged = layout_of(moves), np.empty(size + 1, STATE), np.empty(size)
        padded = _tally.zeros(size + 2 * layout.margin)[: size + 2 * layout.margin]
        belief = padded[layout.margin :][:size]
        lay_out(states, weights, belief)
        layout.advance((belief, padded), patch, merged)
        belief.fill(0)
        count = pack_up(merged, reached)
        return reached[:count], merged[:count]
    room, part = len(states) * rows.widest, None
    if patch is not None:
        (states, weights), _, part = _split(cloud, patch)
        room += len(patch.rows.offsets)
    room = room if room <= size else size + 1
    sums, reached, merged = _tally.zeros(size), np.empty(room, STATE), np.empty(room)
    count = merge(states, weights, moves.kinds, *rows.arrays, part, sums, reached, merged)
    return reached[:count], merged[:count]


def heaviest_parents(children: States, moves: Moves, before: Cloud, patch: Patch | None) -> Ints:
    """For each state that `spread` reached, the particle that gave it the most weight."""
    best, parents = np.zeros(moves.size), np.empty(moves.size, np.uint32)
    if patch is not None:
        before, patched, part = _split(before, patch)
        outweigh(*part, patched, best, parents)
    plain: Part = *before, moves.kinds, *moves.rows.arrays
    outweigh(*plain, before[0], best, parents)
    return parents[children].astype(np.int64)


def _split(cloud: Cloud, patch: Patch) -> tuple[Cloud, States, Part]:
    """The particles that the patch leaves alone, the states of the rest, and how those move."""
    (states, weights), (patched, places) = cloud, patch.find(cloud[0])
    plain = np.ones(len(states), np.bool_)
    plain[patched] = False
    part = places, weights[patched], patch.places, *patch.rows.arrays
    return (states[plain], weights[plain]), states[patched], part
