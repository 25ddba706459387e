"""The scripted player that looks one beat ahead."""

from collections.abc import Sequence

import numpy as np

from filters.arrays import Floats
from game.world.model import Model
from game.world.paths import distances
from game.world.round import Stage
from game.world.rules import DROP, LISTEN, REACH, Action, Situation
from game.world.tracker import Forecast, best_throw

_NEARBY = 12
_DISCOUNT = 0.75  # What odds are worth for each step that they lie out of reach.
_WORTH_STAYING = 0.4  # The share of a glow that must be nearby.
_WORTH_A_MICROPHONE = 0.6  # The share that must be nearly in reach.


class Planner:
    """Throws at good odds. Until then it takes the action that promises the best throw on the
    next beat, or travels if the glow is far off."""

    def __init__(self, stage: Stage, rng: np.random.Generator) -> None:
        self.models = stage.models

    def act(self, now: Situation, forecasts: Sequence[Forecast]) -> Action:
        throw = best_throw(now, forecasts)
        if (throw.odds or 0) >= _odds_wanted(now):
            return throw
        scenes = [_Scene(now, self.models[bot], forecasts[bot].grid) for bot in now.loose]
        near = [scene for scene in scenes if scene.glow.sum() >= _WORTH_STAYING]
        if not near:
            return _travel(now, np.sum([forecasts[bot].grid for bot in now.loose], 0))
        scene = max(near, key=lambda scene: scene.promise(LISTEN))
        if now.can_drop and scene.share_within(REACH + 2) >= _WORTH_A_MICROPHONE:
            return DROP
        runs = (False, True) if now.rules.stride > 1 else (False,)
        steps = [step for run in runs for way in range(4) if (step := now.step(way, run))]
        return max([LISTEN, *steps], key=scene.promise)


def _odds_wanted(now: Situation) -> float:
    """Higher for the last nets, and falling to nothing as the clock runs out."""
    spare_beats = max(now.beats_left / (now.nets + len(now.loose) - 1) - 1, 0)
    return (0.4 + 0.45 / now.nets) * spare_beats / (spare_beats + 8)


class _Scene:
    """One bot's glow on the cells near the hunter."""

    def __init__(self, now: Situation, model: Model, grid: Floats) -> None:
        self.now, self.model = now, model
        self.cells = distances(now.room, now.hunter).within(_NEARBY).astype(np.intp)
        self.glow = grid.take(self.cells)
        rows, cols = divmod(self.cells.astype(np.int32), now.room.cols)
        in_net = abs(rows - rows[:, None]) + abs(cols - cols[:, None]) <= 1
        self._drift = self._transition(None)
        self._catches = self._drift @ in_net
        """[i, j]: the chance that a bot in cell i moves into a net thrown at cell j."""

    def share_within(self, steps: int) -> float:
        away = distances(self.now.room, self.now.hunter).on_foot(self.cells)
        return float(self.glow[away <= steps].sum())

    def promise(self, action: Action) -> float:
        """The mean square of the best odds after this action, over the readings it may bring.

        Squaring favours a gamble, since only good odds are ever thrown at.
        """
        ear, glow = self.now.hunter if action.cell is None else action.cell, self.glow
        if action.kind == "step" and self.model.bot.shy:
            # The glow is for a silent beat. Add the difference that a footstep makes.
            glow = (glow + glow @ (self._transition(ear) - self._drift)).clip(0)
            glow *= self.glow.sum() / glow.sum()
        hearing = self.model.hearing[action.kind == "listen"]
        by_reading = hearing[self.model.bands_at(ear, self.cells)].T * glow
        out_of_reach = (distances(self.now.room, ear).on_foot(self.cells) - REACH).clip(0)
        best = (by_reading @ self._catches * _DISCOUNT**out_of_reach).max(1)
        return float((best**2 / by_reading.sum(1)).sum())

    def _transition(self, footstep: int | None) -> Floats:
        """One move between these cells. The glow shows no heading, so all count alike."""
        count, modes = len(self.cells), self.model.bot.modes
        targets, chances = self.model.motion.rows(self.model.states(self.cells), footstep)
        targets = self.model.cells(targets)
        places = self.cells.searchsorted(targets) % count
        entries = np.tile(np.arange(count), modes)[:, None] * count + places
        chances = chances * (self.cells[places] == targets) / modes
        return np.bincount(entries.ravel(), chances.ravel(), count * count).reshape(count, count)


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
