"""What every filter offers."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from filters.arrays import Floats, Ints, States
from filters.diagnostics import effective_sample_size
from filters.errors import ImpossibleEvidence, LostTrack
from filters.kernels.random_bits import first_key, uniforms
from filters.model.checks import fits_in_memory, whole_number
from filters.model.evidence import Reading
from filters.model.hmm import HMM, check_is_hmm
from filters.model.moves import Patch
from filters.model.sequences import Patches, Readings, Sequence

MAX_PARTICLES = 10_000_000
Seed = int | np.random.Generator | np.random.SeedSequence | None


@dataclass(frozen=True, eq=False)
class Particles:
    """A snapshot of a filter's samples, for drawing. The weights sum to 1.

    parents: the state that each came from. Set straight after `predict`.
    ancestors: the index of each in the cloud before. Set straight after resampling or rejection.
    origins: where each, or its parent, stood before the last flow. Only `flow` sets it.
    """

    states: Ints
    weights: Floats
    parents: Ints | None = None
    ancestors: Ints | None = None
    origins: Ints | None = None

    @property
    def ess(self) -> float:
        """The effective sample size, 1 / Σ w²."""
        return effective_sample_size(self.weights)


@dataclass(frozen=True, eq=False)
class Run:
    """predicted[t] is the belief before xs[t], and filtered[t] the belief after it. Both T×K."""

    predicted: Floats
    filtered: Floats
    log_evidence: float | None


class Filter(ABC):
    """A belief about the hidden state, which starts as P(S_1)."""

    def __init__(self, hmm: HMM, n: int | None = None, seed: Seed = None) -> None:
        check_is_hmm(hmm)
        self.hmm = hmm
        self.n = None if n is None else whole_number("n", n, 1, MAX_PARTICLES)
        self.lost = False
        self.recovered = False
        self._key = first_key(_as_number(seed))
        self._log_evidence = 0.0

    @abstractmethod
    def update(self, x: Reading) -> None:
        """Hear x_t. The belief becomes P(S_t | x_1..x_t)."""

    @abstractmethod
    def predict(self, patch: Patch | None = None) -> None:
        """Let the state move. The belief becomes P(S_{t+1} | x_1..x_t)."""

    @abstractmethod
    def belief(self) -> Floats:
        """K probabilities, the caller's own copy."""

    @property
    def log_evidence(self) -> float | None:
        """The estimate of log P(x_1..x_t), or None where the method has none."""
        return -np.inf if self.lost else self._log_evidence

    @property
    def live(self) -> int:
        """How many particles the filter holds, or K if it keeps every state."""
        return self.hmm.size

    def particles(self) -> Particles | None:
        """The samples behind the belief, where the method has any."""
        return None

    def support(self) -> tuple[States, Floats]:
        """The states that the belief allows, each once, and their probabilities."""
        # Counting into K cells beats sorting the particles, unless they are few.
        cloud = None if self.lost or 16 * self.live >= self.hmm.size else self.particles()
        if cloud is None:
            belief = self.belief()
            states = np.flatnonzero(belief)
            return states.astype(np.uint32), belief[states]
        states, groups = np.unique(cloud.states, return_inverse=True)
        shares = np.bincount(groups, cloud.weights).astype(np.float64)
        return states[shares > 0].astype(np.uint32), shares[shares > 0]

    def copy(self) -> Self:
        """An independent twin, random state included. Methods that write in place extend this."""
        return copy.copy(self)

    def run(self, xs: Readings, patches: Patches = None) -> Run:
        """Update on each reading in turn. patches[t] belongs to the move that follows xs[t]."""
        readings, patched = self._checked(xs, patches)
        predicted, filtered = self._blank_beliefs(len(readings))
        for t, x in enumerate(readings):
            try:
                if t:
                    self.predict(patched.get(t - 1))
                predicted[t] = self.belief()
                self.update(x)
                filtered[t] = self.belief()
            except (ImpossibleEvidence, LostTrack) as error:
                raise error.at(t) from None
        return Run(predicted, filtered, self.log_evidence)

    def _checked(self, xs: Readings, patches: Patches) -> tuple[Collection[Any], dict[int, Patch]]:
        sequence = Sequence(self.hmm, xs, patches)  # Refuses a malformed reading before any work.
        return sequence, sequence.patches

    def _blank_beliefs(self, steps: int) -> tuple[Floats, Floats]:
        shape = (steps, self.hmm.size)
        fits_in_memory(f"keeping {steps:,} beliefs of {shape[1]:,} states", 16 * steps * shape[1])
        return np.empty(shape), np.empty(shape)

    def _next_key(self) -> int:
        self._key += 1
        return self._key

    def _random(self, count: int) -> Floats:
        return uniforms(self._next_key(), count)


def _as_number(seed: Seed) -> int | None:
    if isinstance(seed, np.random.Generator | np.random.SeedSequence | np.random.RandomState):
        return int(np.random.default_rng(seed).integers(2**62))
    return None if seed is None else whole_number("seed", seed, 0)
