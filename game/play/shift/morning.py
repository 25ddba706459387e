"""After a run: how it went, round by round."""

from collections.abc import Callable

from pygame import Rect

from game.play.screens.game import Game
from game.play.shift import prizes
from game.play.shift.building import Page
from game.play.views import cards
from game.ui import figures
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Size
from game.ui.widgets import Button
from game.world.shift.floors import FLOORS
from game.world.shift.run import Run

ROWS = 12


class Morning(Page):
    leaving = "title"

    def __init__(
        self,
        game: Game,
        run: Run,
        place: int | None,
        begin: Callable[[], None],
        lobby: Callable[[], None],
    ) -> None:
        super().__init__(game, run)
        self.run, self._place = run, place
        self.menu = game.menu([Button("Best shifts", lobby), Button("Another shift", begin)], 2)

    def draw(self, canvas: Canvas) -> None:
        theme, run, place = canvas.theme, self.run, self._place
        if run.won:
            words = f"Every floor is clear, with {figures.count(run.nets, 'net')} to spare."
        else:
            words = f"Your last net went on floor {run.floor}."
        if place and run.cleared:
            words += " Your best shift yet!" if place == 1 else f" Number {place} of your best."
        page = self.open(canvas, "Good morning" if run.won else "Out of nets", words)
        self.menu.draw(canvas, canvas.cut(page, "bottom", 56, gap=MARGIN), gap=MARGIN)
        totals = {
            "Floors": f"{run.cleared} of {FLOORS}",
            "Beats": str(run.beats),
            "Judgement": f"{run.judgement.score:.0f}",
            "Luck": _signed(run.judgement.luck),
        }
        tiles = canvas.grid(canvas.cut(page, "top", 78, gap=12), len(totals), gap=12)
        for tile, (name, value) in zip(tiles, totals.items(), strict=True):
            canvas.panel(tile)
            tile = canvas.inset(tile, 4, 8)
            canvas.text(name, canvas.cut(tile, "top", 20), Size.SMALL, theme.muted, align="centre")
            canvas.text(value, tile, Size.HEADING, bold=True, align="centre")
        self._rounds(canvas, cards.open_card(canvas, page))

    def _rounds(self, canvas: Canvas, box: Rect) -> None:
        theme, visits = canvas.theme, self.run.visits
        head, *rows = canvas.grid(box, 1, ROWS + 1)
        canvas.text(f"SEED {self.run.seed}", head, Size.SMALL, theme.muted, bold=True, elide=True)
        for cell, name in zip(_figures(canvas, head), ("Beats", "Judgement", "Luck"), strict=True):
            canvas.text(name, cell, Size.SMALL, theme.muted, align="right")
        numbered = [(1 + sum(v.won for v in visits[:i]), visit) for i, visit in enumerate(visits)]
        for row, (floor, visit) in zip(rows, numbered[-ROWS:], strict=False):
            door, values = visit.door, (visit.beats, round(visit.judgement), _signed(visit.luck))
            for cell, value in zip(_figures(canvas, row), values, strict=True):
                canvas.text(str(value), cell, align="right")
            canvas.text(str(floor), canvas.cut(row, "left", 26, gap=10), bold=True, align="right")
            face = sprites.bot(canvas.px(28), door.bot, "caught" if visit.won else "smug")
            canvas.stamp(face, canvas.cut(row, "left", 28, gap=8).center)
            bot, prize = canvas.grid(row, 2)
            canvas.text(door.bot.title() + " pack" * (door.count > 1), bot)
            if visit.won:
                spot = canvas.cut(prize, "left", 22, gap=8)
                canvas.stamp(prizes.prize_picture(spot.w, door), spot.center)
                canvas.text(prizes.prize_name(door), prize, colour=theme.muted)
            else:
                canvas.text("Got away", prize, colour=theme.bad)


def _figures(canvas: Canvas, row: Rect) -> list[Rect]:
    return canvas.grid(canvas.cut(row, "right", 280), 3)


def _signed(luck: float) -> str:
    return f"{luck:+z.1f}".replace("-", "−")
