"""The lecture in its window: the clicker, the lecturer's keys, and the clock."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pygame

import filters
from game.errors import UserError
from game.lecture import dialogs, what_if
from game.lecture.drawing import pointer
from game.lecture.drawing import slide as slides
from game.lecture.drawing.slide import Slide
from game.lecture.drawing.stage import Stage, Switches
from game.lecture.story.setup import Setup, read_room
from game.lecture.talk import Talk
from game.ui import keys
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
        self.slide: Slide | None = None
        """What is on the screen. It stays there while the next is being worked out."""
        self.stage = Stage(window.canvas, talk.deck.chapters[0].words, self.switches)
        self.autoplay = False
        self._offered = tuple(dict.fromkeys((*filters.NAMES, *talk.setup.methods)))
        self._place = talk.place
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
            **dict.fromkeys(keys.HELP, lambda: self.stack.push(dialogs.Help())),
            **dict.fromkeys((pygame.K_TAB, pygame.K_s), self._list_scenes),
            pygame.K_HOME: lambda: self._jump(talk.place[0]),
            pygame.K_m: self._list_methods,
            pygame.K_w: self._list_what_ifs,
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
        elif self.slide:
            cell = pointer.cell_at(self.stage, self._pointer) if self._pointing > 0 else None
            if answer := what_if.ask(event, talk.setup, self.slide, cell):
                self._change(answer.setup)
                self.window.toast(answer.news, 2.0)

    def _move(self, way: int) -> None:
        """A step that is rewound to is shown finished, as it was left."""
        self._animate, self._pointing = way > 0, 0.0
        self.autoplay &= way > 0
        self.talk.move(way)

    def _jump(self, scene: int) -> None:
        self._animate = True
        self.talk.jump(scene)

    def _change(self, setup: Setup) -> None:
        self._animate = False
        self.talk.change(setup)

    def on_pause(self) -> None:
        self._pointing = 0.0

    def _list_scenes(self) -> None:
        titles = [chapter.title for chapter in self.talk.deck.chapters]
        self.stack.push(dialogs.Pick("Scenes", titles, self._jump, pygame.K_s, self.talk.place[0]))

    def _list_what_ifs(self) -> None:
        saved = self.talk.deck.what_ifs

        def choose(index: int) -> None:
            self._change(saved[index].under(self.talk.setup.reset()))

        titles = [self.stage.words.fill(each.title, {}) for each in saved]
        self.stack.push(dialogs.Pick("What if…", titles, choose, pygame.K_w))

    def _list_methods(self) -> None:
        def choose(methods: tuple[str, ...]) -> None:
            self._change(replace(self.talk.setup, methods=methods))

        offered = {name: self.stage.words.method(name) for name in self._offered}
        self.stack.push(dialogs.Methods(offered, self.talk.setup.methods, choose))

    def _brightest(self) -> float:
        return max((room.peak for room in self.stage.rooms if room.peak), default=0.25)

    def _teach_in(self, path: Path) -> None:
        if path.suffix.lower() in (".toml", ".py"):
            raise UserError("Only a map can be dropped here: start with --deck or --filter")
        room, note = read_room(path)
        self.talk.change(self.talk.setup.in_room(room))
        self.window.toast(note)

    def update(self, seconds: float) -> None:
        slide = self.talk.current()
        self._pointing -= seconds
        self._waited = 0.0 if slide else self._waited + seconds
        if slide is None:
            return
        if (slide, self.talk.place) != (self.slide, self._place):
            self.slide, self._place = slide, self.talk.place
            self._age = 0.0 if self._animate else slide.step.seconds
        else:
            self._age += min(seconds, 0.25)
        if self.autoplay and self._age > slide.step.seconds + DWELL:
            self.autoplay = self.talk.neighbour(1) is not None
            self._move(1)

    def draw(self, canvas: Canvas) -> None:
        if self.slide:
            self._draw_slide(canvas, self.slide)
            if self._pointing > 0:
                pointer.draw(canvas, self.stage, self._pointer)
        if self._waited > PATIENCE:
            dialogs.waiting(canvas, self.stage.words("waiting"), self._waited)

    def _draw_slide(self, canvas: Canvas, slide: Slide) -> None:
        """A slide at rest is only copied, which leaves the processor to the next scene."""
        progress = min(self._age / slide.step.seconds, 1.0) if slide.step.seconds else 1.0
        status = what_if.status(slide.words, self.talk.setup_here, self.switches, self.autoplay)
        if not status and self._place == (0, 0):
            status = slide.words("help")
        look = slide, self.switches, progress, status
        if self._drawn != (look, self._place, canvas.theme, canvas.rect.size):
            sheet = self.stage.canvas.surface
            if self._drawn is None or sheet.size != canvas.rect.size:
                sheet = pygame.Surface(canvas.rect.size, 0, canvas.surface)
            self.stage = slides.draw(sheet, canvas.theme, self.talk.deck, self._place, *look)
            self._drawn = look, self._place, canvas.theme, canvas.rect.size
        canvas.surface.blit(self.stage.canvas.surface)
        canvas.placed += self.stage.canvas.placed
