"""What the hunter knows and may do. Nothing here knows where a bot is."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta, Struct

from game.world.model.sensors import MAX_BANDS, MAX_NOISE, Signals, Vantage
from game.world.rooms.paths import EARSHOT, distances, route
from game.world.rooms.room import DIRECTIONS, MAX_SIDE, Room

REACH = 3
"""How many steps away the middle of a net can land."""
NET = ((0, 0), *DIRECTIONS)
"""The cells that a net covers, as (down, right) from its middle."""
MAX_BOTS = 4

Nets = Annotated[int, Meta(ge=1, le=99)]
Clock = Annotated[int, Meta(ge=1, le=100_000)]
Stride = Annotated[int, Meta(ge=1, le=EARSHOT)]
Noise = Annotated[float, Meta(ge=0, le=MAX_NOISE)]
Bands = Annotated[
    tuple[Annotated[int, Meta(ge=1, le=2 * MAX_SIDE)], ...],
    Meta(min_length=1, max_length=MAX_BANDS - 1),
]


class Rules(Struct, frozen=True, kw_only=True):
    nets: Nets
    """A net that catches is kept; an empty one is spent."""
    beats: Clock
    bands: Bands
    """The distances at which the second and later bands begin."""
    stride: Stride = 1
    """How many cells a running step covers."""
    noise: Noise = 1.0
    microphone: bool = True

    def __post_init__(self) -> None:
        check_bands(self.bands)


def check_bands(bands: tuple[int, ...]) -> None:
    if any(a >= b for a, b in pairwise(bands)):
        raise ValueError("`bands` must rise, as in [3, 5, 8]")


class Action(Struct, frozen=True, omit_defaults=True):
    kind: Literal["listen", "step", "throw", "drop"]
    cell: int | None = None
    """Where a step ends, or where a throw is aimed."""
    odds: float | None = None
    """The odds that were shown for a throw, for the debrief."""


LISTEN, DROP = Action("listen"), Action("drop")


class Beat(Struct, frozen=True, omit_defaults=True):
    """One beat as the hunter lived it: the action, the bots' move, the net, then the readings."""

    action: Action
    hunter: int
    readings: tuple[Signals | None, ...]
    """One for each bot; None once it is caught."""
    microphone: int | None = None
    net: tuple[int, ...] = ()
    caught: tuple[int, ...] = ()
    """The bots that this beat's net caught."""

    @property
    def listening(self) -> bool:
        return self.action.kind == "listen"

    @property
    def vantage(self) -> Vantage:
        return Vantage(self.hunter, self.listening, self.microphone)

    @property
    def footstep(self) -> int | None:
        return self.hunter if self.action.kind == "step" else None


@dataclass(frozen=True)
class Situation:
    """The round between two beats, as the hunter sees it."""

    room: Room
    rules: Rules
    hunter: int
    nets: int
    beats_left: int
    loose: tuple[int, ...]
    """The bots not yet caught."""
    microphone: int | None = None

    @property
    def won(self) -> bool:
        return not self.loose

    @property
    def over(self) -> bool:
        return self.won or self.nets == 0 or self.beats_left == 0

    @property
    def can_drop(self) -> bool:
        return self.rules.microphone and self.microphone is None

    @cached_property
    def targets(self) -> list[int]:
        """The cells at which a net can be aimed."""
        return list(distances(self.room, self.hunter).within(REACH).tolist())

    def net(self, target: int) -> tuple[int, ...]:
        """The cells that a net covers, less any walls."""
        return tuple(cell for cell in self.room.around([target], NET)[0].tolist() if cell >= 0)

    def step(self, direction: int, run: bool = False) -> Action | None:
        """A step north, east, south or west (0 to 3), or None if the way is blocked.

        A run goes as far that way as a stride allows, round corners and through doors.
        """
        cells = distances(self.room, self.hunter).within(self.rules.stride if run else 1)
        row, col = self.room.position(self.hunter)
        rows, cols = divmod(cells.astype(int), self.room.cols)
        down, right = DIRECTIONS[direction]
        ahead = (rows - row) * down + (cols - col) * right
        aside = abs((rows - row) * right + (cols - col) * down)
        best = (ahead * 2 * EARSHOT - aside).argmax()
        return Action("step", int(cells[best])) if ahead[best] > 0 else None

    def step_towards(self, goal: int) -> Action | None:
        """One stride along the shortest way to a cell, or None if there is no way to go."""
        way = route(self.room, self.hunter, goal)[: self.rules.stride]
        return Action("step", way[-1]) if way else None

    def allows(self, action: Action) -> bool:
        if self.over:
            return False
        if action.kind == "step":
            in_stride = distances(self.room, self.hunter).within(self.rules.stride)
            return action.cell != self.hunter and action.cell in in_stride.tolist()
        if action.kind == "throw":
            return action.cell in self.targets
        return action.cell is None and (action.kind == "listen" or self.can_drop)

    def begin(self, action: Action) -> Beat:
        """The beat as far as the action decides it: no bot has moved, and nothing is heard."""
        if not self.allows(action):
            raise ValueError(f"{action} is not allowed now")
        cell = self.hunter if action.cell is None else action.cell
        return Beat(
            action,
            hunter=cell if action.kind == "step" else self.hunter,
            readings=(),
            microphone=self.hunter if action.kind == "drop" else self.microphone,
            net=self.net(cell) if action.kind == "throw" else (),
        )

    def after(self, beat: Beat) -> "Situation":
        return replace(
            self,
            hunter=beat.hunter,
            nets=self.nets - bool(beat.net and not beat.caught),
            beats_left=self.beats_left - 1,
            loose=tuple(bot for bot in self.loose if bot not in beat.caught),
            microphone=beat.microphone,
        )
