"""What a tracker believes after a beat. It never changes, so threads may share it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from filters import Particles
from filters.arrays import Floats, Ints
from game.world.rooms.room import Room
from game.world.rounds.rules import Action, Situation


@dataclass(frozen=True, eq=False)
class Belief:
    """Where one bot will be after a silent beat."""

    room: Room
    cells: Ints
    """The cells that have any probability. One repeats for each mode of the bot."""
    probabilities: Floats
    particles: Particles | None = None
    """Their states, parents and origins are given as cells."""
    live: int = 0

    @property
    def lost(self) -> bool:
        return not len(self.cells)

    @cached_property
    def grid(self) -> Floats:
        """rows × cols. All zero if the filter is lost."""
        flat = np.bincount(self.cells, self.probabilities, self.room.size)
        return flat.astype(np.float64, copy=False).reshape(self.room.shape)

    def odds(self, net: Sequence[int]) -> float:
        return min(float(self.grid.take(net).sum()), 1.0)


@dataclass(frozen=True, eq=False)
class Forecast:
    beat: int
    """How many beats it has taken in."""
    beliefs: Mapping[int, Belief]
    """By bot, for those that are loose."""
    seconds: float = 0.0
    """What the filters' last update and predict cost."""
    recovered: bool = False
    shape: tuple[int, int] = (1, 1)
    """The room's."""

    @property
    def lost(self) -> bool:
        """Whether any filter has no belief left."""
        return any(belief.lost for belief in self.beliefs.values())

    @property
    def live(self) -> int:
        return sum(belief.live for belief in self.beliefs.values())

    @cached_property
    def grid(self) -> Floats:
        """rows × cols: how many bots to expect in each cell."""
        grids = [belief.grid for belief in self.beliefs.values()]
        return grids[0] if len(grids) == 1 else sum(grids, np.zeros(self.shape))

    def odds(self, net: Sequence[int]) -> float:
        """The chance that a net thrown now catches at least one bot."""
        return 1 - float(np.prod([1 - belief.odds(net) for belief in self.beliefs.values()]))

    def best_throw(self, now: Situation) -> Action:
        odds = [self.odds(now.net(target)) for target in now.targets]
        return Action("throw", now.targets[int(np.argmax(odds))], max(odds))
