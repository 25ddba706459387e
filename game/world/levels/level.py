"""Levels: what to build for a round, and what counts as playing it well."""

from math import ceil, sqrt
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from filters import MAX_PARTICLES
from game.errors import UserError
from game.world.architect import Walls, build_room, furnish
from game.world.levels.prompts import Prompt
from game.world.model.bots import find_bot
from game.world.model.sensors import bands_for, check_noise
from game.world.rooms.paths import EARSHOT, main_floor, middle, walking_map
from game.world.rooms.room import MAX_COLOURS, MIN_SIDE, Room, check_size
from game.world.rounds.round import Briefing
from game.world.rounds.rules import MAX_BOTS, Bands, Clock, Nets, Noise, Rules, Stride

SANDBOX = "sandbox"

Bots = Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_BOTS)]
Count = Annotated[int, Meta(ge=1, le=MAX_PARTICLES)]


class Design(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of a level file that say how it plays. None means: to suit the room."""

    title: str = ""
    idea: str = ""
    """One line on what the level teaches."""
    bots: Bots = ("wanderer",)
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
    par: Clock | None = None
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

    def briefing(self, seed: int = 0) -> Briefing:
        room = self.room or build_room(*self.shape, seed=seed, walls=self.walls)
        start = self.start
        hunter = room.cell(start[0] - 1, start[1] - 1) if start else middle(main_floor(room))
        steps = walking_map(room, hunter)
        furthest = int(steps.max())
        stride = self.stride or _stride_for(furthest)
        rules = Rules(
            nets=self.nets,
            beats=self.beats or len(self.bots) * 10 * ceil(3 + furthest / stride / 3),
            bands=self.bands or bands_for(room),
            stride=stride,
            noise=self.noise,
            microphone=self.microphone,
        )
        room = furnish(
            room, steps >= 0, seed=seed, colours=self.colours, tile=self.tile, vents=self.vents
        )
        return Briefing(room, rules, self.bots, hunter)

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
        # By ear alone, a bot in a large room takes too long to pin down.
        return replace(level, colours=self.colours or (4 if max(level.shape) > 16 else 0))

    def stars(self, won: bool, beats: int) -> int:
        """Three within par, two within half as much again, one for any catch."""
        if not won:
            return 0
        return 1 if self.par is None else 1 + (beats <= 1.5 * self.par) + (beats <= self.par)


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
) -> Level:
    """Free play, in a built room of some size or on a map."""
    check_noise(noise)
    level = Level(
        name=SANDBOX,
        title="Sandbox",
        idea="Free play. F swaps the filter in mid-round, and + and − change n.",
        bots=(find_bot(bot).name,),
        filter=filter,
        particles=particles,
        nets=3,
        noise=noise,
        microphone=True,
    )
    return level.moved(size, room)
