"""Between floors: a door to choose, and first, if the pockets are full, an item to leave."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import sin

import numpy as np
import pygame
from pygame import Rect

from game.play.screens.game import Game
from game.play.shift import prizes
from game.play.shift.building import Page, crowd
from game.ui import widgets
from game.ui.board import sprites
from game.ui.board.sketch import halo
from game.ui.canvas import Canvas
from game.ui.theme import DARK, MARGIN, Size, mix
from game.ui.widgets import Button
from game.world.model.bots import BOTS
from game.world.rounds.items import ITEMS, Item
from game.world.shift import floors
from game.world.shift.floors import FLOORS, QUARRY, Door
from game.world.shift.run import POCKETS, Run

RISKS = "Easy", "Fair", "Hard"
_MOTES = np.random.default_rng(1).random((22, 3)).tolist()


class Doors(Page):
    leaving = "leave (it is saved)"

    def __init__(self, game: Game, run: Run, go_on: Callable[[Run], None]) -> None:
        super().__init__(game, run)
        self.run = run
        cards = [
            DoorCard(door.bot, partial(go_on, run.enter(door)), door, self) for door in run.doors()
        ]
        self.menu = game.menu(cards, columns=len(cards))

    def draw(self, canvas: Canvas) -> None:
        run, floor = self.run, self.run.floor
        again = bool(run.visits) and not run.visits[-1].won
        heading = f"Floor {floor}" + (", again" if again else f" of {FLOORS}")
        side, par = floors.side(floor), floors.par(floor)
        words = f"Pick a door. The room is {side} × {side}, and particles burn after {par} beats."
        page = self.open(canvas, heading, words)
        prizes.purse(canvas, canvas.cut(page, "bottom", 70, gap=MARGIN), run)
        self.menu.draw(canvas, page, gap=MARGIN)


@dataclass
class DoorCard(Button):
    door: Door
    scene: Doors

    def draw(self, canvas: Canvas, box: Rect, size: float, focused: bool) -> None:
        theme, door = canvas.theme, self.door
        widgets.card(canvas, box, focused)
        inside = canvas.inset(box, MARGIN)
        self._prize(canvas, canvas.cut(inside, "bottom", 112, gap=12))
        habit = BOTS[door.bot].habit
        words = f"Each {habit}." if door.count > 1 else f"It {habit}."
        spot = canvas.cut(inside, "bottom", 44)
        canvas.text(words, spot, Size.BODY, theme.muted, align="centre", valign="top")
        name = door.bot.title() + " pack" * (door.count > 1)
        spot = canvas.cut(inside, "bottom", 42, gap=6)
        canvas.text(name, spot, Size.HEADING, bold=True, align="centre")
        if door.count == 1:
            risk = QUARRY[door.bot].risk - 1
            ink = (theme.good, theme.accent, theme.bad)[risk]
            canvas.text(RISKS[risk], inside, Size.BODY, ink, bold=True, align="right", valign="top")
        self._doorway(canvas, inside, focused)

    def _doorway(self, canvas: Canvas, box: Rect, focused: bool) -> None:
        door, seconds = self.door, self.scene.seconds * focused
        image = _arch(box.h, box.h * 5 // 6 if door.count == 1 else box.h * 9 // 8, focused)
        arch = image.get_rect(midbottom=box.midbottom)
        canvas.surface.blit(image, arch)
        for x, y, pace in _MOTES if focused else ():
            rise = (y + 0.04 * (1 + pace) * seconds) % 1
            spot = arch.x + arch.w * (0.14 + 0.72 * x), arch.bottom - arch.h * (0.05 + 0.7 * rise)
            mote = sprites.mote(canvas.px(3), canvas.theme.mote).copy()
            canvas.stamp(mote, spot, 4 * rise * (1 - rise))
        pixels = round(arch.h * (0.52 if door.count == 1 else 0.28))
        y = arch.bottom - 0.56 * pixels - abs(sin(3 * seconds)) * canvas.px(6)
        crowd(canvas, (arch.centerx, y), door.bot, door.count, pixels, "calm")

    def _prize(self, canvas: Canvas, box: Rect) -> None:
        theme, door = canvas.theme, self.door
        canvas.panel(box, theme.background, radius=8)
        inside = canvas.inset(box, 12, 8)
        spot = canvas.cut(inside, "left", 56, gap=12)
        canvas.stamp(prizes.prize_picture(spot.w, door), spot.center)
        label = "PRIZE FOR THE CATCH"
        canvas.text(label, canvas.cut(inside, "top", 20), Size.SMALL, theme.muted, bold=True)
        name = prizes.prize_name(door)
        canvas.text(name, canvas.cut(inside, "top", 30), Size.LEAD, theme.accent, bold=True)
        canvas.text(prizes.prize_effect(door, self.scene.run), inside, Size.SMALL, valign="top")


@lru_cache(maxsize=8)
def _arch(height: int, width: int, lit: bool) -> pygame.Surface:
    """A doorway, drawn at twice its size for smooth edges."""
    frame = pygame.Surface((2 * width, 2 * height), pygame.SRCALPHA)
    wood = DARK.accent if lit else DARK.wall
    frame.fill((*wood, 0))
    opening, rim = frame.copy(), height // 14
    corners = {"border_top_left_radius": width, "border_top_right_radius": width}
    pygame.draw.rect(frame, wood, frame.get_rect(), **corners)
    gap = frame.get_rect().inflate(-2 * rim, -rim).move_to(bottom=frame.height)
    pygame.draw.rect(opening, "white", gap, **corners)
    within = pygame.Surface(frame.size, pygame.SRCALPHA)
    within.fill(mix(DARK.background, DARK.glow[1], 0.7 if lit else 0.2))
    light = pygame.transform.smoothscale(
        halo(96, DARK.glow[4], 0.8 if lit else 0.25), [4 * height] * 2
    )
    within.blit(light, light.get_rect(center=gap.midbottom))
    within.blit(opening, special_flags=pygame.BLEND_RGBA_MULT)
    frame.blit(within)
    return pygame.transform.smoothscale(frame, (width, height))


class Pockets(Page):
    leaving = "leave (it is saved)"

    def __init__(self, game: Game, run: Run, go_on: Callable[[Run], None]) -> None:
        super().__init__(game, run)
        self.menu = game.menu(
            [
                ItemCard(item, partial(go_on, run.leave(item)), item, item == run.items[-1])
                for item in run.items
            ],
            columns=2,
        )
        self.menu.focus = POCKETS

    def draw(self, canvas: Canvas) -> None:
        words = f"You can carry {POCKETS} items. Pick the one to leave behind."
        self.menu.draw(canvas, self.open(canvas, "Your pockets are full", words), gap=MARGIN)


@dataclass
class ItemCard(Button):
    item: Item
    new: bool

    def draw(self, canvas: Canvas, box: Rect, size: float, focused: bool) -> None:
        theme, about = canvas.theme, ITEMS[self.item]
        widgets.card(canvas, box, focused)
        inside = canvas.inset(box, MARGIN)
        if self.new:
            canvas.text("Just won", inside, Size.BODY, theme.good, bold=True, valign="top")
        fate, ink = ("Leave this one", theme.bad) if focused else ("Keep", theme.muted)
        canvas.text(fate, canvas.cut(inside, "bottom", 26), colour=ink, bold=True, align="centre")
        canvas.text(about.effect, canvas.cut(inside, "bottom", 66), align="centre", valign="top")
        spot = canvas.cut(inside, "bottom", 44)
        canvas.text(about.title, spot, Size.HEADING, bold=True, align="centre")
        canvas.stamp(prizes.picture(canvas.px(88), self.item), inside.center)
