"""Readings beyond a fixed alphabet: small immutable values that can weigh any state."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from filters.arrays import Floats, Ints, States
from filters.kernels.jit import inner_loop
from filters.kernels.magnitudes import below_peaks
from filters.kernels.search import place_of
from filters.model import checks
from filters.model.moves import MAX_STATES


class Evidence(Protocol):
    def likelihood(self, states: States) -> Floats:
        """P(this reading | state) for each of `states`, as a new array."""


# What `update` takes: a symbol, nothing, K likelihoods, a piece of evidence, or several at once.
Reading: TypeAlias = (
    float | np.number[Any] | NDArray[Any] | Evidence | Sequence[Evidence] | Sequence[float] | None
)


class LogLikelihood:
    """log P(x | state): K numbers for one reading, or T×K for a sequence."""

    def __init__(self, logs: ArrayLike) -> None:
        self.logs: NDArray[Any] = np.empty(())
        with suppress(ValueError):  # Rows of uneven length.
            self.logs = checks.unmasked(logs)
        if self.logs.dtype.kind not in "iuf" or self.logs.ndim not in (1, 2):
            raise ValueError(
                "LogLikelihood takes K numbers, or a T×K table (a missing reading is a row of NaN)"
            )
        checks.likelihoods("logs", self.logs, in_logs=True)
        if self.logs.ndim == 1:  # A filter may keep a reading, so it must not change.
            self.logs = np.where(np.isnan(self.logs), 0.0, self.logs.astype(np.float64))

    def likelihood(self, states: States) -> Floats:
        chances: Floats = np.exp(self.logs[states])
        return chances


def scaled_likelihoods(logs: Floats) -> tuple[Floats, Floats]:
    """Each row's likelihoods over its greatest, and the log of that. None is lost to underflow."""
    peaks, scaled = np.empty(len(logs)), np.empty_like(logs)
    below_peaks(logs, peaks, scaled)
    return np.multiply(np.exp(scaled, out=scaled), logs > -np.inf, out=scaled), peaks


class Labelled:
    """A reading that depends on a state's label alone: weights[labels[state]].

    An array of labels is shared and not copied, so that a reading stays small.
    """

    def __init__(self, labels: ArrayLike, weights: ArrayLike) -> None:
        self.labels, self.weights = np.asarray(labels), checks.numbers("weights", weights, 1)
        if self.labels.ndim != 1 or self.labels.dtype.kind not in "iu":
            raise ValueError("labels must be a list of whole numbers")

    def likelihood(self, states: States) -> Floats:
        chances = np.empty(len(states))
        if not _by_label(states, self.labels, self.weights, chances):
            raise ValueError("x: Labelled needs a label for each state and a weight for each label")
        return chances


class Excluded:
    """The news that the state is none of these, given as numbers or as K booleans."""

    def __init__(self, states: ArrayLike) -> None:
        if np.asarray(states).dtype == np.bool_ and np.ndim(states) == 1:
            states = np.flatnonzero(states)
        self.states = np.sort(checks.indices("excluded states", states, MAX_STATES))

    def likelihood(self, states: States) -> Floats:
        chances = np.ones(len(states))
        if len(self.states):
            _rule_out(states, self.states, chances)
        return chances


@inner_loop
def _by_label(states: States, labels: Ints, weights: Floats, chances: Floats) -> bool:
    for i in range(len(states)):
        if states[i] >= len(labels) or np.uint64(labels[states[i]]) >= np.uint64(len(weights)):
            return False
        chances[i] = weights[np.uint64(labels[states[i]])]
    return True


@inner_loop
def _rule_out(states: States, excluded: States, chances: Floats) -> None:
    for i in range(len(states)):
        if excluded[0] <= states[i] <= excluded[-1] and place_of(states[i], excluded) >= 0:
            chances[i] = 0
