"""The player with no thought in it, against which a level's depth is measured."""

from itertools import product
from typing import NamedTuple

import numpy as np

from game.world.rounds.forecast import Forecast
from game.world.rounds.round import Briefing
from game.world.rounds.rules import DROP, LISTEN, Action, Situation


class Style(NamedTuple):
    threshold: float
    listens: bool
    """Whether it stops to listen once the brightest cell is in reach, or walks on to it."""
    microphone: bool


STYLES = [Style(*each) for each in product((0.3, 0.4, 0.5, 0.6, 0.7), (True, False), (True, False))]
USUAL = Style(0.5, True, True)
BEST = {
    "still": Style(0.7, False, False),
    "wanderer": Style(0.4, False, False),
    "tiles": Style(0.6, False, False),
    "twins": Style(0.7, True, True),
    "shy": Style(0.7, False, False),
    "roomba": Style(0.7, True, False),
    "sleeper": Style(0.6, False, False),
    "thirty": Style(0.6, False, False),
    "vents": Style(0.6, False, False),
    "crowd": Style(0.6, False, False),
    "warehouse": Style(0.4, True, True),
    "thief": Style(0.6, True, False),
    "stalker": Style(0.5, True, False),
    "ventriloquist": Style(0.5, False, False),
    "pair": Style(0.6, False, False),
    "pack": Style(0.6, True, False),
    "shift": Style(0.7, True, True),
}
"""For each level, as `benchmarks/balance.py dull` or `benchmarks/shift.py dull` finds it."""


class Dull:
    """Walks to the brightest cell, and throws at fixed odds or as the clock runs out."""

    def __init__(
        self, briefing: Briefing, rng: np.random.Generator, style: Style | None = None
    ) -> None:
        self.style = style or BEST.get(briefing.level, USUAL)

    def act(self, now: Situation, forecast: Forecast) -> Action:
        throw = forecast.best_throw(now)
        if (throw.odds or 0) >= self.style.threshold or now.beats_left < now.nets + len(now.loose):
            return throw
        belief = max(forecast.beliefs.values(), key=lambda belief: belief.grid.max())
        brightest = int(belief.grid.argmax())
        if brightest in now.targets:
            if self.style.microphone and now.can_drop:
                return DROP
            if self.style.listens:
                return LISTEN
        return now.step_towards(brightest) or LISTEN
