"""What a tracker believes after a beat. It never changes, so threads may share it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from filters import Filter, PackFilter, Particles, Patch
from filters.arrays import Floats, Ints
from filters.methods.cloud import CloudFilter
from filters.methods.resampling import stratified
from game.world.model.bot_model import BotModel
from game.world.rooms.room import Room
from game.world.rounds.rules import Action, Shape, Situation, nets_at

_MEMBERS_SHOWN = 4000
_HUGE_CLOUD, _SAMPLE = 2**17, 1200  # Listing all of such a cloud would take more than the filter.


@dataclass(frozen=True, eq=False)
class Belief:
    """Where one bot will be after its next move."""

    model: BotModel
    before: Filter | None = None
    """The filter before that move, and below after it. Neither is written again. None if lost."""
    ahead: Filter | None = None

    @classmethod
    def predicted(cls, model: BotModel, filter: Filter | None, patch: Patch | None = None) -> Self:
        if filter is None or filter.lost:
            return cls(model)
        ahead = filter.copy()
        ahead.predict(patch)
        return cls(model) if ahead.lost else cls(model, filter, ahead)

    @property
    def room(self) -> Room:
        return self.model.room

    @property
    def lost(self) -> bool:
        return self.ahead is None

    @cached_property
    def live(self) -> int:
        return 0 if self.ahead is None else self.ahead.live

    @cached_property
    def grid(self) -> Floats:
        """rows × cols. All zero if the filter is lost."""
        if self.ahead is None:
            return np.zeros(self.room.shape)
        if self.live > _HUGE_CLOUD:
            return self.model.grid(self.ahead.belief())
        states, probabilities = self.ahead.support()
        flat = np.bincount(self.model.cells(states), probabilities, self.room.size)
        return flat.astype(np.float64, copy=False).reshape(self.room.shape)

    @cached_property
    def particles(self) -> Particles | None:
        """The filter's samples, with cells in place of states. Of a huge cloud, only some."""
        if isinstance(self.ahead, CloudFilter) and self.live > _HUGE_CLOUD:
            return _some_of(self.grid)
        if self.ahead is None or (cloud := self.ahead.particles()) is None:
            return None
        cells, before = self.model.cells, (cloud.parents, cloud.origins)
        parents, origins = (None if states is None else cells(states) for states in before)
        return replace(cloud, states=cells(cloud.states), parents=parents, origins=origins)

    def odds_of(self, nets: Ints) -> Floats:
        """For each row of cells, padded with −1, the chance of a catch there."""
        return np.asarray((self.grid.take(nets) * (nets >= 0)).sum(1).clip(max=1.0))

    def odds(self, net: Sequence[int]) -> float:
        return float(self.odds_of(np.array([net], np.intp))[0])


def _some_of(grid: Floats) -> Particles:
    """Cells drawn by weight, a row and then a column, so that nothing is as large as the room."""
    random = np.random.default_rng(0).random
    rows, counts = np.unique(stratified(grid.sum(1), _SAMPLE, random), return_counts=True)
    by_row = (
        row * grid.shape[1] + stratified(grid[row], count, random)
        for row, count in zip(rows.tolist(), counts.tolist(), strict=True)
    )
    cells = np.unique(np.concatenate(list(by_row)))
    return Particles(cells, (weights := grid.take(cells)) / weights.sum())


class PackBelief(Belief):
    """Where a pack's loose members will be. Its grid sums to their number."""

    before: PackFilter | None
    ahead: PackFilter | None

    @cached_property
    def grid(self) -> Floats:
        ahead = self.ahead
        return self.model.grid(ahead.belief() * ahead.count if ahead else np.zeros(self.model.size))

    @cached_property
    def particles(self) -> Particles | None:
        """The members of some of the samples, each as a particle of its own."""
        if self.ahead is None or (cloud := self.ahead.particles()) is None:
            return None
        some, cells = slice(None, None, 1 + cloud.states.size // _MEMBERS_SHOWN), self.model.cells
        weights = cloud.weights[some].repeat(self.ahead.count)
        parents = None if cloud.parents is None else cells(cloud.parents[some].ravel())
        return Particles(cells(cloud.states[some].ravel()), weights / (weights.sum() or 1), parents)

    def odds_of(self, nets: Ints) -> Floats:
        if self.ahead is None:
            return np.zeros(len(nets))
        return self.ahead.chances_of_any(self.model.states(net[net >= 0]) for net in nets)

    def others(self, cell: int) -> Floats | None:
        if self.ahead is None or self.ahead.count < 2:
            return None
        grid = self.model.grid(self.ahead.others_given(self.model.states([cell])))
        return grid * (self.ahead.count - 1) if grid.any() else None


@dataclass(frozen=True, eq=False)
class Forecast:
    """Where the loose bots will be after a beat that stirs none of them, such as a throw."""

    beat: int
    """How many beats it has taken in."""
    beliefs: Mapping[int, Belief]
    """By bot, for those that are loose. A pack has one belief, under 0."""
    seconds: float = 0.0
    """What the filters' last update and predict cost."""
    recovered: bool = False
    shape: tuple[int, int] = (1, 1)
    """The room's."""
    surprise: float | None = None
    """For a cloud of a given size: the chance, going by the readings, that it has lost a bot."""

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

    def without_grids(self) -> "Forecast":
        """A twin that shares no grid with this one, so that keeping either keeps less."""
        return replace(self, beliefs={bot: replace(each) for bot, each in self.beliefs.items()})

    def odds_of(self, nets: Ints) -> Floats:
        """For each row of cells, padded with −1, the chance of catching at least one bot there."""
        misses = np.ones(len(nets))
        for belief in self.beliefs.values():
            misses *= 1 - belief.odds_of(nets)
        return 1 - misses

    def odds(self, net: Sequence[int]) -> float:
        return float(self.odds_of(np.array([net], np.intp))[0])

    @property
    def _pack(self) -> PackBelief | None:
        belief = self.beliefs.get(0)
        return belief if isinstance(belief, PackBelief) else None

    @property
    def joint_states(self) -> int | None:
        """How many states the loose members of a pack have between them."""
        pack = self._pack
        return pack.ahead.joint_states if pack and pack.ahead else None

    def others(self, cell: int) -> Floats | None:
        """rows × cols: how many others of a pack to expect in each cell, if one is in this one."""
        return self._pack.others(cell) if self._pack else None

    def best_throw(self, now: Situation, shapes: Sequence[Shape] = ()) -> Action:
        """Of any shape that the hunter has, unless some are named."""
        targets, shapes = now.targets, shapes or now.shapes
        odds = self.odds_of(np.concatenate([nets_at(now.room, targets, each) for each in shapes]))
        shape, target = divmod(int(odds.argmax()), len(targets))
        return Action("throw", targets[target], float(odds.max()), shapes[shape])

    def preview(self, now: Situation, action: Action) -> "Forecast":
        """The glow once the bots have reacted to an action, before anything is heard."""
        beat, beliefs = now.begin(action), dict(self.beliefs)
        for bot, belief in self.beliefs.items():
            if patch := belief.model.patch(beat.footstep, beat.listener):
                beliefs[bot] = belief.predicted(belief.model, belief.before, patch)
        return replace(self, beliefs=beliefs)
