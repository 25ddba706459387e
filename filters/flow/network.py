"""The learned velocity dx/dt = f(cloud, reading, x, t), and the solver that follows it.

Every function takes its array library from its arguments, so NumPy runs the very definition
that JAX differentiates. Below, d is the dimension and N the number of particles.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = Any  # NumPy's in use, JAX's in training
Weights: TypeAlias = dict[str, Array]
Sense: TypeAlias = Callable[[Array], tuple[Array, Array]]
"""Points (N×d) to the reading's log-likelihood (N) and its gradient (N×d)."""


class Design(NamedTuple):
    """The shape of a network."""

    dim: int
    reading_size: int
    width: int = 32
    solver_steps: int = 1
    whiten: bool = True  # measure in the cloud's own spread, for a posterior that keeps shrinking
    crossing: bool = False  # also carry particles between separate modes


class Context(NamedTuple):
    """All that the velocity knows of the cloud and the reading."""

    mean: Array
    whitener: Array  # d×d
    level: Array  # the cloud's mean log-likelihood
    pull: Array  # and its mean gradient
    surprise: Array  # and its standard deviation
    stride: Array = None  # d×d: the length that a unit of the network's output stands for
    gates: Array = None  # 2 layers × (gate, shift) × width
    tilt: Array = None  # d: the rate of crossing


def initial_weights(design: Design, rng: np.random.Generator) -> Weights:
    """Random weights whose output layers are zero, so that an untrained flow stands still."""
    d, width = design.dim, design.width
    features, summary = 3 * d + 1, 2 * width + d * d + 3 * d + 1 + design.reading_size
    return {
        **layer("set1", features, width, rng),
        **layer("set2", width, width, rng),
        **layer("context1", summary, 3 * width, rng),
        **layer("context2", 3 * width, 3 * width, rng),
        **layer("gates", 3 * width, 4 * width, rng),
        **layer("stride", 3 * width, d),
        **layer("tilt", 3 * width, d),
        "hidden1": layer("hidden", features, width, rng)["hidden"],  # the gates supply their biases
        "hidden2": layer("hidden", width, width, rng)["hidden"],
        **layer("gains", width, d * (2 * d + 2)),
        "clock": np.zeros((2, 2, width), np.float32),
    }


def layer(name: str, inputs: int, outputs: int, rng: np.random.Generator | None = None) -> Weights:
    """The weights of one dense layer: random, or zero without `rng`."""
    shape = (inputs, outputs)
    matrix = np.zeros(shape) if rng is None else rng.normal(0, inputs**-0.5, shape)
    return {name: matrix.astype(np.float32), f"{name}_bias": np.zeros(outputs, np.float32)}


def dense(weights: Weights, name: str, inputs: Array) -> Array:
    outputs = inputs @ weights[name]
    outputs += weights[f"{name}_bias"]  # in place: a second large array would cost page faults
    return outputs


def embed(weights: Weights, design: Design, cloud: Array, reading: Array, sense: Sense) -> Context:
    """The deep set. It sees the particles only through means, so their order cannot matter."""
    xp = cloud.__array_namespace__()
    mean, axes, spread = principal_axes(cloud)
    unit = spread if design.whiten else xp.ones_like(spread)
    log_likelihood, score = sense(cloud)
    context = Context(
        mean,
        whitener=(axes / spread) @ axes.T,
        level=log_likelihood.mean(),
        pull=score.mean(0),
        surprise=log_likelihood.std() + 1e-4,
    )
    features = _features(context, cloud, log_likelihood, score)
    phi = xp.tanh(dense(weights, "set2", xp.tanh(dense(weights, "set1", features))))
    favour = (log_likelihood - context.level) / context.surprise
    summary = [
        phi.mean(0),
        favour @ phi / len(cloud),  # which way Bayes' rule pushes each of those means
        ((axes * xp.log(spread)) @ axes.T).reshape(-1),
        xp.log(spread),
        xp.log(context.surprise)[None],
        mean,
        context.pull,
        reading,
    ]
    hidden = _silu(dense(weights, "context1", _squash(xp.concat(summary))))
    hidden = hidden + _silu(dense(weights, "context2", hidden))
    stretch = xp.exp(_squash(dense(weights, "stride", hidden)) / 4) if design.whiten else 1
    return context._replace(
        stride=(axes * unit * stretch) @ axes.T,
        gates=dense(weights, "gates", hidden).reshape(2, 2, -1),
        tilt=dense(weights, "tilt", hidden) / 8,
    )


def velocity(weights: Weights, context: Context, sense: Sense, x: Array, t: float) -> Array:
    """Two gated layers put out gains on the likelihood's gradient and its centred value."""
    xp = x.__array_namespace__()
    log_likelihood, score = sense(x)
    hidden = _features(context, x, log_likelihood, score)
    gates = context.gates + t * weights["clock"]
    for i, name in enumerate(("hidden1", "hidden2")):
        hidden = xp.tanh(hidden @ (weights[name] * 2 * _sigmoid(gates[i, 0])) + gates[i, 1])
    ones = xp.ones_like(x[:, :1])
    drives = [
        (score - context.pull) @ context.stride,
        ones * (context.pull @ context.stride),
        (log_likelihood - context.level)[:, None],
        ones * context.surprise,
    ]
    gains = dense(weights, "gains", hidden).reshape(*x.shape, 2 * x.shape[1] + 2)
    return xp.einsum("nij,nj->ni", gains, _squash(xp.concat(drives, axis=1) / 4)) @ context.stride


def drift(weights: Weights, design: Design, context: Context, sense: Sense, x: Array) -> Array:
    """Follow the velocity from t = 0 to 1 by the midpoint rule."""
    dt = 1 / design.solver_steps
    for step in range(design.solver_steps):
        halfway = x + dt / 2 * velocity(weights, context, sense, x, step * dt)
        x = x + dt * velocity(weights, context, sense, halfway, (step + 0.5) * dt)
    return x


def principal_axes(cloud: Array) -> tuple[Array, Array, Array]:
    """The mean, the axes (as columns, longest last) and the standard deviation along each."""
    xp = cloud.__array_namespace__()
    mean = cloud.mean(0)
    variances, axes = xp.linalg.eigh((cloud - mean).T @ (cloud - mean) / len(cloud))
    return mean, axes, xp.sqrt(xp.maximum(variances, 1e-6))


def _features(context: Context, x: Array, log_likelihood: Array, score: Array) -> Array:
    parts = [
        x,
        (x - context.mean) @ context.whitener,
        score,
        ((log_likelihood - context.level) / context.surprise)[:, None],
    ]
    return _squash(x.__array_namespace__().concat(parts, axis=1))


def _squash(x: Array) -> Array:
    """Close to x up to about 3 and never beyond 8, so that a wild reading cannot blow up."""
    return x / x.__array_namespace__().sqrt(1 + x * x / 64)


def _sigmoid(x: Array) -> Array:
    return (1 + x.__array_namespace__().tanh(x / 2)) / 2


def _silu(x: Array) -> Array:
    return x * _sigmoid(x)
