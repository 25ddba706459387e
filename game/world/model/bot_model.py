"""One bot in one room as a hidden Markov model.

A state is mode × cells + cell, which nothing outside this folder needs to know.
The truth is drawn from the same tables that the filters are given, so the odds are honest.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from filters import HMM, Evidence, Patch
from filters.arrays import Floats, Ints, States
from game.world.model.bots import find_bot
from game.world.model.motion import Motion
from game.world.model.sensors import SENSORS, Ear, Signals, Vantage, check_noise, draw
from game.world.rooms.paths import distances
from game.world.rooms.room import Mask, Room


class BotModel:
    """`start` marks the cells where the bot may begin, all equally likely, in any mode."""

    def __init__(
        self, room: Room, bot: str, start: Mask, bands: tuple[int, ...], noise: float = 1.0
    ) -> None:
        check_noise(noise)
        self.room, self.bot, self.start, self.bands = room, find_bot(bot), start, bands
        self.size = self.bot.modes * room.size
        """K, the number of states."""
        self.motion = Motion(room, self.bot)
        self.sensors = [sensor(room, bands, noise) for sensor in SENSORS]
        self.ear = Ear(room, bands, noise)

    @cached_property
    def hmm(self) -> HMM:
        """For filters. It takes its readings as `evidence`, not as symbols."""
        modes = self.bot.modes
        start = np.tile(self.start.ravel(), modes) / (modes * np.count_nonzero(self.start))
        labels = np.zeros(len(start), np.uint32)
        return HMM(start, self.motion.moves, [[1.0]], labels, self._positions)

    def cells(self, states: ArrayLike) -> Ints:
        """Where each state is."""
        return self.motion.cells(np.asarray(states))

    def states(self, cells: ArrayLike) -> States:
        """Every state in these cells."""
        firsts = self.room.size * np.arange(self.bot.modes)
        return np.add.outer(firsts, cells).ravel().astype(np.uint32)

    def grid(self, belief: Floats) -> Floats:
        """A belief over states as one over cells, rows × cols."""
        return np.asarray(belief.reshape(-1, *self.room.shape).sum(0))

    def bands_at(self, ear: int, states: ArrayLike) -> Ints:
        """The true band of each state, as a perfect ear would hear it."""
        return self.ear.true_values(self.cells(states), Vantage(ear))

    def appear(self, rng: np.random.Generator) -> int:
        """Draw a first state."""
        cell = int(rng.choice(np.flatnonzero(self.start)))
        return int(rng.integers(self.bot.modes)) * self.room.size + cell

    def move(self, state: int, rng: np.random.Generator, patch: Patch | None = None) -> int:
        """Draw the next state."""
        states, probabilities = self.motion.moves.successors(state, patch)
        return int(states[draw(probabilities, rng.random())])

    def sense(self, state: int, rng: np.random.Generator, vantage: Vantage) -> Signals:
        """Draw a reading."""
        # As many draws whatever happens, so that one choice of the player's shifts no later noise.
        voice, *lucks = rng.random(1 + len(self.sensors))
        mode, cell = divmod(state, self.room.size)
        if voice < self.bot.silence[mode]:
            return Signals()
        drawn = zip(self.sensors, lucks, strict=True)
        return Signals(**{each.signal: each.draw(cell, vantage, luck) for each, luck in drawn})

    def evidence(self, reading: Signals, vantage: Vantage) -> tuple[Evidence, ...]:
        """A reading, as a filter's `update` takes it."""
        return (_Sensed(self, reading, vantage),)

    def likelihood(self, reading: Signals, vantage: Vantage, states: States) -> Floats:
        """P(reading | state): the product over the sensors that gave a signal."""
        cells, silence = self.cells(states), np.array(self.bot.silence)
        chances, *others = [
            sensor.weigh(signal, cells, vantage)
            for sensor in self.sensors
            if (signal := getattr(reading, sensor.signal)) is not None
        ] or [np.ones(len(states))]
        if silence.any():
            others.append((silence if reading.silent else 1 - silence)[states // self.room.size])
        for factor in others:
            chances *= factor
        return chances

    def patch(self, footstep: int | None) -> Patch | None:
        """How a footstep, if there was one, changes the bot's next move."""
        if footstep is None or self.bot.reaction is None:
            return None
        stirred = self.states(distances(self.room, footstep).within(self.bot.reaction.radius))
        return Patch(stirred, *self.motion.rows(stirred, footstep))

    def _positions(self) -> Floats:
        return np.tile(
            np.indices(self.room.shape, np.float64).reshape(2, -1).T, (self.bot.modes, 1)
        )


@dataclass(frozen=True, eq=False)
class _Sensed:
    model: BotModel
    reading: Signals
    vantage: Vantage

    def likelihood(self, states: States) -> Floats:
        return self.model.likelihood(self.reading, self.vantage, states)
