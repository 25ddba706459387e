"""The merging particle filter: at most one weighted particle in each state.

predict   spread each particle over its successors exactly, and merge those that meet
update    weigh by P(x | s), then thin the light particles without bias

It starts from the whole prior, so no region is ruled out by luck, and its only noise is in the
light tail. With no n the cloud shrinks as the belief does. With n, at most n survive thinning.
"""

from collections import deque
from math import log
from typing import Self

import numpy as np

from filters.arrays import STATE, Floats, States
from filters.errors import ImpossibleEvidence
from filters.kernels.thinning import weigh_and_thin
from filters.methods.cloud import CloudFilter, spread
from filters.methods.exact import Exact
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Patch

HISTORY = 256  # Updates and predictions kept for a rebuild.
WIDE = 16  # Rows are wide if this many of them could cover the model.
MOVED, HEARD = "moved", "heard"


class MergingFilter(CloudFilter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        # Where even a few particles reach every state, thinning would add noise and save nothing.
        self._cap = self.n or (hmm.size if hmm.moves.mean_width * WIDE >= hmm.size else 0)
        self._thinned = False
        # One entry more than is replayed in full, to tell whether the start has dropped out.
        self._history: deque[tuple[str, Reading, Patch | None]] = deque(maxlen=HISTORY + 1)

    def update(self, x: Reading) -> None:
        if x is None:
            return
        if type(x) is list:
            x = tuple(x)
        survived = self._weigh_and_thin(x)
        if not survived:
            self._rebuild(x)
        self.recovered = not survived
        self._history.append((HEARD, x, None))
        self._last_move = None

    def predict(self, patch: Patch | None = None) -> None:
        if patch is not None:
            patch.check(self.hmm.size)
        if self._last_move is not None:  # Nothing was heard, but the cloud must not grow unchecked.
            self._weigh_and_thin(None)
        before = self._cloud
        self._cloud, self._last_move = spread(before, self.hmm.moves, patch), (before, patch)
        self._history.append((MOVED, None, patch))

    def _weigh_and_thin(self, x: Reading) -> bool:
        """False, with nothing changed, if the reading kills every particle."""
        states, priors = self._cloud
        weights, survivors = np.empty(len(states)), np.empty(len(states), STATE)
        self.hmm.weigh(x, states, weights)
        count, live, total = weigh_and_thin(
            states, priors, weights, self._cap, self._key, survivors
        )
        if count:
            self._cloud = survivors[:count], weights[:count]
            self._log_evidence += log(total)  # The total after thinning, or it would be biased.
            self._key += 1
            self._thinned |= count < live
        return count > 0

    def _rebuild(self, x: Reading) -> None:
        """Replay the history with nothing thinned away. It raises if that fails too."""
        if not self._thinned:  # The cloud holds every possible state, so there is nothing to find.
            raise ImpossibleEvidence
        from_start = len(self._history) <= HISTORY
        exact = Exact(self.hmm if from_start else self.hmm.starting_at(self._flat_prior()))
        for event, heard, patch in self._history:
            if event == MOVED:
                exact.predict(patch)
            else:
                exact.update(heard)
        # A replay that misses the start can vouch only for the newest reading's chance.
        shift = 0.0 if from_start else self._log_evidence - exact.log_evidence
        exact.update(x)
        self._log_evidence = exact.log_evidence + shift
        self._cloud = exact.support()
        self._weigh_and_thin(None)

    def _flat_prior(self) -> Floats:
        """Even over the states that can be reached, which leaves out walls and sealed rooms."""
        from scipy.sparse.csgraph import dijkstra

        known = np.union1d(self.hmm.start_states, self._cloud[0])
        steps = dijkstra(self.hmm.moves.matrix(), indices=known, min_only=True, unweighted=True)
        reachable = np.isfinite(steps)
        return np.where(reachable, 1 / reachable.sum(), 0.0)

    def support(self) -> tuple[States, Floats]:
        return self._cloud[0].copy(), self._cloud[1].copy()

    def copy(self) -> Self:
        twin = super().copy()
        twin._history = self._history.copy()
        return twin
