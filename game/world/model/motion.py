"""A bot's rule, turned into a transition table for one room."""

from collections.abc import Iterator

import numpy as np

from filters import Moves
from filters.arrays import Floats, Ints, States
from game.world.model.bots import Bot
from game.world.rooms.paths import distances
from game.world.rooms.room import DIRECTIONS, Room

_VENT_SHARE = 0.75


class Motion:
    """One bot's transition table in one room.

    A cell's layout is which of its four sides are open, so there are 16, and one for each vent.
    A state's kind is its mode and its cell's layout.
    """

    def __init__(self, room: Room, bot: Bot) -> None:
        self.room, self.bot = room, bot
        layout = _open_sides(room)
        layouts = [(sides, 0) for sides in range(16)]
        for a, b in room.vents:
            for entry, outlet in ((a, b), (b, a)):
                layouts.append((int(layout[entry]), outlet - entry))
                layout[entry] = len(layouts) - 1
        rows = [
            list(self._row(bot, mode, sides, jump))
            for mode in range(bot.modes)
            for sides, jump in layouts
        ]
        width = max(map(len, rows))
        table = np.array([row + [(0, 0.0)] * (width - len(row)) for row in rows])
        self._offsets, self._probabilities = table[..., 0].astype(np.int64), table[..., 1].copy()
        self._kinds = np.concatenate([layout + mode * len(layouts) for mode in range(bot.modes)])
        self.moves = Moves(self._kinds, self._offsets, self._probabilities)

    def _row(self, bot: Bot, mode: int, sides: int, jump: int) -> Iterator[tuple[int, float]]:
        ways = [way for way in range(4) if sides >> way & 1]
        for next_mode, way, p in bot.outcomes(mode, ways):
            offset = (next_mode - mode) * self.room.size
            if way is not None:
                if jump:
                    yield offset + jump, p * _VENT_SHARE
                    p *= 1 - _VENT_SHARE
                offset += DIRECTIONS[way][0] * self.room.cols + DIRECTIONS[way][1]
            yield offset, p

    def cells(self, states: Ints) -> Ints:
        size = self.room.size
        return states if self.bot.modes == 1 else states - states // size * size  # Faster than %.

    def rows(self, states: Ints, footstep: int | None = None) -> tuple[Ints, Floats]:
        """Where each of some states leads, and with what probabilities."""
        kinds, reaction = self._kinds[states], self.bot.reaction
        targets, chances = states[:, None] + self._offsets[kinds], self._probabilities[kinds]
        if footstep is None or reaction is None:
            return targets, chances
        around = distances(self.room, footstep)
        before = around.on_foot(self.cells(states))[:, None]
        after = around.on_foot(self.cells(targets.ravel())).reshape(targets.shape)
        # A vent counts as one step, however far it leads.
        stirred = reaction.reweigh(chances, (after - before).clip(-1, 1))
        weights = np.where(before <= reaction.radius, stirred, chances)
        return targets, weights / weights.sum(1, keepdims=True)


def _open_sides(room: Room) -> States:
    """For each cell, a bit for each direction in which it can be left. A wall has none."""
    padded = np.pad(room.free, 1).view(np.uint8)
    sides = np.zeros(room.shape, np.uint8)
    for way, (down, right) in enumerate(DIRECTIONS):
        sides += padded[1 + down :, 1 + right :][: room.rows, : room.cols] * np.uint8(1 << way)
    return (sides * room.free).ravel().astype(np.uint32)
