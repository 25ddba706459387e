"""What a thinned cloud has been through, so that it can be rebuilt with nothing thinned away."""

import copy
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from filters.kernels.search import mark_reachable
from filters.kernels.spreading import Cloud, lay_out
from filters.methods.particle.crowded import Crowded
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Move

# A history holds at least this many updates and predictions, and at most twice as many.
CALLS = 512


class Chapter(NamedTuple):
    """A belief, the log evidence that came before it, and the calls since."""

    opening: Callable[[], Crowded]
    log_evidence: float
    calls: list[Reading | Move]


class History:
    """It opens on a belief from which nothing was thinned, and a replay from there is exact.

    Once that has dropped out, a replay opens on a thinned cloud, with a share `doubt` of the mass
    spread evenly in place of what was lost.
    """

    def __init__(self, opening: Callable[[], Crowded], log_evidence: float, doubt: float) -> None:
        self._chapters, self._doubt = [Chapter(opening, log_evidence, [])], doubt

    @classmethod
    def from_cloud(cls, hmm: HMM, cloud: Cloud, log_evidence: float, doubt: float) -> Self:
        return cls(partial(as_vector, hmm, cloud), log_evidence, doubt)

    def add(self, call: Reading | Move, hmm: HMM, cloud: Cloud, log_evidence: float) -> None:
        """Note a call, and the cloud and log evidence after it."""
        newest = self._chapters[-1]
        newest.calls.append(call)
        if len(newest.calls) == CALLS:
            opening = partial(as_vector, hmm, cloud, self._doubt)
            self._chapters = [newest, Chapter(opening, log_evidence, [])]

    def replay(self) -> tuple[Crowded, float]:
        """The belief now, and the log evidence to add to its own."""
        rebuilt = self._chapters[0].opening()
        for chapter in self._chapters:
            rebuilt.replay(chapter.calls)
        return rebuilt, self._chapters[0].log_evidence

    def copy(self) -> Self:
        twin, newest = copy.copy(self), self._chapters[-1]
        twin._chapters = [*self._chapters[:-1], newest._replace(calls=newest.calls.copy())]
        return twin


def as_vector(hmm: HMM, cloud: Cloud, doubt: float = 0.0) -> Crowded:
    """The doubt goes to the states that can be reached, which leaves out walls and sealed rooms."""
    belief = np.zeros(hmm.size)
    lay_out(*cloud, belief)
    if doubt:
        reached = hmm.start > 0
        reached[cloud[0]] = True
        mark_reachable(hmm.moves.table, reached, np.empty(hmm.size, np.int32))
        belief *= 1 - doubt
        np.add(belief, doubt / np.count_nonzero(reached), out=belief, where=reached)
    return Crowded(hmm.starting_at(belief))
