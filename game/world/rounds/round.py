"""A round: the truth, and the beats that the hunter has lived through. It runs no filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from filters import Pack
from game.world.architect import head_start
from game.world.model.bot_model import BotModel
from game.world.model.bots import find_bot
from game.world.model.flock import flock, in_order
from game.world.model.sensors import SENSORS
from game.world.rooms.paths import walking_map
from game.world.rooms.room import Mask, Room
from game.world.rounds.items import ITEMS
from game.world.rounds.memory import check_memory
from game.world.rounds.rules import REACH, Action, Beat, Rules, Situation
from game.world.seeds import stream


@dataclass(frozen=True, eq=False)
class Briefing:
    """All that is known before the first beat."""

    room: Room
    rules: Rules
    bots: tuple[str, ...]
    hunter: int
    level: str = ""
    """The name of the level that it came from."""

    @cached_property
    def models(self) -> tuple[BotModel, ...]:
        """One for each bot. A bot starts where the hunter can get to, but out of a net's reach."""
        room, rules = self.room, self.rules
        check_memory(room.size, self.bots)
        if room.dens:
            start = np.zeros_like(room.free)
            start.flat[list(room.dens)] = True
        else:
            steps = walking_map(room, self.hunter)
            start = steps >= min(REACH + 2, (steps.max() + 1) // 2)
        carried = (about.sensor for item, about in ITEMS.items() if item in rules.items)
        sensors = (*SENSORS, *filter(None, carried))

        def model(bot: str) -> BotModel:
            own = start if room.dens else head_start(room, find_bot(bot), start)
            return BotModel(room, bot, own, rules.bands, rules.noise, sensors)

        models = {bot: model(bot) for bot in set(self.bots)}
        return tuple(models[bot] for bot in self.bots)

    @cached_property
    def pack(self) -> Pack | None:
        return flock(self.models[0], len(self.bots)) if self.rules.pack else None

    @cached_property
    def floor(self) -> Mask:
        """The cells that the hunter can walk to."""
        return walking_map(self.room, self.hunter) >= 0

    @property
    def opening(self) -> Situation:
        return Situation.opening(self.room, self.rules, self.hunter, len(self.bots))


class Round:
    def __init__(
        self, briefing: Briefing, seed: int = 0, true_models: Sequence[BotModel] | None = None
    ) -> None:
        """The bots obey the briefing's models, which trackers believe, unless others are given."""
        self.briefing, self.seed, self.models = briefing, seed, true_models or briefing.models
        self._pack = briefing.pack
        if self._pack and true_models:
            self._pack = flock(true_models[0], len(true_models))
        self.now = briefing.opening
        self.beats: list[Beat] = []
        """Only ever appended to, so that a tracker in another thread may read it."""
        self._walks = [stream(seed, "walk", bot) for bot in self.now.loose]
        self._noises = [stream(seed, "noise", bot) for bot in self.now.loose]
        self.paths = [[m.appear(rng)] for m, rng in zip(self.models, self._walks, strict=True)]
        """The truth: paths[bot][t] is its state after t beats, until it is caught."""

    def play(self, action: Action) -> Beat:
        """Play one beat. An action that `now.allows` refuses raises ValueError."""
        beat = self.now.begin(action)
        loose, models = self.now.loose, self.models
        for bot, state in zip(loose, self._moves(beat), strict=True):
            self.paths[bot].append(state)
        caught = tuple(bot for bot in loose if beat.net and self.bot_cell(bot) in beat.net)
        heard = {
            bot: models[bot].sense(self.paths[bot][-1], self._noises[bot], beat.vantage)
            for bot in loose
            if bot not in caught
        }
        if self._pack:
            heard = dict(zip(heard, in_order(heard.values()), strict=True))
        beat = replace(beat, readings=tuple(map(heard.get, range(len(models)))), caught=caught)
        self.now = self.now.after(beat)
        self.beats.append(beat)
        return beat

    def _moves(self, beat: Beat) -> list[int]:
        """The next state of each loose bot."""
        states = {bot: self.paths[bot][-1] for bot in self.now.loose}
        patches = [model.patch(beat.footstep, beat.listener) for model in self.models]
        if self._pack:
            return list(self._pack.move([*states.values()], self._walks[0], patches[0]).tolist())
        return [self.models[b].move(at, self._walks[b], patches[b]) for b, at in states.items()]

    def restore(self, beats: Sequence[Beat], paths: Sequence[Sequence[int]]) -> None:
        """Take up a recorded round. The record stands, even if this release would draw another."""
        for t, beat in enumerate(beats, 2):
            before = self.now
            self.play(beat.action)  # For its draws, so that the rest goes on as it would have.
            self.now, self.beats[-1] = before.after(beat), beat
            for path, recorded in zip(self.paths, paths, strict=True):
                path[t - 1 :] = recorded[t - 1 : t]
        self.paths = [list(path) for path in paths]

    def bot_cell(self, bot: int) -> int:
        """Where a bot really is, or was caught."""
        return int(self.models[bot].cells(self.paths[bot][-1]))
