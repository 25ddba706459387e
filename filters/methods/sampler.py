"""What the sampling methods share: n states drawn from the start, which move at random."""

from typing import Self

import numpy as np

from filters.arrays import Floats, Ints, States
from filters.errors import LostTrack
from filters.kernels.alias import draw_moves
from filters.kernels.spreading import lay_out
from filters.methods.base import Filter, Particles
from filters.methods.resampling import multinomial
from filters.model.hmm import HMM
from filters.model.moves import Moves, Patch

DEFAULT_SAMPLES = 1000


class Sampler(Filter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        self.n: int = self.n or DEFAULT_SAMPLES
        states, weights = hmm.start_cloud
        self._states = states[multinomial(weights, self.n, self._random)]
        # Each phase writes into the spare array and swaps, so this holds the states before it.
        self._spare = np.empty(self.n, np.uint32)
        self._phase = "start"

    def predict(self, patch: Patch | None = None) -> None:
        """Move: each sample draws its next state from P(S_{t+1} | S_t)."""
        if self.lost:
            return
        if patch is not None:
            patch.check(self.hmm.size)
        _move(self.hmm.moves, patch, self._states, self._next_key(), self._spare)
        self._states, self._spare, self._phase = self._spare, self._states, "moved"

    def belief(self) -> Floats:
        if self.lost:
            raise LostTrack
        belief, weights = np.zeros(self.hmm.size), self._uneven_weights()
        lay_out(self._states, weights, belief)
        belief /= len(self._states) if weights is None else weights.sum()
        return belief

    @property
    def live(self) -> int:
        return 0 if self.lost else len(self._states)

    def particles(self) -> Particles:
        if self.lost:
            return Particles(np.empty(0, np.int64), np.empty(0))
        weights = self._uneven_weights()
        if weights is None:
            weights = np.ones(len(self._states))
        return Particles(
            self._states.astype(np.int64),
            weights / weights.sum(),
            parents=self._spare.astype(np.int64) if self._phase == "moved" else None,
            ancestors=self._ancestors() if self._phase == "selected" else None,
        )

    def copy(self) -> Self:
        twin = super().copy()
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                setattr(twin, name, value.copy())
        return twin

    def _uneven_weights(self) -> Floats | None:
        """The weights on any scale, or None while they are equal."""
        return None

    def _ancestors(self) -> Ints | None:
        return None


def _move(moves: Moves, patch: Patch | None, states: States, key: int, out: States) -> None:
    """Write a draw from P(next | state) into `out`, for each of `states`."""
    rows = moves.rows
    draw_moves(states, moves.kinds, rows.starts, rows.alias_table, moves.shortcuts, key, out)
    if patch is not None:
        rows, (patched, places) = patch.rows, patch.find(states)
        landed = np.empty_like(places)
        draw_moves(
            places, patch.places, rows.starts, rows.alias_table, moves.shortcuts[:0], ~key, landed
        )
        out[patched] = landed
