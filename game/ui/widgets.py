"""Menus that work by mouse and keyboard, and the small furniture of a screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pygame
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Colour, Size, mix

T = TypeVar("T")

ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
CONFIRM = (*ENTER, pygame.K_SPACE)
MORE = (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS, pygame.K_RIGHTBRACKET)
FEWER = (pygame.K_MINUS, pygame.K_KP_MINUS, pygame.K_LEFTBRACKET)

_ARROWS = {
    pygame.K_UP: (-1, 0),
    pygame.K_DOWN: (1, 0),
    pygame.K_LEFT: (0, -1),
    pygame.K_RIGHT: (0, 1),
}
_WASD = {
    pygame.KSCAN_W: (-1, 0),
    pygame.KSCAN_S: (1, 0),
    pygame.KSCAN_A: (0, -1),
    pygame.KSCAN_D: (0, 1),
}


def direction(event: pygame.Event) -> tuple[int, int] | None:
    """The (row, column) step of a key event: an arrow, or WASD by position on any layout."""
    return _ARROWS.get(event.key) or _WASD.get(event.scancode)


def pressed(event: pygame.Event, *keys: int) -> bool:
    return event.type == pygame.KEYDOWN and event.key in keys


def clicked(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


@dataclass
class Button:
    label: str
    action: Callable[[], object]

    def press(self, step: int) -> None:
        self.action()

    def draw(self, canvas: Canvas, box: Rect, size: float, focused: bool) -> None:
        theme = canvas.theme
        canvas.panel(box, theme.accent if focused else theme.raised)
        ink = theme.background if focused else theme.text
        canvas.text(self.label, canvas.inset(box, 6, 0), size, ink, bold=focused, align="centre")


@dataclass
class Choice(Generic[T]):
    """A setting that steps through its options, wrapping round at the ends."""

    label: str
    options: Sequence[T]
    value: T
    changed: Callable[[T], object] = lambda value: None
    describe: Callable[[T], str] = str

    def press(self, step: int) -> None:
        at = self.options.index(self.value) + step if self.value in self.options else 0
        self.value = self.options[at % len(self.options)]
        self.changed(self.value)

    def draw(self, canvas: Canvas, box: Rect, size: float, focused: bool) -> None:
        theme = canvas.theme
        card(canvas, box, focused)
        label, value = canvas.grid(canvas.inset(box, MARGIN, 0), 2)
        canvas.text(self.label, label, size, theme.text if focused else theme.muted)
        arrows = theme.accent if focused else theme.muted
        canvas.text("◀", canvas.cut(value, "left", 24), Size.BODY, arrows)
        canvas.text("▶", canvas.cut(value, "right", 24), Size.BODY, arrows, align="right")
        canvas.text(
            self.describe(self.value), value, size, bold=focused, align="centre", elide=True
        )


class Menu:
    """Items in a grid, with one in focus. `on_change` hears of every move and press."""

    def __init__(
        self,
        items: Sequence[Button | Choice[Any]],
        columns: int = 1,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        self.items = items
        self.columns = columns
        self.on_change = on_change
        self.focus = 0
        self.boxes: list[Rect] = []

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEMOTION or clicked(event):
            for index, box in enumerate(self.boxes):
                if box.collidepoint(event.pos):
                    self._focus_on(index)
                    if clicked(event):
                        back = box.centerx - box.h < event.pos[0] < box.centerx + box.w / 5
                        self._press(-1 if back else 1)

    def _key(self, event: pygame.Event) -> None:
        if event.key in CONFIRM:
            self._press(1)
        elif step := direction(event):
            down, across = step
            if across and isinstance(self.items[self.focus], Choice):
                self._press(across)
            else:
                self._focus_on((self.focus + down * self.columns + across) % len(self.items))

    def _focus_on(self, index: int) -> None:
        if index != self.focus:
            self.focus = index
            self.on_change()

    def _press(self, step: int) -> None:
        self.items[self.focus].press(step)
        self.on_change()

    def draw(self, canvas: Canvas, box: Rect, size: float = Size.LEAD, gap: float = 10) -> None:
        rows = -(-len(self.items) // self.columns)
        self.boxes = canvas.grid(box, self.columns, rows, gap)[: len(self.items)]
        for index, (item, spot) in enumerate(zip(self.items, self.boxes, strict=True)):
            item.draw(canvas, spot, size, index == self.focus)


def card(canvas: Canvas, box: Rect, focused: bool) -> None:
    """The backing of something that can take the focus."""
    theme = canvas.theme
    if focused:
        canvas.panel(box, theme.raised, theme.accent, edge_width=2)
    else:
        canvas.panel(box, theme.panel, theme.line)


def dialog(canvas: Canvas, width: float, height: float) -> Rect:
    """Veil the screen and open a panel in its middle. Returns the box to fill."""
    canvas.veil()
    box = canvas.centred(width, height)
    canvas.panel(box, edge=canvas.theme.line, radius=16)
    return canvas.inset(box, 2 * MARGIN)


def bar(canvas: Canvas, box: Rect, share: float, colour: Colour | None = None) -> None:
    """A progress bar."""
    canvas.panel(box, canvas.theme.line)
    if share > 0:
        filled = Rect(box.topleft, (max(box.h, round(box.w * min(share, 1))), box.h))
        canvas.panel(filled, colour or canvas.theme.accent)


def keycap(canvas: Canvas, key: str, row: Rect, size: float = Size.SMALL) -> Rect:
    """Draw a key at the left of `row`, which shrinks past it. Returns the key's box."""
    width = canvas.text_width(key, size, bold=True) / canvas.scale + size
    strip = canvas.cut(row, "left", width, gap=size / 2)
    cap = Rect(0, 0, strip.w, canvas.px(size * 1.7)).move_to(center=strip.center)
    canvas.panel(cap, canvas.theme.raised, canvas.theme.line, radius=5)
    canvas.text(key, cap, size, bold=True, align="centre")
    return cap


def hints(
    canvas: Canvas, box: Rect, keys: Sequence[tuple[str, str]], size: float = Size.SMALL
) -> list[Rect]:
    """A row of keys, each with what it does. Returns their boxes, for clicks."""
    row, boxes = box.copy(), []
    for key, meaning in keys:
        cap = keycap(canvas, key, row, size)
        width = canvas.text_width(meaning, size) / canvas.scale + 2
        words = canvas.cut(row, "left", width, gap=size * 1.2)
        canvas.text(meaning, words, size, canvas.theme.muted)
        boxes.append(cap.union(words))
    return boxes


def key_table(
    canvas: Canvas, box: Rect, keys: Sequence[tuple[str, str]], size: float = Size.BODY
) -> None:
    """A column of keys, each with what it does, for a help screen."""
    widest = max(canvas.text_width(key, size, bold=True) for key, _ in keys) / canvas.scale
    for row, (key, meaning) in zip(canvas.grid(box, 1, len(keys)), keys, strict=True):
        keycap(canvas, key, canvas.cut(row, "left", widest + 2 * size), size)
        canvas.text(meaning, row, size)


def toast(canvas: Canvas, message: str, lift: float | None) -> None:
    theme = canvas.theme
    width = canvas.text_width(message, Size.LEAD) / canvas.scale + 3 * MARGIN
    size, height = (Size.LEAD, 52) if width <= 960 else (Size.BODY, 64 if width < 1700 else 108)
    box = canvas.centred(min(width, 960), height)
    box.top = (
        canvas.px(MARGIN) if lift is None else canvas.rect.h - canvas.px(MARGIN + lift) - box.h
    )
    canvas.panel(box, mix(theme.panel, theme.accent, 0.08), theme.accent)
    canvas.text(message, canvas.inset(box, MARGIN, 8), size, align="centre", elide=True)
