"""Gibbs sampling over the recent trajectory.

Each of n chains holds a possible path. A sweep redraws one time step at a time, given the rest:

P(s_t | everything else)  ∝  P(s_t | s_{t-1}) · P(x_t | s_t) · P(s_{t+1} | s_t)

    weights = transition[path[t - 1]] * likelihood[t] * transition[:, path[t + 1]]
    path[t] = rng.choice(K, p=weights / weights.sum())

A step that slides out of the window is frozen, and anchors the next one.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from filters.arrays import TINY, Floats, Ints, States
from filters.errors import ImpossibleEvidence
from filters.kernels.gibbs import redraw_chains, weigh_options
from filters.kernels.rows import Table
from filters.methods.offline.viterbi import viterbi
from filters.methods.resampling import multinomial
from filters.methods.sampler import Sampler
from filters.model.checks import whole_number, window_and_sweeps
from filters.model.evidence import Labelled, Reading
from filters.model.hmm import HMM
from filters.model.moves import Moves, Patch


@dataclass(frozen=True, eq=False)
class Step:
    """One time step: the move into it (None at the start), and P(its readings | state)."""

    patch: Patch | None
    arrival: Moves | None
    likelihood: Floats

    @cached_property
    def arrival_reversed(self) -> Table:
        assert self.arrival is not None
        matrix, states = self.arrival.matrix().T.tocsr(), np.arange(self.arrival.size)
        offsets = matrix.indices - states.repeat(np.diff(matrix.indptr))
        return (
            states.astype(np.uint32),
            matrix.indptr.astype(np.uint32),
            offsets.astype(np.int32),
            matrix.data,
        )


class Gibbs(Sampler):
    """window: how many recent steps are redrawn. sweeps: passes over them for each reading."""

    def __init__(
        self,
        hmm: HMM,
        n: int | None = None,
        seed: int | None = None,
        *,
        window: int = 8,
        sweeps: int = 8,
    ) -> None:
        super().__init__(hmm, n, seed)
        self.window, self.sweeps = window_and_sweeps(window, sweeps, 8 * self.n + 24 * hmm.size)
        self._steps: tuple[Step, ...] = (Step(None, None, np.ones(hmm.size)),)
        # The chains' states before the newest: the anchor, once there is one, then the window.
        self._past = np.empty((0, self.n), np.uint32)

    @property
    def paths(self) -> Ints:
        """Each chain's states in the window, oldest first: steps × n."""
        return self._chains()[-len(self._steps) :].astype(np.int64)

    @property
    def log_evidence(self) -> float | None:
        return -np.inf if self.lost else None

    def predict(self, patch: Patch | None = None) -> None:
        if self.lost:
            return
        step = Step(patch, self.hmm.moves.patched(patch), np.ones(self.hmm.size))
        self._past = self._chains()[-self.window :]
        self._steps = (*self._steps, step)[-self.window :]
        super().predict(patch)

    def update(self, x: Reading) -> None:
        if self.lost or x is None:
            return
        *earlier, last = self._steps
        self.hmm.weigh(x, self.hmm.states, likelihood := np.empty(self.hmm.size))
        heard = replace(last, likelihood=last.likelihood * likelihood)
        self._steps, self._phase = (*earlier, heard), "redrawn"
        self.redraw(len(earlier))
        self._replace_impossible_paths()
        for _ in range(0 if self.lost else self.sweeps):
            for t in range(len(self._steps)):
                self.redraw(t)

    def redraw(self, t: int) -> None:
        """Redraw step t of the window, in every chain."""
        step, states = self._step(t), self._row(t)
        if step.arrival is not None or len(self._steps) > 1:
            redraw_chains(*self._neighbourhood(t), self._next_key(), states)
        elif (joint := self.hmm.start * step.likelihood).sum() >= TINY:
            states[:] = multinomial(joint, self.n, self._random)

    def conditional(self, t: int, chain: int) -> tuple[Ints, Floats]:
        """The states that `redraw(t)` could give this chain, and their probabilities."""
        states: Ints
        whole_number("chain", chain, 0, self.n - 1)
        if self._step(t).arrival is None and len(self._steps) == 1:
            states, weights = self.hmm.states, self.hmm.start * self._steps[t].likelihood
        else:
            origins, options, likelihood, goals, onward = self._neighbourhood(t)
            (kinds, starts, offsets, _), origin = options, int(origins[chain])
            states = origin + offsets[starts[kinds[origin]] : starts[int(kinds[origin]) + 1]]
            weights = np.empty(len(states))
            weigh_options(chain, origins, options, likelihood, goals, onward, weights)
            weights = np.diff(weights, prepend=0)
        return states[weights > 0].astype(np.int64), weights[weights > 0] / weights.sum()

    def _step(self, t: int) -> Step:
        return self._steps[whole_number("t", t, 0, len(self._steps) - 1)]

    def _chains(self) -> States:
        return np.vstack([self._past, self._states])

    def _row(self, t: int) -> States:
        """The chains' states at step t of the window, as a view. Step −1 is the anchor."""
        back = len(self._steps) - 1 - t
        return self._past[-back] if back else self._states

    def _neighbourhood(self, t: int) -> tuple[States, Table, Floats, States, Table]:
        """Step t may be any option in its origin's row, weighed, that leads on to its goal."""
        step, no_goals = self._steps[t], np.empty(0, np.uint32)
        if step.arrival is None:  # The very first step has no origin, so look back from the next.
            back = self._steps[1].arrival_reversed
            return self._row(1), back, self.hmm.start * step.likelihood, no_goals, back
        options = step.arrival.table
        if t == len(self._steps) - 1:
            return self._row(t - 1), options, step.likelihood, no_goals, options
        onward = cast(Moves, self._steps[t + 1].arrival).table
        return self._row(t - 1), options, step.likelihood, self._row(t + 1), onward

    def _replace_impossible_paths(self) -> None:
        """A chain that can't explain the reading copies one that can, or the best path there is."""
        possible = self._steps[-1].likelihood[self._states] > 0
        if possible.all():
            return
        chains = self._chains()
        if possible.any():
            donors = multinomial(possible.astype(float), self.n - possible.sum(), self._random)
            chains[:, ~possible] = chains[:, donors]
        else:
            try:
                chains[:] = self._best_path(chains[0])[:, None]
            except ImpossibleEvidence:
                self.lost = True
        self._past, self._states = chains[:-1], chains[-1]

    def _best_path(self, oldest: States) -> Ints:
        xs = [Labelled(self.hmm.states, step.likelihood) for step in self._steps]
        patches = [step.patch for step in self._steps]
        if self._steps[0].arrival is None:
            return viterbi(self.hmm, xs, patches[1:])[0]
        anchors = np.bincount(oldest, minlength=self.hmm.size) / self.n
        return viterbi(self.hmm.starting_at(anchors), [None, *xs], patches)[0]
