"""A round played on its own: for stars, against a replay, or for practice."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from game.play.screens.game import Game
from game.play.screens.stakes import Ending, Stakes
from game.play.views import verdict
from game.ui.widgets import Button
from game.world.levels.campaign import campaign
from game.world.levels.level import Level
from game.world.saves.replay import Replay


class Prize(NamedTuple):
    level: Level
    """As it must be played to count."""
    claim: Callable[[int, int], str]
    """Given the stars and the beats, it keeps them, and returns a note for the result."""


def best_kept(level: Level, record: Callable[[int, int], bool]) -> Prize:
    return Prize(level, lambda stars, beats: "A new best" if record(stars, beats) else "")


def play_rival(game: Game, replay: Replay) -> None:
    level, theirs = replay.as_level(), "The replay: " + " · ".join(verdict.words(replay))
    game.play(level, ForStars(game, level, Prize(level, lambda stars, beats: theirs)))


class ForStars(Stakes):
    binding = False

    def __init__(self, game: Game, level: Level, prize: Prize | None = None) -> None:
        """With no `prize` it is the campaign's level of that name, if there is one."""
        names = [each.name for each in campaign()]
        onward = campaign()[names.index(level.name) :] if level.name in names else ()
        if onward and prize is None:
            prize = best_kept(onward[0], partial(game.profile.record, level.name))
        self._game, self._level, self._prize, self._later = game, level, prize, onward[1:]
        self.ranked = prize is not None and replace(level, seed=prize.level.seed) == prize.level
        if not self.ranked:
            self.forfeit()

    def forfeit(self) -> None:
        self.ranked, self.status = False, "Practice" if self._level.par else ""

    def retry(self, filter: str, particles: int | None) -> None:
        level = replace(self._level, filter=filter, particles=particles)
        self._game.play(level, ForStars(self._game, level, self._prize))

    def on_end(self, replay: Replay) -> Ending:
        game, level, won = self._game, self._level, replay.situations[-1].won
        stars = level.stars(won, len(replay.beats))
        note = "Practice: stars are not kept" if stars and level.par else ""
        if self.ranked and self._prize:
            note = self._prize.claim(stars, len(replay.beats))
            game.report_problems()
        retry = partial(self.retry, replay.filter, replay.particles)
        buttons = [Button("Play again" if won else "Retry", retry), Button("Levels", game.levels)]
        if self._later and won:
            buttons.insert(0, Button("Next level", partial(game.play, self._later[0])))
        return Ending(buttons, note, None if level.par is None else stars)
