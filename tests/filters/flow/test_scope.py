"""A flow refuses what it was not trained for, and files of every version open."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import filters
from filters.flow import LearnedFlow, Linear, Mixture, OutOfScope, ParticleFlow, shipped
from filters.flow.scope import Scope, check_plausible

SAMPLES = Path(__file__).parent / "samples"
STANDARD = Linear.standard()
MODELS = {"mixture": Mixture(), "linear": STANDARD}


class Shifted(Mixture):
    def sample_prior(self, rng, n):
        return 1 + super().sample_prior(rng, n)


class Noisier(Mixture):
    def sense(self, x, reading):
        log_likelihood, gradient = super().sense(x / 1.1, reading / 1.1)
        return log_likelihood, gradient / 1.1


class Drifting(Mixture):
    def advance(self, rng, x):
        return x + rng.normal(0, 0.01, x.shape)


class Shaky(Linear):
    def advance(self, rng, x):
        return super().advance(rng, x) + rng.standard_normal(x.shape)


@pytest.mark.parametrize(
    ("name", "model", "part"),
    [
        ("linear", Linear(STANDARD.transition, STANDARD.emission.T), "likelihood"),
        ("linear", Linear(STANDARD.transition, 1.01 * STANDARD.emission), "likelihood"),
        ("linear", Linear(0.8 * STANDARD.transition, STANDARD.emission), "transition"),
        ("linear", Shaky(STANDARD.transition, STANDARD.emission), "transition"),
        ("mixture", Shifted(), "prior"),
        ("mixture", Noisier(), "likelihood"),
        ("mixture", Drifting(), "transition"),
    ],
)
def test_another_model_is_refused_with_the_part_that_differs(name, model, part):
    with pytest.raises(OutOfScope, match=f"with another {part}: train one"):
        ParticleFlow(model, flow=shipped(name))


def test_the_same_model_passes_under_another_name_and_with_other_random_numbers():
    class Rewritten(Linear):
        def advance(self, rng, x):
            return x @ self.transition.T - rng.standard_normal(x.shape)[::-1]

    method = ParticleFlow(Rewritten(STANDARD.transition, STANDARD.emission), flow=shipped("linear"))
    method.update(np.ones(10))
    assert method.heard == 1


def test_a_rooms_filter_refuses_a_flow_for_something_else():
    hmm = filters.HMM([0.5, 0.5], np.eye(2), np.eye(2), positions=np.eye(2))
    with pytest.raises(OutOfScope, match="train grid"):
        filters.create("flow", hmm, flow=shipped("mixture"))


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("wild", [50.0, 1000.0, -1e300])
def test_a_wild_reading_is_refused_and_changes_nothing(name, wild):
    method = ParticleFlow(MODELS[name], seed=0, flow=shipped(name))
    calm = np.zeros(method.model.reading_size)
    method.update(calm)
    before = method.points.copy()
    with pytest.raises(OutOfScope, match=r"the reading is .* was trained for -\d.* to .* train"):
        method.update(np.append(calm[1:], wild))
    assert_array_equal(method.points, before)
    method.update(calm)
    assert method.heard == 2


def test_readings_that_lead_beyond_the_trained_states_are_refused():
    method = ParticleFlow(Mixture(), 64, seed=0, flow=shipped("mixture"))
    with pytest.raises(OutOfScope, match="the posterior's mean is"):
        for reading in [5, 6, *[7] * 100]:
            method.update(reading)


@pytest.mark.parametrize(
    ("name", "calm", "odd"),
    [
        ("mixture", [], 8.0),
        ("mixture", np.random.default_rng(0).normal(-2, 1, 30), 7.5),
        ("linear", np.zeros((3, 10)), 0.95 * shipped("linear").scope.reading_range[1]),
    ],
)
def test_a_reading_in_range_that_the_cloud_would_never_give_is_refused(name, calm, odd):
    method = ParticleFlow(MODELS[name], seed=0, flow=shipped(name))
    for reading in calm:
        method.update(reading)
    before = method.points.copy()
    with pytest.raises(OutOfScope, match=r"the posterior so far expects -\d.* to \d"):
        method.update(odd)
    assert_array_equal(method.points, before)


def test_a_rare_count_is_not_taken_for_an_outlier():
    """A count of 2 at a rate of 0.05 is nine standard deviations out, but comes once in 800."""
    counts = SimpleNamespace(reading_size=1, observe=lambda rng, x: rng.poisson(x))
    cloud, rng = np.full((256, 1), 0.05), np.random.default_rng(0)
    check_plausible(counts, cloud, np.array([2.0]), 5, rng)
    with pytest.raises(OutOfScope):
        check_plausible(counts, cloud, np.array([9.0]), 5, rng)


@pytest.mark.parametrize(("name", "length"), [("mixture", 1000), ("linear", 25)])
def test_the_reading_after_the_trained_length_is_refused(name, length):
    method = ParticleFlow(MODELS[name], seed=0, flow=shipped(name))
    method.heard, reading = length - 1, np.zeros(method.model.reading_size)
    method.update(reading)
    with pytest.raises(OutOfScope, match=f"at most {length:,} readings: .*--readings"):
        method.update(reading)


@pytest.mark.parametrize("name", MODELS)
@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_a_models_own_sequences_are_never_refused(name, seed):
    model, rng = MODELS[name], np.random.default_rng(seed)
    method = ParticleFlow(model, 32, rng, flow=shipped(name))
    for reading in model.simulate(rng, model.sample_prior(rng, 1)[0], 25):
        method.update(reading)
    assert method.heard == 25


def test_the_range_is_that_of_the_models_readings_and_states(gaussian):
    scope = Scope.of(gaussian, 7)  # 200,000 Gaussian draws reach about 4.5 standard deviations.
    assert scope.length == 7
    assert_allclose(scope.state_range, [[-5, -5], [5, 5]], rtol=0.15)
    assert_allclose(scope.reading_range / 2**0.5, [[-5, -5], [5, 5]], rtol=0.15)


@pytest.mark.parametrize(
    ("version", "expected"),
    [(1, [[1.94827, 0.3857], [1.28444, 2.24663]]), (2, [[1.96657, 0.32192], [1.418, 2.21637]])],
)
def test_a_file_moves_particles_as_it_did_in_the_release_that_wrote_it(version, expected, tmp_path):
    flow = LearnedFlow.load(SAMPLES / f"version{version}.npz")
    flow.save(tmp_path / "again.npz")
    cloud, reading = np.random.RandomState(0).randn(64, 2), np.array([1.5])
    for each in (flow, LearnedFlow.load(tmp_path / "again.npz")):
        moved = each.move(cloud, reading, lambda x: Mixture().sense(x, reading))
        assert_allclose(moved[:2], expected, atol=1e-4)
        assert (each.scope and each.scope[:2]) == {1: None, 2: ("Mixture", 5)}[version]


def test_version_1_says_what_it_cannot_check_and_still_refuses_a_wild_reading():
    with pytest.warns(UserWarning, match="do not record their model"):
        method = ParticleFlow(Mixture(), 16, 0, flow=LearnedFlow.load(SAMPLES / "version1.npz"))
    method.update(1.0)
    with pytest.raises(OutOfScope, match="the reading is 1000"):
        method.update(1000)
