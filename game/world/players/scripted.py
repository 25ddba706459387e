"""Scripted players. Each sees what a person sees: the room, the rules and the glow."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from msgspec.structs import replace

import filters
from game.errors import UserError
from game.world.levels.level import Level
from game.world.players.dull import Dull
from game.world.players.planner import Planner
from game.world.rounds.forecast import Forecast
from game.world.rounds.round import Briefing, Round
from game.world.rounds.rules import LISTEN, Action, Beat, Situation
from game.world.rounds.tracker import Factory, Tracker
from game.world.seeds import stream


class Player(Protocol):
    def act(self, now: Situation, forecast: Forecast) -> Action: ...


class Blind:
    """Ignores the belief: roams at random, and throws its nets at random."""

    def __init__(self, briefing: Briefing, rng: np.random.Generator) -> None:
        self.rng = rng

    def act(self, now: Situation, forecast: Forecast) -> Action:
        if self.rng.random() < now.nets / now.beats_left:
            return Action("throw", int(self.rng.choice(now.targets)))
        return now.step(int(self.rng.integers(4)), run=True) or LISTEN


class Chaser:
    """Heads for the brightest cell, and throws at it once the odds are worth a net."""

    WORTH_A_NET = 0.3

    def __init__(self, briefing: Briefing, rng: np.random.Generator) -> None:
        pass

    def act(self, now: Situation, forecast: Forecast) -> Action:
        belief = max(forecast.beliefs.values(), key=lambda belief: belief.grid.max())
        brightest = int(belief.grid.argmax())
        last_chance = now.beats_left <= now.nets
        if brightest in now.targets and (
            last_chance or belief.odds(now.net(brightest)) >= self.WORTH_A_NET
        ):
            return Action("throw", brightest)
        return now.step_towards(brightest) or LISTEN


Maker = Callable[[Briefing, np.random.Generator], Player]

PLAYERS: dict[str, Maker] = {
    "blind": Blind,
    "chaser": Chaser,
    "dull": Dull,
    "planner": Planner,
}


def check_player(name: str) -> None:
    if name not in PLAYERS:
        raise UserError(f"unknown player {name!r}: choose from {', '.join(PLAYERS)}")


class Autoplay:
    """A round in the hands of a scripted player, on the level's filter unless one is named."""

    def __init__(
        self,
        level: Level,
        player: str | Maker = "planner",
        seed: int = 0,
        filter_name: str | None = None,
        particles: int | None = None,
        create: Factory = filters.create,
    ) -> None:
        if isinstance(player, str):
            check_player(player)
            player = PLAYERS[player]
        if filter_name is None:
            filter_name, particles = level.filter, particles or level.particles
        briefing = level.briefing(seed)
        self.round = Round(briefing, seed)
        self.tracker = Tracker(briefing, filter_name, particles, seed, create)
        self._player = player(briefing, stream(seed, "player"))

    @property
    def forecast(self) -> Forecast:
        return self.tracker.forecast()

    def step(self) -> Beat:
        now = self.round.now
        action = self._player.act(now, self.forecast)
        if action.kind == "throw":
            action = replace(action, odds=self.forecast.odds(now.area(action)))
        beat = self.round.play(action)
        self.tracker.follow(beat)
        return beat

    def finish(self) -> Round:
        """Play to the end. The result is `now.won` and `beats`."""
        while not self.round.now.over:
            self.step()
        return self.round
