"""The keys that a round takes just now, as the screen lists them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame import Rect

from game.play.hunt.keymap import Key
from game.play.views import cards
from game.ui import widgets
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.world.rounds.rules import Action


@dataclass(frozen=True)
class Command:
    """Clicking it on the screen, or pressing its key, does `run`, which may make a beat."""

    key: Key
    run: Callable[[], Action | None] = lambda: None
    listed: bool = True
    """Otherwise the key still works, but is not yet taught, or has nothing to do just now."""
    figures: tuple[object, ...] = ()
    """For the blanks in the key's meaning."""


class KeyList:
    def __init__(self, commands: Callable[[], list[Command]]) -> None:
        self._commands = commands
        self._buttons: Sequence[tuple[Rect, Command]] = ()

    def chosen(self, event: pygame.Event) -> Command | None:
        if widgets.clicked(event):
            return next((c for box, c in self._buttons if box.collidepoint(event.pos)), None)
        if event.type != pygame.KEYDOWN:
            return None
        return next((c for c in self._commands() if c.key.pressed(event)), None)

    def hide(self) -> None:
        self._buttons = ()

    def draw_table(self, canvas: Canvas, box: Rect) -> None:
        inside = cards.open_card(canvas, box, "Keys")
        commands = self._fitting(inside.h // canvas.px(27))
        inside.height = min(inside.h, canvas.px(44) * len(commands))
        lines = [(c.key.cap, c.key.meaning.format(*c.figures)) for c in commands]
        widgets.key_table(canvas, inside, lines, Size.SMALL)
        self._buttons = list(zip(canvas.grid(inside, 1, len(commands)), commands, strict=True))

    def draw_hints(self, canvas: Canvas, column: Rect, gap: float) -> None:
        """Takes what it needs from the foot of a column."""
        commands = self._fitting(
            10 if column.h > canvas.px(355) else 8, lambda command: bool(command.key.word)
        )
        rows = -(-len(commands) // 2)
        slots = canvas.grid(canvas.cut(column, "bottom", 27 * rows, gap), 2, rows)
        self._buttons = list(zip(slots, commands, strict=False))
        for slot, command in self._buttons:
            widgets.hints(canvas, slot, [(command.key.cap, command.key.word)])

    def _fitting(self, most: int, wanted: Callable[[Command], bool] = bool) -> list[Command]:
        """As many as fit, and always the last two: help and Esc."""
        listed = [command for command in self._commands() if command.listed and wanted(command)]
        return [*listed[:-2][: most - 2], *listed[-2:]]
