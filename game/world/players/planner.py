"""The scripted player that looks one beat ahead."""

import numpy as np

from filters.arrays import Floats, Ints
from game.world.model.bot_model import BotModel
from game.world.rooms.paths import distances
from game.world.rounds.forecast import Forecast
from game.world.rounds.round import Briefing
from game.world.rounds.rules import DROP, LISTEN, REACH, Action, Situation, nets_at

_NEARBY = 12
_DISCOUNT = 0.75  # What odds are worth for each step that they lie out of reach.
_WORTH_STAYING = 0.4  # The share of a glow that must be nearby.
_WORTH_A_MICROPHONE = 0.6  # The share that must be nearly in reach.


class Planner:
    """Throws at good odds. Until then it takes the action that promises the best throw on the
    next beat, or travels if the glow is far off."""

    def __init__(self, briefing: Briefing, rng: np.random.Generator) -> None:
        self.models = briefing.models

    def act(self, now: Situation, forecast: Forecast) -> Action:
        throw = forecast.best_throw(now)
        if (throw.odds or 0) >= _odds_wanted(now):
            return throw
        scenes = [
            _Scene(now, self.models[bot], b.grid / max(b.grid.sum(), 1))
            for bot, b in forecast.beliefs.items()
        ]
        near = [scene for scene in scenes if scene.glow.sum() >= _WORTH_STAYING]
        if not near:
            return _travel(now, forecast.grid)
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
    """One bot's glow on the cells near the hunter. A last, empty place stands for all others."""

    def __init__(self, now: Situation, model: BotModel, grid: Floats) -> None:
        self.now, self.model = now, model
        self.cells = distances(now.room, now.hunter).within(_NEARBY).astype(np.intp)
        self.glow = grid.take(self.cells)
        self._drift = self._moves(None)
        self._nets = self._places(nets_at(now.room, self.cells).T)

    def share_within(self, steps: int) -> float:
        away = distances(self.now.room, self.now.hunter).on_foot(self.cells)
        return float(self.glow[away <= steps].sum())

    def promise(self, action: Action) -> float:
        """The mean square of the best odds after this action, over the readings it may bring.

        Squaring favours a gamble, since only good odds are ever thrown at.
        """
        ear, glow = self.now.hunter if action.cell is None else action.cell, self.glow
        if action.kind == "step" and self.model.stir(ear) is not None:
            # The glow is for a silent beat. Add the difference that a footstep makes.
            startle = _spread(glow, *self._moves(ear)) - _spread(glow, *self._drift)
            glow = (glow + startle[:-1]).clip(0)
            glow *= self.glow.sum() / glow.sum()
        confusion = self.model.ear.confusion(action.kind == "listen")
        by_reading = confusion[self.model.bands_at(ear, self.cells)].T * glow
        moved = np.array([_spread(heard, *self._drift) for heard in by_reading])
        out_of_reach = (distances(self.now.room, ear).on_foot(self.cells) - REACH).clip(0)
        best = (moved[:, self._nets].sum(1) * _DISCOUNT**out_of_reach).max(1)
        return float((best**2 / by_reading.sum(1)).sum())

    def _moves(self, footstep: int | None) -> tuple[Ints, Floats]:
        """Places and chances, a column a cell. The glow shows no heading, so all count alike."""
        count, modes = len(self.cells), self.model.bot.modes
        targets, chances = self.model.motion.rows(self.model.states(self.cells), footstep)
        places = self._places(self.model.cells(targets))
        chances = chances * (places < count) / modes
        return places.T.reshape(-1, count), chances.T.reshape(-1, count)

    def _places(self, cells: Ints) -> Ints:
        places = self.cells.searchsorted(cells)
        return np.where(self.cells.take(places, mode="clip") == cells, places, len(self.cells))


def _spread(glow: Floats, places: Ints, chances: Floats) -> Floats:
    return np.bincount(places.ravel(), (glow * chances).ravel(), len(glow) + 1).astype(np.float64)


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
