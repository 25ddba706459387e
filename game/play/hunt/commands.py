"""The keys of a round, as the screen lists them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame import Rect

from game.play.views import cards
from game.ui import widgets
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.world.rounds.rules import Action


@dataclass(frozen=True)
class Command:
    """Clicking it on the screen, or pressing any of `keys`, does `run`, which may make a beat."""

    cap: str
    meaning: str
    word: str = ""
    """The meaning in a word, if it is worth a place in the narrow layout."""
    keys: tuple[int, ...] = ()
    run: Callable[[], Action | None] = lambda: None
    listed: bool = True
    """Otherwise the key still works, but is not yet taught, or has nothing to do just now."""


class KeyList:
    def __init__(self, commands: Callable[[], list[Command]]) -> None:
        self._commands = commands
        self._buttons: Sequence[tuple[Rect, Command]] = ()

    def chosen(self, event: pygame.Event) -> Command | None:
        if widgets.clicked(event):
            return next((c for box, c in self._buttons if box.collidepoint(event.pos)), None)
        if event.type != pygame.KEYDOWN or widgets.direction(event):
            return None
        return next((c for c in self._commands() if event.key in c.keys), None)

    def hide(self) -> None:
        self._buttons = ()

    def draw_table(self, canvas: Canvas, box: Rect) -> None:
        inside = cards.open_card(canvas, box, "Keys")
        commands = self._fitting(inside.h // canvas.px(27))
        inside.height = min(inside.h, canvas.px(44) * len(commands))
        widgets.key_table(canvas, inside, [(c.cap, c.meaning) for c in commands], Size.SMALL)
        self._buttons = list(zip(canvas.grid(inside, 1, len(commands)), commands, strict=True))

    def draw_hints(self, canvas: Canvas, column: Rect, gap: float) -> None:
        """Takes what it needs from the foot of a column."""
        commands = self._fitting(
            10 if column.h > canvas.px(355) else 8, lambda command: bool(command.word)
        )
        rows = -(-len(commands) // 2)
        slots = canvas.grid(canvas.cut(column, "bottom", 27 * rows, gap), 2, rows)
        self._buttons = list(zip(slots, commands, strict=False))
        for slot, command in self._buttons:
            widgets.hints(canvas, slot, [(command.cap, command.word)])

    def _fitting(self, most: int, wanted: Callable[[Command], bool] = bool) -> list[Command]:
        """As many as fit, and always the last two: help and pause."""
        listed = [command for command in self._commands() if command.listed and wanted(command)]
        return [*listed[:-2][: most - 2], *listed[-2:]]
