"""A round: the truth, and the beats that the hunter has lived through. It runs no filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from game.world.model.bot_model import BotModel
from game.world.rooms.paths import walking_map
from game.world.rooms.room import Room
from game.world.rounds.rules import REACH, Action, Beat, Rules, Situation
from game.world.seeds import stream


@dataclass(frozen=True, eq=False)
class Briefing:
    """All that is known before the first beat."""

    room: Room
    rules: Rules
    bots: tuple[str, ...]
    hunter: int

    @cached_property
    def models(self) -> tuple[BotModel, ...]:
        """One for each bot. A bot starts where the hunter can get to, but out of a net's reach."""
        steps = walking_map(self.room, self.hunter)
        start = steps >= min(REACH + 2, (steps.max() + 1) // 2)
        bands, noise = self.rules.bands, self.rules.noise
        models = {name: BotModel(self.room, name, start, bands, noise) for name in set(self.bots)}
        return tuple(models[name] for name in self.bots)

    @property
    def opening(self) -> Situation:
        everyone = tuple(range(len(self.bots)))
        rules = self.rules
        return Situation(self.room, rules, self.hunter, rules.nets, rules.beats, everyone)


class Round:
    def __init__(
        self, briefing: Briefing, seed: int = 0, true_models: Sequence[BotModel] | None = None
    ) -> None:
        """The bots obey the briefing's models, which trackers believe, unless others are given."""
        self.briefing, self.seed, self.models = briefing, seed, true_models or briefing.models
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
        readings, caught = [], []
        for bot, (model, path) in enumerate(zip(self.models, self.paths, strict=True)):
            reading = None
            if bot in self.now.loose:
                path.append(model.move(path[-1], self._walks[bot], model.patch(beat.footstep)))
                if self.bot_cell(bot) in beat.net:
                    caught.append(bot)
                else:
                    reading = model.sense(path[-1], self._noises[bot], beat.vantage)
            readings.append(reading)
        beat = replace(beat, readings=tuple(readings), caught=tuple(caught))
        self.now = self.now.after(beat)
        self.beats.append(beat)
        return beat

    def bot_cell(self, bot: int) -> int:
        """Where a bot really is, or was caught."""
        return int(self.models[bot].cells(self.paths[bot][-1]))
