"""A Filter class that resamples at need."""

import numpy as np


class Filter:
    def __init__(self, start, n, rng):
        self.size, self.n, self.rng = len(start), n, rng
        self.at, self.weights = rng.choice(self.size, n, p=start), np.full(n, 1 / n)

    def predict(self, transition):
        edges = transition[self.at].toarray().cumsum(1)
        self.at = (edges < self.rng.random((len(self.at), 1)) * edges[:, -1:]).sum(1)

    def update(self, likelihood):
        self.weights = self.weights * likelihood[self.at]
        self.weights /= self.weights.sum()
        self.resample()

    def resample(self):
        if 1 / (self.weights @ self.weights) < self.n / 2:
            self.at = self.rng.choice(self.at, self.n, p=self.weights)
            self.weights = np.full(self.n, 1 / self.n)

    def belief(self):
        return np.bincount(self.at, self.weights, self.size)
