"""The shipped flows in use, which takes no JAX."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from filters.flow import LearnedFlow, Linear, Mixture, ParticleFlow, shipped
from filters.flow.crossing import cross
from filters.flow.langevin import langevin, twin
from filters.flow.learned import SHIPPED

MODELS = {"mixture": Mixture(), "linear": Linear.standard()}
seeds = st.integers(0, 2**32)


@pytest.mark.parametrize("name", MODELS)
@given(seeds, st.sampled_from([20, 256, 700]))
def test_the_order_of_the_particles_does_not_matter(name, seed, n):
    model, rng = MODELS[name], np.random.default_rng(seed)
    cloud, order = model.sample_prior(rng, n), rng.permutation(n)
    reading = model.observe(rng, cloud[:1])[0]
    moved, shuffled = (
        shipped(name).move(points, reading, lambda x: model.sense(x, reading))
        for points in (cloud, cloud[order])
    )
    assert abs(moved - cloud).max() > 0.01
    assert_allclose(shuffled, moved[order], atol=1e-6)


@pytest.mark.parametrize("name", MODELS)
@given(seeds)
def test_a_models_gradient_is_that_of_its_log_likelihood(name, seed):
    model, rng = MODELS[name], np.random.default_rng(seed)
    x = 2 * model.sample_prior(rng, 5)
    reading = model.observe(rng, x[:1])[0]
    slopes = [
        (model.sense(x + h, reading)[0] - model.sense(x - h, reading)[0]) / 2e-6
        for h in 1e-6 * np.eye(model.dim)
    ]
    assert_allclose(model.sense(x, reading)[1], np.transpose(slopes), atol=1e-6)


def test_the_mixtures_likelihood_is_two_gaussians():
    from scipy.stats import norm

    x = np.random.default_rng(0).normal(0, 3, (50, 2))
    expected = (norm.pdf(0.7, x[:, 0]) + norm.pdf(0.7, x.sum(1))) / 2
    assert_allclose(Mixture().sense(x, np.array([0.7]))[0], np.log(expected))


def test_the_linear_flow_matches_the_kalman_filter(misfit):
    model, rng = MODELS["linear"], np.random.default_rng(41)
    readings = model.simulate(rng, rng.standard_normal(10), 25)
    method = ParticleFlow(model, 4000, rng, flow=shipped("linear"))
    assert misfit(method, readings, *list(model.kalman(readings))[-1]) < 0.2


@pytest.mark.parametrize("tilt", [-0.4, 0.0, 0.4])
def test_crossing_moves_mass_between_modes_and_leaves_the_gap_empty(tilt):
    rng = np.random.default_rng(0)
    cloud = rng.normal(0, 0.1, (1000, 2)) + np.repeat([[0, -1], [0, 1]], 500, axis=0)
    moved = cross(cloud, np.array([0, tilt]))
    assert (moved[:, 1] > 0).mean() == pytest.approx(1 / (1 + np.exp(-2 * tilt)), abs=0.01)
    assert (abs(moved[:, 1]) < 0.5).sum() <= 2
    assert abs(moved[:, 1]).std() == pytest.approx(0.1, abs=0.015)


def test_langevin_and_its_twin_follow_the_same_densities():
    """From N(0, 1) towards N(2, ¼): the Ornstein–Uhlenbeck process has a closed form."""
    rng, steps = np.random.default_rng(0), np.full(60, 0.005)
    cloud = rng.standard_normal((600, 1))
    decay = np.exp(-4 * steps.sum())
    for path in (
        langevin(lambda x: 4 * (2 - x), cloud, steps, rng),
        twin(lambda x: 4 * (2 - x), cloud, steps, bandwidth=0.1),
    ):
        assert path[-1].mean() == pytest.approx(2 - 2 * decay, abs=0.06)
        assert path[-1].var() == pytest.approx(0.25 + 0.75 * decay**2, rel=0.12)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="flow is for"):
        ParticleFlow(Mixture(), flow=shipped("linear"))
    with pytest.raises(ValueError, match="n must be"):
        ParticleFlow(Mixture(), 2, flow=shipped("mixture"))
    for reading in (np.nan, [1, 2]):
        with pytest.raises(ValueError, match="reading must be 1 finite"):
            ParticleFlow(Mixture(), flow=shipped("mixture")).update(reading)


def test_a_flow_is_saved_and_loaded(tmp_path):
    flow = shipped("mixture")
    flow.save(tmp_path / "own")
    again = LearnedFlow.load(tmp_path / "own")
    assert again.design == flow.design and again.weights.keys() == flow.weights.keys()
    for name, array in flow.weights.items():
        assert_array_equal(again.weights[name], array)


def test_a_file_that_holds_no_flow_is_named(tmp_path):
    (tmp_path / "cut.npz").write_bytes((SHIPPED / "grid.npz").read_bytes()[:999])
    (tmp_path / "empty.npz").touch()
    np.savez(tmp_path / "pickled.npz", version=1, design=np.array([{}]))
    np.savez(tmp_path / "newer.npz", version=3)
    for name, why in [
        ("cut", "damaged"),
        ("empty", "damaged"),
        ("pickled", "damaged"),
        ("newer", "newer release"),
    ]:
        with pytest.raises(ValueError, match=why):
            LearnedFlow.load(tmp_path / f"{name}.npz")
    with pytest.raises(ValueError, match="holds no flow"):
        LearnedFlow.load(SHIPPED / "asmc.npz")


def test_use_imports_no_jax():
    modules = "game.bench.suites.flow.suite, filters.flow.grid"
    code = f"import sys, {modules}; sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
