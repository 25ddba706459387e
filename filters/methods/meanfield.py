"""Mean-field inference over the recent trajectory.

It fits Q(s_1..s_t) = Π q_t(s_t) by coordinate ascent on the bound E_Q[log P(s, x)] + H(Q):

q_t(s)  ∝  P(x_t | s) · exp(E[log P(s | s_{t-1})] + E[log P(s_{t+1} | s)])

One impossible move would make the bound −∞ for nearly every Q. So the model that it fits has
each transition probability raised to at least FLOOR, and the bound is on that model's evidence.
Once the window slides, that model starts from the prediction made for its oldest step.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import log

import numpy as np
from numpy.typing import NDArray

from filters.arrays import TINY, Floats
from filters.errors import ImpossibleEvidence
from filters.kernels.rows import Table, pull, push
from filters.methods.base import Filter
from filters.model.checks import whole_number, window_and_sweeps
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Moves, Patch

FLOOR = 1e-6
SETTLED = 1e-6  # A sweep that raises the bound by less is the last.


@dataclass(frozen=True, eq=False)
class Step:
    """One time step of the window. Its factor lives on `states`: those it can truly be in."""

    states: NDArray[np.intp]
    log_prior: Floats  # The prediction for this step, which counts once it is the oldest.
    log_likelihood: Floats
    gains: Table  # log(P(s | s_before) / FLOOR), which is sparse. The oldest's is unused.
    factor: Floats  # All K probabilities.


class MeanField(Filter):
    """window: how many recent steps are fitted. sweeps: the most passes for each reading."""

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
        self.window, self.sweeps = window_and_sweeps(window, sweeps, 48 * hmm.size)
        self.bounds: list[float] = []
        self._plain_gains = _gains(hmm.moves)
        self._steps: tuple[Step, ...] = (_new_step(hmm.start > 0, hmm.start, self._plain_gains),)

    @property
    def factors(self) -> list[Floats]:
        """q_t for each step of the window, oldest first."""
        return [step.factor.copy() for step in self._steps]

    @property
    def log_evidence(self) -> None:
        return None

    def belief(self) -> Floats:
        return self._steps[-1].factor.copy()

    def predict(self, patch: Patch | None = None) -> None:
        last, moves = self._steps[-1], self.hmm.moves.patched(patch)
        possible = np.zeros(self.hmm.size)
        possible[last.states] = 1
        gains = self._plain_gains if patch is None else _gains(moves)
        step = _new_step(_times(possible, moves.table) > 0, _times(last.factor, moves.table), gains)
        self._steps = (*self._steps, step)[-self.window :]

    def update(self, x: Reading) -> None:
        if x is None:
            return
        *earlier, last = self._steps
        log_chances = self.hmm.log_likelihood(x)[last.states]
        if not (fits := log_chances > -np.inf).any():
            raise ImpossibleEvidence
        states, log_chances = last.states[fits], log_chances[fits]
        factor = self._softmax(states, np.log(last.factor[states] + TINY) + log_chances)
        log_likelihood = last.log_likelihood[fits] + log_chances
        self._steps = (
            *earlier,
            Step(states, last.log_prior[fits], log_likelihood, last.gains, factor),
        )
        self.bounds = [self.bound()]
        for _ in range(self.sweeps):
            for t in range(len(self._steps)):
                self.refit(t)
            self.bounds.append(self.bound())
            if self.bounds[-1] - self.bounds[-2] < SETTLED:
                break

    def refit(self, t: int) -> None:
        """Make q_t the best it can be, given the other factors."""
        whole_number("t", t, 0, len(self._steps) - 1)
        steps, step, scores = self._steps, self._steps[t], self._scores_from_the_past(t)
        if t + 1 < len(steps):
            pull(steps[t + 1].gains, steps[t + 1].factor, onward := np.empty(self.hmm.size))
            scores += onward[step.states]
        fitted = replace(step, factor=self._softmax(step.states, scores))
        self._steps = (*steps[:t], fitted, *steps[t + 1 :])

    def bound(self) -> float:
        """The lower bound on the log evidence of the window, under the floored model."""
        total = 0.0
        for t, step in enumerate(self._steps):
            q = step.factor[step.states]
            total += float(q @ (self._scores_from_the_past(t) - np.log(q + TINY)))
        return total

    def _scores_from_the_past(self, t: int) -> Floats:
        """log P(x_t | s) + E[log P(s | s_{t-1})], for each possible s."""
        step = self._steps[t]
        if t == 0:
            return step.log_likelihood + step.log_prior
        gained = _times(self._steps[t - 1].factor, step.gains)[step.states]
        return step.log_likelihood + log(FLOOR) + gained

    def _softmax(self, states: NDArray[np.intp], scores: Floats) -> Floats:
        weights, factor = np.exp(scores - scores.max()), np.zeros(self.hmm.size)
        factor[states] = weights / weights.sum()
        return factor


def _new_step(possible: NDArray[np.bool_], prior: Floats, gains: Table) -> Step:
    states = np.flatnonzero(possible)
    return Step(states, np.log(prior[states] + TINY), np.zeros(len(states)), gains, prior)


def _gains(moves: Moves) -> Table:
    kinds, starts, offsets, probabilities = moves.table
    return kinds, starts, offsets, np.log(np.maximum(probabilities / FLOOR, 1))


def _times(vector: Floats, table: Table) -> Floats:
    push(vector, table, product := np.empty(len(vector)))
    return product
