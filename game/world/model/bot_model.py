"""One bot in one room as a hidden Markov model.

The truth is drawn from the same tables that the filters are given, so the odds are honest.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from filters import HMM, Evidence, Excluded, Labelled, Patch
from filters.arrays import Floats, Ints, States
from game.world.model import sensors
from game.world.model.bots import STARTLE_RADIUS, Motion, find_bot
from game.world.model.sensors import BUSY, FLOOR, LISTENING, Heard, Signals
from game.world.rooms.paths import distances
from game.world.rooms.room import Mask, Room
from game.world.rounds.rules import Beat


class BotModel:
    """`start` marks the cells where the bot may begin, all equally likely, in any mode."""

    def __init__(
        self, room: Room, bot: str, start: Mask, bands: tuple[int, ...], noise: float = 1.0
    ) -> None:
        sensors.check_noise(noise)
        self.room, self.bot, self.start, self.bands = room, find_bot(bot), start, bands
        self.motion = Motion(room, self.bot)
        self.hearing = {
            listening: sensors.band_confusion(len(bands) + 1, sensors.error_rate(accuracy, noise))
            for listening, accuracy in ((True, LISTENING), (False, BUSY))
        }
        """P(band heard | true band), for an ear that is listening (True) and any other."""
        self._colours = max(room.colours, 1)
        self._sight = sensors.even_confusion(self._colours, sensors.error_rate(FLOOR, noise))
        self._band_at = np.searchsorted(bands, np.arange(bands[-1] + 1), side="right")

    @cached_property
    def hmm(self) -> HMM:
        """For filters. It takes its readings as `evidence`, not as symbols."""
        modes = self.bot.modes
        start = np.tile(self.start.ravel(), modes) / (modes * np.count_nonzero(self.start))
        labels = np.zeros(len(start), np.uint32)
        return HMM(start, self.motion.moves, [[1.0]], labels, self._positions)

    def cells(self, states: Ints) -> Ints:
        """Where each state is."""
        return states if self.bot.modes == 1 else states % self.room.size

    def states(self, cells: ArrayLike) -> States:
        """Every state in these cells."""
        firsts = self.room.size * np.arange(self.bot.modes)
        return np.add.outer(firsts, cells).ravel().astype(np.uint32)

    def grid(self, belief: Floats) -> Floats:
        """A belief over states as one over cells, rows × cols."""
        return np.asarray(belief.reshape(-1, *self.room.shape).sum(0))

    def bands_at(self, ear: int, states: ArrayLike) -> Ints:
        """The true band of each cell or state, as a perfect ear would hear it."""
        bands = distances(self.room, ear).look_up(self._band_at.astype(np.float64), states)
        return bands.astype(np.intp)

    def appear(self, rng: np.random.Generator) -> int:
        """Draw a first state."""
        cell = int(rng.choice(np.flatnonzero(self.start)))
        return int(rng.integers(self.bot.modes)) * self.room.size + cell

    def move(self, state: int, rng: np.random.Generator, patch: Patch | None = None) -> int:
        """Draw the next state."""
        states, probabilities = self.motion.moves.successors(state, patch)
        return int(states[_draw(probabilities, rng.random())])

    def sense(
        self,
        state: int,
        rng: np.random.Generator,
        ear: int,
        listening: bool = True,
        microphone: int | None = None,
    ) -> Signals:
        """Draw a reading."""
        # Four draws whatever happens, so that one choice of the player's shifts no later noise.
        voice, at_ear, at_microphone, flash = rng.random(4)
        mode, cell = divmod(state, self.room.size)
        if voice < self.bot.silence[mode]:
            return Signals()

        def hear(ear: int, listening: bool, luck: float) -> int:
            return _draw(self.hearing[listening][self.bands_at(ear, [cell])[0]], luck)

        tiles = self.room.tiles
        return Signals(
            hear(ear, listening, at_ear),
            None if microphone is None else hear(microphone, False, at_microphone),
            None if tiles is None else _draw(self._sight[tiles.flat[cell]], flash),
        )

    def evidence(
        self, reading: Signals, ear: int, listening: bool = True, microphone: int | None = None
    ) -> tuple[Evidence, ...]:
        """P(reading | state), as factors for a filter's `update`."""
        factors: list[Evidence] = []
        if reading.band is not None:
            factors.append(self._heard(ear, listening, reading.band))
        if microphone is not None and reading.microphone is not None:
            factors.append(self._heard(microphone, False, reading.microphone))
        silence = np.array(self.bot.silence)
        if silence.any() or reading.colour is not None:
            voice = silence if reading.silent else 1 - silence
            unseen = np.ones(self._colours)
            colour = unseen if reading.colour is None else self._sight[:, reading.colour]
            factors.append(Labelled(self._mode_and_colour, np.outer(voice, colour).ravel()))
        return tuple(factors)

    def patch(self, footstep: int | None) -> Patch | None:
        """How a footstep, if there was one, changes the bot's next move."""
        if footstep is None or not self.bot.shy:
            return None
        startled = self.states(distances(self.room, footstep).within(STARTLE_RADIUS))
        return Patch(startled, *self.motion.rows(startled, footstep))

    def beat_evidence(self, beat: Beat, bot: int) -> tuple[Evidence, ...]:
        """All that a beat tells of a bot that is still loose after it."""
        reading = beat.readings[bot]
        assert reading is not None
        factors = self.evidence(reading, beat.hunter, beat.listening, beat.microphone)
        return (*factors, Excluded(self.states(beat.net))) if beat.net else factors

    def _heard(self, ear: int, listening: bool, band: int) -> Heard:
        return Heard(distances(self.room, ear), self.hearing[listening][self._band_at, band])

    @cached_property
    def _mode_and_colour(self) -> States:
        tiles = self.room.tiles
        colour = np.zeros(self.room.size, np.uint8) if tiles is None else tiles.ravel()
        return np.add.outer(
            self._colours * np.arange(self.bot.modes, dtype=np.uint32), colour
        ).ravel()

    def _positions(self) -> Floats:
        return np.tile(
            np.indices(self.room.shape, np.float64).reshape(2, -1).T, (self.bot.modes, 1)
        )


def _draw(probabilities: Floats, luck: float) -> int:
    edges = probabilities.cumsum()
    return int(edges.searchsorted(luck * edges[-1], side="right"))
