"""A bot's walk with no hunter, heard from a fixed ear: evidence on which to compare filters."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from filters import HMM, Evidence
from game.world.architect import fit_out
from game.world.model.bot_model import BotModel
from game.world.model.bots import find_bot
from game.world.model.sensors import Signals, Vantage, bands_for
from game.world.rooms.paths import main_floor, middle
from game.world.rooms.room import Room
from game.world.seeds import stream


@dataclass(frozen=True, eq=False)
class Episode:
    """readings[t] came from states[t], and states[0] from the true model's start."""

    truth: BotModel
    """The model that the states and readings were drawn from."""
    ear: int
    states: list[int]
    readings: list[Signals]
    believed: BotModel | None = None

    def believing(self, model: BotModel) -> "Episode":
        """The same walk and readings, for filters that are told another model."""
        return replace(self, believed=model)

    @property
    def model(self) -> BotModel:
        """What filters are told: the truth, unless someone asked otherwise."""
        return self.believed or self.truth

    @property
    def hmm(self) -> HMM:
        return self.model.hmm

    @property
    def cells(self) -> list[int]:
        return list(self.truth.cells(self.states).tolist())

    @cached_property
    def evidence(self) -> list[tuple[Evidence, ...]]:
        """The readings as `xs` for `filters.run`, or one by one for `update`."""
        vantage = Vantage(self.ear, speaker=self.truth.room.speaker)
        return [self.model.evidence(reading, vantage) for reading in self.readings]


def simulate(
    room: Room,
    steps: int,
    *,
    seed: int = 0,
    bot: str = "wanderer",
    noise: float = 1.0,
    known_start: bool = False,
    ear: int | None = None,
    bands: tuple[int, ...] | None = None,
) -> Episode:
    """The ear listens, from the middle unless given. With no footsteps, no bot reacts."""
    start = floor = main_floor(room)
    room = fit_out(room, floor, [find_bot(bot)], seed)
    ear = middle(floor) if ear is None else ear
    walk, hiss = stream(seed, "walk"), stream(seed, "noise")
    if known_start:
        cell = walk.choice(np.flatnonzero(floor))
        start = np.zeros_like(floor)
        start.flat[cell] = True
    model = BotModel(room, bot, start, bands or bands_for(room), noise)
    states = [model.appear(walk)]
    while len(states) < steps:
        states.append(model.move(states[-1], walk))
    states = states[:steps]
    vantage = Vantage(ear, speaker=room.speaker)
    return Episode(model, ear, states, [model.sense(state, hiss, vantage) for state in states])
