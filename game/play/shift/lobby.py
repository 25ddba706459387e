"""Before a run: its rules, the best so far, and the way in."""

from collections.abc import Callable, Sequence

from pygame import Rect

from game.play.screens.dialogs import Dialog
from game.play.screens.game import Game
from game.play.shift import prizes
from game.play.shift.building import Page
from game.play.views import cards
from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Size
from game.ui.widgets import Button
from game.world.saves.shift import Ended
from game.world.shift.floors import FLOORS
from game.world.shift.run import HUNCHES, NETS, PARTICLES, POCKETS, Run

RULES = (
    (
        "particles",
        f"{PARTICLES} particles to see by",
        "Each is one guess at the bot. A small cloud can be sure and wrong. Past par, each "
        "beat burns one.",
    ),
    (
        "nets",
        f"{NETS} nets for the night",
        "A miss costs one, and so does a bot that gets away. With none left, the shift is over.",
    ),
    (
        "hunch",
        f"{HUNCHES} hunches on each floor",
        "High Surprise means that the glow has lost the bot. G moves particles where you say.",
    ),
    (
        "compass",
        "A prize behind every door",
        f"Catch its bot to win particles, nets or an item. You can carry {POCKETS} items.",
    ),
)
SHOWN = 5


class Lobby(Page):
    def __init__(
        self,
        game: Game,
        run: Run | None,
        best: Sequence[Ended],
        go_on: Callable[[], None] | None,
        begin: Callable[[], None],
    ) -> None:
        super().__init__(game, run)
        self._best = best[:SHOWN]
        buttons = [Button("Start the shift", begin)]
        if run and go_on:
            buttons = [
                Button(f"Continue on floor {run.floor}", go_on),
                Button("Start again", lambda: game.stack.push(GiveUp(game, begin))),
            ]
        self.menu = game.menu(buttons, columns=len(buttons))

    def draw(self, canvas: Canvas) -> None:
        words = f"Clear {FLOORS} floors by morning. It takes about 20 minutes, and saves as you go."
        page = self.open(canvas, "Night Shift", words)
        self.menu.draw(canvas, canvas.cut(page, "bottom", 56, gap=MARGIN), gap=MARGIN)
        self._table(canvas, canvas.cut(page, "bottom", 204, gap=MARGIN))
        for box, (name, heading, words) in zip(canvas.grid(page, 2, 2, 12), RULES, strict=True):
            inside = cards.open_card(canvas, box)
            spot = canvas.cut(inside, "left", 48, gap=14)
            canvas.stamp(prizes.picture(spot.w, name), spot.center)
            canvas.text(heading, canvas.cut(inside, "top", 28), Size.BODY + 1, bold=True)
            canvas.text(words, inside, Size.BODY, canvas.theme.muted, valign="top")

    def _table(self, canvas: Canvas, box: Rect) -> None:
        theme, inside = canvas.theme, cards.open_card(canvas, box)
        head, *rows = canvas.grid(inside, 1, SHOWN + 1)
        canvas.text("BEST SHIFTS", head, Size.SMALL, theme.muted, bold=True)
        if not self._best:
            words = "None yet. The furthest that you get will be kept here."
            canvas.text(words, inside, Size.BODY, theme.muted, align="centre")
            return
        names = "Floors", "Nets left", "Beats", "Judgement"
        for cell, name in zip(canvas.grid(head, 6)[2:], names, strict=True):
            canvas.text(name, cell, Size.SMALL, theme.muted, align="right")
        for place, (row, ended) in enumerate(zip(rows, self._best, strict=False), 1):
            run, day = ended.run, ended.day
            ink = theme.accent if run.won else None
            canvas.text(f"{place}.  {day.day} {day:%b %Y}", row, colour=ink)
            values = f"{run.cleared} of {FLOORS}", run.nets, run.beats, round(run.judgement.score)
            for cell, value in zip(canvas.grid(row, 6)[2:], values, strict=True):
                canvas.text(str(value), cell, colour=ink, bold=True, align="right")


class GiveUp(Dialog):
    width = 520

    def __init__(self, game: Game, begin: Callable[[], None]) -> None:
        buttons = Button("Keep it", self.close), Button("Give it up, and start again", begin)
        super().__init__(game, "You have a shift going", [*buttons])
