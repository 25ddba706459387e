"""A round's screen: the board, the cards beside it, and one message under it."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame import Rect

from game.play.beliefs.live import LiveFilter
from game.play.hunt.result import Result
from game.play.views import cards, readings_card
from game.play.views.arena import Arena
from game.ui import figures, widgets
from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Colour, Size, Theme
from game.world.levels.level import Level
from game.world.rounds.round import Round
from game.world.rounds.rules import Action

PATIENCE = 0.25
"""Seconds that the filter may lag before the screen says so."""


@dataclass(frozen=True)
class Command:
    """A key as the screen lists it. Clicking it there, or pressing any of `keys`, does `action`."""

    cap: str
    meaning: str
    word: str = ""
    """The meaning in a word, if it is worth a place in the narrow layout."""
    keys: tuple[int, ...] = ()
    action: Callable[[], Action | None] = lambda: None


Buttons = list[tuple[Rect, Command]]


class Dashboard:
    def __init__(
        self, level: Level, played: Round, arena: Arena, live: LiveFilter, commands: list[Command]
    ) -> None:
        self._level, self._round, self._arena, self._filter = level, played, arena, live
        self._commands = commands
        self._buttons: Buttons = []

    def command(self, event: pygame.Event) -> Command | None:
        """The one that was clicked, or whose key was pressed."""
        if widgets.clicked(event):
            return next((c for box, c in self._buttons if box.collidepoint(event.pos)), None)
        if event.type != pygame.KEYDOWN or widgets.direction(event):
            return None
        return next((c for c in self._commands if event.key in c.keys), None)

    def draw(self, canvas: Canvas, result: Result | None, advice: str, aiming: bool) -> None:
        level, briefing, arena = self._level, self._round.briefing, self._arena
        board, columns = cards.lay_out(canvas, briefing.room.shape, below=cards.MESSAGE + 10)
        strip = canvas.cut(board, "bottom", cards.MESSAGE, gap=10)
        arena.draw(canvas, board)
        idea = level.idea or "Walk, listen, and throw a net at the glow.", None
        news = None if result else self._news(canvas.theme, advice, aiming)
        cards.message(canvas, strip, *news or idea)

        # While a net is in the air, the cards don't yet know how it lands.
        landed = arena.landed >= 0
        beats = self._round.beats if landed else self._round.beats[:-1]
        result = result if landed else None

        left, right, wide = columns[0], columns[-1], len(columns) > 1
        gap = MARGIN if wide else 10
        box = canvas.cut(left, "top", 126, gap)
        cards.mission(canvas, box, level.title, arena.now if landed else arena.before, level.par)
        box = canvas.cut(right, "top", 200 if wide else 180, gap)
        cards.belief(canvas, box, self._filter.worker.name, arena)
        self._buttons = []
        if result:
            result.draw(canvas, right)
        elif wide:
            self._buttons = _keys(canvas, right, self._commands)
        else:
            self._buttons = _hints(canvas, canvas.cut(right, "bottom", 108, gap), self._commands)
        if wide or not result:
            readings_card.draw(canvas, left, briefing, beats, arena.only)

    def _news(self, theme: Theme, advice: str, aiming: bool) -> tuple[str, Colour] | None:
        """Trouble with the filter comes before advice."""
        worker, forecasts = self._filter.worker, self._arena.picture.loose
        if worker.problem:
            return f"{worker.problem}. Press F for another filter.", theme.bad
        if self._filter.lag > PATIENCE:
            late = f"is falling behind, by {figures.count(worker.behind, 'beat')}"
            return f"The filter {late if worker.behind else 'is starting'}…", theme.accent
        if any(forecast.lost for forecast in forecasts):
            return "0 survivors: the filter is lost. F swaps it, + adds particles.", theme.bad
        if self._arena.picture.forecast.recovered:
            return "No particle fitted that reading, so the cloud was rebuilt.", theme.accent
        if self._filter.news:
            return self._filter.news, theme.accent
        if aiming:
            return "Arrows move the net. Space throws it, Esc puts it away.", theme.line
        return (advice, theme.accent) if advice else None


def _keys(canvas: Canvas, box: Rect, commands: list[Command]) -> Buttons:
    inside = cards.open_card(canvas, box, "Keys")
    inside.height = min(inside.h, canvas.px(46) * len(commands))
    widgets.key_table(canvas, inside, [(c.cap, c.meaning) for c in commands], Size.SMALL)
    return list(zip(canvas.grid(inside, 1, len(commands)), commands, strict=True))


def _hints(canvas: Canvas, box: Rect, commands: list[Command]) -> Buttons:
    """As many as fit, and always the last two: help and pause."""
    *first, help_key, pause_key = (command for command in commands if command.word)
    buttons = list(zip(canvas.grid(box, 2, 4), [*first[:6], help_key, pause_key], strict=False))
    for slot, command in buttons:
        widgets.hints(canvas, slot, [(command.cap, command.word)])
    return buttons
