"""Readings beyond a fixed alphabet: small immutable values that can weigh any state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np

from filters.arrays import Floats, Ints, States
from filters.compiled import hot


class Evidence(Protocol):
    def likelihood(self, states: States) -> Floats:
        """P(this reading | state) for each of `states`, as a new array."""


# What `update` takes: a symbol, nothing, one piece of evidence, or several at once.
Reading: TypeAlias = int | np.integer[Any] | Evidence | Sequence[Evidence] | None


@dataclass(frozen=True, eq=False)
class Labelled:
    """A reading that depends on a state's label alone: weights[labels[state]]."""

    labels: Ints
    weights: Floats

    def likelihood(self, states: States) -> Floats:
        chances = np.empty(len(states))
        if not _by_label(states, np.asarray(self.labels), np.asarray(self.weights), chances):
            raise ValueError(
                "x: Labelled needs a label for each state, and a weight for each label"
            )
        return chances


@dataclass(frozen=True, eq=False)
class Excluded:
    """The news that the state is none of these few."""

    states: Ints | Sequence[int]

    def likelihood(self, states: States) -> Floats:
        chances = np.ones(len(states))
        _rule_out(states, np.asarray(self.states, np.uint32), chances)
        return chances


@hot
def _by_label(states: States, labels: Ints, weights: Floats, chances: Floats) -> bool:
    for i in range(len(states)):
        if states[i] >= len(labels) or np.uint64(labels[states[i]]) >= np.uint64(len(weights)):
            return False
        chances[i] = weights[np.uint64(labels[states[i]])]
    return True


@hot
def _rule_out(states: States, excluded: States, chances: Floats) -> None:
    for state in excluded:
        for i in range(len(states)):
            chances[i] = 0.0 if states[i] == state else chances[i]
