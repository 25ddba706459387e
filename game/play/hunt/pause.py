"""What stops a round: the pause menu, and the help."""

from collections.abc import Callable

import pygame

from game.play.hunt.keymap import PRACTICE, Key
from game.play.screens.dialogs import Dialog, Settings
from game.play.screens.game import Game
from game.ui import widgets
from game.ui.board import readings, sprites
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.ui.widgets import Button


class Pause(Dialog):
    def __init__(self, game: Game, retry: Callable[[], None] | None) -> None:
        """With no `retry` the round is one that is saved at every beat."""
        items = [
            Button("Resume", self.close),
            *([Button("Retry", retry)] if retry else []),
            Button("How to play", lambda: game.stack.push(Help(game, binding=not retry))),
            Button("Settings", lambda: game.stack.push(Settings(game))),
            *([Button("Levels", game.levels)] if retry else []),
            Button("Title screen" if retry else "Leave (it is saved)", game.title),
        ]
        if last := game.last_round:
            debrief = Button("Last round's debrief", lambda: game.review(last, run_files=True))
            items.insert(2 + bool(retry), debrief)
        super().__init__(game, "Paused", items)
        self._retry = retry

    def handle(self, event: pygame.Event) -> None:
        if Key.PAUSE.pressed(event):
            self.close()
        elif self._retry and Key.RETRY.pressed(event):
            self._retry()
        else:
            super().handle(event)


class Help(Dialog):
    width = 1040

    def __init__(self, game: Game, binding: bool = False) -> None:
        super().__init__(game, "How to play", [Button("Back", self.close)])
        listed = (key for key in Key if key.help_line and not (binding and key in PRACTICE))
        self._keys = [*((key.cap, key.help_line) for key in listed), ("F11", "Full screen")]

    def handle(self, event: pygame.Event) -> None:
        if Key.HELP.pressed(event):
            self.close()
        else:
            super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        box, theme, pixels = self.open(canvas, 550), canvas.theme, canvas.px(64)
        keys = canvas.cut(box, "right", 430, gap=28)
        self.menu.draw(canvas, canvas.cut(keys, "bottom", 48, gap=14))
        widgets.key_table(canvas, keys, self._keys)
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
                "One that catches is kept. An empty one is spent, but it is a clue.",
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
