"""What opens over another screen: pause, settings and help."""

from collections.abc import Callable
from typing import Any

import pygame
from msgspec.structs import replace

from game.play.screens.game import Game
from game.ui import widgets
from game.ui.board import readings, sprites
from game.ui.canvas import Canvas
from game.ui.keys import HELP
from game.ui.scenes import Scene
from game.ui.theme import Size
from game.ui.widgets import Button, Choice


class Dialog(Scene):
    """A titled menu over a scene that stands still. Esc goes back to that scene."""

    overlay = True
    width = 420

    def __init__(self, game: Game, title: str, items: list[Button | Choice[Any]]) -> None:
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


class Pause(Dialog):
    def __init__(self, game: Game, retry: Callable[[], None] | None) -> None:
        """With no `retry` the round is one that is saved at every beat."""
        items: list[Button | Choice[Any]] = [
            Button("Resume", self.close),
            *([Button("Retry", retry)] if retry else []),
            Button("How to play", lambda: game.stack.push(Help(game))),
            Button("Settings", lambda: game.stack.push(Settings(game))),
            *([Button("Levels", game.levels)] if retry else []),
            Button("Title screen" if retry else "Leave (it is saved)", game.title),
        ]
        if last := game.last_round:
            debrief = Button("Last round's debrief", lambda: game.review(last, run_files=True))
            items.insert(-3, debrief)
        super().__init__(game, "Paused", items)
        self._shortcuts = {pygame.K_p: self.close} | ({pygame.K_r: retry} if retry else {})

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN and not widgets.direction(event) else 0
        if key in self._shortcuts:
            self._shortcuts[key]()
        else:
            super().handle(event)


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


class Help(Dialog):
    width = 1040

    KEYS = (
        ("Arrows", "Step, or WASD. A click walks there"),
        ("Shift", "Run, in a large room"),
        ("Ctrl", "With an arrow: preview that step"),
        ("Space", "Aim, then throw. Or point and click"),
        ("Enter", "Listen now"),
        ("M", "Drop a microphone, if you have one"),
        ("Tab", "Show one bot's glow"),
        ("V", "Change the view of a large room"),
        ("F", "Swap the filter (Shift: back)"),
        ("+  −", "More or fewer particles"),
        ("R", "Retry"),
        ("Esc", "Pause"),
        ("F11", "Full screen"),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game, "How to play", [Button("Back", self.close)])

    def handle(self, event: pygame.Event) -> None:
        if widgets.pressed(event, *HELP):
            self.close()
        else:
            super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        box, theme, pixels = self.open(canvas, 520), canvas.theme, canvas.px(64)
        keys = canvas.cut(box, "right", 430, gap=28)
        self.menu.draw(canvas, canvas.cut(keys, "bottom", 48, gap=14))
        widgets.key_table(canvas, keys, self.KEYS)
        lessons = (
            (
                readings.icon(readings.BANDS[0], canvas.px(52)),
                "Each beat you hear how far off it is",
                "Readings can be wrong. Keep still and you hear far better than on the move.",
            ),
            (
                sprites.glow(pixels + pixels // 2, theme.glow[-2], 1.0),
                "The glow is where it will be next",
                "A filter works that out from every reading so far. The motes are its particles.",
            ),
            (
                sprites.net(pixels),
                "Only a net catches",
                "It covers five cells, up to three steps away, and lands after the bot moves. "
                "An empty net is spent, but it is a clue.",
            ),
            (
                sprites.bot(pixels, "shy"),
                "The bot hears you too",
                "A shy one flees from footsteps within four cells. Catch it before the nets or "
                "the beats run out, and within par for three stars.",
            ),
        )
        for row, (image, heading, words) in zip(canvas.grid(box, 1, 4), lessons, strict=True):
            spot = canvas.cut(row, "left", 68, gap=18)
            canvas.stamp(image, (spot.centerx, spot.top + canvas.px(42)))
            canvas.text(heading, canvas.cut(row, "top", 32), Size.LEAD, bold=True)
            canvas.text(words, row, Size.BODY, theme.muted, valign="top")
