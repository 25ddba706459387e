"""The forward algorithm as the textbook has it, on the whole K×K matrix: O(m⁴) a step."""

from math import log

import numpy as np

from filters.arrays import TINY, Floats
from filters.errors import ImpossibleEvidence
from filters.methods.base import Filter
from filters.model.checks import fits_in_memory
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Patch


class Dense(Filter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        fits_in_memory(f"dense: a {hmm.size:,}×{hmm.size:,} matrix", 8 * hmm.size**2)
        self._transition: Floats = hmm.moves.matrix().toarray()
        self._belief = hmm.start

    def update(self, x: Reading) -> None:
        if x is None:
            return
        joint = self._belief * self.hmm.likelihood(x)
        if (chance := joint.sum()) < TINY:
            raise ImpossibleEvidence
        self._belief = joint / chance
        self._log_evidence += log(chance)

    def predict(self, patch: Patch | None = None) -> None:
        if patch is None:
            self._belief = self._belief @ self._transition
            return
        patch.check(self.hmm.size)
        unpatched = self._belief.copy()
        unpatched[patch.states] = 0
        patched = self._belief[patch.states] @ patch.rows.matrix(patch.places, self.hmm.size)
        self._belief = unpatched @ self._transition + patched

    def belief(self) -> Floats:
        return np.array(self._belief)
