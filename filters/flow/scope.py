"""What a flow was trained for. A network knows nothing else, and would answer with nonsense."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from filters.arrays import Floats
from filters.flow.models import Array, Model

PROBES = 4  # points at which two models are compared
DRAWS = 4096  # by which their priors and transitions are
SURVEYED = 200_000  # readings, to find the range
MARGIN = 0.05  # of that range on each side, so that the model's own readings all but never pass it
FIRST_DRAWS = 1024  # The first reading is set against this many, for each of its components.
RETRAIN = "see Training in docs/flow.md"


class OutOfScope(ValueError):
    """A flow was asked about a model, a reading or a length that it was not trained for."""


class Scope(NamedTuple):
    """A model is known by how it behaves at a few points, so renaming its class does no harm."""

    model: str  # the class's name, for messages
    length: int  # the most readings in a sequence
    reading_range: Floats  # 2 × reading_size: the least and the greatest
    state_range: Floats  # 2 × dim
    probe_points: Floats
    probe_readings: Floats
    log_prior: Floats  # at the probes
    likelihood: Floats  # the gradient of its log, for each of the readings at each of the points
    prior: Floats  # the mean and the standard deviation of draws
    transition: Floats  # the same, from each probe

    @classmethod
    def of(cls, model: Model, length: int) -> Scope:
        """The range is that of sequences drawn as in training, from truths of the prior."""
        rng, steps = np.random.default_rng(0), length if model.moves else 1
        path = [model.sample_prior(rng, max(SURVEYED // steps, 100))]
        for _ in range(steps - 1):
            path.append(model.advance(rng, path[-1]))
        states = np.concatenate(path)
        readings = model.observe(rng, states).astype(np.float64)
        probes = states[:PROBES].copy(), readings[:PROBES].copy()
        ranges = _range(readings), _range(states)
        return cls(type(model).__name__, length, *ranges, *probes, *_behaviour(model, *probes))

    def check_model(self, model: Model) -> None:
        log_prior, likelihood, prior, transition = _behaviour(
            model, self.probe_points, self.probe_readings
        )
        same = {
            "prior": _close(log_prior, self.log_prior) and _alike(prior, self.prior),
            "likelihood": _close(likelihood, self.likelihood),
            "transition": _alike(transition, self.transition),
        }
        if different := " and ".join(part for part in same if not same[part]):
            raise OutOfScope(
                f"this flow was trained for a {self.model} with another {different}: train one "
                f"for this model with filters.flow.training.train(model) ({RETRAIN})"
            )

    def check_reading(self, reading: Floats, heard: int) -> None:
        if heard >= self.length:
            raise OutOfScope(
                f"this flow was trained for at most {self.length:,} readings: train one for more "
                "with filters.flow.training.train(model, Schedule(length=N)), or with "
                f"catch-the-bot train --readings N ({RETRAIN})"
            )
        _check_within(self.reading_range, reading, "the reading")

    def check_cloud(self, cloud: Array) -> None:
        _check_within(self.state_range, cloud.mean(0), "the posterior's mean")

    def arrays(self) -> dict[str, Array]:
        return {f"scope_{name}": np.asarray(value) for name, value in self._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Scope:
        model, length, *rest = (arrays[f"scope_{name}"] for name in cls._fields)
        return cls(str(model), int(length), *rest)


def check_plausible(
    model: Model, cloud: Array, reading: Floats, heard: int, rng: np.random.Generator
) -> None:
    """Refuse a reading beyond all that the cloud itself would give, since training saw none such.

    It is judged by draws, because `sense` may leave out a term that depends on the reading alone.
    The tth reading gets t² times the first's draws, so that false alarms do not add up.
    """
    most = min(FIRST_DRAWS * model.reading_size * (heard + 1) ** 2, SURVEYED)
    margin, draws = MARGIN + 4 / len(cloud), 64  # A small cloud knows little of its own tails.
    while True:
        states = cloud[rng.integers(len(cloud), size=draws)]
        low, high = _range(model.observe(rng, states).astype(np.float64), margin)
        outside = (reading < low) | (reading > high)
        if not outside.any():
            return
        if draws == most:
            break
        draws = min(8 * draws, most)
    i = int(outside.argmax())
    raise OutOfScope(
        f"the reading is {reading[i]:.4g}{_component(i, reading)}, but the posterior so far "
        f"expects {low[i]:.3g} to {high[i]:.3g}: leave it out if it is a fault, or else train a "
        f"flow on a model with a wider prior or heavier tails ({RETRAIN})"
    )


def _behaviour(
    model: Model, points: Floats, readings: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    rng, log_prior = np.random.default_rng(0), model.log_prior(points)
    prior = model.sample_prior(rng, DRAWS)
    moved = model.advance(rng, np.tile(points, (DRAWS, 1))).reshape(DRAWS, *points.shape)
    return (
        log_prior - log_prior.mean(),
        np.array([model.sense(points, reading)[1] for reading in readings]),
        np.array([prior.mean(0), prior.std(0)]),
        np.array([moved.mean(0), moved.std(0)]),
    )


def _close(values: Floats, recorded: Floats) -> bool:
    return bool(abs(values - recorded).max() <= 1e-3 * abs(recorded).max() + 1e-6)


def _alike(moments: Floats, recorded: Floats) -> bool:
    """To within the noise of sampling, since another NumPy may draw other numbers from a seed."""
    return bool((abs(moments - recorded) <= 7 * recorded[1] / DRAWS**0.5 + 1e-4).all())


def _range(values: Floats, margin: float = MARGIN) -> Floats:
    low, high = values.min(0), values.max(0)
    return np.array([low - margin * (high - low), high + margin * (high - low)])


def _component(i: int, values: Floats) -> str:
    return f" in component {i}" if len(values) > 1 else ""


def _check_within(limits: Floats, values: Floats, what: str) -> None:
    inside = (limits[0] <= values) & (values <= limits[1])
    if not inside.all():
        i = int(inside.argmin())
        where = _component(i, values)
        raise OutOfScope(
            f"{what} is {values[i]:.4g}{where}, but this flow was trained for {limits[0, i]:.3g} "
            f"to {limits[1, i]:.3g}: to go further, train one on a model with a wider prior or "
            f"more noise, with filters.flow.training.train(model) ({RETRAIN})"
        )
