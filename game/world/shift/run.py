"""A run between two rounds: what the hunter has, and what is behind them."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from game.world.levels.campaign import SHIFT
from game.world.levels.level import Level
from game.world.rounds.items import ITEMS, Item
from game.world.rounds.judgement import Judgement
from game.world.rounds.rules import Situation
from game.world.seeds import stream
from game.world.shift import floors
from game.world.shift.floors import FLOORS, QUARRY, Door

PARTICLES, NETS, POCKETS, HUNCHES = 60, 4, 3, 2
FILTER = "bootstrap"


class Visit(Struct, frozen=True):
    """One round of a run."""

    door: Door
    won: bool
    beats: Annotated[int, Meta(ge=0)]
    judgement: float = 0.0
    luck: float = 0.0


class Run(Struct, frozen=True):
    """Choose among `doors`, `enter` one, play its `level`, and go on with the run `after` it."""

    seed: Annotated[int, Meta(ge=0)]
    particles: Annotated[int, Meta(ge=1, le=100_000)] = PARTICLES
    nets: Annotated[int, Meta(ge=0, le=99)] = NETS
    items: Annotated[tuple[Item, ...], Meta(max_length=POCKETS + 1)] = ()
    visits: tuple[Visit, ...] = ()
    door: Door | None = None
    """The one that the hunter is behind, if any."""

    @property
    def cleared(self) -> int:
        return sum(visit.won for visit in self.visits)

    @property
    def floor(self) -> int:
        """Numbered from 1. A floor whose bot gets away is played again, behind new doors."""
        return min(self.cleared + 1, FLOORS)

    @property
    def won(self) -> bool:
        return self.cleared >= FLOORS

    @property
    def over(self) -> bool:
        return self.won or self.nets == 0

    @property
    def beats(self) -> int:
        return sum(visit.beats for visit in self.visits)

    @property
    def judgement(self) -> Judgement:
        """The mean judgement of its rounds, and the sum of their luck."""
        mean = sum(visit.judgement for visit in self.visits) / max(len(self.visits), 1)
        return Judgement(mean, sum(visit.luck for visit in self.visits))

    @property
    def overloaded(self) -> bool:
        """Whether an item must be left before the next door."""
        return len(self.items) > POCKETS

    def leave(self, item: Item) -> "Run":
        return replace(self, items=tuple(each for each in self.items if each != item))

    def doors(self) -> list[Door]:
        tonight = stream(self.seed, "stock").permutation([*ITEMS])[: floors.STOCKED].tolist()
        taken = {*self.items, *(visit.door.item for visit in self.visits if visit.won)}
        stock = [item for item in tonight if item not in taken]
        return floors.offer(self.floor, stock, stream(self.seed, "doors", len(self.visits)))

    def enter(self, door: Door) -> "Run":
        if self.over or self.overloaded or self.door:
            raise ValueError("no door can be opened now")
        return replace(self, door=door)

    def level(self) -> Level:
        """The round behind the door that was entered."""
        door, floor = self.door, self.floor
        assert door is not None
        pack = door.count > 1
        return Level(
            name=SHIFT,
            title=f"Night Shift: {door.bot}{' pack' * pack}",
            idea=floors.PACK_ADVICE if pack else QUARRY[door.bot].advice,
            bots=(door.bot,),
            pack=door.count if pack else None,
            # A few hundred blind guesses at three bots at once would all be wrong.
            filter="particle" if pack else FILTER,
            particles=self.particles,
            burn=True,
            size=floors.side(floor),
            nets=self.nets,
            beats=floors.clock(floor),
            par=floors.par(floor),
            stride=1,
            noise=floors.noise(floor),
            microphone=True,
            items=self.items,
            hunches=HUNCHES,
            seed=int(stream(self.seed, "floor", len(self.visits)).integers(2**31)),
        )

    def after(self, end: Situation, score: Judgement | None = None) -> "Run":
        """A catch earns the door's prize. A bot that gets away takes a net with it."""
        door = self.door
        assert door is not None and end.over and end.particles is not None
        visit = Visit(door, end.won, end.rules.beats - end.beats_left, *(score or ()))
        run = replace(self, particles=end.particles, visits=(*self.visits, visit), door=None)
        if not end.won:
            return replace(run, nets=max(end.nets - 1, 0))
        items = (*self.items, door.item) if door.item else self.items
        particles = end.particles + door.particles
        return replace(run, particles=particles, nets=end.nets + door.nets, items=items)
