"""The usual mistakes in a filter, and the beliefs that each would give with no sampling noise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from filters.arrays import Floats


class Mistake(NamedTuple):
    name: str
    advice: str


TRANSPOSED = Mistake(
    "transition transposed",
    "transition[i, j] is P(j | i): state i moves by row i, and a belief by belief @ transition",
)
NOT_NORMALISED = Mistake("not normalised", "divide by the sum after weighing")
WEIGHTS_KEPT = Mistake(
    "weights kept after resampling",
    "the copies now carry the evidence, so set every weight back to 1/n",
)
AHEAD = Mistake("a step off", "the belief runs ahead: move once in predict, and nowhere else")
BEHIND = Mistake("a step off", "the belief lags: each call must take effect before it returns")
DEAF = Mistake("readings ignored", "update must change the belief, and belief() use the weights")
FORGETFUL = Mistake("earlier readings forgotten", "multiply by the likelihood, don't replace")
NEVER_RESAMPLES = Mistake("never resamples", "a few particles end up with all of the weight")


@dataclass(frozen=True)
class Trial:
    """A start, then calls in order: a matrix is a `predict`, and a vector an `update`."""

    start: Floats
    calls: list[Floats]


@dataclass(frozen=True)
class Forward:
    """The forward algorithm. With the defaults it is exact, and each field is a way to break it."""

    transposed: bool = False
    moves: int = 1
    first_moves: int | None = None
    moves_around_update: tuple[int, int] = (0, 0)
    moves_when_shown: int = 0
    power: int = 1
    late_readings: bool = False
    forgets: bool = False
    shown_late: int = 0

    def beliefs(self, trial: Trial) -> Floats:
        """The belief at the start, and after each call."""
        belief, shown = trial.start, [trial.start]
        step, waiting = np.eye(len(belief)), np.ones(len(belief))
        moves = self.moves if self.first_moves is None else self.first_moves

        def move(belief: Floats, times: int) -> Floats:
            return np.asarray(belief @ np.linalg.matrix_power(step, times))

        for call in trial.calls:
            if call.ndim == 2:
                step = call.T if self.transposed else call
                belief, moves = move(belief, moves), self.moves
            else:
                likelihood, waiting = waiting if self.late_readings else call, call
                before, after = self.moves_around_update
                prior = 1 if self.forgets else move(belief, before)
                belief = move(prior * likelihood**self.power, after)
            belief = belief / belief.sum()
            shown.append(move(belief, self.moves_when_shown))
        return np.array([trial.start] * self.shown_late + shown)[: len(shown)]


EXACT = Forward()
SUSPECTS = {
    Forward(transposed=True): TRANSPOSED,
    Forward(power=2): WEIGHTS_KEPT,
    Forward(moves=2): AHEAD,
    Forward(first_moves=2): AHEAD,
    Forward(moves_when_shown=1): AHEAD,
    Forward(moves_around_update=(1, 0)): AHEAD,
    Forward(moves_around_update=(0, 1)): AHEAD,
    Forward(moves=0): BEHIND,
    Forward(first_moves=0): BEHIND,
    Forward(moves=0, moves_around_update=(1, 0)): BEHIND,
    Forward(moves=0, moves_around_update=(0, 1)): BEHIND,
    Forward(late_readings=True): BEHIND,
    Forward(shown_late=1): BEHIND,
    Forward(shown_late=2): BEHIND,
    Forward(shown_late=3): BEHIND,
    Forward(power=0): DEAF,
    Forward(forgets=True): FORGETFUL,
}
