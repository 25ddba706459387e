"""The page that every Night Shift screen shares, with the building under the night sky."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect

from game.play.screens.game import Game
from game.ui import widgets
from game.ui.board import sprites
from game.ui.board.sketch import halo
from game.ui.canvas import Canvas
from game.ui.scenes import Scene
from game.ui.theme import DARK, MARGIN, Colour, Size, mix
from game.ui.widgets import CONFIRM, Menu
from game.world.shift.floors import FLOORS, side
from game.world.shift.run import Run

GRACE = 0.4
"""Seconds in which a press is still meant for the screen before. A choice here is final."""
_NIGHT, _DAWN = ((10, 14, 38), (30, 40, 86)), ((58, 92, 164), (255, 178, 116))
_MOON, _SUN = (226, 232, 246), (255, 224, 140)


class Page(Scene):
    """A heading and a menu beside the building. Esc goes to the title screen."""

    menu: Menu
    leaving = "back"

    def __init__(self, game: Game, run: Run | None) -> None:
        self.game, self.seconds, self._run = game, 0.0, run
        self._back, self._age = Rect(0, 0, 0, 0), 0.0

    def handle(self, event: pygame.Event) -> None:
        escape = widgets.pressed(event, pygame.K_ESCAPE)
        if escape or (widgets.clicked(event) and self._back.collidepoint(event.pos)):
            self.game.title()
        elif self._age > GRACE or not (widgets.pressed(event, *CONFIRM) or widgets.clicked(event)):
            self.menu.handle(event)

    def update(self, seconds: float) -> None:
        self._age += min(seconds, 0.1)
        self.seconds += 0 if self.game.profile.settings.reduced_motion else seconds

    def open(self, canvas: Canvas, heading: str, words: str) -> Rect:
        """Draw all that the screens share. Returns the box to fill."""
        width = min(canvas.rect.w / canvas.scale, 1280) - 4 * MARGIN
        page = canvas.centred(width, 672)
        draw(canvas, canvas.cut(page, "left", 0.26 * width, gap=24), self._run)
        head = canvas.cut(page, "top", 50)
        room = canvas.text_width(self.leaving, Size.SMALL) / canvas.scale + 52
        [self._back] = widgets.hints(
            canvas, canvas.cut(head, "right", room), [("Esc", self.leaving)]
        )
        canvas.text(heading, head, Size.TITLE, bold=True)
        canvas.text(words, canvas.cut(page, "top", 28, gap=14), Size.BODY + 1, canvas.theme.muted)
        return page


def draw(canvas: Canvas, box: Rect, run: Run | None) -> None:
    """The hunter works down from the roof. Each floor is as wide as its room."""
    theme, caught = canvas.theme, [visit.door for visit in run.visits if visit.won] if run else []
    canvas.surface.blit(_sky(box.size, len(caught) / FLOORS), box)
    inside = canvas.inset(box, 12, 0)
    ground = canvas.cut(inside, "bottom", 16).inflate(box.w - inside.w, 0)
    pygame.draw.rect(canvas.surface, theme.panel, ground)
    for floor in range(FLOORS, 0, -1):
        tier = canvas.cut(inside, "bottom", 48)
        tier = tier.inflate(round(tier.w * (side(floor) / side(FLOORS) - 1)), 0)
        here = run is not None and floor == run.floor and not run.won
        lit = mix(theme.panel, theme.accent, 0.3) if here else theme.glow[1]
        fill = lit if here or floor <= len(caught) else theme.background
        edge = theme.accent if here else theme.wall
        canvas.panel(tier, fill, edge, radius=4, edge_width=2)
        tier = canvas.inset(tier, 10, 4)
        ink = theme.text if here or floor <= len(caught) else theme.muted
        canvas.text(str(floor), tier, Size.BODY, ink, bold=True)
        if here:
            canvas.stamp(sprites.hunter(tier.h), tier.center)
        elif floor <= len(caught):
            crowd(canvas, tier.center, caught[floor - 1].bot, caught[floor - 1].count, tier.h)
        else:
            for across in (-1.5, -0.5, 0.5, 1.5) if floor == FLOORS else (0,):
                _eyes(canvas, (tier.centerx + across * tier.h, tier.centery))


def crowd(
    canvas: Canvas,
    centre: tuple[float, float],
    bot: str,
    count: int,
    pixels: int,
    mood: sprites.Mood = "caught",
) -> None:
    for index in range(count):
        x = centre[0] + (index - (count - 1) / 2) * 0.9 * pixels
        canvas.stamp(sprites.bot(pixels, bot, mood), (x, centre[1]))


def _eyes(canvas: Canvas, centre: tuple[float, float]) -> None:
    for across in (-6, 6):
        spot = centre[0] + across * canvas.scale, centre[1]
        canvas.circle(spot, canvas.px(3), canvas.theme.glow[3])


@lru_cache(maxsize=4)
def _sky(size: tuple[int, int], gone: float) -> pygame.Surface:
    """The moon crosses as the floors are cleared, and the sky pales towards the end."""
    (width, height), light = size, gone**3
    top, horizon = (mix(night, dawn, light) for night, dawn in zip(_NIGHT, _DAWN, strict=True))
    strip = pygame.Surface((1, 64))
    for y in range(64):
        strip.set_at((0, y), mix(top, horizon, min(y / 44, 1)))
    sky = pygame.transform.smoothscale(strip, size)
    for x, y, bright in np.random.default_rng(3).random((90, 3)).tolist():
        behind: Colour = mix(top, horizon, min(y * 64 / 44, 1))
        ink = mix(behind, DARK.mote, bright * (1 - light) * (1 - y))
        pygame.draw.aacircle(sky, ink, (x * width, y * height), height / 600)
    body, radius = (_SUN if gone == 1 else _MOON), round(height * 0.036)
    centre = width * (0.2 + 0.6 * gone), height * (0.08 + 0.28 * (gone - 0.5) ** 2)
    glow = halo(8 * radius, body, 0.5)
    sky.blit(glow, glow.get_rect(center=centre))
    pygame.draw.aacircle(sky, body, centre, radius)
    return sky
