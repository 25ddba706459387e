"""The lecture in its window: the clicker, the lecturer's keys, and the clock."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pygame

import filters
from game.lecture import dialogs, what_if
from game.lecture.drawing import pointer, slide
from game.lecture.drawing.stage import Stage, Switches
from game.lecture.drawing.step import Step
from game.lecture.scenes import heading
from game.lecture.talk import Talk
from game.ui.canvas import Canvas, Point
from game.ui.theme import DARK, LIGHT
from game.ui.window import Window

CLICKS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: -1}

DWELL = 7.0
"""Seconds for which autoplay rests on a step that has stopped moving."""
PATIENCE = 0.25
"""Seconds before the screen says that it is waiting for the filters."""
POINTING = 15.0
"""Seconds for which a pointer that has stopped keeps its cell's numbers on the screen."""


class Presenter(dialogs.LectureScene):
    def __init__(self, window: Window, talk: Talk) -> None:
        self.window, self.talk = window, talk
        self.switches = Switches()
        self.step: Step | None = None
        """What is on the screen. It stays there while the next is being worked out."""
        self.stage = Stage(window.canvas, self.switches)
        self.autoplay = False
        self._offered = tuple(dict.fromkeys((*filters.NAMES, *talk.setup.methods)))
        self._place = (talk.scene, 0, 1)  # The scene, the step, and the scene's number of steps.
        self._age = self._waited = self._pointing = 0.0
        self._animate = True
        self._pointer: Point = (-1, -1)
        self._drawn: object = None
        window.on_drop = self._teach_in

    def answer(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in CLICKS:
            self._move(CLICKS[event.button])
        elif event.type == pygame.MOUSEMOTION:
            self._pointer, self._pointing = event.pos, POINTING

    def _press(self, event: pygame.Event) -> None:
        talk, switches = self.talk, self.switches
        actions: dict[int, Callable[[], object]] = {
            **dict.fromkeys(dialogs.FORWARD, lambda: self._move(1)),
            **dict.fromkeys(dialogs.BACK, lambda: self._move(-1)),
            **dict.fromkeys((pygame.K_h, pygame.K_F1), self._help),
            **dict.fromkeys((pygame.K_TAB, pygame.K_s), self._list_scenes),
            pygame.K_HOME: lambda: self._jump(talk.scene),
            pygame.K_m: self._list_methods,
            pygame.K_r: lambda: setattr(self, "_age", 0.0),
            pygame.K_a: lambda: setattr(self, "autoplay", not self.autoplay),
            pygame.K_f: lambda: setattr(self.window, "fullscreen", not self.window.fullscreen),
            pygame.K_d: lambda: setattr(
                self.window, "theme", LIGHT if self.window.theme.is_dark else DARK
            ),
        }
        toggles = {
            pygame.K_t: replace(switches, truth=not switches.truth),
            pygame.K_g: replace(switches, belief=not switches.belief),
            pygame.K_c: replace(switches, labels=not switches.labels),
            pygame.K_l: replace(switches, peak=None if switches.peak else self._brightest()),
        }
        if event.key in actions:
            actions[event.key]()
        elif event.key in toggles:
            self.switches = toggles[event.key]
        elif event.unicode == "?":
            self._help()
        elif self.step:
            cell = pointer.cell_at(self.stage, self._pointer) if self._pointing > 0 else None
            if answer := what_if.ask(event, talk.setup, self.step, cell):
                self._animate = False
                talk.change(answer.setup)
                self.window.toast(answer.news, 2.0)

    def _move(self, steps: int) -> None:
        """A step that is rewound to is shown finished, as it was left."""
        self._animate, self._pointing = steps > 0, 0.0
        self.autoplay &= steps > 0
        self.talk.move(steps)

    def _jump(self, scene: int) -> None:
        self._animate = True
        self.talk.jump(scene)

    def on_pause(self) -> None:
        self._pointing = 0.0

    def _help(self) -> None:
        self.stack.push(dialogs.Help())

    def _list_scenes(self) -> None:
        def jump(scene: int) -> None:
            self.stack.pop()
            self._jump(scene)

        self.stack.push(dialogs.Scenes(self.talk.scene, jump))

    def _list_methods(self) -> None:
        def choose(methods: tuple[str, ...]) -> None:
            self._animate = False
            self.talk.change(replace(self.talk.setup, methods=methods))

        self.stack.push(dialogs.Methods(self._offered, self.talk.setup.methods, choose))

    def _brightest(self) -> float:
        return max((room.peak for room in self.stage.rooms if room.peak), default=0.25)

    def _teach_in(self, path: Path) -> None:
        setup, note = self.talk.setup.with_map(path)
        self.talk.change(setup)
        self.window.toast(note)

    def update(self, seconds: float) -> None:
        step = self.talk.current()
        self._pointing -= seconds
        self._waited = 0.0 if step else self._waited + seconds
        if step is None:
            return
        self._place = self.talk.scene, self.talk.index, len(self.talk.script.steps)
        if step is not self.step:
            self.step, self._age = step, 0.0 if self._animate else step.seconds
        else:
            self._age += min(seconds, 0.25)
        if self.autoplay and self._age > step.seconds + DWELL:
            scene, index, count = self._place
            self._move(1)
            self.autoplay = (scene, index) != (len(self.talk.chapters) - 1, count - 1)

    def draw(self, canvas: Canvas) -> None:
        if self.step:
            self._draw_slide(canvas, self.step)
            if self._pointing > 0:
                pointer.draw(canvas, self.stage, self._pointer)
        if self._waited > PATIENCE:
            dialogs.waiting(canvas, self._waited)

    def _draw_slide(self, canvas: Canvas, step: Step) -> None:
        """A slide at rest is only copied, which leaves the processor to the next scene."""
        progress = min(self._age / step.seconds, 1.0) if step.seconds else 1.0
        status = what_if.status(self.talk.setup, self.switches, self.autoplay)
        scene, index, count = self._place
        if not status and (scene, index) == (0, 0):
            status = "H for help"
        look = step, progress, self.switches, status, self._place, canvas.theme, canvas.rect.size
        if look != self._drawn:
            sheet = self.stage.canvas.surface
            if self._drawn is None or sheet.size != canvas.rect.size:
                sheet = pygame.Surface(canvas.rect.size, 0, canvas.surface)
            self.stage, self._drawn = (
                Stage(Canvas(sheet, canvas.theme), self.switches, progress),
                look,
            )
            self.stage.canvas.clear()
            slide.draw(self.stage, heading(scene), step, index, count, status)
        canvas.surface.blit(self.stage.canvas.surface)
        canvas.placed += self.stage.canvas.placed
