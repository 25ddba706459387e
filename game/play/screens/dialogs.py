"""A menu that opens over another screen, and the settings."""

from collections.abc import Callable, Sequence
from typing import Any

import pygame
from msgspec.structs import replace

from game.play.screens.game import Game
from game.ui import widgets
from game.ui.canvas import Canvas
from game.ui.scenes import Scene
from game.ui.theme import Size
from game.ui.widgets import Button, Choice


class Dialog(Scene):
    """A titled menu over a scene that stands still. Esc goes back to that scene."""

    overlay = True
    width = 420

    def __init__(self, game: Game, title: str, items: Sequence[Button | Choice[Any]]) -> None:
        self.game, self.title = game, title
        self.menu = game.menu(items)

    def handle(self, event: pygame.Event) -> None:
        if widgets.pressed(event, pygame.K_ESCAPE):
            self.close()
        else:
            self.menu.handle(event)

    def open(self, canvas: Canvas, height: float) -> pygame.Rect:
        """Draw the frame and the title. Returns the box to fill."""
        box = widgets.dialog(canvas, self.width, height + 120)
        canvas.text(
            self.title, canvas.cut(box, "top", 38, gap=18), Size.HEADING, bold=True, elide=True
        )
        return box

    def draw(self, canvas: Canvas) -> None:
        self.menu.draw(canvas, self.open(canvas, 58 * len(self.menu.items) - 10))


class Settings(Dialog):
    width = 600

    def __init__(self, game: Game) -> None:
        now = game.profile.settings

        def setter(name: str) -> Callable[[object], None]:
            def change(value: object) -> None:
                changes = {"fullscreen": game.window.fullscreen, name: value}  # F11 sets it too.
                game.configure(replace(game.profile.settings, **changes))

            return change

        def switch(
            label: str, name: str, value: bool, off: str = "Off", on: str = "On"
        ) -> Choice[bool]:
            return Choice(label, (False, True), value, setter(name), lambda v: on if v else off)

        def loudness(volume: float) -> str:
            return f"{volume:.0%}" if game.speaker.available else "No audio device"

        items: list[Button | Choice[Any]] = [
            Choice(
                "Volume",
                [v / 10 for v in range(11)],
                round(now.volume, 1),
                setter("volume"),
                loudness,
            ),
            switch("Pace", "turn_based", now.turn_based, "Real time", "Turn-based"),
            switch("Full screen", "fullscreen", game.window.fullscreen),
            switch("Reduced motion", "reduced_motion", now.reduced_motion),
            Button("Done", self.close),
        ]
        super().__init__(game, "Settings", items)
