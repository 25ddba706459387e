"""Filters that follow a round's beats, at their own pace."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np

import filters
from filters import Evidence, Excluded, Filter
from game.errors import UserError
from game.world.model.bot_model import BotModel
from game.world.rounds.forecast import Belief, Forecast
from game.world.rounds.round import Briefing
from game.world.rounds.rules import Beat
from game.world.seeds import stream

Factory = Callable[..., Filter]
"""Anything with the signature of `filters.create`."""


class Tracker:
    """To change the filter or n in mid-round, make a new tracker and let it catch up."""

    def __init__(
        self,
        briefing: Briefing,
        name: str = filters.DEFAULT,
        n: int | None = None,
        seed: int = 0,
        create: Factory = filters.create,
    ) -> None:
        self.briefing, self.beat = briefing, 0
        """`beat` is how many beats it has followed."""
        self._loose: dict[int, _BotFilter] = {}
        for bot, model in enumerate(briefing.models):
            own_seed = int(stream(seed, "filter", bot).integers(2**31))
            try:
                self._loose[bot] = _BotFilter(model, create(name, model.hmm, n=n, seed=own_seed))
            except ValueError as error:
                raise UserError(str(error)) from error
        self._forecast: Forecast | None = None

    def follow(self, beat: Beat) -> None:
        """Take in the next beat. Once a bot is caught there is nothing more to learn of it."""
        self.beat, self._forecast = self.beat + 1, None
        self._loose = {bot: each for bot, each in self._loose.items() if bot not in beat.caught}
        for bot, each in self._loose.items():
            each.follow(beat, bot)

    def catch_up(self, beats: Sequence[Beat]) -> None:
        """Follow those of a round's beats that are new to it."""
        for beat in beats[self.beat :]:
            self.follow(beat)

    def forecast(self) -> Forecast:
        """Where each loose bot will be after a silent beat, which is when a net would land."""
        if self._forecast is None:
            beliefs = {bot: each.look_ahead() for bot, each in self._loose.items()}
            seconds = sum(each.seconds for each in self._loose.values())
            recovered = any(each.filter.recovered for each in self._loose.values())
            self._forecast = Forecast(
                self.beat, beliefs, seconds, recovered, self.briefing.room.shape
            )
        return self._forecast


def beat_evidence(model: BotModel, beat: Beat, bot: int) -> tuple[Evidence, ...]:
    """All that a beat tells of a bot that is still loose after it."""
    reading = beat.readings[bot]
    assert reading is not None
    factors = model.evidence(reading, beat.vantage)
    return (*factors, Excluded(model.states(beat.net))) if beat.net else factors


class _BotFilter:
    def __init__(self, model: BotModel, filter: Filter) -> None:
        self.model, self.filter, self.seconds = model, filter, 0.0
        self._ruled_out = False
        self._ahead: Filter | None = None

    def follow(self, beat: Beat, bot: int) -> None:
        ahead, self._ahead = self._ahead, None
        if self._ruled_out:
            return
        patch = self.model.patch(beat.footstep)
        if ahead is not None and patch is None:
            self.filter = ahead  # Looking ahead has made this very move already.
        else:
            self.filter.predict(patch)
        began = perf_counter()
        try:
            self.filter.update(beat_evidence(self.model, beat, bot))
        except filters.ImpossibleEvidence:
            self._ruled_out = True
        self.seconds = perf_counter() - began

    def look_ahead(self) -> Belief:
        """Predict on a copy, since a step might yet startle the bot."""
        ahead = self._ahead = self.filter.copy()
        began = perf_counter()
        ahead.predict()
        self.seconds += perf_counter() - began
        room, cells = self.model.room, self.model.cells
        if ahead.lost or self._ruled_out:
            return Belief(room, np.empty(0, int), np.empty(0))
        if cloud := ahead.particles():
            before = cloud.parents, cloud.origins
            parents, origins = (None if states is None else cells(states) for states in before)
            cloud = replace(cloud, states=cells(cloud.states), parents=parents, origins=origins)
        states, probabilities = ahead.support()
        return Belief(room, cells(states), probabilities, cloud, ahead.live)
