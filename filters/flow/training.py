"""Training a flow on the variational loss. It needs the `train` extra."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from filters.flow.courses import Course, Ladder, Problem, Schedule
from filters.flow.crossing import cross, log_tilt
from filters.flow.frames import principal_axes
from filters.flow.learned import LearnedFlow
from filters.flow.models import Array, Model
from filters.flow.network import (
    Design,
    Weights,
    drift,
    embed,
    initial_weights,
)
from filters.flow.scope import Scope

Progress = Callable[[int, int, float], object]
"""Told the steps done, the steps in all, and the latest loss."""


def with_log_det(move: Callable[[Array], Array], x: Array) -> tuple[Array, Array]:
    """move(x) and log |det J| at each point: the amount by which log q falls there.

    This is the integral of div f for the solver's own discrete step, so it is exact however long
    the step. Points move independently, so d tangents give every point's Jacobian.
    """
    moved, push = jax.linearize(move, x)
    jacobians = jax.vmap(lambda e: push(jnp.broadcast_to(e, x.shape)), out_axes=2)(
        jnp.eye(x.shape[1])
    )
    return moved, jnp.log(jnp.abs(jnp.linalg.det(jacobians)))


def variational_loss(
    weights: Weights, design: Design, problem: Problem, probes: int
) -> tuple[Array, Array]:
    """The change that the flow makes to KL(q ‖ posterior), and the cloud afterwards.

    KL is the mean of log q − log posterior over the particles. The log q that a particle came
    with does not depend on this move, so it cancels and only the change of density is left.
    """
    cloud, reading, sense, log_posterior, heard = problem
    context = embed(weights, design, cloud, reading, sense, heard)

    def move(x: Array) -> Array:
        return drift(weights, design, context, sense, x)

    moved, log_det = with_log_det(move, cloud[:probes])
    loss = (log_posterior(cloud[:probes]) - log_posterior(moved) - log_det).mean()
    loss *= (1 + heard / 4) ** 0.5  # A late reading moves the cloud little, but there are many.
    cloud = jax.lax.stop_gradient(jnp.concat([moved, move(cloud[probes:])]))
    if design.crossing:
        loss += 10 * _crossing_loss(cloud, context.tilt, log_posterior)
        cloud = cross(cloud, context.tilt)
    return loss, cloud


def _crossing_loss(cloud: Array, tilt: Array, log_posterior: Callable[[Array], Array]) -> Array:
    """The change that tilting makes to KL(posterior ‖ q), by importance sampling.

    The variational loss feels a mode's mass only through the rare particle inside the gap, so
    its gradient is too noisy to learn the rate of crossing from. The proposal is a kernel estimate
    of q, drawn from afresh: at the particles themselves it would overrate the smaller mode.
    """
    bandwidth = principal_axes(cloud)[2][0]
    draws = cloud + bandwidth * np.random.default_rng(0).standard_normal(cloud.shape)
    gaps = [(a[:, None] - b) / bandwidth for a, b in zip(draws.T, cloud.T, strict=True)]
    proposal = jnp.exp(-sum(gap * gap for gap in gaps) / 2).sum(1)
    wanted = jax.nn.softmax(log_posterior(draws) - jnp.log(proposal)) @ draws
    normaliser = jax.nn.logsumexp(log_tilt(cloud, tilt, cloud)) - jnp.log(len(cloud))
    return normaliser - log_tilt(cloud, tilt, wanted)


def train(
    model: Model,
    schedule: Schedule | None = None,
    *,
    design: Design | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> LearnedFlow:
    """Train a flow for a model, on sequences whose truths are drawn from its prior."""
    schedule, rng = schedule or Schedule(), np.random.default_rng(seed)
    design = design or Design(model.dim, model.reading_size)
    _check_gradient(model)
    scope = Scope.of(model, schedule.length)
    return replace(fit(design, Ladder(model, schedule, rng), schedule, rng, progress), scope=scope)


def _check_gradient(model: Model) -> None:
    """A slip in a model's gradient would not stop training, but only spoil it."""
    rng = np.random.default_rng(0)
    x = jnp.asarray(model.sample_prior(rng, 8))
    reading = jnp.asarray(model.observe(rng, model.sample_prior(rng, 1))[0])
    true = jax.grad(lambda x: model.sense(x, reading)[0].sum())(x)
    given = model.sense(x, reading)[1]
    if given.shape != true.shape or not abs(given - true).max() <= 1e-3 * abs(true).max():
        raise ValueError("model.sense must return the log-likelihood and its own gradient (N×dim)")


def fit(
    design: Design,
    course: Course,
    schedule: Schedule,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> LearnedFlow:
    """Train a new network on a course."""

    def loss(weights: Weights, *example: Array) -> tuple[Array, Array]:
        return variational_loss(weights, design, course.problem(*example), schedule.probes)

    weights = minimise(loss, initial_weights(design, rng), course.batch, schedule, progress)
    return LearnedFlow(design, weights)


def minimise(
    loss: Callable[..., tuple[Array, Array]],
    weights: Weights,
    next_batch: Callable[[Array | None], tuple[Array, ...]],
    schedule: Schedule,
    progress: Progress | None,
) -> Weights:
    """Adam with cosine decay on the mean of `loss(weights, *example)`, a (loss, cloud) pair."""
    rate = optax.warmup_cosine_decay_schedule(
        0, schedule.rate, schedule.steps // 50, schedule.steps
    )
    optimiser = optax.chain(optax.zero_nans(), optax.clip_by_global_norm(1), optax.adam(rate))

    def mean_loss(weights: Weights, batch: tuple[Array, ...]) -> tuple[Array, Array]:
        losses, clouds = jax.vmap(lambda example: loss(weights, *example))(batch)
        return jnp.arcsinh(losses).mean(), clouds  # so that one cloud gone astray cannot rule

    @jax.jit
    def step(weights: Weights, state: Any, batch: tuple[Array, ...]) -> tuple[Any, ...]:
        (value, clouds), gradient = jax.value_and_grad(mean_loss, has_aux=True)(weights, batch)
        updates, state = optimiser.update(gradient, state)
        return optax.apply_updates(weights, updates), state, value, clouds

    state, clouds = optimiser.init(weights), None
    for done in range(1, schedule.steps + 1):
        weights, state, value, clouds = step(weights, state, next_batch(clouds))
        if progress:
            progress(done, schedule.steps, float(value))
    return {name: np.asarray(array) for name, array in weights.items()}
