import numpy as np
import pytest

from filters.flow import Model


class Gaussian(Model):
    """o = x + noise, so the posterior after m readings is N(sum / (m + 1), I / (m + 1))."""

    dim = reading_size = 2

    def sense(self, x, reading):
        return -((reading - x) ** 2).sum(-1) / 2, reading - x

    def observe(self, rng, x):
        return x + rng.standard_normal(x.shape)

    def posterior(self, readings):
        return readings.sum(0) / (len(readings) + 1), np.eye(2) / (len(readings) + 1)


@pytest.fixture(scope="session")
def gaussian():
    return Gaussian()


@pytest.fixture(scope="session")
def misfit():
    """How far a method's mean and covariance end from a Gaussian's, in that Gaussian's units."""

    def measure(method, readings, mean, covariance):
        for reading in readings:
            method.update(reading)
        white = (method.points - mean) @ np.linalg.cholesky(np.linalg.inv(covariance))
        spread = np.cov(white.T, aweights=method.weights) - np.eye(len(mean))
        return max(abs(method.weights @ white).max(), abs(spread).max())

    return measure
