from contextlib import ExitStack

import pygame
import pytest

from game.lecture.app import find_scene
from game.lecture.presenter import Presenter
from game.lecture.scenes import CHAPTERS
from game.lecture.story.setup import Setup
from game.lecture.talk import Talk
from game.ui.theme import DARK
from game.ui.window import Window


class Lecturer:
    """Presses keys in a real window, whose clock it holds."""

    def __init__(self, size, theme, setup, scene, chapters):
        self.tick = 0.0
        self.window = Window(size=size, theme=theme, clock=lambda: self.tick)
        self.talk = Talk(chapters, setup, scene)
        self.presenter = Presenter(self.window, self.talk)
        self.window.stack.push(self.presenter)
        self.settle()

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, **details))
        self.window.frame()
        self.settle()

    def press(self, *names, mod=0):
        for name in names:
            scancode = getattr(pygame, f"KSCAN_{name.upper()}", 0)
            key = pygame.key.key_code(name)
            self.post(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode="")

    def settle(self):
        """Wait for the scene to be worked out."""
        while self.talk.current() is None or not self.talk.script.done:
            self.talk.script.wait(0.05)
        self.window.frame()

    def wait(self, seconds):
        self.tick = 0.25
        for _ in range(round(seconds / self.tick)):
            self.window.stack.top.update(self.tick)
        self.tick = 0.0
        self.settle()

    def finish(self):
        self.wait(self.presenter.step.seconds + 0.25)

    @property
    def place(self):
        return self.talk.scene, self.talk.index

    @property
    def pixels(self):
        return hash(self.window.canvas.surface.get_buffer().raw)

    @property
    def text(self):
        return "\n".join(placed.text for placed in self.window.canvas.placed)


@pytest.fixture
def lecturer():
    with ExitStack() as stack:

        def begin(scene="1", size=(1024, 768), theme=DARK, setup=None, chapters=CHAPTERS):
            made = Lecturer(size, theme, setup or Setup(), find_scene(scene), chapters)
            stack.enter_context(made.window)
            return made

        yield begin
