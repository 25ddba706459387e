"""Slow work, done in a thread behind a screen that stays alive."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

import pygame

from game.errors import UserError
from game.ui import widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.ui.window import Scene, Window

T = TypeVar("T")

UNNOTICED = 0.1
"""Work that is done within this many seconds needs no screen of its own."""


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread never keeps the program from quitting."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Waiting(Scene, Generic[T]):
    """Hands the result to `then`. After a user's mistake or Esc, it goes back to where it began."""

    def __init__(
        self, window: Window, label: str, work: Callable[[], T], then: Callable[[T], object]
    ) -> None:
        self._window, self._label, self._then = window, label, then
        before = window.scene
        self._before: Scene | None = before._before if isinstance(before, Waiting) else before
        self._seconds = 0.0
        self._future = in_background(work)

    def begin(self, returnable: bool = True) -> None:
        """With no screen to return to, a mistake ends the program."""
        self._before = self._before if returnable else None
        self._window.scene = self
        wait([self._future], UNNOTICED)
        self.update(0.0)

    def handle(self, event: pygame.Event) -> None:
        if widgets.pressed(event, pygame.K_ESCAPE) and self._before:
            self._window.scene = self._before

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if not self._future.done():
            return
        try:
            result = self._future.result()
        except UserError as error:
            if self._before is None:
                raise
            self._window.toast(str(error))
            self._window.scene = self._before
        else:
            self._window.scene = self._before or self
            self._then(result)

    def draw(self, canvas: Canvas) -> None:
        box = canvas.centred(800, 170)
        x, y = canvas.cut(box, "top", 110, gap=10).center
        hop = abs(math.sin(6 * self._seconds)) * canvas.px(12)
        canvas.stamp(sprites.bot(canvas.px(88)), (x, y - hop))
        canvas.text(self._label, box, Size.LEAD, canvas.theme.muted, align="centre", elide=True)
