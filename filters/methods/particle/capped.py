"""`particle` with n: at most n survive each reading, thinned at random and without bias."""

from math import log
from typing import Self

import numpy as np

from filters.arrays import STATE, Floats, States
from filters.kernels.thinning import weigh_and_thin
from filters.methods.cloud import CloudFilter, spread
from filters.methods.particle.history import History
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Move, Patch


class Capped(CloudFilter):
    doubt = 0.5
    """How much of the truth an old cloud may have lost."""

    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        self._history: History | None = None  # There is none until something is thinned away.

    def update(self, x: Reading) -> None:
        if (symbol := self.hmm.symbol(x)) == self.hmm.symbols:
            return
        x = self.hmm.evidence(x) if symbol is None else symbol
        if survived := self._weigh_and_thin(x):
            self._note(x)
        else:
            self._rebuild(x)
        self.recovered, self._last_move = not survived, None

    def predict(self, patch: Patch | None = None) -> None:
        if patch is not None:
            patch.check(self.hmm.size)
        if self._last_move is not None:  # Nothing was heard, but the cloud must not grow unchecked.
            self._weigh_and_thin(None)
        before = self._cloud
        self._cloud, self._last_move = spread(before, self.hmm.moves, patch), (before, patch)
        self._note(Move(patch))

    def support(self) -> tuple[States, Floats]:
        return self._cloud[0].copy(), self._cloud[1].copy()

    def copy(self) -> Self:
        twin = super().copy()
        twin._history = self._history and self._history.copy()
        return twin

    def _weigh_and_thin(self, x: Reading) -> bool:
        """False, with nothing changed, if the reading kills every particle."""
        assert self.n
        states, priors = self._cloud
        weights, survivors = np.empty(len(states)), np.empty(len(states), STATE)
        log_scale = self.hmm.weigh(x, states, weights)[1]
        count, thinned, total = weigh_and_thin(
            states, priors, weights, self.n, self._key, survivors
        )
        if count:
            # The total after thinning, or the evidence would be biased.
            self._take(survivors[:count], weights[:count], log(total) + log_scale, thinned)
            self._key += 1
        return count > 0

    def _take(self, states: States, weights: Floats, log_chance: float, thinned: bool) -> None:
        if thinned and self._history is None:
            self._history = self._past()
        self._cloud = states, weights
        self._log_evidence += log_chance

    def _past(self) -> History:
        return self._history or History.from_cloud(
            self.hmm, self._cloud, self._log_evidence, self.doubt
        )

    def _note(self, call: Reading | Move) -> None:
        if self._history is not None:
            self._history.add(call, self.hmm, self._cloud, self._log_evidence)

    def _rebuild(self, x: Reading) -> None:
        """Replay the history with nothing thinned away. It raises if that fails too."""
        rebuilt, before = self._past().replay()
        rebuilt.update(x)
        self._cloud, self._log_evidence = rebuilt.support(), before + rebuilt.log_evidence
        self._history = History(rebuilt.copy, before, self.doubt)
        self._weigh_and_thin(None)
