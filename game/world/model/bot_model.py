"""One bot in one room as a hidden Markov model.

A state is mode × cells + cell, which nothing outside this folder needs to know.
The truth is drawn from the same tables that the filters are given, so the odds are honest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import imul

import numpy as np
from numpy.typing import ArrayLike

from filters import HMM, Evidence, Patch
from filters.arrays import Floats, Ints, States
from game.world.model.bots import find_bot
from game.world.model.motion import Motion
from game.world.model.sensors import SENSORS, Ear, Sensor, Signals, Vantage, check_noise, draw
from game.world.rooms.paths import distances
from game.world.rooms.room import Mask, Room

_PATCHES_KEPT = 64


class BotModel:
    """`start` marks the cells where the bot may begin, all equally likely, in any mode."""

    def __init__(
        self,
        room: Room,
        bot: str,
        start: Mask,
        bands: tuple[int, ...],
        noise: float = 1.0,
        sensors: Sequence[type[Sensor]] = SENSORS,
    ) -> None:
        check_noise(noise)
        self.room, self.bot, self.start, self.bands = room, find_bot(bot), start, bands
        self.size = self.bot.modes * room.size
        """K, the number of states."""
        self.motion = Motion(room, self.bot)
        self.sensors = [sensor(room, bands, noise) for sensor in sensors]
        self.ear = Ear(room, bands, noise)
        self._patches: dict[int, Patch] = {}

    @cached_property
    def hmm(self) -> HMM:
        """For filters. It takes its readings as `evidence`, not as symbols."""
        modes = self.bot.modes
        start = np.tile(self.start.ravel(), modes) / (modes * np.count_nonzero(self.start))
        return HMM(start, self.motion.moves, positions=self._positions)

    def cells(self, states: ArrayLike) -> Ints:
        """Where each state is."""
        return self.motion.cells(np.asarray(states))

    def states(self, cells: ArrayLike) -> States:
        """Every state in these cells."""
        firsts = self.room.size * np.arange(self.bot.modes)
        return np.add.outer(firsts, cells).ravel().astype(np.uint32)

    def grid(self, belief: Floats) -> Floats:
        """A belief over states as one over cells, rows × cols. It may be a view."""
        modes = belief.reshape(-1, *self.room.shape)
        return np.asarray(modes[0] if len(modes) == 1 else modes.sum(0))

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
        silent = voice < self.bot.silence[mode]
        source = cell
        if vantage.speaker is not None and 1 - voice <= self.bot.thrown_voice:
            source = vantage.speaker
        signals = {
            sensor.signal: sensor.draw(source if sensor.by_voice else cell, vantage, luck)
            for sensor, luck in zip(self.sensors, lucks, strict=True)
            if not (silent and sensor.by_voice)
        }
        goal = self.bot.goal if state in self.goals(vantage) else None
        return Signals(**signals, escaped=goal == "exit", robbed=goal == "hunter")

    def goals(self, vantage: Vantage) -> list[int]:
        """The states in which the bot has got where it was going."""
        if self.bot.goal == "exit":
            return [mode * self.room.size + exit for mode, exit in enumerate(self.room.exits)]
        return self.states([vantage.ear]).tolist() if self.bot.goal else []

    def evidence(self, reading: Signals, vantage: Vantage) -> tuple[Evidence, ...]:
        """A reading, as a filter's `update` takes it."""
        return (_Sensed(self, reading, vantage),)

    def likelihood(self, reading: Signals, vantage: Vantage, states: States) -> Floats:
        """P(reading | state): the product over the sensors that gave a signal."""
        bot, cells = self.bot, self.cells(states)

        def weigh(cells: ArrayLike, by_voice: bool) -> list[Floats]:
            return [
                sensor.weigh(signal, cells, vantage)
                for sensor in self.sensors
                if sensor.by_voice == by_voice
                and (signal := getattr(reading, sensor.signal)) is not None
            ]

        chances = reduce(imul, weigh(cells, by_voice=True) or [np.ones(len(cells))])
        if bot.thrown_voice and vantage.speaker is not None:
            from_speaker = np.prod(weigh([vantage.speaker], by_voice=True))
            chances += bot.thrown_voice * (from_speaker - chances)
        if any(bot.silence):
            silence = np.take(bot.silence, states // self.room.size)
            chances *= silence if reading.silent else 1 - silence
        if goals := self.goals(vantage):
            chances *= np.equal.outer(goals, states).any(0) == (reading.escaped or reading.robbed)
        return reduce(imul, weigh(cells, by_voice=False), chances)

    def can_give(self, reading: Signals, vantage: Vantage) -> bool:
        """Whether each signal is one that its sensor has, as a stored reading must be."""
        tables = ((getattr(reading, each.signal), each.table(vantage)) for each in self.sensors)
        return all(x is None or (t is not None and 0 <= x < len(t)) for x, t in tables)

    def stir(self, footstep: int | None, listener: int | None = None) -> int | None:
        """Of a beat's footstep and its listening hunter, the one that this bot reacts to."""
        if (reaction := self.bot.reaction) is None:
            return None
        return footstep if reaction.to == "footstep" else listener

    def patch(self, footstep: int | None, listener: int | None = None) -> Patch | None:
        """How a footstep or a listening hunter, if there is one, changes the bot's next move."""
        reaction, stir = self.bot.reaction, self.stir(footstep, listener)
        if reaction is None or stir is None:
            return None
        if (patch := self._patches.get(stir)) is None:
            if len(self._patches) >= _PATCHES_KEPT:
                self._patches.clear()
            stirred = self.states(distances(self.room, stir).within(reaction.radius))
            patch = self._patches[stir] = Patch(stirred, *self.motion.rows(stirred, stir))
        return patch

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
