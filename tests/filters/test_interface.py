"""The promises that every method keeps."""

import copy
import doctest
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import filters
from tests.filters import models
from tests.filters.models import FINITE, SAMPLERS, UMBRELLA, seeds

every_method = pytest.mark.parametrize("name", FINITE)
BAD_EVIDENCE = [
    filters.Labelled(labels, weights)
    for labels, weights in [([0, 1], [np.nan, 1]), ([0, 2], [1, 1]), ([0, -1], [1, 1]), ([0], [1])]
]
STUCK = [0.5, 0.5], np.eye(2), np.eye(2)


def step(f, xs):
    for x in xs:
        f.update(x)
        f.predict()
    return f.belief()


def test_the_example_in_the_docstring_holds():
    assert doctest.testmod(filters) == (0, 5)


@every_method
@given(seeds, st.lists(st.sampled_from(["predict", None, 0, 1, 2]), max_size=14))
def test_calls_in_any_order_leave_a_distribution(name, seed, calls):
    rng = np.random.default_rng(seed)
    f = filters.create(name, filters.HMM(*models.random_model(rng, 6, fill=0.3)), n=4, seed=seed)
    for call in calls:
        try:
            f.predict() if call == "predict" else f.update(call)
        except filters.ImpossibleEvidence:
            assert name not in SAMPLERS
        if f.lost:
            break
        belief, (states, chances) = f.belief(), f.support()
        assert belief.min() >= 0 and belief.sum() == pytest.approx(1)
        assert_allclose(np.bincount(states, chances, 6), belief, atol=1e-12)


@every_method
def test_a_copy_is_an_independent_twin(name):
    rng = np.random.default_rng(0)
    model = models.room(12, rng)
    xs = models.simulate(model, 24, rng)
    f = filters.create(name, filters.HMM(*model), n=600 if name == "rejection" else 60, seed=1)
    step(f, [xs[0], *[None] * 10])
    before, twins = f.belief(), [f.copy(), copy.deepcopy(f), pickle.loads(pickle.dumps(f))]
    f.belief().fill(7)
    after = step(f, [xs[11], None, None])
    for twin in twins:
        assert_array_equal(twin.belief(), before)
        assert_array_equal(step(twin, [xs[11], None, None]), after)
        assert twin.log_evidence == f.log_evidence


@pytest.mark.parametrize("name", [*SAMPLERS, "gibbs", "particle"])
def test_a_seed_fixes_the_run(name):
    hmm = filters.HMM(*models.room(12, np.random.default_rng(0)))
    runs = [
        filters.run(name, hmm, [0, None], n=50, seed=seed).filtered for seed in (3, 3, 4, 2**70)
    ]
    assert_array_equal(runs[0], runs[1])
    assert not np.array_equal(runs[0], runs[2]) and not np.array_equal(runs[0], runs[3])


@every_method
def test_missing_first_readings_and_a_walled_in_cell(name):
    transition = [[0.5, 0.5, 0], [0.2, 0.8, 0], [0, 0, 1]]
    model = [0.6, 0.1, 0.3], transition, [[0.6, 0.4], [0.4, 0.6], [0.5, 0.5]]
    result = filters.run(name, filters.HMM(*model), [None, None, None], n=40_000, seed=0)
    assert_allclose(result.filtered, models.forward(model, [None] * 3)[0], atol=0.015)
    assert result.log_evidence in (None, pytest.approx(0, abs=1e-12))


@pytest.mark.parametrize("name", ["exact", "dense", "particle", *SAMPLERS])
def test_patches_and_products_of_evidence(name):
    rng = np.random.default_rng(5)
    model = start, transition, emission = models.random_model(rng, 6, fill=1.0)
    patch, patched = models.random_patch(rng, transition, 3)
    f = filters.create(name, filters.HMM(*model), n=200_000, seed=0)
    f.predict(patch)
    f.update([filters.Labelled(np.arange(6), emission[:, 1]), filters.Excluded([2, 4])])
    joint = start @ patched * emission[:, 1] * [1, 1, 0, 1, 0, 1]
    assert_allclose(f.belief(), joint / joint.sum(), atol=0.01)
    assert f.log_evidence == pytest.approx(np.log(joint.sum()), abs=0.02)


@pytest.mark.parametrize("name", ["exact", "dense", "particle", "meanfield"])
def test_impossible_evidence_leaves_the_filter_as_it_was(name):
    f = filters.create(name, filters.HMM(*STUCK))
    step(f, [0])
    log_evidence = f.log_evidence
    with pytest.raises(filters.ImpossibleEvidence):
        f.update(1)
    assert f.log_evidence == log_evidence
    assert_array_equal(step(f, [0]), [1, 0])


@pytest.mark.parametrize("name", [*SAMPLERS, "gibbs"])
def test_a_sampler_with_no_survivor_is_lost(name):
    f = filters.create(name, filters.HMM(*STUCK), seed=0)
    step(f, [0])
    for x in (1, 0, None):
        f.update(x)
        f.predict()
        assert f.lost and f.log_evidence == -np.inf and f.live == f.particles().ess == 0
    with pytest.raises(filters.LostTrack, match="0 survivors"):
        f.belief()
    with pytest.raises(filters.LostTrack, match=r"xs\[1\]"):
        filters.run(name, f.hmm, [0, 1])


@pytest.mark.parametrize("name", ["particle", "bootstrap", "weighting", "exact"])
def test_ten_thousand_steps_stay_finite_in_flat_memory(name):
    model = models.room(6, rng := np.random.default_rng(0))
    xs, f = models.simulate(model, 10_000, rng), filters.create(name, filters.HMM(*model), seed=0)
    step(f, xs[:1000])
    tracemalloc.start()
    step(f, xs[1000:2000])
    early = tracemalloc.get_traced_memory()[0]
    belief = step(f, xs[2000:])
    late = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert late < early + 10_000
    assert belief.sum() == pytest.approx(1) and np.isfinite(f.log_evidence)
    if name != "weighting":
        assert f.log_evidence == pytest.approx(models.forward(model, xs)[1], rel=0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": [0.5, 0.6]}, "start sums to 1.1"),
        ({"start": [1.5, -0.5]}, "start holds -0.5"),
        ({"start": []}, "start must be a list"),
        ({"start": "ab"}, "start must hold only numbers"),
        ({"start": [1, 0, 0]}, "transition has 2 rows, but start has 3"),
        ({"transition": [[0.7, 0.3], [0.3, 0.6]]}, "transition row 1 sums to 0.9"),
        ({"transition": [[0.7, 0.3], [0, 0]]}, "transition row 1 sums to 0"),
        ({"transition": [[0.7, 0.3], [np.nan, 1]]}, "transition row 1 holds nan"),
        ({"transition": [[np.inf, 0.3], [0, 1]]}, "transition row 0 sums to inf"),
        ({"transition": [[0.7, 0.3], [1]]}, "transition row 1 .* wrong length"),
        ({"transition": [[1, 0, 0], [1, 0, 0]]}, "transition must be square"),
        ({"emission": [[0.9, 0.1], [1.2, -0.2]]}, "emission row 1 holds -0.2"),
        ({"emission": [[1.0]]}, "emission has 1 rows"),
        ({"labels": [0, 2]}, r"labels\[1\] is 2"),
        ({"labels": [0.5, 1]}, r"labels\[0\] is 0.5"),
        ({"labels": [0]}, "labels has 1 rows"),
        ({"positions": [[0, 0, 0], [1, 1, 1]]}, "positions must have 2 columns"),
        ({"positions": [[0, 0], [1, np.nan]]}, "positions row 1"),
    ],
)
def test_a_malformed_model_is_named(change, message):
    arguments = dict(zip(["start", "transition", "emission"], UMBRELLA, strict=True))
    with pytest.raises(ValueError, match=message):
        filters.HMM(**arguments | change)


@every_method
@pytest.mark.parametrize(
    "x", [-1, 2, 0.5, "0", [0, 1, 1], [-1, 1], {0: 1}, [1, np.nan], *BAD_EVIDENCE]
)
def test_a_malformed_reading_is_refused_and_harmless(name, x):
    f = filters.create(name, filters.HMM(*UMBRELLA), seed=0)
    f.update(0)
    twin = f.copy()
    with pytest.raises(ValueError, match=r"\bx\b"):
        f.update(x)
    assert_array_equal(step(f, [1]), step(twin, [1]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "kalman"}, "unknown filter 'kalman': choose from particle"),
        ({"n": 0}, "n must be"),
        ({"n": 2.5}, "n must be"),
        ({"n": 10**7 + 1}, "10,000,000"),
        ({"seed": -1}, "seed must be"),
        ({"resampling": "best"}, "resampling must be"),
        ({"ess_threshold": 50}, "ess_threshold must be"),
    ],
)
def test_bad_settings_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        filters.create(**{"name": "bootstrap", "hmm": filters.HMM(*UMBRELLA)} | arguments)


@every_method
def test_no_move_may_leave_the_model(name):
    for offset in (-1, 1):
        with pytest.raises(ValueError, match="leaves the model"):
            filters.Moves([0, 0], [[offset]], [[1.0]])
    with pytest.raises(ValueError, match=r"patch targets.* is -1"):
        filters.Patch([0], [[-1]], [[1.0]])
    with pytest.raises(ValueError, match="names state 2"):
        filters.create(name, filters.HMM(*UMBRELLA)).predict(filters.Patch([0], [[2]], [[1.0]]))


@pytest.mark.parametrize("name", ["exact", "particle"])
@pytest.mark.parametrize("form", [list, iter, np.uint8, np.bool_, lambda xs: list(map(bool, xs))])
def test_readings_come_in_any_whole_number_form(name, form):
    hmm = filters.HMM(*UMBRELLA)
    filtered = filters.run(name, hmm, form([0, 1, 1])).filtered
    assert_allclose(filtered, models.forward(UMBRELLA, [0, 1, 1])[0])


@pytest.mark.parametrize("name", ["exact", "particle"])
@pytest.mark.parametrize("xs", [[0, 2], [0, -1], [None, 0.5], np.array([0, 2])])
def test_run_names_the_malformed_reading(name, xs):
    with pytest.raises(ValueError, match=r"xs\[1\]"):
        filters.run(name, filters.HMM(*UMBRELLA), xs)


def test_a_masked_reading_is_a_missing_one():
    result = filters.run("exact", filters.HMM(*UMBRELLA), np.ma.array([0, 1], mask=[0, 1]))
    assert_allclose(result.filtered, models.forward(UMBRELLA, [0, None])[0])


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        *[(filters.Excluded, [states], "excluded states") for states in ([0.7], [-1], 0, {0})],
        (filters.Labelled, [[0.5, 1.5], [1, 1]], "labels must be"),
        (filters.Labelled, [[0, 1], [[1, 1]]], "weights must be"),
        (filters.Patch, [[7, 3], [[0], [0]], [[0.5], [1.0]]], "probabilities row 0 sums to 0.5"),
        (filters.Patch, [[3, 3], [[0], [0]], [[1.0], [1.0]]], "a state twice"),
        (filters.Patch, [[7, 3], [[0], [0, 1]], [[1.0], [1.0]]], "targets row 1"),
    ],
)
def test_malformed_evidence_and_patches_are_named(kind, arguments, message):
    with pytest.raises(ValueError, match=message):
        kind(*arguments)


@given(st.lists(st.integers(0, 40)))
def test_excluded_rules_out_just_its_states(states):
    chances = filters.Excluded(states).likelihood(np.arange(45, dtype=np.uint32))
    assert set(np.flatnonzero(chances == 0)) == set(states)


@every_method
def test_a_refused_patch_changes_nothing(name):
    f = filters.create(name, filters.HMM(*models.room(8, np.random.default_rng(0))), n=5, seed=0)
    f.predict()
    twin = f.copy()
    with pytest.raises(ValueError, match="names state 64"):
        f.predict(filters.Patch([0], [[64]], [[1.0]]))
    if cloud := f.particles():
        assert_array_equal(cloud.parents, twin.particles().parents)
    assert_array_equal(f.belief(), twin.belief())
    assert_array_equal(step(f, [None]), step(twin, [None]))
