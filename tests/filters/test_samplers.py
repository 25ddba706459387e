import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chisquare

import filters
from filters.kernels.random_bits import POINT, fixed_uniform
from filters.kernels.resampling import resample_systematically
from filters.methods.resampling import SCHEMES, systematic
from tests.filters import models
from tests.filters.models import SAMPLERS, TEXTBOOK, UMBRELLA, seeds

every_scheme = pytest.mark.parametrize("scheme", [*SCHEMES, "tuned"])


def copies(scheme, weights, n, key, total=None):
    weights, out = np.array(weights, float), np.empty(n, np.uint32)
    if scheme == "tuned":
        items = np.arange(len(weights), dtype=np.uint32)
        resample_systematically(items, weights, total or weights.sum(), key, out)
    else:
        out = SCHEMES[scheme](weights, n, np.random.default_rng(key).random)
    return np.bincount(out, minlength=len(weights))


@given(seeds, st.integers(1, 200))
def test_tuned_systematic_resampling_is_the_plain_one(key, n):
    weights = models.random_rows(np.random.default_rng(key), 1, 30, fill=0.5)[0]
    plain = systematic(weights, n, lambda _: fixed_uniform(key) / 2**POINT)
    assert_array_equal(copies("tuned", weights, n, key), np.bincount(plain, minlength=30))


@pytest.mark.parametrize("name", SAMPLERS)
@pytest.mark.parametrize(("model", "xs"), TEXTBOOK)
def test_samplers_converge_as_n_grows(name, model, xs):
    hmm, (filtered, log_evidence) = filters.HMM(*model), models.forward(model, xs)

    def error(n):
        runs = [filters.run(name, hmm, xs, n=n, seed=seed) for seed in range(8)]
        misses = [abs(run.log_evidence - log_evidence) for run in runs]
        return np.mean([abs(run.filtered - filtered).mean() for run in runs]), np.mean(misses)

    few, many = error(2000), error(200_000)
    assert many[0] < min(few[0] / 4, 0.004) and many[1] < 0.025


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("particle", {"n": 8}),
        *[("bootstrap", {"n": 30, "resampling": scheme}) for scheme in SCHEMES],
        ("bootstrap", {"n": 30, "ess_threshold": 0.5}),
        ("weighting", {"n": 300}),
    ],
)
def test_the_evidence_is_unbiased(name, options):
    model = models.room(14, rng := np.random.default_rng(2))
    hmm, xs = filters.HMM(*model), models.simulate(model, 6, rng)
    logs = [filters.run(name, hmm, xs, seed=seed, **options).log_evidence for seed in range(2500)]
    ratios = np.exp(np.array(logs) - models.forward(model, xs)[1])
    standard_error = ratios.std() / np.sqrt(len(ratios))
    assert 0 < standard_error < 0.04
    assert abs(ratios.mean() - 1) < 3.5 * standard_error


@every_scheme
def test_resampling_gives_the_right_shares_on_average(scheme):
    weights = np.array([0.4, 0.3, 0.2, 0.1])
    shares = np.mean([copies(scheme, weights, 4, key) for key in range(6000)], axis=0) / 4
    assert_allclose(shares, weights, atol=0.01)


@every_scheme
@given(
    st.lists(st.sampled_from([0, 0, 1e-200, 0.1, 1, 1e9]), min_size=1), st.integers(1, 50), seeds
)
def test_resampling_fills_every_place_and_skips_zero_weights(scheme, weights, n, key):
    weights = np.array([0, *weights, 1e-100, 0])
    counts = copies(scheme, weights, n, key)
    assert counts.sum() == n and len(counts) == len(weights) and not counts[weights == 0].any()
    if scheme in ("systematic", "tuned"):
        assert abs(counts - n * weights / weights.sum()).max() < 1 + 1e-6


@every_scheme
def test_weights_that_sum_to_just_under_the_total(scheme):
    by_offset = sorted(range(20_000), key=fixed_uniform)
    assert fixed_uniform(by_offset[-1]) / 2**POINT > 0.9998
    for key in (*by_offset[:3], *by_offset[-3:]):
        for total in (1.0, 1.001):
            counts = copies(scheme, [0.1] * 10 + [0], 10, key, total)
            assert counts[:10].sum() == 10


@pytest.mark.parametrize("scheme", SCHEMES)
def test_weights_are_equal_after_resampling_and_ancestors_explain_it(scheme):
    hmm = filters.HMM(*models.room(8, np.random.default_rng(0)))
    f = filters.create("bootstrap", hmm, n=50, seed=0, resampling=scheme)
    before = f.particles()
    f.predict()
    assert_array_equal(f.particles().parents, before.states)
    f.weigh(1)
    weighed = f.particles()
    assert_allclose(
        weighed.weights * hmm.emission[weighed.states, 1].sum(), hmm.emission[weighed.states, 1]
    )
    f.resample()
    after = f.particles()
    assert_allclose(after.weights, 1 / 50)
    assert_array_equal(after.states, weighed.states[after.ancestors])


def test_resampling_waits_for_the_ess_threshold():
    f = filters.create("bootstrap", filters.HMM(*UMBRELLA), n=10_000, seed=0, ess_threshold=0.6)
    f.update(0)
    assert f.particles().ess == pytest.approx(7118, rel=0.03)  # n · E[w]² / E[w²]
    f.update(0)
    assert f.particles().ess == pytest.approx(10_000)
    assert f.belief()[0] == pytest.approx(0.81 / 0.85, abs=0.01)


def test_rejection_keeps_only_survivors():
    f = filters.create("rejection", filters.HMM(*UMBRELLA), n=1000, seed=0)
    before = f.particles().states
    f.update(0)
    assert 500 < f.live < 600
    assert_array_equal(f.particles().states, before[f.particles().ancestors])


@pytest.mark.parametrize("name", SAMPLERS)
def test_successive_moves_are_independent(name):
    _, transition, emission = models.room(7, np.random.default_rng(0), walls=0)
    f = filters.create(name, filters.HMM(np.eye(49)[24], transition, emission), n=100_001, seed=0)
    f.predict()
    f.predict()
    cloud = f.particles()
    first, second = cloud.parents - 24, cloud.states - cloud.parents
    for pairs in ([first, second], [first[1:], first[:-1]], [first[512:], first[:-512]]):
        counts = np.unique(pairs, axis=1, return_counts=True)[1]
        assert len(counts) == 25 and chisquare(counts).pvalue > 1e-3


@pytest.mark.parametrize("size", [2, 9, 200])
def test_moves_follow_uneven_rows(size):
    transition = models.random_rows(np.random.default_rng(size), size, size) ** 2
    transition /= transition.sum(axis=1, keepdims=True)
    hmm = filters.HMM(np.eye(size)[1], transition, np.ones((size, 1)))
    f = filters.create("bootstrap", hmm, n=2_000_000, seed=0)
    f.predict()
    assert chisquare(f.belief() * f.n, transition[1] * f.n).pvalue > 1e-3


@pytest.mark.parametrize("weight", [0.1, 0.3, 0.6, 0.7])
def test_residual_resampling_keeps_each_of_equal_weights(weight):
    assert (copies("residual", [weight] * 1000, 1000, key=0) == 1).all()


@pytest.mark.parametrize("n", [12, 5000])
def test_the_support_is_the_belief_with_few_particles_or_many(n):
    f = filters.create("weighting", filters.HMM(*models.room(16, np.random.default_rng(0))), n, 0)
    f.update(1)
    states, chances = f.support()
    assert_array_equal(states, np.flatnonzero(f.belief()))
    assert_allclose(chances, f.belief()[states])
