import numpy as np
import pytest
from numpy.testing import assert_allclose

from filters.flow import Design, Linear, Mixture, ParticleFlow, shipped
from filters.flow.field import SIDE, sense_of
from filters.flow.network import drift, embed

jax = pytest.importorskip("jax")
courses = pytest.importorskip("filters.flow.courses")
recipes = pytest.importorskip("filters.flow.recipes")
training = pytest.importorskip("filters.flow.training")


def bayes_step(name, rng, xp):
    """A cloud, a reading, and the reading's field in one of the two array libraries."""
    if name == "grid":
        rasters = [xp.asarray(r / r.sum()) for r in rng.random((2, SIDE, SIDE)) ** 3]
        return rng.uniform(-9, 9, (24, 2)), np.empty(0), sense_of(*rasters)
    model = Mixture() if name == "mixture" else Linear.standard()
    cloud = model.sample_prior(rng, 24)
    reading = model.observe(rng, cloud[:1])[0]
    return cloud, reading, lambda x: model.sense(x, reading)


@pytest.mark.parametrize("name", ["mixture", "linear", "grid"])
def test_the_change_of_density_matches_a_numerical_jacobian(name):
    """JAX's log-determinant against finite differences of the move that NumPy makes."""
    weights, design = shipped(name).weights, shipped(name).design
    cloud, reading, sense = bayes_step(name, np.random.default_rng(0), np)
    context = embed(weights, design, cloud, reading, sense)

    def mover(sense):
        return lambda x: drift(weights, design, context, sense, x)

    move = mover(sense)
    columns = [(move(cloud + h) - move(cloud - h)) / 2e-6 for h in 1e-6 * np.eye(design.dim)]
    expected = np.linalg.slogdet(np.stack(columns, axis=2))[1]
    traced = mover(bayes_step(name, np.random.default_rng(0), jax.numpy)[2])
    moved, log_det = jax.jit(lambda x: training.with_log_det(traced, x))(cloud)
    assert abs(expected).max() > 0.1
    assert_allclose(log_det, expected, atol=2e-3)
    assert_allclose(moved, move(cloud), atol=1e-4)


def test_a_short_run_lowers_the_loss_and_learns_a_gaussians_closed_form(gaussian, misfit):
    losses = []
    flow = training.train(
        gaussian,
        training.Schedule(steps=500, particles=64, probes=64, length=5, rate=5e-3),
        design=Design(2, 2, width=8),
        progress=lambda done, total, loss: losses.append(loss),
    )
    assert losses[0] == pytest.approx(0, abs=1e-5)  # An untrained flow stands still.
    assert np.mean(losses[-50:]) < -0.3
    rng = np.random.default_rng(99)
    readings = gaussian.simulate(rng, np.array([1.0, -0.5]), 4)
    method = ParticleFlow(gaussian, 2000, rng, flow=flow)
    assert misfit(method, readings, *gaussian.posterior(readings)) < 0.3


@pytest.mark.parametrize("count", [1, 16, 17, 40])
def test_a_sequences_posterior_and_its_gradient_match_a_plain_sum(count):
    model, rng = Mixture(), np.random.default_rng(0)
    readings, x = model.simulate(rng, np.array([1.0, -2.0]), 40), rng.standard_normal((5, 2))
    course = courses.Ladder(model, training.Schedule(length=40), rng)
    log_posterior = jax.jit(course.problem(x, readings, count - 1).log_posterior)
    values, scores = zip(*(model.sense(x, reading) for reading in readings[:count]), strict=True)
    assert_allclose(log_posterior(x), model.log_prior(x) + sum(values), rtol=1e-5)
    assert_allclose(jax.grad(lambda x: log_posterior(x).sum())(x), sum(scores) - x, atol=1e-4)


def test_each_rung_of_a_ladder_keeps_its_own_clouds_and_reaches_its_own_length():
    schedule = training.Schedule(batch=4, particles=8, length=100)
    course, clouds = courses.Ladder(Mixture(), schedule, np.random.default_rng(0)), None
    reached = [0, 0, 0]
    for step in range(900):
        clouds, _, now = course.batch(clouds)
        assert (clouds[now > 0] == step % 3).all()
        clouds, reached[step % 3] = np.full_like(clouds, step % 3), max(reached[step % 3], *now + 1)
    assert sorted(reached) == [16, 40, 100]


def test_a_wrong_gradient_is_caught_before_training():
    class Slipped(Mixture):
        def sense(self, x, reading):
            log_likelihood, gradient = super().sense(x, reading)
            return log_likelihood, -gradient

    with pytest.raises(ValueError, match="its own gradient"):
        training.train(Slipped())


@pytest.mark.parametrize("name", ["mixture", "linear", "grid"])
def test_a_recipe_has_the_shapes_of_its_shipped_file(name, monkeypatch):
    """Traced but not compiled, since compiling each takes ten seconds."""

    def trace(loss, weights, next_batch, schedule, progress):
        example = [part[0] for part in next_batch(None)]
        value, cloud = jax.eval_shape(loss, weights, *example)
        assert value.shape == () and cloud.shape == example[0].shape
        return weights

    monkeypatch.setattr(training, "minimise", trace)
    recipe, schedule = recipes.RECIPES[name]
    made, kept = recipe(schedule, 0, None), shipped(name).arrays()
    assert {key: made[key].shape for key in made} == {key: kept[key].shape for key in kept}
    for key in made.keys() & {"design", "scope_model", "scope_length"}:
        assert made[key].tolist() == kept[key].tolist()
