import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import filters
from filters.kernels.random_bits import first_key, fixed_uniform
from filters.methods.particle.history import CALLS
from tests.filters import models
from tests.filters.models import KING, TEXTBOOK, seeds


@pytest.mark.parametrize(("model", "xs"), TEXTBOOK)
def test_a_small_cloud_is_exact(model, xs):
    result = filters.run("particle", filters.HMM(*model), xs)
    filtered, log_evidence = models.forward(model, xs)
    assert_allclose(result.filtered, filtered, atol=1e-12)
    assert result.log_evidence == pytest.approx(log_evidence, abs=1e-12)


@pytest.mark.parametrize("shape", [{}, {"steps": KING}, {"torus": True}])
@pytest.mark.parametrize("known_start", [False, True])
def test_with_no_thinning_it_is_exact_under_patches(shape, known_start):
    start, transition, emission = models.room(20, rng := np.random.default_rng(1), **shape)
    model = np.eye(400)[start.argmax() + 210] if known_start else start, transition, emission
    xs = models.simulate(model, 10, rng)
    patches, matrices = zip(*(models.random_patch(rng, transition, 90) for _ in xs), strict=True)
    result = filters.run("particle", filters.HMM(*model), xs, n=400, patches=patches)
    assert_allclose(result.filtered, models.forward(model, xs, matrices)[0], atol=1e-12)


def test_it_tracks_closely_and_converges_as_n_grows():
    model = models.room(32, rng := np.random.default_rng(0))
    xs, hmm = models.simulate(model, 60, rng), filters.HMM(*model)
    exact = models.forward(model, xs)[0]
    default, *capped = (
        abs(filters.run("particle", hmm, xs, n=n, seed=0).filtered - exact).sum(1).mean() / 2
        for n in (None, 30, 300, 1024)
    )
    assert default < 1e-12
    assert capped[0] > capped[1] > capped[2] and capped[2] < 1e-12


@given(seeds, st.integers(1, 40))
def test_n_caps_the_survivors(seed, n):
    model = models.room(8, rng := np.random.default_rng(seed))
    f = filters.create("particle", filters.HMM(*model), n=n, seed=seed)
    for x in models.simulate(model, 6, rng):
        before = f.live
        f.update(x)
        assert f.live == len(set(f.particles().states)) == min(n, before)
        f.predict()
    for _ in range(20):
        f.predict()
    assert f.live <= 5 * n


def test_thinning_keeps_each_weight_on_average():
    start = np.array([0.5, 0.2, 0.1, 0.1, 0.06, 0.04])
    hmm = filters.HMM(start, np.eye(6), np.ones((6, 1)))
    beliefs = [
        filters.run("particle", hmm, [0], n=3, seed=seed).filtered[0] for seed in range(4000)
    ]
    assert_allclose(np.mean(beliefs, axis=0), start, atol=0.008)
    assert_allclose(np.array(beliefs)[:, 0], 0.5)


@pytest.mark.parametrize("wait", [1, CALLS // 2, 2 * CALLS])
def test_it_rebuilds_when_a_reading_kills_every_particle(wait):
    # State 1 is all but ruled out, and state 2 can't be reached at all.
    emission = [[1, 0, 0], [0.5, 0.5, 0], [0, 0.5, 0.5]]
    f = filters.create(
        "particle", filters.HMM([1 - 1e-9, 1e-9, 0], np.eye(3), emission), n=1, seed=0
    )
    for _ in range(wait):
        f.update(0)
        f.predict()
    before = f.log_evidence
    with pytest.raises(filters.ImpossibleEvidence):
        f.update(2)
    assert not f.recovered and f.log_evidence == before
    assert_array_equal(f.belief(), [1, 0, 0])
    f.update(1)
    assert f.recovered and f.log_evidence < before
    assert_array_equal(f.belief(), [0, 1, 0])
    if wait < CALLS:
        assert f.log_evidence == pytest.approx(np.log(1e-9) + (wait + 1) * np.log(0.5))
    f.update(1)
    assert not f.recovered


@given(seeds)
def test_each_particle_knows_its_heaviest_parent(seed):
    model = start, transition, _ = models.random_model(rng := np.random.default_rng(seed), 9)
    patch, patched = models.random_patch(rng, transition, 3)
    f = filters.create("particle", filters.HMM(*model))
    f.predict(patch)
    cloud, flows = f.particles(), start[:, None] * patched
    assert_allclose(flows[cloud.parents, cloud.states], flows.max(axis=0)[cloud.states])


def test_a_dense_model_with_rare_switches_is_not_thinned():
    emission = models.random_rows(rng := np.random.default_rng(0), 100, 4)
    model = np.full(100, 0.01), np.eye(100) * (1 - 1e-4) + 1e-6, emission
    xs = [int(x) for state in (3, 60) for x in rng.choice(4, 300, p=emission[state])]
    filtered = filters.run("particle", filters.HMM(*model), xs, seed=0).filtered
    assert_allclose(filtered, models.forward(model, xs)[0], atol=1e-10)


def test_a_state_that_has_died_away_does_not_come_back_early():
    hmm = filters.HMM([0.5, 0.5], np.eye(2), [[0.9, 0.1], [0.6, 0.4]])
    result = filters.run("particle", hmm, [0] * 5000 + [1] * 600, seed=0)
    assert_allclose(result.filtered[-1], [1, 0], atol=1e-12)
    assert result.log_evidence == pytest.approx(np.log([0.5, 0.9, 0.1]) @ [1, 5000, 600])


def test_an_exact_cloud_refuses_impossible_evidence_however_late():
    hmm = filters.HMM([1, 0], [[0.9, 0.1], [0, 1]], [[0.5, 0, 0.5], [0, 0.5, 0.5]])
    with pytest.raises(filters.ImpossibleEvidence):
        filters.run("particle", hmm, [0, 1, *[2] * CALLS, 0])


def test_a_lone_survivor_is_possible_even_when_rounding_falls_short():
    size = 1_000_001
    labels, stay = np.arange(size) == size - 1, filters.Moves(np.zeros(size, int), [[0]], [[1.0]])
    hmm = filters.HMM(np.full(size, 1 / size), stay, np.eye(2), labels=labels)
    lowest_offset = min(range(3000), key=lambda seed: fixed_uniform(first_key(seed)))
    f = filters.create("particle", hmm, n=1, seed=lowest_offset)
    f.update(0)
    assert f.live == 1 and f.belief()[-1] == 0
