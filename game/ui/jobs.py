"""Background jobs: slow work, done in a thread while the window stays alive."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

import pygame

from game.ui import widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.scenes import Scene, SceneStack
from game.ui.theme import Size

T = TypeVar("T")

UNNOTICED = 0.1
"""Work that is done within this many seconds needs no screen of its own."""


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start a job. Ask the future each frame whether it is `done`; its `result` may raise.

    Unlike an executor's, the thread never keeps the program from quitting.
    """
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def wait_for(
    stack: SceneStack, label: str, work: Callable[[], T], then: Callable[[T], object]
) -> None:
    """Run a job behind a screen of its own, and hand its result to `then`. Esc gives up."""
    if isinstance(stack.top, Waiting):
        stack.pop()
    waiting = Waiting(label, in_background(work), then)
    stack.push(waiting)
    wait([waiting.job], UNNOTICED)
    waiting.update(0.0)


class Waiting(Scene, Generic[T]):
    def __init__(self, label: str, job: Future[T], then: Callable[[T], object]) -> None:
        self._label, self.job, self._then = label, job, then
        self._seconds = 0.0

    def handle(self, event: pygame.Event) -> None:
        if widgets.pressed(event, pygame.K_ESCAPE) and len(self.stack) > 1:
            self.close()

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if self.job.done():
            self.close()
            self._then(self.job.result())

    def draw(self, canvas: Canvas) -> None:
        box = canvas.centred(800, 170)
        x, y = canvas.cut(box, "top", 110, gap=10).center
        hop = abs(math.sin(6 * self._seconds)) * canvas.px(12)
        canvas.stamp(sprites.bot(canvas.px(88)), (x, y - hop))
        canvas.text(self._label, box, Size.LEAD, canvas.theme.muted, align="centre", elide=True)


class Latest(Generic[T]):
    """Answers the newest question that a screen keeps asking, with one job at a time."""

    def __init__(self) -> None:
        self._asked: object = None
        self._job: Future[T] | None = None

    def answer(self, question: object, work: Callable[[], T]) -> T | None:
        """What `work` returns, or None until it has. Ask again next frame."""
        if self._job is None or (self._job.done() and question != self._asked):
            self._asked, self._job = question, in_background(work)
        return self._job.result() if self._job.done() and question == self._asked else None
