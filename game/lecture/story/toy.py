"""Models that are small enough to work by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import filters
from filters.arrays import Floats
from game.lecture.story import names
from game.world.episode import simulate
from game.world.rooms.room import Room

SIDE = 3


@dataclass(frozen=True, eq=False)
class Toy:
    """A hidden Markov model with names, and the readings that were heard."""

    states: Sequence[str]
    readings: Sequence[str]
    start: Floats
    transition: Floats
    emission: Floats
    heard: Sequence[int]
    columns: int = 1
    """Of the grid in which its states are drawn."""

    @cached_property
    def hmm(self) -> filters.HMM:
        return filters.HMM(self.start, self.transition, self.emission)

    @cached_property
    def run(self) -> filters.Run:
        """Exact, and one beat past the last reading."""
        return filters.run("exact", self.hmm, [*self.heard, None])

    def reading(self, t: int) -> str:
        return self.readings[self.heard[t]]

    def likelihood(self, t: int) -> Floats:
        return self.emission[:, self.heard[t]]


def small_room(bands: Sequence[str]) -> Toy:
    """The lecture's bot in a 3×3 room. The ear is in the corner, so each band has three cells."""
    room = Room(np.ones((SIDE, SIDE), bool))
    distances = np.add.outer(range(SIDE), range(SIDE)).ravel()
    confusion = np.array([[0.7, 0.2, 0.1], [0.2, 0.6, 0.2], [0.1, 0.2, 0.7]])
    return Toy(
        [names.cell(room, cell) for cell in range(room.size)],
        bands[:3],
        np.full(room.size, 1 / room.size),
        simulate(room, 1).hmm.moves.matrix().toarray(),
        confusion[distances.clip(1, 3) - 1],
        heard=(0, 1),
        columns=SIDE,
    )
