"""How each kind of bot moves.

A bot's hidden state is a mode (a heading, or being asleep) and a cell: mode × cells + cell.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from filters import Moves
from filters.arrays import Floats, Ints, States
from game.errors import UserError
from game.world.rooms.paths import distances
from game.world.rooms.room import DIRECTIONS, Room

Outcome = tuple[int, int | None, float]
"""The next mode, the direction of the step (None to stay), and the probability."""

AWAKE, ASLEEP = 0, 1
STARTLE_RADIUS = 4
_FRIGHT = 2.0
_VENT_SHARE = 0.75


@dataclass(frozen=True)
class Bot:
    name: str
    habit: str
    outcomes: Callable[[int, list[int]], list[Outcome]]
    """What it may do next, given its mode and the directions that are open."""
    silence: tuple[float, ...] = (0.0,)
    """For each mode, the chance of giving no reading."""
    shy: bool = False

    @property
    def modes(self) -> int:
        return len(self.silence)


def _stand(mode: int, ways: list[int]) -> list[Outcome]:
    return [(mode, None, 1.0)]


def _wander(mode: int, ways: list[int]) -> list[Outcome]:
    if not ways:
        return _stand(mode, ways)
    return [(mode, None, 0.4), *((mode, way, 0.6 / len(ways)) for way in ways)]


def _roll(heading: int, ways: list[int]) -> list[Outcome]:
    if not ways:
        return _stand(heading, ways)
    turns = [way for way in ways if way != heading]
    keep = 0.0 if heading not in ways else 0.8 if turns else 1.0
    return [(way, way, keep if way == heading else (1 - keep) / len(turns)) for way in ways]


def _doze(mode: int, ways: list[int]) -> list[Outcome]:
    if mode == ASLEEP:
        return [(ASLEEP, None, 0.8), (AWAKE, None, 0.2)]
    return [(ASLEEP, None, 0.15), *((AWAKE, way, 0.85 * p) for _, way, p in _wander(mode, ways))]


BOTS = {
    bot.name: bot
    for bot in (
        Bot("still", "never moves", _stand),
        Bot("wanderer", "rests, or steps at random", _wander),
        Bot("shy", "wanders, and flees from footsteps nearby", _wander, shy=True),
        Bot("roomba", "rolls straight on, and seldom turns", _roll, silence=(0.0,) * 4),
        Bot("sleeper", "wanders, and naps in silence", _doze, silence=(0.01, 0.99)),
    )
}


def find_bot(name: str) -> Bot:
    if name not in BOTS:
        raise UserError(f"unknown bot {name!r}: choose from {', '.join(BOTS)}")
    return BOTS[name]


class Motion:
    """One bot's transition table in one room.

    A cell's layout is which of its four sides are open, so there are 16, and one for each vent.
    A state's kind is its mode and its cell's layout.
    """

    def __init__(self, room: Room, bot: Bot) -> None:
        self.room = room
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

    def rows(self, states: Ints, footstep: int | None = None) -> tuple[Ints, Floats]:
        """Where each of some states leads, and with what probabilities.

        Near a footstep, each move is weighed by exp(2 × the distance that it gains).
        """
        kinds = self._kinds[states]
        targets, weights = states[:, None] + self._offsets[kinds], self._probabilities[kinds]
        if footstep is None:
            return targets, weights
        around = distances(self.room, footstep)
        before = around.on_foot(states)[:, None]
        gain = around.on_foot(targets.ravel()).reshape(targets.shape) - before
        # A vent counts as one step, however far it leads.
        weights *= np.exp(_FRIGHT * gain.clip(-1, 1) * (before <= STARTLE_RADIUS))
        return targets, weights / weights.sum(1, keepdims=True)


def _open_sides(room: Room) -> States:
    """For each cell, a bit for each direction in which it can be left. A wall has none."""
    padded = np.pad(room.free, 1).view(np.uint8)
    sides = np.zeros(room.shape, np.uint8)
    for way, (down, right) in enumerate(DIRECTIONS):
        sides += padded[1 + down :, 1 + right :][: room.rows, : room.cols] * np.uint8(1 << way)
    return (sides * room.free).ravel().astype(np.uint32)
