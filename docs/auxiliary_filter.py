"""A plug-in to copy: the fully adapted auxiliary particle filter, on any `filters.HMM`.

    catch-the-bot bench --filter bootstrap,docs/auxiliary_filter.py --particles 1000 --size 16

The textbook filter moves each particle blindly, and then weighs it. This one lists every move that
each particle could make, weighs them all by the reading, and only then draws n of them.
"""

import numpy as np

import filters


class Filter(filters.Filter):
    def __init__(self, hmm, n, seed):
        super().__init__(hmm, n, seed)
        self.rng = np.random.default_rng(seed)
        self.states = np.flatnonzero(hmm.start)
        self.weights = hmm.start[self.states]
        self.transition = hmm.moves.matrix()
        self.total = 0.0

    def predict(self, patch=None):
        transition = self.transition if patch is None else self.hmm.moves.matrix(patch)
        rows = transition[self.states]
        self.states = rows.indices
        self.weights = rows.data * self.weights.repeat(np.diff(rows.indptr))

    def update(self, x):
        weights = self.weights * self.hmm.likelihood(x, self.states)
        if weights.sum() == 0:
            self.lost = True
            return
        self.total += np.log(weights.sum())
        weights /= weights.sum()
        self.ess = 1 / (weights @ weights)
        comb = (self.rng.random() + np.arange(self.n)) / self.n
        self.states = self.states[weights.cumsum()[:-1].searchsorted(comb, side="right")]
        self.weights = np.full(self.n, 1 / self.n)

    def belief(self):
        return np.bincount(self.states, self.weights, self.hmm.size)

    def particles(self):
        return filters.Particles(self.states, self.weights)

    @property
    def log_evidence(self):
        return self.total
