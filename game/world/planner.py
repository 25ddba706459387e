"""The scripted player that looks one beat ahead."""

from collections.abc import Sequence

import numpy as np

from filters.arrays import Floats, Ints
from game.world.model import Model
from game.world.paths import distances
from game.world.round import Stage
from game.world.rules import DROP, LISTEN, REACH, Action, Situation
from game.world.tracker import Forecast, best_throw

NEARBY = 14
DISCOUNT = 0.92
"""What odds are worth for each step that they lie out of reach."""
BOLD, PATIENCE = 0.7, 8
LOCAL = 0.4
MIC = 0.6


class Planner:
    """Throws at good odds, lowering its standard as the clock runs down. Until then it takes
    the action whose reading promises the best throw, or travels if the glow is far off."""

    def __init__(self, stage: Stage, rng: np.random.Generator) -> None:
        self.models = stage.models

    def act(self, now: Situation, forecasts: Sequence[Forecast]) -> Action:
        throw = best_throw(now, forecasts)
        spare = now.beats_left / (now.nets + len(now.loose) - 1) - 1
        if (throw.odds or 0) >= BOLD * spare / (spare + PATIENCE):
            return throw
        scenes = [_Scene(now, self.models[bot], forecasts[bot].grid) for bot in now.loose]
        near = [scene for scene in scenes if scene.glow.sum() >= LOCAL]
        if not near:
            return _travel(now, np.sum([forecasts[bot].grid for bot in now.loose], 0))
        scene = max(near, key=lambda scene: scene.promise(LISTEN))
        if now.can_drop and scene.share_within(REACH + 2) >= MIC:
            return DROP
        runs = (False, True) if now.rules.stride > 1 else (False,)
        steps = [step for run in runs for way in range(4) if (step := now.step(way, run))]
        return max([LISTEN, *steps], key=scene.promise)


class _Scene:
    """One bot's glow on the cells near the hunter."""

    def __init__(self, now: Situation, model: Model, grid: Floats) -> None:
        self.now, self.model = now, model
        self.cells = distances(now.room, now.hunter).within(NEARBY).astype(np.intp)
        self.glow = grid.take(self.cells)
        rows, cols = divmod(self.cells, now.room.cols)
        self.nets = (abs(rows - rows[:, None]) + abs(cols - cols[:, None]) <= 1).astype(float)

    def share_within(self, steps: int) -> float:
        away = distances(self.now.room, self.now.hunter).on_foot(self.cells)
        return float(self.glow[away <= steps].sum())

    def promise(self, action: Action) -> float:
        """The best odds after this action, averaged over the readings that it may bring."""
        ear = self.now.hunter if action.cell is None else action.cell
        glow = self.glow if action is LISTEN else self._startled(ear)
        hearing = self.model.hearing[action is LISTEN]
        by_reading = hearing[self.model.bands_at(ear, self.cells)].T * glow
        out_of_reach = (distances(self.now.room, ear).on_foot(self.cells) - REACH).clip(0)
        return float((by_reading @ self.nets * DISCOUNT**out_of_reach).max(1).sum())

    def _startled(self, footstep: int) -> Floats:
        if not self.model.bot.shy:
            return self.glow
        cells, targets, probabilities = self.model.motion.fleeing(footstep)
        glow = np.append(self.glow, 0.0)
        sources = self._places(cells)
        fled = glow[sources, None] * probabilities
        glow[sources] = 0.0
        np.add.at(glow, self._places(targets), fled)
        return glow[:-1]

    def _places(self, cells: Ints) -> Ints:
        """Indices into `self.cells`, with −1 for a cell outside the scene."""
        places = self.cells.searchsorted(cells) % len(self.cells)
        return np.where(self.cells[places] == cells, places, -1)


def _travel(now: Situation, grid: Floats) -> Action:
    """Head for the brightest cell of the block that offers the most glow for the walk."""
    side = max(4, max(grid.shape) // 16)
    tops, lefts = (np.arange(0, extent, side) for extent in grid.shape)
    blocks = np.add.reduceat(np.add.reduceat(grid, lefts, 1), tops, 0)
    row, col = now.room.position(now.hunter)
    walk = np.add.outer(abs(tops + side // 2 - row), abs(lefts + side // 2 - col))
    i, j = divmod(int((blocks / (walk + 4 * side)).argmax()), len(lefts))
    block = grid[tops[i] : tops[i] + side, lefts[j] : lefts[j] + side]
    down, right = divmod(int(block.argmax()), block.shape[1])
    return now.step_towards(now.room.cell(int(tops[i]) + down, int(lefts[j]) + right)) or LISTEN
