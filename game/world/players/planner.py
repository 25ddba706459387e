"""The scripted player that looks two beats ahead, and uses all that it carries."""

from collections import deque
from functools import partial
from math import sqrt

import numpy as np
from scipy.ndimage import uniform_filter

from filters.arrays import Floats, Ints
from game.world.players.lookahead import WHOLE_ROOM, Lookahead, better
from game.world.rooms.paths import distances
from game.world.rounds.forecast import Belief, Forecast
from game.world.rounds.round import Briefing
from game.world.rounds.rules import (
    DROP,
    LINES,
    LISTEN,
    REACH,
    REWIND,
    Action,
    Beat,
    Situation,
    nets_at,
)

_NEARBY, _WORTH_STAYING = 12, 0.4  # In a large room, the share of a glow that must be so near.
_MICROPHONE_RANGE, _WORTH_A_MICROPHONE = 5, 0.6
_WORTH_A_WIRE = 0.3  # The share of the glow that must be on it.
_WORTH_A_DETOUR = 0.3  # The share of its time that it will spend on walking to a speaker.
_ALARM = 0.6  # The surprise at which it stops trusting the cloud.
_WORTH_BURNING = 0.25  # The share of its particles that it will burn for better odds.
_EDGE = 0.028  # By how much a throw must beat the search, which sees only two beats of waiting.
_MEMBER_SPREAD = 3.5
_IN_THE_DARK = 0.02
_SURE = 0.92
_WORTH_THE_REEL = 0.45  # The odds at which it tries a line that can be reeled in.
_BEHIND = (-3, 0), (0, 3), (3, 0), (0, -3)  # Where a pebble may fall, from the brightest cell.


class Planner:
    """Throws once the odds are better than those it can hope for in the time that is left."""

    def __init__(self, briefing: Briefing, rng: np.random.Generator) -> None:
        self.briefing = briefing
        self._lookaheads: dict[str, Lookahead] = {}
        self._usual_odds = 0.45
        self._recent: deque[Beat] = deque(maxlen=5)

    def act(self, now: Situation, forecast: Forecast) -> Action:
        self._recent.extend([now.last] if now.last else [])
        throw, surprise = forecast.best_throw(now), forecast.surprise or 0
        if now.beats_left == 1:
            return throw
        if surprise > _ALARM and (remedy := self._remedy(now)):
            return remedy
        line = forecast.best_throw(now, LINES) if now.reels else None
        if line and (line.odds or 0) * (1 - surprise) >= _WORTH_THE_REEL:
            return line
        actions, spare = _options(now, forecast), _spare_beats(now)
        patience = partial(self._patience, bots=len(now.loose))
        plans = [
            self._lookahead(now, belief).weigh(now, near, actions, spare, patience)
            for belief in forecast.beliefs.values()
            if (near := _support_if_near(now, belief))
        ]
        if not plans:
            return _travel(now, forecast.grid)
        waiting, worths = max(plans, key=lambda plan: plan[1].max())
        odds = (throw.odds or 0) * (1 - surprise)
        if odds > 0.1:
            self._usual_odds += 0.1 * (odds - self._usual_odds)
        # The search cannot foresee a pack's joint odds, so it has no say on throwing at them.
        later = 0 if forecast.joint_states and now.loose[1:] else worths.max()
        edge = _EDGE * spare / (spare + 6)
        if odds > _SURE or (odds > waiting and better(odds, waiting) >= later + edge):
            # A second opinion is worth a beat, and a rewind that is kept is worth nothing.
            return REWIND if now.can("rewind") and spare > 3 else line or throw
        return _errand(now, forecast) or actions[int(worths.argmax())]

    def _patience(self, spare: Floats, bots: int) -> Floats:
        """The odds to hope for. The best of more tries is better, but ever more slowly."""
        hope = self._usual_odds - 0.1 + 0.15 * np.log1p(spare / 3)
        hope = 1 - (1 - hope) / sqrt(bots)  # The nets must last for every bot.
        return np.asarray(np.minimum(hope, 0.9) * spare / (spare + 2))

    def _lookahead(self, now: Situation, belief: Belief) -> Lookahead:
        name = belief.model.bot.name
        if name not in self._lookaheads or not self._lookaheads[name].serves(now):
            self._lookaheads[name] = Lookahead(belief.model, now)
        return self._lookaheads[name]

    def _remedy(self, now: Situation) -> Action | None:
        """The cloud and the readings disagree. Back the spot that best fits the last few."""
        if now.last and now.last.action.kind in ("hunch", "rewind"):
            return None
        if now.can("rewind"):
            return REWIND
        if not now.can("hunch"):
            return None
        model, floor = self.briefing.models[now.loose[0]], self.briefing.floor
        states, fit = model.states(np.arange(now.room.size)), floor * 1.0
        for beat in self._recent:
            heard = beat.readings if now.rules.pack else [beat.readings[now.loose[0]]]
            likely = sum(model.likelihood(each, beat.vantage, states) for each in heard if each)
            fit = uniform_filter(fit, 3, mode="constant") * floor * model.grid(np.asarray(likely))
        by_area = uniform_filter(fit, 5, mode="constant")
        return Action("hunch", int(np.where(floor, by_area, -1).argmax()))


def _spare_beats(now: Situation) -> float:
    """The beats that one throw may take. In a run no net is spare, and time costs particles."""
    if (budget := now.rules.budget) is None:
        return max(now.beats_left / (now.nets + sqrt(len(now.loose)) - 1) - 1, 0)
    to_par = max(budget.par - (now.rules.beats - now.beats_left), 0)
    affordable = min(now.beats_left, to_par + _WORTH_BURNING * (now.particles or 0))
    return max(affordable / len(now.loose) - 1, 0)


def _support_if_near(now: Situation, belief: Belief) -> tuple[Ints, Floats] | None:
    far = now.room.size > WHOLE_ROOM and _share_within(now, belief, _NEARBY) < _WORTH_STAYING
    if belief.model.motion.moves.rows.widest == 1:
        # A bot that never moves must be gone to. Between far corners, the search would stand.
        far |= _share_within(now, belief, REACH + 1) < _IN_THE_DARK
    if far or belief.before is None:
        return None
    states, weights = belief.before.support()
    if now.rules.pack and len(now.loose) > 1:
        # The search follows one bot, so give it the member that is brightest and nearest.
        cells = belief.model.cells(states)
        promise = weights * 0.9 ** distances(now.room, now.hunter).on_foot(cells)
        apart = distances(now.room, int(cells[promise.argmax()])).on_foot(cells)
        weights = weights * np.exp(-((apart / _MEMBER_SPREAD) ** 2))
    return states, weights


def _share_within(now: Situation, belief: Belief, steps: int) -> float:
    """For a pack, how many bots to expect."""
    return float(belief.grid.take(distances(now.room, now.hunter).within(steps)).sum())


def _options(now: Situation, forecast: Forecast) -> list[Action]:
    actions = [LISTEN, *(Action("step", cell) for cell in now.room.neighbours(now.hunter))]
    if now.rules.stride > 1:
        actions += [run for way in range(4) if (run := now.step(way, run=True))]
    models = (belief.model for belief in forecast.beliefs.values())
    if now.can("pebble") and any(model.stir(now.hunter) is not None for model in models):
        spots = now.room.around([forecast.grid.argmax()], _BEHIND)[0].tolist()
        actions += [Action("pebble", cell) for cell in now.aims("pebble") if cell in spots]
    return actions


def _errand(now: Situation, forecast: Forecast) -> Action | None:
    """Something that pays over more beats than the search can see."""
    beliefs = forecast.beliefs.values()
    if now.speaker is not None and any(belief.model.bot.thrown_voice for belief in beliefs):
        walk = distances(now.room, now.hunter).on_foot([now.speaker])[0]
        if walk <= _WORTH_A_DETOUR * _spare_beats(now):
            return now.step_towards(now.speaker)
    shares = (_share_within(now, belief, _MICROPHONE_RANGE) for belief in beliefs)
    if now.can_drop and max(shares) >= _WORTH_A_MICROPHONE:
        return DROP
    if now.can("wire") and forecast.grid.take(np.array(now.wire, int)).sum() < _WORTH_A_WIRE / 4:
        targets = now.targets
        wires = np.concatenate([nets_at(now.room, targets, shape)[:, :3] for shape in LINES])
        held = (forecast.grid.take(wires) * (wires >= 0)).sum(1)
        shape, target = divmod(int(held.argmax()), len(targets))
        if held.max() >= _WORTH_A_WIRE:
            return Action("wire", targets[target], shape=LINES[shape])
    return None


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
