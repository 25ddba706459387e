"""Each baseline against a posterior that is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from filters.flow import Linear, Mixture
from filters.flow.baselines import (
    ASMC,
    SGLD,
    SMC,
    SVI,
    Auxiliary,
    EnKF,
    FoldedSMC,
    Gibbs,
    SwappingGibbs,
)


@pytest.mark.parametrize(
    ("method", "options"),
    [(SMC, {}), (SMC, {"jitter": 0.3}), (SVI, {"steps": 40}), (SGLD, {"steps": 40, "rate": 0.1})],
)
def test_a_fixed_gaussian(method, options, gaussian, misfit):
    rng = np.random.default_rng(0)
    readings = gaussian.simulate(rng, np.array([0.8, -0.5]), 12)
    tracker = method(gaussian, 3000, rng, **options)
    assert misfit(tracker, readings, *gaussian.posterior(readings)) < 0.15


@pytest.mark.parametrize("method", [SGLD, SVI])
def test_minibatches_stand_for_all_the_readings(method, gaussian, misfit):
    rng = np.random.default_rng(0)
    readings = gaussian.simulate(rng, np.array([0.8, -0.5]), 12)
    tracker = method(gaussian, 1000, rng, steps=80, rate=0.04, batch=6)
    assert misfit(tracker, readings, *gaussian.posterior(readings)) < 0.2


@pytest.mark.parametrize(
    ("method", "model", "n"),
    [
        (SMC, Linear(np.array([[0.9, 0.3], [-0.2, 0.7]]), np.array([[1.0, 0.5]])), 5000),
        (EnKF, Linear.standard(), 5000),
        (Auxiliary, Linear.standard(), 20_000),
        (ASMC, Linear.standard(), 30_000),
    ],
)
def test_a_linear_system(method, model, n, misfit):
    rng = np.random.default_rng(1)
    readings = model.simulate(rng, np.zeros(model.dim), 5)
    assert misfit(method(model, n, rng), readings, *list(model.kalman(readings))[-1]) < 0.15


def test_the_kalman_filter_matches_conditioning_the_joint_gaussian():
    model, rng = Linear.standard(), np.random.default_rng(0)
    readings = model.simulate(rng, np.zeros(10), 2)
    a, one = model.transition.astype(float), np.eye(10)
    prior, seen = np.block([[one, a.T], [a, a @ a.T + one]]), np.kron(np.eye(2), model.emission)
    gain = prior @ seen.T @ np.linalg.inv(seen @ prior @ seen.T + np.eye(20))
    mean, covariance = list(model.kalman(readings))[-1]
    assert_allclose(mean, (gain @ readings.ravel())[10:], atol=1e-6)
    assert_allclose(covariance, (prior - gain @ seen @ prior)[10:, 10:], atol=1e-6)


@pytest.mark.parametrize(
    ("method", "options", "truth", "length"),
    [
        (Gibbs, {"steps": 30}, [1.0, -2.0], 6),
        # These modes part for good, with most of the mass in one.
        (SwappingGibbs, {"steps": 2}, [2.0, -3.0], 40),
        (FoldedSMC, {"jitter": 0.2}, [2.0, -3.0], 40),
    ],
)
def test_the_mixture_on_a_grid(method, options, truth, length, misfit):
    model, rng = Mixture(), np.random.default_rng(0)
    readings = model.simulate(rng, np.array(truth), length)
    grid = np.mgrid[-5:5:0.05, -5:5:0.05].reshape(2, -1).T
    mass = np.exp(model.log_prior(grid) + sum(model.sense(grid, o)[0] for o in readings))
    exact = np.average(grid, axis=0, weights=mass), np.cov(grid.T, aweights=mass, bias=True)
    assert misfit(method(model, 5000, rng, **options), readings, *exact) < 0.07
