"""The belief about a whole round, which follows its beats at its own pace."""

from collections.abc import Callable, Sequence
from typing import Any

import filters
from filters import MAX_PARTICLES, Filter
from game.errors import UserError
from game.world.rounds.bot_filter import BotFilter, WholePackFilter
from game.world.rounds.forecast import Forecast
from game.world.rounds.items import REWIND_FACTOR, REWIND_FADE
from game.world.rounds.memory import check_memory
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
        """Where the rules set a budget of particles, n follows it, unless it is set higher."""
        self.briefing, self._name, self._seed, self._create = briefing, name, seed, create
        self._now = briefing.opening
        self._budgeted = self._now.particles is not None and (n or 0) <= self._now.particles
        self._n = self._now.particles if self._budgeted else n
        if not briefing.rules.pack:
            check_memory(briefing.room.size, briefing.bots, [(name, self._n)])
        self._beats: list[Beat] = []
        self._loose = {bot: self._start(bot, self._n) for bot in self._followed()}
        self._forecast: Forecast | None = None

    @property
    def beat(self) -> int:
        """How many beats it has followed."""
        return len(self._beats)

    def follow(self, beat: Beat) -> None:
        """Take in the next beat. Once a bot is caught there is nothing more to learn of it."""
        now = self._now = self._now.after(beat)
        self._loose = {bot: each for bot, each in self._loose.items() if bot in self._followed()}
        for bot, each in self._loose.items():
            n = each.particles
            if n and beat.action.kind == "hunch":
                each.move_some(now.area(beat.action))
            elif n and beat.action.kind == "rewind":
                each = self._loose[bot] = self._start(bot, min(REWIND_FACTOR * n, MAX_PARTICLES))
                for past in self._beats:
                    each.follow(past)
            each.follow(beat)
            if n:
                wanted = (self._budgeted and now.particles) or self._n or n
                each.thin(wanted + int(REWIND_FADE * (each.particles - wanted)))
        self._beats.append(beat)
        self._forecast = None

    def catch_up(self, beats: Sequence[Beat]) -> None:
        """Follow those of a round's beats that are new to it."""
        for beat in beats[self.beat :]:
            self.follow(beat)

    def forecast(self) -> Forecast:
        if self._forecast is None:
            loose = self._loose.values()
            self._forecast = Forecast(
                self.beat,
                {bot: each.look_ahead() for bot, each in self._loose.items()},
                sum(each.seconds for each in loose),
                any(each.recovered for each in loose),
                self.briefing.room.shape,
                max((each.surprise for each in loose if each.surprise is not None), default=None),
            )
        return self._forecast

    def _followed(self) -> tuple[int, ...]:
        """The bots that have a filter. The first's serves a whole pack."""
        loose = self._now.loose
        return (0,) if loose and self.briefing.rules.pack else loose

    def _start(self, bot: int, n: int | None) -> BotFilter:
        rng, pack = stream(self._seed, "filter", bot), self.briefing.pack
        create = filters.create if pack else self._create  # Only the library's filters take packs.
        try:
            model: Any = pack or self.briefing.models[bot].hmm
            made = create(self._name, model, n=n, seed=int(rng.integers(2**31)))
        except ValueError as error:
            raise UserError(str(error)) from error
        return (WholePackFilter if pack else BotFilter)(
            self.briefing, bot, made, rng, watched=n is not None
        )
