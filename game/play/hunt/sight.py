"""What the player may see of the belief: all of it, or in a blackout, only by peeks and throws."""

from msgspec.structs import replace

from game.play.beliefs.glances import Glances
from game.play.beliefs.live import LiveFilter, is_estimate
from game.play.beliefs.picture import BLANK
from game.play.hunt.controls import Controls
from game.play.views.arena import Arena
from game.world.rounds.round import Round
from game.world.rounds.rules import Action, Beat

BLINK = 0.05
"""Seconds for which the last aim stays up while the filter works, so that it doesn't flicker."""


class Sight:
    def __init__(self, played: Round, live: LiveFilter, arena: Arena, blackout: bool) -> None:
        self.blackout = arena.dark = blackout
        self.can_preview = not blackout and any(
            model.bot.reaction and model.bot.reaction.to == "footstep" for model in played.models
        )
        self._round, self._filter, self._arena = played, live, arena
        self._glances = Glances(played.briefing)
        self._thrown_by = BLANK
        """The belief that the last beat's net was aimed by, for as long as it is to stay up."""
        arena.memories = played.beats if blackout else ()

    @property
    def awaited(self) -> bool:
        """Whether the odds are on their way."""
        worker = self._filter.worker
        return not (self._arena.dark or worker.ready or worker.problem)

    def _throws(self) -> tuple[Action, ...]:
        hidden = self._arena.dark or self._thrown_by is not BLANK
        return () if hidden else self._filter.throws()

    def throw_at(self, cell: int | None) -> Action:
        """The best throw at a cell, or anywhere. With no odds to go by, at the hunter's feet."""
        best = next((throw for throw in self._throws() if cell in (None, throw.cell)), None)
        if best and (best.odds or cell is not None):
            return best
        return self.with_odds(Action("throw", self._round.now.hunter if cell is None else cell))

    def with_odds(self, throw: Action) -> Action:
        same = (
            each for each in self._throws() if (each.cell, each.shape) == (throw.cell, throw.shape)
        )
        return next(same, replace(throw, odds=None))

    def peek(self) -> None:
        self._arena.dark = False

    def on_beat(self, beat: Beat) -> None:
        """A winning throw keeps the glow that it was aimed by. A blackout shows it for any."""
        keeps = beat.net and (self.blackout or self._round.now.won)
        self._thrown_by = self._filter.worker.picture if keeps else BLANK
        self._arena.dark, self._arena.preview, self._arena.aim = self.blackout, None, None
        self._filter.worker.poll()

    def show(self, controls: Controls | None) -> None:
        """Bring the arena up to date. Once the round is over there are no controls."""
        arena, worker, now = self._arena, self._filter.worker, self._round.now
        arena.estimating = is_estimate(worker.n, arena.briefing)
        if controls is None:
            arena.aim, arena.route, arena.preview, arena.others = None, (), None, None
        elif not 0 < self._filter.lag < BLINK:
            aim = controls.intent(now)
            arena.aim = self.with_odds(aim) if aim and aim.kind == "throw" else aim
            arena.route, arena.pointed = controls.route, controls.pointed
            arena.preview = arena.others = None
            if self._throws() and arena.landed >= 0:
                arena.preview = self._glances.preview(worker.picture, now, aim)
                cell = None if aim or controls.route else controls.pointed
                cell = aim.cell if aim and aim.kind == "throw" and not controls.in_hand else cell
                arena.others = self._glances.others(worker.picture, now, cell)
        if arena.landed >= 0:
            arena.dark &= self._thrown_by is BLANK and not now.over
        arena.show_belief(worker.picture if self._thrown_by is BLANK else self._thrown_by)
