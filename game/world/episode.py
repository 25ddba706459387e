"""A bot's walk with no hunter, heard from a fixed ear: evidence on which to compare filters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from filters import HMM, Evidence
from game.world.model import Model
from game.world.paths import main_floor, middle
from game.world.room import Room
from game.world.seeds import stream
from game.world.sensors import Reading, bands_for


@dataclass(frozen=True, eq=False)
class Episode:
    """readings[t] came from states[t], and states[0] from the model's start."""

    model: Model
    ear: int
    states: list[int]
    readings: list[Reading]

    @property
    def hmm(self) -> HMM:
        return self.model.hmm

    @property
    def cells(self) -> list[int]:
        return [state % self.model.room.size for state in self.states]

    @cached_property
    def evidence(self) -> list[tuple[Evidence, ...]]:
        """The readings as `xs` for `filters.run`, or one by one for `update`."""
        return [self.model.evidence(reading, self.ear) for reading in self.readings]


def simulate(
    room: Room,
    steps: int,
    *,
    seed: int = 0,
    bot: str = "wanderer",
    noise: float = 1.0,
    known_start: bool = False,
    ear: int | None = None,
) -> Episode:
    """The ear listens, from the middle unless given. With no footsteps, a shy bot just wanders."""
    start = floor = main_floor(room)
    ear = middle(floor) if ear is None else ear
    walk, hiss = stream(seed, "walk"), stream(seed, "noise")
    if known_start:
        cell = walk.choice(np.flatnonzero(floor))
        start = np.zeros_like(floor)
        start.flat[cell] = True
    model = Model(room, bot, start, bands_for(room), noise)
    states = [model.appear(walk)]
    while len(states) < steps:
        states.append(model.move(states[-1], walk))
    states = states[:steps]
    return Episode(model, ear, states, [model.sense(state, hiss, ear) for state in states])
