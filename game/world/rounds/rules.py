"""What the hunter knows and may do. Nothing here knows where a bot is."""

from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import ArrayLike

from filters import MAX_PARTICLES
from filters.arrays import Ints
from game.world.model.sensors import MAX_BANDS, MAX_NOISE, Signals, Vantage
from game.world.rooms.paths import EARSHOT, distances, route
from game.world.rooms.room import DIRECTIONS, MAX_SIDE, Room
from game.world.rounds.items import PEBBLE_RANGE, Item

REACH = 3
"""How many steps away the middle of a net or a wire can land."""
MAX_BOTS = 4
MAX_BEATS = 100_000

Kind = Literal["listen", "step", "throw", "drop", "wire", "pebble", "hunch", "rewind"]
Shape = Literal["plus", "across", "down"]
LINES: tuple[Shape, ...] = "across", "down"

NETS: dict[Shape, tuple[tuple[int, int], ...]] = {
    "plus": ((0, 0), *DIRECTIONS),
    "across": ((0, 0), (0, -1), (0, 1), (0, -2), (0, 2)),
    "down": ((0, 0), (-1, 0), (1, 0), (-2, 0), (2, 0)),
}
"""The cells that a net covers, as (down, right) from its middle. A wire is a line's first three."""
_HUNCH = tuple(product(range(-2, 3), range(-2, 3)))

Nets = Annotated[int, Meta(ge=1, le=99)]
Count = Annotated[int, Meta(ge=1, le=MAX_PARTICLES)]
Stride = Annotated[int, Meta(ge=1, le=EARSHOT)]
Noise = Annotated[float, Meta(ge=0, le=MAX_NOISE)]
Hunches = Annotated[int, Meta(ge=0, le=99)]
Bands = Annotated[
    tuple[Annotated[int, Meta(ge=1, le=2 * MAX_SIDE)], ...],
    Meta(min_length=1, max_length=MAX_BANDS - 1),
]


class Budget(Struct, frozen=True):
    """Particles as something to spend: one burns on each beat over par."""

    particles: Count
    par: Annotated[int, Meta(ge=1)]


class Rules(Struct, frozen=True, kw_only=True):
    nets: Nets
    """A net that catches is kept; an empty one is spent."""
    beats: Annotated[int, Meta(ge=1)]
    bands: Bands
    """The distances at which the second and later bands begin."""
    stride: Stride = 1
    """How many cells a running step covers."""
    noise: Noise = 1.0
    microphone: bool = True
    items: tuple[Item, ...] = ()
    hunches: Hunches = 0
    budget: Budget | None = None
    pack: bool = False
    """Whether the bots are alike, keep together, and cannot be told apart by ear."""

    def __post_init__(self) -> None:
        check_bands(self.bands)


def check_bands(bands: tuple[int, ...]) -> None:
    if any(a >= b for a, b in pairwise(bands)):
        raise ValueError("`bands` must rise, as in [3, 5, 8]")


def nets_at(room: Room, targets: ArrayLike, shape: Shape = "plus") -> Ints:
    """A row for each target: the cells that a net covers, padded with −1."""
    cells = room.around(targets, NETS[shape])
    if shape != "plus":
        cells[:, 3:][cells[:, 1:3] < 0] = -1  # A line stops at a wall.
    return cells


class Action(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    cell: int | None = None
    """Where a step ends, or where anything else is aimed."""
    odds: float | None = None
    """The odds that were shown for a throw, for the debrief."""
    shape: Shape = "plus"
    """Of a net or a wire."""


LISTEN, DROP, REWIND = Action("listen"), Action("drop"), Action("rewind")


class Beat(Struct, frozen=True, omit_defaults=True):
    """One beat as the hunter lived it: the action, the bots' move, the net, then the readings."""

    action: Action
    hunter: int
    readings: tuple[Signals | None, ...]
    """One for each bot; None once it is caught. A pack's are sorted, so they name no bot."""
    microphone: int | None = None
    net: tuple[int, ...] = ()
    caught: tuple[int, ...] = ()
    """The bots that this beat's net caught."""
    wire: tuple[int, ...] = ()
    speaker: int | None = None
    muffled: bool = False
    """Whether it was a step that felt boots made silent."""

    @property
    def listening(self) -> bool:
        """Whether the ear is at its best. Whoever throws a pebble keeps still to hear it land."""
        return self.action.kind in ("listen", "pebble") or self.muffled

    @property
    def vantage(self) -> Vantage:
        return Vantage(self.hunter, self.listening, self.microphone, self.wire, self.speaker)

    @property
    def footstep(self) -> int | None:
        loud = self.action.kind in ("step", "pebble") and not self.muffled
        return self.action.cell if loud else None

    @property
    def listener(self) -> int | None:
        """Where the hunter stood and listened, which is what draws a stalker."""
        return self.hunter if self.action.kind == "listen" else None

    @property
    def robbed(self) -> int:
        """How many nets were taken."""
        return sum(reading.robbed for reading in self.readings if reading)

    @property
    def escaped(self) -> bool:
        return any(reading.escaped for reading in self.readings if reading)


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
    wire: tuple[int, ...] = ()
    speaker: int | None = None
    """None once it has been stepped on."""
    hunches: int = 0
    rewinds: int = 0
    reels: int = 0
    """How many more empty lines will be reeled back in, at no cost in nets."""
    next_step_silent: bool = False
    last: Beat | None = None

    @classmethod
    def opening(cls, room: Room, rules: Rules, hunter: int, bots: int) -> "Situation":
        return cls(
            room,
            rules,
            hunter,
            rules.nets,
            rules.beats,
            loose=tuple(range(bots)),
            speaker=room.speaker,
            hunches=rules.hunches,
            rewinds=rules.items.count("rewind"),
            reels=int("line-net" in rules.items),
            next_step_silent="boots" in rules.items,
        )

    @property
    def won(self) -> bool:
        return not self.loose

    @property
    def escaped(self) -> bool:
        return self.last is not None and self.last.escaped

    @property
    def over(self) -> bool:
        return self.won or self.nets == 0 or self.beats_left == 0 or self.escaped

    @property
    def particles(self) -> int | None:
        """What is left of the budget, if there is one. The last particle never burns."""
        if (budget := self.rules.budget) is None:
            return None
        return max(budget.particles - max(self.rules.beats - self.beats_left - budget.par, 0), 1)

    @property
    def can_drop(self) -> bool:
        return self.rules.microphone and self.microphone is None

    def can(self, kind: Kind) -> bool:
        """Whether the hunter has what this kind of action takes."""
        needs = {
            "drop": self.can_drop,
            "wire": "tripwire" in self.rules.items,
            "pebble": "pebble" in self.rules.items,
            "hunch": self.hunches > 0,
            "rewind": self.rewinds > 0,
        }
        return needs.get(kind, True)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """Those that a net can take."""
        return tuple(NETS) if "line-net" in self.rules.items else ("plus",)

    def would_reel(self, action: Action) -> bool:
        """Whether this is a throw that costs no net if it misses."""
        return self.reels > 0 and action.kind == "throw" and action.shape in LINES

    @property
    def targets(self) -> list[int]:
        """The cells at which a net can be aimed."""
        return self.aims("throw")

    def aims(self, kind: Kind) -> list[int]:
        """The cells at which an action can be aimed."""
        if kind == "hunch":
            return list(np.flatnonzero(self.room.free).tolist())
        ranges = {"step": self.rules.stride, "throw": REACH, "wire": REACH, "pebble": PEBBLE_RANGE}
        if kind not in ranges:
            return []
        cells = distances(self.room, self.hunter).within(ranges[kind]).tolist()
        return [cell for cell in cells if cell != self.hunter] if kind == "step" else list(cells)

    def net(self, target: int, shape: Shape = "plus") -> tuple[int, ...]:
        """The cells that a net covers, less any walls."""
        return self.area(Action("throw", target, shape=shape))

    def area(self, action: Action) -> tuple[int, ...]:
        """The cells that a net, a wire or a hunch covers. For other actions, the cell aimed at."""
        if action.cell is None:
            return ()
        if action.kind == "hunch":
            cells = self.room.around([action.cell], _HUNCH)[0]
        else:
            count = {"throw": 5, "wire": 3}.get(action.kind, 1)
            cells = nets_at(self.room, [action.cell], action.shape)[0, :count]
        return tuple(cells[cells >= 0].tolist())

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
        kind, cell = action.kind, action.cell
        shapes = {"throw": self.shapes, "wire": LINES}.get(kind, ("plus",))
        if self.over or not self.can(kind) or action.shape not in shapes:
            return False
        if cell is None:
            return kind in ("listen", "drop", "rewind")
        if kind == "hunch":
            return self.room.is_free(*self.room.position(cell))
        return cell in self.aims(kind)

    def begin(self, action: Action) -> Beat:
        """The beat as far as the action decides it: no bot has moved, and nothing is heard."""
        if not self.allows(action):
            raise ValueError(f"{action} is not allowed now")
        kind = action.kind
        hunter = action.cell if kind == "step" and action.cell is not None else self.hunter
        return Beat(
            action,
            hunter,
            readings=(),
            microphone=hunter if kind == "drop" else self.microphone,
            net=self.area(action) if kind == "throw" else (),
            wire=self.area(action) if kind == "wire" else self.wire,
            speaker=None if hunter == self.speaker else self.speaker,
            muffled=kind == "step" and self.next_step_silent,
        )

    def after(self, beat: Beat) -> "Situation":
        kind = beat.action.kind
        empty = bool(beat.net and not beat.caught)
        reeled = empty and self.would_reel(beat.action)
        swaps_feet = kind == "step" and "boots" in self.rules.items
        return replace(
            self,
            hunter=beat.hunter,
            nets=max(self.nets - (empty and not reeled) - beat.robbed, 0),
            beats_left=self.beats_left - 1,
            loose=tuple(bot for bot in self.loose if bot not in beat.caught),
            microphone=beat.microphone,
            wire=beat.wire,
            speaker=beat.speaker,
            hunches=self.hunches - (kind == "hunch"),
            rewinds=self.rewinds - (kind == "rewind"),
            reels=self.reels - reeled,
            next_step_silent=self.next_step_silent != swaps_feet,
            last=beat,
        )
