"""Homework: turn this into a particle filter.

As it stands it is likelihood weighting. The particles move and are weighed, but are never
resampled, so after a few readings one of them holds nearly all the weight. Write `resample`.

    catch-the-bot check starter_filter.py           mark it
    catch-the-bot play --filter starter_filter.py   hunt with it
"""

import numpy as np


class Filter:
    def __init__(self, start, n, rng):
        """start: K probabilities. n: how many particles. rng: a numpy.random.Generator."""
        self.size, self.n, self.rng = len(start), n, rng
        self.particles = rng.choice(self.size, size=n, p=start)
        self.weights = np.full(n, 1 / n)

    def predict(self, transition):
        """Move one step. transition is a SciPy CSR matrix, and [i, j] is P(next j | now i)."""
        rows = transition[self.particles]
        # Each row sums to 1, so in the running total particle p's row covers p to p + 1.
        luck = np.arange(self.n) + self.rng.random(self.n)
        picks = np.searchsorted(np.cumsum(rows.data), luck)
        self.particles = rows.indices[picks.clip(rows.indptr[:-1], rows.indptr[1:] - 1)]

    def update(self, likelihood):
        """Take in a reading. likelihood[s] is P(that reading | state s)."""
        self.weights = self.weights * likelihood[self.particles]
        self.weights /= self.weights.sum()
        self.resample()

    def resample(self):
        """Draw n particles from the present ones, each in proportion to its weight."""
        # Your code goes here.

    def belief(self):
        """K probabilities that sum to 1."""
        return np.bincount(self.particles, weights=self.weights, minlength=self.size)
