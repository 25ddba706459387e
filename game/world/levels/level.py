"""Levels: what to build for a round, and what counts as playing it well."""

from math import ceil, prod, sqrt
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from game.errors import UserError
from game.world.architect import Walls, build_room, fit_out, furnish
from game.world.levels.prompts import Prompt
from game.world.model.bots import find_bot
from game.world.model.flock import MAX_PACK, check_pack
from game.world.model.sensors import bands_for, check_noise
from game.world.rooms.paths import EARSHOT, main_floor, middle, walking_map
from game.world.rooms.room import MAX_COLOURS, MIN_SIDE, Room, check_size
from game.world.rounds.items import Item
from game.world.rounds.memory import check_memory
from game.world.rounds.round import Briefing
from game.world.rounds.rules import (
    MAX_BEATS,
    MAX_BOTS,
    Bands,
    Budget,
    Count,
    Hunches,
    Nets,
    Noise,
    Rules,
    Stride,
)

SANDBOX = "sandbox"
_LENS = 3, 3  # The colours that a lens shows on a plain floor, and the width of a tile.

Bots = Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_BOTS)]
Clock = Annotated[int, Meta(ge=1, le=MAX_BEATS)]


class Design(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of a level file that say how it plays. None means: to suit the room."""

    title: str = ""
    idea: str = ""
    """One line on what the level teaches."""
    bots: Bots = ("wanderer",)
    pack: Annotated[int, Meta(ge=2, le=MAX_PACK)] | None = None
    """In place of separate bots, this many of the first kind."""
    filter: str = "particle"
    particles: Count | None = None
    size: int | tuple[int, int] = 12
    walls: Walls = "chambers"
    colours: Annotated[int, Meta(ge=0, le=MAX_COLOURS)] = 0
    tile: Annotated[int, Meta(ge=1, le=256)] = 1
    vents: Annotated[int, Meta(ge=0, le=64)] = 0
    start: tuple[int, int] | None = None
    """The hunter's row and column, counted from 1."""
    nets: Nets = 2
    beats: Clock | None = None
    stride: Stride | None = None
    bands: Bands | None = None
    noise: Noise = 1.0
    microphone: bool = False
    items: tuple[Item, ...] = ()
    hunches: Hunches = 0
    par: Clock | None = None
    burn: bool = False
    """Whether `particles` is a budget, of which one burns on each beat over par."""
    seed: Annotated[int, Meta(ge=0)] | None = None
    """Set where every player should get the same round."""
    prompts: tuple[Prompt, ...] = ()


class Level(Design, frozen=True, kw_only=True):
    name: str
    room: Room | None = None
    """A drawn room or a map. Without one, each seed builds its own."""

    @property
    def shape(self) -> tuple[int, int]:
        if self.room is not None:
            return self.room.shape
        return (self.size, self.size) if isinstance(self.size, int) else self.size

    @property
    def quarry(self) -> tuple[str, ...]:
        """The kind of each bot in a round."""
        return self.bots[:1] * self.pack if self.pack else self.bots

    def check_pack(self) -> None:
        if self.pack is not None:
            check_pack(self.pack, self.bots[0], prod(self.shape))

    def check_memory(self) -> None:
        """Refuse a round that won't fit, before anything is built."""
        methods = [] if self.pack else [(self.filter, self.particles)]
        check_memory(prod(self.shape), self.quarry, methods)

    def hunter(self, room: Room) -> int:
        start = self.start
        return room.cell(start[0] - 1, start[1] - 1) if start else middle(main_floor(room))

    def briefing(self, seed: int = 0) -> Briefing:
        self.check_pack()
        room = self.room or build_room(*self.shape, seed=seed, walls=self.walls)
        hunter = self.hunter(room)
        steps = walking_map(room, hunter)
        furthest = int(steps.max())
        stride = self.stride or _stride_for(furthest)
        clock = len(self.quarry) * 10 * ceil(3 + furthest / stride / 3)
        particles, par = self.particles, self.par
        rules = Rules(
            nets=self.nets,
            beats=self.beats or min(clock, MAX_BEATS),
            bands=self.bands or bands_for(room),
            stride=stride,
            noise=self.noise,
            microphone=self.microphone,
            items=self.items,
            hunches=self.hunches,
            pack=bool(self.pack),
            budget=Budget(particles, par) if self.burn and particles and par else None,
        )
        floor, colours, tile = steps >= 0, self.colours, self.tile
        if "lens" in self.items and not (colours or room.colours):
            colours, tile = _LENS
        room = furnish(room, floor, seed=seed, colours=colours, tile=tile, vents=self.vents)
        room = fit_out(room, floor, [find_bot(bot) for bot in self.bots], seed)
        return Briefing(room, rules, self.quarry, hunter, self.name)

    def moved(self, size: int | None = None, room: Room | None = None) -> "Level":
        """The same idea in another room, with a pace to suit it. It has no par."""
        if size is not None and room is not None:
            raise UserError("a map has its own size: give a size or a map, not both")
        if size is None and room is None:
            return self
        if size is not None:
            check_size(size, size, MIN_SIDE)
        unset = dict.fromkeys(("start", "beats", "stride", "bands", "par"))
        level = replace(self, name=SANDBOX, size=size or self.size, room=room, **unset)
        level.check_pack()
        # By ear alone, a bot in a large room takes too long to pin down.
        return replace(level, colours=self.colours or (4 if max(level.shape) > 16 else 0))

    def stars(self, won: bool, beats: int) -> int:
        """Three within par, two within half as much again, one for any catch."""
        if not won:
            return 0
        return 1 if self.par is None else 1 + (beats <= 1.5 * self.par) + (beats <= self.par)


def as_unicode(name: str) -> str:
    """A file's name as text that can be drawn and saved, whatever bytes it was made of."""
    return name.encode(errors="replace").decode()


def _stride_for(furthest: int) -> int:
    """Long enough that the furthest cell is a few dozen beats away, and 1 in a small room."""
    return 1 if furthest <= 24 else min(ceil(max(sqrt(furthest) / 2, furthest / 32)), EARSHOT)


def sandbox(
    size: int | None = None,
    *,
    room: Room | None = None,
    bot: str = "wanderer",
    noise: float = 1.0,
    filter: str = "particle",
    particles: int | None = None,
    pack: int | None = None,
) -> Level:
    """Free play, in a built room of some size or on a map."""
    check_noise(noise)
    level = Level(
        name=SANDBOX,
        title="Sandbox",
        idea="Free play. F swaps the filter in mid-round, and + and − change n.",
        bots=(find_bot(bot).name,),
        pack=pack,
        filter=filter,
        particles=particles,
        nets=3,
        noise=noise,
        microphone=True,
    )
    level.check_pack()
    return level.moved(size, room)
