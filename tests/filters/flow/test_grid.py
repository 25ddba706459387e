import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import filters
from filters.flow import LearnedFlow, shipped
from tests.filters import models
from tests.filters.models import UMBRELLA, seeds


def room(m, seed):
    model = models.room(m, np.random.default_rng(seed))
    return model, filters.HMM(*model, positions=np.indices((m, m)).reshape(2, -1).T)


def test_it_needs_positions():
    with pytest.raises(ValueError, match="needs positions"):
        filters.create("flow", filters.HMM(*UMBRELLA))


def test_in_a_32_by_32_room_it_avoids_walls_and_beats_bootstrap_and_standing_still():
    flow = shipped("grid")
    stopped = {name: 0 * flow.weights[name] for name in ("gains", "gains_bias")}
    still = LearnedFlow(flow.design, flow.weights | stopped)
    errors = []
    for seed in range(4):
        model, hmm = room(32, seed)
        xs = models.simulate(model, 30, np.random.default_rng(seed))
        runs = [
            filters.run(name, hmm, xs, n=256, seed=seed, **options)
            for name, options in [("flow", {}), ("flow", {"flow": still}), ("bootstrap", {})]
        ]
        walls = model[0] == 0
        assert not runs[0].filtered[:, walls].any() and not runs[0].predicted[:, walls].any()
        errors.append([abs(run.filtered - models.forward(model, xs)[0]).sum() for run in runs])
    flowing, standing, bootstrap = np.mean(errors, axis=0)
    assert flowing < standing < bootstrap


def test_the_weights_make_it_unbiased():
    model, hmm = room(5, 0)
    xs = models.simulate(model, 2, np.random.default_rng(0))
    filtered, log_evidence = models.forward(model, xs)
    runs = [filters.run("flow", hmm, xs, n=8, seed=seed) for seed in range(500)]
    joint = np.mean([run.filtered[-1] * np.exp(run.log_evidence - log_evidence) for run in runs], 0)
    assert joint.sum() == pytest.approx(1, abs=0.04)
    assert_allclose(joint, filtered[-1], atol=0.025)


@given(seeds, st.sampled_from([0, 1e-9, 1, 1e9]), st.booleans())
def test_patches_and_products_of_evidence_at_any_positions(seed, scale, shared):
    rng = np.random.default_rng(seed)
    model = start, transition, emission = models.random_model(rng, 6, fill=1.0)
    positions = rng.integers(2, size=(6, 2)) if shared else rng.normal(size=(6, 2))
    patch, patched = models.random_patch(rng, transition, 3)
    f = filters.create("flow", filters.HMM(*model, positions=scale * positions), n=20_000, seed=0)
    f.predict(patch)
    f.update((filters.Labelled(np.arange(6), emission[:, 1]), filters.Excluded([2, 4])))
    joint = start @ patched * emission[:, 1] * [1, 1, 0, 1, 0, 1]
    assert_allclose(f.belief(), joint / joint.sum(), atol=0.01)
    assert f.log_evidence == pytest.approx(np.log(joint.sum()), abs=0.01)


@given(seeds, st.integers(1, 5), st.lists(st.sampled_from(["predict", None, 0, 1, 2]), max_size=10))
def test_calls_in_any_order_leave_a_distribution(seed, n, calls):
    rng = np.random.default_rng(seed)
    hmm = filters.HMM(
        *models.random_model(rng, 6, fill=0.3), positions=rng.integers(3, size=(6, 2))
    )
    f = filters.create("flow", hmm, n=n, seed=seed)
    for call in calls:
        f.predict() if call == "predict" else f.update(call)
        if f.lost:
            break
        cloud = f.particles()
        assert cloud.weights.sum() == pytest.approx(1) and len(cloud.states) == f.live
        assert_allclose(np.bincount(cloud.states, cloud.weights, 6), f.belief())
        assert call in ("predict", None) or f.live == n


def test_a_copy_is_an_independent_twin():
    f = filters.create("flow", room(12, 0)[1], n=30, seed=1)
    f.update(0)
    before, twins = f.belief(), [f.copy(), pickle.loads(pickle.dumps(f))]
    f.predict()
    f.update(1)
    for twin in twins:
        assert_array_equal(twin.belief(), before)
        twin.predict()
        twin.update(1)
        assert_array_equal(twin.belief(), f.belief())


def test_with_no_survivor_it_is_lost():
    f = filters.create("flow", filters.HMM([0.5, 0.5], np.eye(2), np.eye(2), positions=np.eye(2)))
    for x in (0, 1, 0):
        f.update(x)
        f.predict()
    assert f.lost and f.log_evidence == -np.inf and f.live == f.particles().ess == 0
    with pytest.raises(filters.LostTrack):
        f.belief()


def test_particles_glide_uphill_and_then_on_from_their_parents():
    (_, transition, _), hmm = room(16, 0)
    likelihood = np.exp(-((hmm.positions - 8) ** 2).sum(1) / 18)
    f = filters.create("flow", hmm, seed=0)
    f.update(filters.Labelled(hmm.states, likelihood))
    flowed = f.particles()
    assert likelihood[flowed.states].mean() > likelihood[flowed.origins].mean() + 0.02
    f.predict()
    moved = f.particles()
    assert transition[moved.parents, moved.states].all()
    flights = set(zip(flowed.origins, flowed.states, strict=True))
    assert set(zip(moved.origins, moved.parents, strict=True)) <= flights


def test_once_under_way_it_asks_about_few_states():
    size, asked = 300**2, []

    class Spy:
        def likelihood(self, states):
            asked[-1] += len(states)
            return 1 / (1 + states % 7)

    kinds = np.arange(size) == size - 1
    moves = filters.Moves(kinds, [[0, 1], [0, -1]], [[0.5, 0.5], [0.5, 0.5]])
    positions = np.indices((300, 300)).reshape(2, -1).T
    hmm = filters.HMM(np.full(size, 1 / size), moves, [[1.0]], np.zeros(size), positions)
    f = filters.create("flow", hmm, n=100, seed=0)
    for _ in range(3):
        asked.append(0)
        f.update(Spy())
        for _ in range(20):
            f.predict()
    assert asked[0] == size and max(asked[1:]) <= 200
