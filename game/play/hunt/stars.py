"""A round played on its own: for stars if it is the campaign's as shipped, else for practice."""

from collections.abc import Callable

from msgspec.structs import replace

from game.play.screens.game import Game
from game.play.screens.stakes import Ending, Stakes
from game.ui.widgets import Button
from game.world.levels.campaign import campaign
from game.world.levels.level import Level
from game.world.saves.replay import Replay


class ForStars(Stakes):
    binding = False

    def __init__(self, game: Game, level: Level, retry: Callable[[], None]) -> None:
        self._game, self._level, self._retry = game, level, retry
        self.ranked = replace(level, seed=None) in campaign()
        if not self.ranked:
            self.forfeit()

    def forfeit(self) -> None:
        self.ranked, self.status = False, "Practice" if self._level.par else ""

    def on_end(self, replay: Replay) -> Ending:
        game, level, won = self._game, self._level, replay.situations[-1].won
        stars = level.stars(won, len(replay.beats))
        note = "Practice: stars are not kept" if stars and level.par else ""
        if self.ranked:
            note = "A new best" if game.profile.record(level.name, stars, len(replay.beats)) else ""
            game.report_problems()
        names = [each.name for each in campaign()]
        later = campaign()[names.index(level.name) + 1 :] if level.name in names else ()
        buttons = [
            Button("Play again" if won else "Retry", self._retry),
            Button("Levels", game.levels),
        ]
        if later and won:
            buttons.insert(0, Button("Next level", lambda: game.play(later[0])))
        return Ending(buttons, note, None if level.par is None else stars)
