"""Rounds of a level, behind Gymnasium's interface."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from os import PathLike, fspath
from typing import Any

import gymnasium
import numpy as np
from msgspec.structs import replace

import filters
from game.agent import observations
from game.agent.actions import Actions, Mask
from game.agent.observations import Observation
from game.errors import UserError
from game.world.levels.campaign import find_level
from game.world.players.scripted import Maker
from game.world.rounds.forecast import Forecast
from game.world.rounds.round import Briefing, Round
from game.world.rounds.rules import LISTEN, Action, Situation
from game.world.rounds.tracker import Tracker

_CELLS_KEPT = 50_000

Info = dict[str, Any]
Policy = Callable[[Observation, Mask], int]


class CatchTheBot(gymnasium.Env[Observation, int]):
    """The reward is the share of the bots that a beat caught, so a win adds up to 1.

    level: a campaign level's name, `sandbox`, or a level file.
    observation: `glow` for a filter's belief beside the readings, or `readings` for those alone.
    size: moves the level to a built room of this many cells a side.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        level: str | PathLike[str] = "wanderer",
        observation: str = "glow",
        size: int | None = None,
        filter: str = filters.DEFAULT,
        particles: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if observation not in ("glow", "readings"):
            raise UserError(f"observation must be glow or readings, not {observation!r}")
        if render_mode not in (None, "rgb_array"):
            raise UserError(f"render_mode must be rgb_array or None, not {render_mode!r}")
        self.render_mode, self._glow = render_mode, observation == "glow"
        self._filter = filter, particles
        chosen = find_level(fspath(level)).moved(size)
        briefing = chosen.briefing()
        # A stride that followed each seed's walls would change the number of actions.
        self.level = replace(chosen, stride=briefing.rules.stride)
        self.actions = Actions(briefing.opening)
        self.action_space: gymnasium.Space[Any] = gymnasium.spaces.Discrete(len(self.actions.moves))
        self.observation_space: gymnasium.Space[Any] = observations.space(briefing, self._glow)
        self._briefings: dict[object, Briefing] = {}
        self._begin(briefing, 0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """A seed gives the round that `play --seed` opens."""
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**63)) if seed is None else seed
        self._begin(self._known(self.level.briefing(seed)), seed)
        return self._observe(), {"action_mask": self.action_masks(), "seed": seed}

    def _known(self, briefing: Briefing) -> Briefing:
        """An earlier briefing that is the same, if any. Its tables cost as much as eight beats."""
        room = briefing.room
        parts = (getattr(room, field.name) for field in fields(room))
        drawing = tuple(p.tobytes() if isinstance(p, np.ndarray) else p for p in parts)
        key = briefing.hunter, briefing.rules, drawing
        if key not in self._briefings and len(self._briefings) * room.size > _CELLS_KEPT:
            self._briefings.clear()
        return self._briefings.setdefault(key, briefing)

    def _begin(self, briefing: Briefing, seed: int) -> None:
        self.briefing, self._round = briefing, Round(briefing, seed)
        self._tracker: Tracker | None = None
        self._mask = self.actions.mask(self.now)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        """An action that the mask forbids is played as listening."""
        if self.now.over:
            raise gymnasium.error.ResetNeeded("the round is over: call reset()")
        if not 0 <= action < len(self._mask):
            raise ValueError(f"action must be from 0 to {len(self._mask) - 1}, not {action}")
        allowed = bool(self._mask[action])
        beat = self._round.play(self.actions.action(self.now, action) if allowed else LISTEN)
        self._mask = self.actions.mask(self.now)
        info = {"action_mask": self.action_masks(), "allowed": allowed, "won": self.now.won}
        return self._observe(), len(beat.caught) / len(beat.readings), self.now.over, False, info

    def action_masks(self) -> Mask:
        return self._mask.copy()

    @property
    def now(self) -> Situation:
        return self._round.now

    @property
    def forecast(self) -> Forecast:
        """No filter runs until this is asked for."""
        if self._tracker is None:
            self._tracker = Tracker(self.briefing, *self._filter, self._round.seed)
        self._tracker.catch_up(self._round.beats)
        return self._tracker.forecast()

    def _observe(self) -> Observation:
        forecast = self.forecast if self._glow else None
        return observations.observe(self.now, len(self.briefing.bots), forecast)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from game.agent.frames import frame

        return frame(self._round, self.forecast.grid if self._glow else None)

    def player(self, policy: Policy) -> Maker:
        """A policy for this environment, as the `Player` that `bench rounds --player` takes."""
        return partial(_PolicyPlayer, policy, self._glow)


class _PolicyPlayer:
    def __init__(
        self, policy: Policy, glow: bool, briefing: Briefing, rng: np.random.Generator
    ) -> None:
        self.policy, self.glow, self.bots = policy, glow, len(briefing.bots)
        self.actions = Actions(briefing.opening)

    def act(self, now: Situation, forecast: Forecast) -> Action:
        mask = self.actions.mask(now)
        seen = observations.observe(now, self.bots, forecast if self.glow else None)
        number = int(self.policy(seen, mask.copy()))
        return self.actions.action(now, number) if mask[number] else LISTEN
