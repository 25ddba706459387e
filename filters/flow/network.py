"""The learned velocity dx/dt = f(cloud, reading, x, t), and the solver that follows it.

Every function takes its array library from its arguments, so NumPy runs the very definition
that JAX differentiates. Below, d is the dimension and N the number of particles.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from filters.flow.frames import Frame, Split, find_split, mode_frames, sigmoid, whole_frame
from filters.flow.models import Array

Weights: TypeAlias = dict[str, Array]
Sense: TypeAlias = Callable[[Array], tuple[Array, Array]]
"""Points (N×d) to the reading's log-likelihood (N) and its gradient (N×d)."""
DRIVE_UNIT = 4


class Design(NamedTuple):
    """The shape of a network."""

    dim: int
    reading_size: int
    width: int = 32
    solver_steps: int = 1
    whiten: bool = True  # measure in the cloud's own spread, for a posterior that keeps shrinking
    crossing: bool = False  # also carry particles between separate modes
    mode_frames: bool = True  # with crossing, measure each mode in a frame of its own

    @property
    def splits(self) -> bool:
        return bool(self.crossing and self.mode_frames)


class Context(NamedTuple):
    """All that the velocity knows of the cloud and the reading."""

    whole: Frame
    frames: list[Frame]  # one for each mode, or just the whole
    split: Split | None
    heard: Array
    strides: Array = None  # d×d for each frame: the length that a unit of output stands for
    gates: Array = None  # 2 layers × (gate, shift) × width
    tilt: Array = None  # d: the rate of crossing

    def blend(self, x: Array, in_each_frame: list[Array]) -> Array:
        """Each point's value in the frame of the mode that it belongs to."""
        if self.split is None:
            return in_each_frame[0]
        first, second = self.split.memberships(x)
        return first * in_each_frame[0] + second * in_each_frame[1]

    def fade(self, of_the_reading: Array) -> Array:
        """Hide a late reading from the layers, so that it acts through the drives alone.

        A late step of Bayes' rule is linear in the log-likelihood. Gains that varied with the
        reading would add a small bias to every step, and over hundreds the modes would drift.
        """
        return of_the_reading / (1 + self.heard / 4) ** 0.5 if self.split else of_the_reading


def initial_weights(design: Design, rng: np.random.Generator) -> Weights:
    """Random weights whose output layers are zero, so that an untrained flow stands still.

    One that splits starts instead as the ensemble Kalman–Bucy filter of each mode, whose velocity
    is covariance × (½ (score − mean score) + mean score).
    """
    d, width = design.dim, design.width
    features, summary = 3 * d + 1, 2 * width + d * d + 3 * d + 1 + design.reading_size
    if design.splits:
        features, summary = features + d + 2, summary + 3 * d + 2
    weights = {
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
    if design.splits:
        kalman = np.hstack([np.eye(d) / 2, np.eye(d), np.zeros((d, 2))])
        weights["gains_bias"] += DRIVE_UNIT * kalman.ravel()
    return weights


def layer(name: str, inputs: int, outputs: int, rng: np.random.Generator | None = None) -> Weights:
    """The weights of one dense layer: random, or zero without `rng`."""
    shape = (inputs, outputs)
    matrix = np.zeros(shape) if rng is None else rng.normal(0, inputs**-0.5, shape)
    return {name: matrix.astype(np.float32), f"{name}_bias": np.zeros(outputs, np.float32)}


def dense(weights: Weights, name: str, inputs: Array) -> Array:
    outputs = inputs @ weights[name]
    outputs += weights[f"{name}_bias"]  # in place: a second large array would cost page faults
    return outputs


def embed(
    weights: Weights, design: Design, cloud: Array, reading: Array, sense: Sense, heard: Array = 0
) -> Context:
    """The deep set. It sees the particles only through means, so their order cannot matter."""
    xp = cloud.__array_namespace__()
    log_likelihood, score = sense(cloud)
    whole = whole_frame(cloud, log_likelihood, score)
    split = find_split(cloud, whole) if design.splits else None
    frames = mode_frames(cloud, split, log_likelihood, score) if split else [whole]
    context = Context(whole, frames, split, heard)
    features = _features(context, cloud, log_likelihood, score)
    phi = xp.tanh(dense(weights, "set2", xp.tanh(dense(weights, "set1", features))))
    favour = context.fade((log_likelihood - whole.level) / whole.surprise)
    summary = [
        phi.mean(0),
        favour @ phi / len(cloud),  # which way Bayes' rule pushes each of those means
        whole.matrix(xp.log(whole.spread)).reshape(-1),
        xp.log(whole.spread),
        context.fade(xp.log(whole.surprise)[None]),
        whole.mean,
        context.fade(whole.pull),
        context.fade(reading),
    ]
    if split:
        first, second = frames
        narrowing = xp.log(xp.asarray([heard + 1], dtype=cloud.dtype)) / 2
        summary += [
            2 * xp.log(second.share / first.share) * whole.axes[:, -1],
            first.mean + second.mean,
            2 * (sum(frame.share * xp.log(frame.spread) for frame in frames) + narrowing),
            xp.log1p(xp.linalg.norm(split.normal) * whole.spread[-1:]),
            narrowing,
        ]
    hidden = _silu(dense(weights, "context1", _squash(xp.concat(summary))))
    hidden = hidden + _silu(dense(weights, "context2", hidden))
    if design.whiten:
        stretch = xp.exp(_squash(dense(weights, "stride", hidden)) / 4)
        strides = [frame.matrix(frame.spread * stretch) for frame in frames]
    else:
        strides = [frame.matrix(1) for frame in frames]
    return context._replace(
        strides=strides,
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
        hidden = xp.tanh(hidden @ (weights[name] * 2 * sigmoid(gates[i, 0])) + gates[i, 1])
    gains = dense(weights, "gains", hidden).reshape(*x.shape, 2 * x.shape[1] + 2)
    ones = xp.ones_like(x[:, :1])

    def drives_in(frame: Frame, stride: Array) -> Array:
        drives = [
            (score - frame.pull) @ stride,
            ones * (frame.pull @ stride),
            (log_likelihood - frame.level)[:, None],
            # The other drives average out over readings. This one adds up, so it must be smaller.
            ones * (frame.surprise**2 if context.split else frame.surprise),
        ]
        return xp.concat(drives, axis=1)

    drives = context.blend(x, list(map(drives_in, context.frames, context.strides)))
    steps = xp.einsum("nij,nj->ni", gains, _squash(drives / DRIVE_UNIT))
    return context.blend(x, [steps @ stride for stride in context.strides])


def drift(weights: Weights, design: Design, context: Context, sense: Sense, x: Array) -> Array:
    """Follow the velocity from t = 0 to 1 by the midpoint rule."""
    dt = 1 / design.solver_steps
    for step in range(design.solver_steps):
        halfway = x + dt / 2 * velocity(weights, context, sense, x, step * dt)
        x = x + dt * velocity(weights, context, sense, halfway, (step + 0.5) * dt)
    return x


def _features(context: Context, x: Array, log_likelihood: Array, score: Array) -> Array:
    xp, whole, frames = x.__array_namespace__(), context.whole, context.frames

    def favour(frame: Frame) -> Array:
        return context.fade(((log_likelihood - frame.level) / frame.surprise)[:, None])

    parts = [x, whole.whiten(x), context.fade(score), favour(whole)]
    if context.split:
        parts += [
            context.blend(x, [frame.whiten(x) for frame in frames]),
            context.blend(x, [xp.log(2 * frame.share) for frame in frames]),
            context.blend(x, [favour(frame) for frame in frames]),
        ]
    return _squash(xp.concat(parts, axis=1))


def _squash(x: Array) -> Array:
    """Close to x up to about 3 and never beyond 8, so that a wild reading cannot blow up."""
    return x / x.__array_namespace__().sqrt(1 + x * x / 64)


def _silu(x: Array) -> Array:
    return x * sigmoid(x)
