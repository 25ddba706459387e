import time

import pygame
import pytest
from msgspec.structs import replace

from game.play.app import App
from game.play.hunt.hunt import Hunt
from game.ui.jobs import Waiting
from game.ui.window import Window
from game.world.levels.campaign import find_level
from game.world.players.scripted import Autoplay
from game.world.rooms.room import DIRECTIONS

ARROWS = dict(
    zip(DIRECTIONS, (pygame.K_UP, pygame.K_RIGHT, pygame.K_DOWN, pygame.K_LEFT), strict=True)
)


class Person:
    """Sits at the game, with a clock of its own. All it does goes through pygame's event queue."""

    def __init__(self, size=(1100, 720)):
        self.seconds = 1 / 60
        self.window = Window(size=size, clock=lambda: self.seconds)
        self.game = App(self.window)

    @property
    def scene(self):
        return self.window.scene

    @property
    def screen(self):
        """All the text on show."""
        return "\n".join(placed.text for placed in self.window.canvas.placed)

    def frame(self, seconds=1 / 60):
        self.seconds = seconds
        self.window.frame()

    def wait(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.frame(0.05)

    def until(self, condition):
        """Let other threads work, with the game's clock stopped."""
        deadline = time.monotonic() + 120
        self.frame(0)
        while not condition():
            assert time.monotonic() < deadline, self.screen
            time.sleep(0.002)
            self.frame(0)

    def settle(self):
        self.until(lambda: not isinstance(self.scene, Waiting))
        if isinstance(self.scene, Hunt):
            self.scene.filter.worker.wait()
            self.frame(0)

    def post(self, kind, **attributes):
        pygame.event.post(pygame.Event(kind, attributes))

    def hold(self, key, scancode=0, mod=0):
        self.post(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod)

    def press(self, *keys, scancode=0, mod=0, settle=True):
        for key in keys:
            self.hold(key, scancode, mod)
            self.post(pygame.KEYUP, key=key, scancode=scancode, mod=mod)
            self.frame()
            if settle:
                self.settle()

    def click(self, pos, button=1):
        self.post(pygame.MOUSEMOTION, pos=pos)
        self.post(pygame.MOUSEBUTTONDOWN, pos=pos, button=button)
        self.post(pygame.MOUSEBUTTONUP, pos=pos, button=button)
        self.frame()
        self.settle()

    def point(self, cell):
        self.post(pygame.MOUSEMOTION, pos=self.scene.arena.view.camera.centre(cell))
        self.frame(0)

    def click_on(self, words):
        self.click(next(p.ink.center for p in self.window.canvas.placed if p.text == words))

    def choose(self, label):
        """Walk to a menu's item by keyboard, and press it."""
        menu = (self.scene.result if isinstance(self.scene, Hunt) else self.scene).menu
        while menu.items[menu.focus].label != label:
            self.press(pygame.K_DOWN)
        self.press(pygame.K_RETURN)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.frame()
        self.settle()

    def go_to_title(self):
        self.game.title()
        self.settle()

    def start(self, level, seed=0, stakes=None, **changes):
        level = find_level(level) if isinstance(level, str) else level
        self.game.play(replace(level, seed=seed, **changes), stakes)
        self.settle()
        return self.scene

    def perform(self, action, mouse=False):
        """Do what a scripted player chose, by keyboard, or by mouse where it can."""
        hunt = self.scene
        now = hunt.round.now
        if action.cell is None:
            self.press(pygame.K_RETURN if action.kind == "listen" else pygame.K_m)
        elif mouse:
            if action.kind == "throw":
                self.press(pygame.K_SPACE)
            spot = hunt.arena.view.camera.centre(action.cell)
            self.click(spot, 1 if action.kind == "throw" else 3)
        elif action.kind == "step":
            self.press(self._arrow(now.room, now.hunter, action.cell))
        else:
            self.press(pygame.K_SPACE)
            for _ in range(12):
                if hunt.controls.in_hand.cell != action.cell:
                    self.press(self._arrow(now.room, hunt.controls.in_hand.cell, action.cell))
            self.press(pygame.K_SPACE)

    def follow_planner(self, mouse=False):
        """Play the round on show as the planner would. Returns the planner's own round."""
        hunt = self.scene
        planner = Autoplay(hunt.level, "planner", hunt.round.seed)
        while not planner.round.now.over:
            self.perform(planner.step().action, mouse)
        return planner.round

    def _arrow(self, room, source, goal):
        down, right = (
            b - a for a, b in zip(room.position(source), room.position(goal), strict=True)
        )
        if abs(down) > abs(right):
            return ARROWS[(1 if down > 0 else -1), 0]
        return ARROWS[0, (1 if right > 0 else -1)]


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CATCH_THE_BOT_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def sit_down():
    """For a test that must arrange something before the game starts."""
    people = []

    def start(size=(800, 600)):
        people.append(Person(size))
        return people[-1]

    yield start
    for person in people:
        person.window.__exit__()


@pytest.fixture
def person(sit_down):
    return sit_down()
