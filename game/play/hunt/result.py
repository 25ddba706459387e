"""The end of a round: the stars, and where to go next."""

from collections.abc import Callable

import pygame
from msgspec.structs import replace
from pygame import Rect

from game.play.screens.game import Game
from game.play.views import cards
from game.play.views.arena import Arena
from game.ui import figures, widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.ui.widgets import Button
from game.world.levels.campaign import campaign, daily
from game.world.levels.level import Level
from game.world.saves.replay import Replay

GRACE = 0.5
"""Seconds for which the menu ignores keys, which were meant for the round."""


class Result:
    def __init__(
        self,
        game: Game,
        level: Level,
        replay: Replay,
        arena: Arena,
        retry: Callable[[], None],
        counts: bool,
    ) -> None:
        """A round `counts` towards progress if it was played on the level's own filter."""
        self._game, self._arena, self._par, self._seed = game, arena, level.par, replay.seed
        self._now, self._beats = arena.now, len(replay.beats)
        self._stars = level.stars(self._now.won, self._beats)
        self._note = ""
        if counts and (replace(level, seed=None) in campaign() or level == daily()):
            best = game.profile.record(level.name, self._stars, self._beats)
            self._note = "A new best" if best else ""
            game.report_problems()
        elif self._stars and level.par:
            self._note = "Practice: stars are not kept"
        names = [each.name for each in campaign()]
        later = campaign()[names.index(level.name) + 1 :] if level.name in names else ()
        buttons = [
            Button("Play again" if self._now.won else "Retry", retry),
            Button("Debrief", lambda: game.review(replay, run_files=True)),
            Button("Levels", game.levels),
        ]
        if later and self._now.won:
            buttons.insert(0, Button("Next level", lambda: game.play(later[0])))
        self.menu = game.menu(buttons)

    def handle(self, event: pygame.Event) -> None:
        if self._arena.landed < GRACE:
            return
        if widgets.pressed(event, pygame.K_ESCAPE):
            self._game.levels()
        else:
            self.menu.handle(event)

    def draw(self, canvas: Canvas, box: Rect) -> None:
        theme, now, arena = canvas.theme, self._now, self._arena
        inside = cards.open_card(canvas, box)
        self.menu.draw(
            canvas, canvas.cut(inside, "bottom", 44 * len(self.menu.items), 8), Size.BODY, 7
        )
        tall = inside.h > canvas.px(240)
        summary = Rect(0, 0, inside.w, canvas.px(236 if tall else 132)).move_to(
            center=inside.center
        )
        if tall:
            spot = canvas.cut(summary, "top", 96, gap=8)
            face = sprites.bot(spot.h, arena.briefing.bots[-1], "caught" if now.won else "smug")
            canvas.stamp(face, spot.center)
        escape = "It got away" if len(now.loose) == 1 else "They escaped"
        verdict, colour = ("Caught!", theme.good) if now.won else (escape, theme.bad)
        title = canvas.cut(summary, "top", 38)
        canvas.text(verdict, title, Size.HEADING, colour, bold=True, align="centre")
        if self._par is not None:
            row = canvas.cut(summary, "top", 50, gap=2)
            row.inflate_ip(canvas.px(160) - row.w, 0)
            cards.stars(canvas, row, self._stars, 3 if arena.still else arena.landed / 0.25)
        canvas.text(self._detail(), summary, Size.SMALL, theme.muted, align="centre")

    def _detail(self) -> str:
        now, par = self._now, self._par
        if now.won:
            outcome = figures.count(self._beats, "beat") + (f", par {par}" if par else "")
        else:
            outcome = "Out of nets" if now.nets == 0 else "Out of time"
        seed = self._seed
        return f"{outcome}\n{self._note or (f'Seed {seed}' if seed < 10**12 else '')}"
