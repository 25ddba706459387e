"""The campaign, with the stars won on each level."""

from dataclasses import dataclass

import pygame
from pygame import Rect

from game.play.screens.game import Game
from game.play.views import cards
from game.ui import widgets
from game.ui.board import readings, sprites
from game.ui.canvas import Canvas
from game.ui.scenes import Scene
from game.ui.theme import MARGIN, Size
from game.ui.widgets import Button
from game.world.levels.campaign import campaign
from game.world.levels.level import Level
from game.world.saves.profile import Best


@dataclass
class LevelCard(Button):
    level: Level
    best: Best | None

    def draw(self, canvas: Canvas, box: Rect, size: float, focused: bool) -> None:
        theme, level = canvas.theme, self.level
        widgets.card(canvas, box, focused)
        inside = canvas.inset(box, 14, 9)
        foot, head = canvas.cut(inside, "bottom", 22), canvas.cut(inside, "top", 52)
        cards.stars(canvas, canvas.cut(foot, "left", 66), self.best.stars if self.best else 0)
        score = f"best {self.best.beats} · " if self.best else ""
        canvas.text(f"{score}par {level.par}", foot, Size.SMALL, theme.muted, align="right")
        number = canvas.text(self.label, head, Size.LEAD + 4, theme.accent, bold=True, valign="top")
        rows, cols = level.shape
        below = Rect(head.x, number.bottom, head.w, head.bottom - number.bottom)
        canvas.text(f"{cols} × {rows}", below, Size.SMALL, theme.muted, valign="top")
        size = 48 if len(level.quarry) == 1 else 36
        for kind in level.quarry[::-1]:
            spot = canvas.cut(head, "right", size, gap=min(100 / len(level.quarry) - size, 0))
            canvas.stamp(sprites.bot(spot.w, kind, "caught" if self.best else "calm"), spot.center)
        canvas.text(level.title, inside, Size.BODY, bold=True, elide=True)


class LevelSelect(Scene):
    def __init__(self, game: Game) -> None:
        self.game = game

        def card(label: str, level: Level) -> LevelCard:
            best = game.profile.best.get(level.name)
            return LevelCard(label, lambda: game.play(level), level, best)

        self.cards = [card(str(number), level) for number, level in enumerate(campaign(), 1)]
        self._stars = sum(each.best.stars for each in self.cards if each.best)
        self.menu = game.menu(self.cards, columns=4)
        self.menu.focus = next((i for i, each in enumerate(self.cards) if not each.best), 0)
        self._back = Rect(0, 0, 0, 0)

    def handle(self, event: pygame.Event) -> None:
        escape = widgets.pressed(event, pygame.K_ESCAPE)
        if escape or (widgets.clicked(event) and self._back.collidepoint(event.pos)):
            self.game.title()
        else:
            self.menu.handle(event)

    def draw(self, canvas: Canvas) -> None:
        theme = canvas.theme
        page = canvas.centred(min(canvas.rect.w / canvas.scale, 1280) - 6 * MARGIN, 656)
        head = canvas.cut(page, "top", 50, gap=MARGIN)
        canvas.text("Levels", head, Size.TITLE, bold=True)
        total = f"{self._stars} of {3 * len(campaign())}"
        ink = canvas.text(total, head, Size.LEAD, bold=True, align="right")
        star = readings.icon(readings.STAR, canvas.px(28))
        canvas.stamp(star, (ink.left - canvas.px(22), ink.centery))
        foot = canvas.cut(page, "bottom", 44, gap=MARGIN)
        [self._back] = widgets.hints(
            canvas, canvas.cut(foot, "right", 108), [("Esc", "back")], Size.BODY
        )
        canvas.text(self.cards[self.menu.focus].level.idea, foot, Size.BODY + 2, theme.muted)
        self.menu.draw(canvas, page, gap=12)
