"""A bot's rule, turned into a transition table for one room."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from filters import Moves
from filters.arrays import Floats, Ints
from game.errors import UserError
from game.world.model.bots import Bot, Ways
from game.world.rooms.paths import distances, walking_map
from game.world.rooms.room import DIRECTIONS, Room

_VENT_SHARE = 0.75


class Motion:
    """One bot's transition table in one room.

    A cell's layout is which of its sides are open, which lead towards an exit, and where its vent
    goes. A state's kind is its mode and its cell's layout, so the table has a few dozen rows.
    """

    def __init__(self, room: Room, bot: Bot) -> None:
        if bot.goal == "exit" and len(room.exits) != bot.modes:
            raise UserError(f"a {bot.name} needs a room with {bot.modes} exits")
        self.room, self.bot = room, bot
        all_kinds = np.empty(bot.modes * room.size, np.uint16)
        rows: list[list[tuple[int, float]]] = []
        sides = _open_sides(room)
        for mode, kinds in enumerate(all_kinds.reshape(bot.modes, -1)):
            layout = sides | _homeward(room, room.exits[mode]) << 4 if bot.goal == "exit" else sides
            possible = [n for n in range(256 if bot.goal == "exit" else 16) if not n >> 4 & ~n]
            kinds[:] = (len(rows) + np.searchsorted(possible, range(256))).astype(np.uint16)[layout]
            rows += [list(self._row(mode, each, 0)) for each in possible]
            for a, b in room.vents:
                for entry, outlet in ((a, b), (b, a)):
                    kinds[entry] = len(rows)
                    rows.append(list(self._row(mode, int(layout[entry]), outlet - entry)))
        width = max(map(len, rows))
        table = np.array([row + [(0, 0.0)] * (width - len(row)) for row in rows])
        self._offsets, self._probabilities = table[..., 0].astype(np.int64), table[..., 1].copy()
        self.moves = Moves(all_kinds, self._offsets, self._probabilities)

    def _row(self, mode: int, layout: int, jump: int) -> Iterator[tuple[int, float]]:
        ways = Ways(*([way for way in range(4) if layout >> shift + way & 1] for shift in (0, 4)))
        for next_mode, way, p in self.bot.outcomes(mode, ways):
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

    def rows(self, states: Ints, stir: int | None = None) -> tuple[Ints, Floats]:
        """Where some states lead and how likely, if what the bot reacts to happens at `stir`."""
        kinds, reaction = self.moves.kinds[states], self.bot.reaction
        targets, chances = states[:, None] + self._offsets[kinds], self._probabilities[kinds]
        if stir is None or reaction is None:
            return targets, chances
        around = distances(self.room, stir)
        before = around.on_foot(self.cells(states))[:, None]
        after = around.on_foot(self.cells(targets.ravel())).reshape(targets.shape)
        # A vent counts as one step, however far it leads.
        stirred = reaction.reweigh(chances, (after - before).clip(-1, 1))
        weights = np.where(before <= reaction.radius, stirred, chances)
        return targets, weights / weights.sum(1, keepdims=True)


def _beside(grid: NDArray[Any]) -> Iterator[tuple[np.uint8, NDArray[Any]]]:
    """For each direction, its bit and the value one step that way. Past the edge it is 0."""
    padded, (rows, cols) = np.pad(grid, 1), grid.shape
    for way, (down, right) in enumerate(DIRECTIONS):
        yield np.uint8(1 << way), padded[1 + down :, 1 + right :][:rows, :cols]


def _open_sides(room: Room) -> NDArray[np.uint8]:
    """For each cell, a bit for each direction in which it can be left. A wall has none."""
    return np.ravel(sum(bit * free for bit, free in _beside(room.free)) * room.free)


def _homeward(room: Room, exit: int) -> NDArray[np.uint8]:
    steps = walking_map(room, exit) + 1
    return np.ravel(sum(bit * ((next > 0) & (next < steps)) for bit, next in _beside(steps)))
