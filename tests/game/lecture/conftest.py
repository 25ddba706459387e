from contextlib import ExitStack
from dataclasses import replace

import pygame
import pytest

from game.lecture.deck.file import read_deck
from game.lecture.drawing.slide import draw
from game.lecture.drawing.stage import Switches
from game.lecture.presenter import Presenter
from game.lecture.talk import Talk, slides
from game.ui.text import prefer_font
from game.ui.theme import DARK
from game.ui.window import Window


class Lecturer:
    """Presses keys in a real window, whose clock it holds."""

    def __init__(self, size, theme, deck, place):
        self.tick = 0.0
        self.window = Window(size=size, theme=theme, clock=lambda: self.tick)
        self.talk = Talk(deck, place)
        self.presenter = Presenter(self.window, self.talk)
        self.window.stack.reset(self.presenter)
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
        self.talk.script(self.place).wait()
        self.window.frame()

    def wait(self, seconds):
        for _ in range(round(seconds * 4)):
            self.window.stack.top.update(0.25)
        self.settle()

    def finish(self):
        self.wait(self.presenter.slide.step.seconds + 0.25)

    @property
    def place(self):
        return self.talk.place

    @property
    def pixels(self):
        return hash(self.window.canvas.surface.get_buffer().raw)

    @property
    def text(self):
        return "\n".join(placed.text for placed in self.window.canvas.placed)


@pytest.fixture(scope="session")
def shipped():
    return read_deck()


@pytest.fixture
def deck_of(tmp_path):
    """Reads a deck from its text."""

    def read(text):
        (tmp_path / "deck.toml").write_text(text, "utf-8")
        return read_deck(tmp_path / "deck.toml")

    yield read
    prefer_font(None)


@pytest.fixture
def lecturer(shipped):
    with ExitStack() as stack:

        def begin(scene="1", size=(1024, 768), theme=DARK, deck=shipped):
            made = Lecturer(size, theme, deck, deck.find(scene))
            stack.enter_context(made.window)
            return made

        yield begin


@pytest.fixture(scope="session")
def scene(shipped):
    """A scene's slides by name: these steps, or else all, with any changes to the setup."""

    def work_out(name, *steps, deck=shipped, setup=None, **changes):
        chapter = deck.chapters[deck.find(name)[0]]
        setup = replace(setup or deck.setup, **changes)
        return dict(slides(chapter, setup, set(steps or chapter.texts)))

    return work_out


@pytest.fixture(scope="session")
def show(shipped):
    """Draws a slide on the smallest projector, and returns its stage."""

    def drawn(slide, progress=1.0, **switches):
        surface = pygame.Surface((1024, 768))
        return draw(surface, DARK, shipped, (0, 0), slide, Switches(**switches), progress)

    return drawn
