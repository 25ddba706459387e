"""A round's screen: the board, the cards beside it, and one message under it."""

from collections.abc import Sequence

from pygame import Rect

from game.play.hunt.commands import KeyList
from game.play.hunt.result import Result
from game.play.screens.stakes import Stakes
from game.play.views import cards, filter_card, readings_card
from game.play.views.arena import Arena
from game.play.views.filter_card import Taught
from game.ui.canvas import Canvas, Point
from game.ui.theme import MARGIN, Colour
from game.world.levels.level import Level
from game.world.rounds.items import ITEMS, Item
from game.world.rounds.rules import Beat


class Dashboard:
    def __init__(self, level: Level, stakes: Stakes, arena: Arena, keys: KeyList) -> None:
        self.taught = Taught(particles=False, cost=False) if stakes.binding else Taught.by(level)
        self.pointer: Point = (-1, -1)
        self._level, self._stakes, self._arena, self._keys = level, stakes, arena, keys
        self._pockets: dict[Item, Rect] = {}

    def draw(
        self,
        canvas: Canvas,
        beats: Sequence[Beat],
        filter_name: str,
        message: tuple[str, Colour | None],
        result: Result | None,
    ) -> None:
        level, arena = self._level, self._arena
        board, columns = cards.lay_out(canvas, arena.now.room.shape, below=cards.MESSAGE + 10)
        strip = canvas.cut(board, "bottom", cards.MESSAGE, gap=10)
        arena.draw(canvas, board)
        for item, box in self._pockets.items():
            if box.collidepoint(self.pointer):
                message = f"{ITEMS[item].title}. {ITEMS[item].effect}", canvas.theme.line
        cards.message(canvas, strip, *message)

        now = arena.now
        if arena.landed < 0:  # While a net is in the air, the cards don't yet know how it lands.
            now, beats, result = arena.before, beats[:-1], None
        left, right, wide = columns[0], columns[-1], len(columns) > 1
        gap = MARGIN if wide else 10
        self._pockets = cards.mission(
            canvas, left, gap, level.title, now, level.par, self._stakes.status
        )
        if wide or not result:
            filter_card.draw(
                canvas, right, gap, filter_name, arena, self.taught, brief=result is not None
            )
        if result:
            self._keys.hide()
            result.draw(canvas, right, 60 if arena.still else arena.landed)
        elif wide:
            self._keys.draw_table(canvas, right)
        else:
            self._keys.draw_hints(canvas, right, gap)
        if wide or not result:
            readings_card.draw(canvas, left, arena.briefing, beats, arena.only)
