"""A filter that follows one bot through a round's beats, at its own pace."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from time import perf_counter

import numpy as np

import filters
from filters import Filter, Particles
from filters.arrays import Floats, Ints
from game.errors import UserError
from game.world.rooms.room import Room
from game.world.rounds.round import Briefing
from game.world.rounds.rules import Action, Beat, Situation
from game.world.seeds import stream

Factory = Callable[..., Filter]
"""Anything with the signature of `filters.create`."""


@dataclass(frozen=True, eq=False)
class Forecast:
    """Where a bot will be after a silent beat. It never changes, so threads may share it."""

    room: Room
    beat: int
    """How many beats it has taken in."""
    cells: Ints
    """The cells that have any probability. One repeats for each mode of the bot."""
    probabilities: Floats
    particles: Particles | None = None
    """Over states: a state's cell is state % room.size."""
    live: int = 0
    seconds: float = 0.0
    """What the filter's last update and predict cost."""
    lost: bool = False
    recovered: bool = False

    @cached_property
    def grid(self) -> Floats:
        """rows × cols. All zero if the filter is lost."""
        flat = np.bincount(self.cells, self.probabilities, self.room.size)
        return flat.astype(np.float64, copy=False).reshape(self.room.shape)

    def odds(self, net: Sequence[int]) -> float:
        return min(float(self.grid.take(net).sum()), 1.0)


def catch_odds(forecasts: Iterable[Forecast], net: Sequence[int]) -> float:
    """The chance that a net thrown now catches at least one of these bots."""
    return 1 - prod(1 - forecast.odds(net) for forecast in forecasts)


def best_throw(now: Situation, forecasts: Sequence[Forecast]) -> Action:
    """The throw in reach with the best odds. There is a forecast for each bot, caught or not."""
    loose = [forecasts[bot] for bot in now.loose]
    odds = [catch_odds(loose, now.net(target)) for target in now.targets]
    return Action("throw", now.targets[int(np.argmax(odds))], max(odds))


class Tracker:
    """To change the filter or n in mid-round, make a new tracker and let it catch up."""

    def __init__(
        self,
        briefing: Briefing,
        bot: int = 0,
        name: str = "particle",
        n: int | None = None,
        seed: int = 0,
        create: Factory = filters.create,
    ) -> None:
        self.model, self.bot, self.name, self.n = briefing.models[bot], bot, name, n
        own_seed = int(stream(seed, "filter", bot).integers(2**31))
        try:
            self.filter = create(name, self.model.hmm, n=n, seed=own_seed)
        except ValueError as error:
            raise UserError(str(error)) from error
        self.beat = 0
        """How many beats it has followed."""
        self._ruled_out = False
        self._update_seconds = 0.0
        self._forecast: Forecast | None = None
        self._ahead: Filter | None = None

    def follow(self, beat: Beat) -> None:
        """Take in the next beat. Once the bot is caught there is nothing more to learn."""
        self.beat += 1
        ahead, self._ahead, self._forecast = self._ahead, None, None
        if beat.readings[self.bot] is None or self._ruled_out:
            return
        patch = self.model.patch(beat.footstep)
        if ahead is not None and patch is None:
            self.filter = ahead  # The forecast has made this very move already.
        else:
            self.filter.predict(patch)
        evidence = self.model.beat_evidence(beat, self.bot)
        began = perf_counter()
        try:
            self.filter.update(evidence)
        except filters.ImpossibleEvidence:
            self._ruled_out = True
        self._update_seconds = perf_counter() - began

    def catch_up(self, beats: Sequence[Beat]) -> None:
        """Follow those of a round's beats that are new to it."""
        for beat in beats[self.beat :]:
            self.follow(beat)

    def forecast(self) -> Forecast:
        """The prediction for a silent beat, made on a copy: a step might yet startle the bot."""
        if self._forecast is None:
            self._forecast = self._look_ahead()
        return self._forecast

    def _look_ahead(self) -> Forecast:
        ahead = self._ahead = self.filter.copy()
        began = perf_counter()
        ahead.predict()
        seconds = self._update_seconds + perf_counter() - began
        if ahead.lost or self._ruled_out:
            return Forecast(self.model.room, self.beat, np.empty(0, int), np.empty(0), lost=True)
        states, probabilities = ahead.support()
        return Forecast(
            self.model.room,
            self.beat,
            self.model.cells(states),
            probabilities,
            ahead.particles(),
            ahead.live,
            seconds,
            recovered=self.filter.recovered,
        )
