"""The title screen, with a scripted player at work beside the menu."""

import secrets
from concurrent.futures import Future
from itertools import cycle

import pygame
from pygame import Rect

from game.play.beliefs.picture import BeliefPicture
from game.play.screens.dialogs import Settings
from game.play.screens.game import Game
from game.play.screens.sandbox import Sandbox
from game.play.screens.shelf import Shelf
from game.play.views.arena import Arena
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.jobs import in_background
from game.ui.scenes import Scene
from game.ui.theme import MARGIN, Size
from game.ui.widgets import Button
from game.world.levels.campaign import campaign, find_level
from game.world.players.scripted import Autoplay
from game.world.rounds.rules import Beat
from game.world.saves.replay import Replay

SHOWN = ("shy", "wanderer", "roomba", "tiles")
BEAT, THROW, APPLAUSE = 0.6, 1.1, 3.5


class Demo:
    """Round after round by the planner, which thinks in another thread."""

    def __init__(self) -> None:
        self._levels = cycle(map(find_level, SHOWN))
        self._begin()

    def _begin(self) -> None:
        self.level = next(self._levels)
        self._player = Autoplay(self.level, "planner", secrets.randbelow(1_000_000))
        self.arena = Arena(self._player.round.briefing)
        self._picture = self._look()
        self._next: Future[tuple[Beat, BeliefPicture]] = in_background(self._step)
        self._pause = BEAT

    def _look(self) -> BeliefPicture:
        return BeliefPicture.of(self._player.forecast, self._player.round.now)

    def _step(self) -> tuple[Beat, BeliefPicture]:
        return self._player.step(), self._look()

    def update(self, seconds: float) -> None:
        arena, played = self.arena, self._player.round
        arena.update(seconds)
        self._pause -= seconds
        if self._pause <= 0 and arena.now.over:
            self._begin()
        elif self._pause <= 0 and self._next.done():
            beat, picture = self._next.result()
            arena.show_beat(beat, played.now)
            self._picture = self._picture if played.now.won else picture
            self._pause = APPLAUSE if played.now.over else THROW if beat.net else BEAT
            if played.now.over:
                arena.reveal_from(Replay.of(self.level, played, "", None), gradually=True)
            else:
                self._next = in_background(self._step)
        self.arena.show_belief(self._picture)


class Title(Scene):
    def __init__(self, game: Game, demo: Demo) -> None:
        self.game, self.demo = game, demo
        unbeaten = [level for level in campaign() if not game.profile.stars(level.name)]
        fresh = len(unbeaten) == len(campaign())
        upcoming = (unbeaten or campaign())[0]
        self.menu = game.menu(
            [
                Button(
                    "Continue" if unbeaten and not fresh else "Play", lambda: game.play(upcoming)
                ),
                Button("Levels", game.levels),
                Button("Night Shift", game.shift),
                Button("The daily", game.daily),
                Button("Sandbox", lambda: game.stack.push(Sandbox(game))),
                Button("Replays and your levels", lambda: game.stack.push(Shelf(game))),
                Button("How to play", game.help),
                Button("Settings", lambda: game.stack.push(Settings(game))),
                Button("Quit", game.window.quit),
            ]
        )

    def handle(self, event: pygame.Event) -> None:
        self.menu.handle(event)

    def update(self, seconds: float) -> None:
        still = self.game.profile.settings.reduced_motion
        self.demo.arena.still = still
        self.demo.update(0.0 if still else min(seconds, 0.05))

    def draw(self, canvas: Canvas) -> None:
        theme = canvas.theme
        page = canvas.centred(min(canvas.rect.w / canvas.scale - 4 * MARGIN, 1100), 656)
        column = canvas.cut(page, "left", 350, gap=40)
        board = Rect(0, 0, *[min(page.size)] * 2).move_to(midright=page.midright)
        self.demo.arena.draw(canvas, board)
        canvas.text("CATCH THE", canvas.cut(column, "top", 50), Size.TITLE, bold=True)
        line = canvas.cut(column, "top", 104, gap=4)
        word = canvas.text("BOT", line, Size.HERO, theme.accent, bold=True)
        canvas.stamp(sprites.bot(canvas.px(96), "shy"), (word.right + canvas.px(66), line.centery))
        pitch = "You can't see it. You can hear it, and it can hear you."
        canvas.text(
            pitch, canvas.cut(column, "top", 56, gap=24), Size.LEAD, theme.muted, valign="top"
        )
        note = "Drop a map, level or replay on this window."
        canvas.text(note, canvas.cut(column, "bottom", 20, gap=14), Size.SMALL, theme.muted)
        self.menu.draw(canvas, column, gap=9)
