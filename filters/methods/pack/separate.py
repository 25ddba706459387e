"""One belief for each member: O(K) numbers in place of K^count, at the price of being wrong.

    update    share the readings out: each member hears each with the chance that it is its own
    predict   each member reacts to the others' beliefs, and not to where they really are

It can't say "all here or all there", so it forgets which places go together. No amount of time
makes it right.
"""

from functools import cache
from itertools import combinations, permutations

import numpy as np

from filters.arrays import TINY, Floats, Ints
from filters.errors import ImpossibleEvidence, LostTrack
from filters.methods.base import Seed
from filters.methods.pack.base import PackFilter
from filters.model.moves import Patch
from filters.model.pack import Pack
from filters.model.pack_readings import PackReading


class Separate(PackFilter):
    def __init__(self, pack: Pack, n: int | None = None, seed: Seed = None) -> None:
        super().__init__(pack, n, seed)
        self._beliefs: Floats = np.tile(self.hmm.start, (self.count, 1))

    def update(self, x: PackReading) -> None:
        chorus, members = self._chorus(x, self._beliefs.sum(0)), np.arange(self.count)
        if self.lost or x is None or not self.count:
            self.count = chorus.loose
            return
        fits = self._beliefs @ chorus.rows.T
        matchings = self._distinct_matchings()
        weights = fits[members, matchings].prod(1)
        if weights.sum() < TINY:
            if self.count == self.pack.count:
                raise ImpossibleEvidence
            self.lost, self.count = True, chorus.loose  # It guessed wrong about who was caught.
            return
        # Whoever is likeliest to have been caught leaves.
        leavers = (matchings >= chorus.loose) @ (1 << members)
        weights *= leavers == np.bincount(leavers, weights).argmax()
        shares = np.array([np.bincount(mine, weights, self.count) for mine in matchings.T])
        beliefs = self._beliefs * ((shares / np.maximum(fits, TINY)) @ chorus.rows)
        beliefs = beliefs[matchings[weights.argmax()] < chorus.loose]
        self._beliefs, self.count = beliefs / beliefs.sum(1, keepdims=True), chorus.loose

    def _distinct_matchings(self) -> Ints:
        """Members with the same belief take their readings in order, or they would never differ."""
        matchings = _matchings(self.count)
        for i, j in combinations(range(self.count), 2):
            if np.allclose(self._beliefs[i], self._beliefs[j], rtol=1e-9, atol=0):
                matchings = matchings[matchings[:, i] < matchings[:, j]]
        return matchings

    def predict(self, patch: Patch | None = None) -> None:
        targets, chances = self.pack.steps(patch)
        beliefs = np.empty_like(self._beliefs)
        pulls = self._beliefs @ self.pack.pulls if len(self.pack.pulls) else np.ones_like(beliefs)
        for member, belief in enumerate(self._beliefs):
            weights = chances * np.delete(pulls, member, axis=0).prod(0)[targets]
            weights = np.where(weights.sum(1, keepdims=True) < TINY, chances, weights)
            flows = weights * (belief / weights.sum(1))[:, None]
            beliefs[member] = np.bincount(targets.ravel(), flows.ravel(), self.pack.size)
        self._beliefs = beliefs

    def beliefs(self) -> Floats:
        """count×K: each member's own belief."""
        if self.lost:
            raise LostTrack
        return self._beliefs.copy()

    def belief(self) -> Floats:
        return np.asarray(self.beliefs().sum(0) / max(self.count, 1))

    @property
    def log_evidence(self) -> None:
        return None

    @property
    def live(self) -> int:
        return self._beliefs.size

    def _chances_of_any(self, covers: Floats) -> Floats:
        return np.asarray(1 - (1 - self.beliefs() @ covers).prod(0))

    def _others_given(self, inside: Floats) -> Floats:
        there = self.beliefs() @ inside
        others = (there.sum() - there).clip(0) @ self._beliefs
        return np.asarray(others / (others.sum() or 1))


@cache
def _matchings(count: int) -> Ints:
    """Row by row, every way to give each member a reading."""
    return np.array(list(permutations(range(count))), np.int64)
