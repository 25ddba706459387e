"""The two methods that work over a window of the trajectory."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import filters
from filters.methods.meanfield import FLOOR
from tests.filters import models
from tests.filters.models import TEXTBOOK, UMBRELLA, WEATHER, seeds


def hear(f, xs):
    for t, x in enumerate(xs):
        if t:
            f.predict()
        f.update(x)
    return f


@pytest.mark.parametrize(("model", "xs"), TEXTBOOK)
def test_gibbs_converges_on_the_textbook_cases(model, xs):
    hmm, exact = filters.HMM(*model), models.forward(model, xs)[0]
    few, many = (filters.run("gibbs", hmm, xs, n=n, seed=0).filtered for n in (200, 50_000))
    assert abs(many - exact).max() < min(0.008, abs(few - exact).max())
    joint, paths = (
        models.path_chances(model, xs),
        hear(filters.create("gibbs", hmm, 50_000, 0), xs).paths,
    )
    assert_allclose(
        paths.mean(axis=1), [models.marginal(joint, t)[1] for t in range(len(xs))], atol=0.01
    )


@pytest.mark.parametrize("model", [UMBRELLA, WEATHER])
def test_gibbs_stays_close_as_its_window_slides(model):
    xs = models.simulate(model, 40, np.random.default_rng(0))
    result = filters.run("gibbs", filters.HMM(*model), xs, n=10_000, seed=0)
    assert_allclose(result.filtered, models.forward(model, xs)[0], atol=0.02)


@given(seeds, st.integers(1, 8), st.integers(1, 4))
def test_gibbs_holds_only_possible_paths(seed, steps, n):
    model = models.random_model(rng := np.random.default_rng(seed), 4, fill=0.3)
    xs = models.simulate(model, steps, rng)
    f = hear(filters.create("gibbs", filters.HMM(*model), n=n, seed=seed), xs)
    joint = models.path_chances(model, xs)
    assert not f.lost and joint[tuple(f.paths)].min() > 0
    for t in range(steps):
        path = list(f.paths[:, 0])
        chances = joint[(*path[:t], slice(None), *path[t + 1 :])]
        assert_allclose(np.bincount(*f.conditional(t, 0), 4), chances / chances.sum(), atol=1e-12)


def test_gibbs_finds_a_possible_path_from_its_anchor():
    # State 0 nearly always stays. Only two moves in a row can explain the last reading.
    transition = [[1 - 1e-9, 1e-9, 0], [0, 0, 1], [0, 0, 1]]
    hmm = filters.HMM([1, 0, 0], transition, [[1, 0], [1, 0], [0, 1]])
    f = hear(filters.create("gibbs", hmm, n=3, seed=0, window=3), [0] * 9 + [1])
    assert f.paths.T.tolist() == [[0, 1, 2]] * 3


@given(seeds, st.integers(1, 6))
def test_the_mean_field_bound_rises_and_stays_below_the_evidence(seed, steps):
    model = start, transition, emission = models.random_model(rng := np.random.default_rng(seed), 4)
    xs, hmm = models.simulate(model, steps, rng), filters.HMM(*model)
    joint = models.path_chances((start, np.maximum(transition, FLOOR), emission), xs)
    f = hear(filters.create("meanfield", hmm, sweeps=0), xs)
    bounds = [f.bound()]
    for t in list(range(steps)) * 3:
        f.refit(t)
        bounds.append(f.bound())
    for rising in (bounds, hear(filters.create("meanfield", hmm), xs).bounds):
        assert np.diff(rising).min() > -1e-9 and rising[-1] <= np.log(joint.sum()) + 1e-9
    q = np.array(1.0)
    for factor in f.factors:
        q = q[..., None] * factor
    assert f.bound() == pytest.approx(np.sum(q[q > 0] * np.log(joint[q > 0] / q[q > 0])), abs=1e-9)


def test_mean_field_is_exact_when_the_steps_are_independent():
    model = [0.3, 0.7], [[0.3, 0.7]] * 2, UMBRELLA[2]
    xs = [0, 1, None, 0] * 5
    result = filters.run("meanfield", filters.HMM(*model), xs)
    assert_allclose(result.filtered, models.forward(model, xs)[0], atol=1e-12)


@pytest.mark.parametrize("name", ["gibbs", "meanfield"])
def test_no_belief_leaks_into_a_wall(name):
    model = models.room(8, rng := np.random.default_rng(0), walls=0.3)
    filtered = filters.run(
        name, filters.HMM(*model), models.simulate(model, 30, rng), seed=0
    ).filtered
    assert_allclose(filtered[:, model[0] > 0].sum(axis=1), 1)


@pytest.mark.parametrize(("name", "action"), [("gibbs", "redraw"), ("meanfield", "refit")])
@pytest.mark.parametrize("t", [-1, 2])
def test_a_step_outside_the_window_is_refused(name, action, t):
    with pytest.raises(ValueError, match="t must be a whole number from 0 to 1"):
        getattr(hear(filters.create(name, filters.HMM(*UMBRELLA)), [0, 1]), action)(t)
