"""The end of a round: the verdict, and where to go next."""

import pygame
from pygame import Rect

from game.play.screens.game import Game
from game.play.screens.stakes import Ending
from game.play.views import cards, verdict
from game.ui import widgets
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.ui.widgets import Button
from game.world.rounds.judgement import Judgement
from game.world.saves.replay import Replay

GRACE = 0.7
"""Keys count once none has been pressed for this many seconds. Those before were for the round."""
LONGEST_GRACE = 3.0


class Result:
    def __init__(self, game: Game, replay: Replay, ending: Ending) -> None:
        self.replay, self._ending = replay, ending
        self.score: Judgement | None = None
        debrief = Button("Debrief", lambda: game.review(replay, run_files=True))
        first, *others = ending.buttons
        self.menu = game.menu([first, debrief, *others])
        self._quiet = self._age = 0.0

    def deaf_to(self, event: pygame.Event) -> bool:
        """Space threw the net, so it never presses a button here."""
        if event.type == pygame.KEYDOWN and self._quiet < GRACE and self._age < LONGEST_GRACE:
            self._quiet = 0.0
            return True
        return widgets.pressed(event, pygame.K_SPACE) or self._age < GRACE

    def handle(self, event: pygame.Event) -> None:
        if widgets.pressed(event, pygame.K_ESCAPE):
            self._ending.buttons[-1].action()
        else:
            self.menu.handle(event)

    def update(self, seconds: float) -> None:
        self._quiet, self._age = self._quiet + seconds, self._age + seconds

    def draw(self, canvas: Canvas, box: Rect, age: float) -> None:
        inside, ending = cards.open_card(canvas, box), self._ending
        buttons = canvas.cut(inside, "bottom", 42 * len(self.menu.items), 6)
        self.menu.draw(canvas, buttons, Size.BODY, 6)
        note = ending.note or (f"Seed {self.replay.seed}" if self.replay.seed < 10**6 else "")
        verdict.draw(canvas, inside, self.replay, self.score, ending.stars, note, age)
