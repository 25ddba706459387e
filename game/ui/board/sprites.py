"""The hunter, the bots and their props, drawn at any size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import pygame

from game.ui import text
from game.ui.board.sketch import Sketch, arc, halo
from game.ui.theme import DARK, Colour, mix

Mood = Literal["calm", "caught", "smug"]

OUTLINE = (10, 12, 22)
SHADOW = (0, 0, 0, 90)
COAT = DARK.accent
COAT_SHADE = (214, 118, 34)
SKIN = (255, 224, 189)
STEEL = (206, 216, 234)
STEEL_SHADE = (128, 142, 172)
PINK = (255, 110, 170)
RED = (255, 84, 84)
EYES = (110, 245, 255)
CORD = (255, 240, 210)

glow = lru_cache(maxsize=64)(halo)


@lru_cache(maxsize=64)
def hunter(pixels: int, facing: int = 1, listening: bool = False) -> pygame.Surface:
    """A raincoat, big headphones and a net. `facing` is 1 for right and −1 for left."""
    s = Sketch(pixels)
    s.oval(SHADOW, 46, 92, 27, 7)
    s.stroke(OUTLINE, 8, (68, 84), (82, 34))
    s.oval(OUTLINE, 85, 21, 14, 18)
    s.stroke((176, 126, 78), 4, (68, 84), (82, 34))
    s.oval(CORD, 85, 21, 11.5, 15.5)
    s.oval((52, 60, 82), 85, 21, 8.5, 12.5)
    for offset in (-4, 3):
        s.stroke(CORD, 1.3, (85 + offset, 10), (85 + offset, 32))
        s.stroke(CORD, 1.3, (77, 22 + offset * 1.3), (93, 22 + offset * 1.3))
    for x in (30, 48):
        s.box(OUTLINE, x - 2, 78, 18, 17, 6)
        s.box((96, 106, 140), x + 1, 80, 12, 12, 4)
    s.box(OUTLINE, 22, 52, 48, 35, 13)
    s.box(COAT_SHADE, 25, 55, 42, 29, 10)
    s.box(COAT, 31, 55, 36, 25, 10)
    s.stroke(COAT_SHADE, 2, (50, 62), (50, 79))
    s.oval(OUTLINE, 71, 69, 8)
    s.oval(SKIN, 71, 69, 5.3)
    s.oval(OUTLINE, 45, 36, 29, 28)
    s.oval(COAT, 45, 36, 26, 25)
    s.oval(COAT_SHADE, 48, 40, 20, 18)
    s.oval(SKIN, 48, 41.5, 17.5, 15.5)
    s.stroke(OUTLINE, 8, *arc(45, 36, 28, -85, 80))
    s.stroke(STEEL, 3.5, *arc(45, 36, 28, -85, 80))
    for x, width in ((9, 19), (66, 13)):
        s.box(OUTLINE, x, 26, width, 28, 8)
        s.box((236, 84, 84), x + 2.7, 29, width - 5.4, 22, 6)
    for x in (42, 56):
        if listening:
            s.stroke(OUTLINE, 2.4, *arc(x, 38, 4, 100, 260, 6))
        else:
            s.oval(OUTLINE, x, 40, 3.2, 4.6)
            s.oval((255, 255, 255), x + 1, 38.3, 1.2)
    s.stroke((176, 84, 60), 2, *arc(49, 46, 4.5, 135, 225, 5))
    return pygame.transform.flip(s.finish(), facing < 0, False)


def _treads(s: Sketch) -> float:
    """A screen on treads. A body returns how far down its eyes are."""
    s.box(OUTLINE, 19, 74, 62, 21, 10)
    s.box((84, 94, 124), 22, 77, 56, 15, 7)
    for x in (31, 50, 69):
        s.oval(STEEL, x, 85.5, 3.8)
    s.stroke(OUTLINE, 7, (50, 26), (56, 11))
    s.stroke(STEEL_SHADE, 3, (50, 26), (56, 11))
    s.oval(OUTLINE, 56, 10, 9)
    s.oval(PINK, 56, 10, 6.3)
    s.box(OUTLINE, 4, 39, 92, 24, 7)
    s.box(PINK, 7, 42, 86, 18, 5)
    s.box(OUTLINE, 12, 22, 76, 58, 20)
    s.box(STEEL_SHADE, 15, 25, 70, 52, 17)
    s.box(STEEL, 15, 25, 70, 47, 17)
    s.box(OUTLINE, 22, 33, 56, 34, 12)
    return 47


def _disc(s: Sketch) -> float:
    s.stroke(OUTLINE, 7, (50, 42), (50, 24))
    s.stroke(STEEL_SHADE, 3, (50, 42), (50, 24))
    s.oval(OUTLINE, 50, 22, 9)
    s.oval(PINK, 50, 22, 6)
    s.box(OUTLINE, 3, 38, 94, 55, 26)
    s.box(STEEL_SHADE, 6, 44, 88, 46, 23)
    s.oval(STEEL, 50, 56, 43, 15)
    s.oval(PINK, 50, 50, 9, 3.5)
    s.box(OUTLINE, 22, 58, 56, 28, 12)
    return 69


def _nightcap(s: Sketch) -> None:
    s.polygon(OUTLINE, [(14, 32), (38, 3), (64, 2), (92, 16), (70, 17), (86, 32)])
    s.polygon((124, 132, 255), [(20, 29), (40, 6), (63, 5), (82, 14), (65, 14), (80, 29)])
    s.box(CORD, 15, 25, 70, 9, 4)
    s.oval(CORD, 89, 16, 6)


def _blush(s: Sketch) -> None:
    for x in (31, 69):
        s.oval(PINK, x, 58, 5, 2.6)


def _beanie_and_sack(s: Sketch) -> None:
    s.oval(OUTLINE, 86, 72, 14, 16)
    s.oval((196, 160, 104), 86, 72, 11, 13)
    s.stroke(OUTLINE, 3, (80, 62), (91, 61))
    s.box(OUTLINE, 16, 5, 68, 28, 16)
    s.box((70, 76, 108), 19, 8, 62, 24, 14)
    s.box(OUTLINE, 10, 21, 80, 14, 6)
    s.box((240, 244, 250), 13, 24, 74, 8, 4)
    for x in (20, 38, 56, 73):
        s.box(OUTLINE, x, 24, 8, 8)


def _horns(s: Sketch) -> None:
    for x, way in ((50 - 22, -1), (50 + 22, 1)):
        s.polygon(OUTLINE, [(x - 12 * way, 28), (x + 17 * way, 0), (x + 13 * way, 34)])
        s.polygon(RED, [(x - 5 * way, 25), (x + 13 * way, 8), (x + 10 * way, 29)])
        s.polygon(OUTLINE, [(50, 48), (50, 36), (x + way, 36), (x + way, 39)])


def _top_hat(s: Sketch) -> None:
    s.box(OUTLINE, 28, 0, 44, 26, 5)
    s.box((132, 92, 220), 31, 3, 38, 22, 3)
    s.box(COAT, 31, 14, 38, 6)
    s.box(OUTLINE, 15, 19, 70, 12, 6)
    s.box((132, 92, 220), 18, 22, 64, 6, 3)
    s.polygon(OUTLINE, [(31, 64), (69, 88), (69, 64), (31, 88)])
    s.polygon(COAT, [(34, 69), (66, 83), (66, 69), (34, 83)])


@dataclass(frozen=True)
class Look:
    body: Callable[[Sketch], float] = _treads
    wears: Callable[[Sketch], None] = lambda s: None
    glance: float | None = 1
    """How far right its pupils are. With None its eyes are shut."""
    eyes: Colour = EYES


LOOKS = {
    "shy": Look(wears=_blush, glance=-2.5),
    "roomba": Look(body=_disc),
    "sleeper": Look(wears=_nightcap, glance=None),
    "thief": Look(wears=_beanie_and_sack, glance=3),
    "stalker": Look(wears=_horns, glance=0, eyes=RED),
    "ventriloquist": Look(wears=_top_hat),
}
"""By the bot's name. Any other has the plain look."""


@lru_cache(maxsize=128)
def bot(pixels: int, name: str = "", mood: Mood = "calm") -> pygame.Surface:
    s, look = Sketch(pixels), LOOKS.get(name, Look())
    s.oval(SHADOW, 50, 92, 32, 7)
    _face(s, look.body(s), look, mood)
    look.wears(s)
    return s.finish()


def _face(s: Sketch, y: float, look: Look, mood: Mood) -> None:
    for x in (38, 62):
        if mood == "caught":
            s.stroke(PINK, 3.5, (x - 5, y - 5), (x + 5, y + 5))
            s.stroke(PINK, 3.5, (x - 5, y + 5), (x + 5, y - 5))
        elif mood == "smug":
            s.stroke(look.eyes, 3.5, *arc(x, y + 3, 6, -80, 80, 6))
        elif look.glance is None:
            s.stroke(look.eyes, 3.5, *arc(x, y - 1, 6, 100, 260, 6))
        else:
            s.oval(look.eyes, x, y, 6, 7.5)
            s.oval(OUTLINE, x + look.glance, y + 1, 2.8, 3.6)
    if mood == "caught":
        s.oval(PINK, 50, y + 12, 3.5, 3)
    else:
        s.stroke(look.eyes, 2.4, *arc(50, y + 6, 7 if mood == "smug" else 5.5, 125, 235, 6))


@lru_cache(maxsize=64)
def net(pixels: int, colour: Colour = CORD) -> pygame.Surface:
    """A cast net from above, with weights round its rim."""
    s = Sketch(pixels, colour)
    thread = max(1.1, 100 / pixels)
    rim = arc(50, 50, 44, 0, 360, 9)
    for share in (0.35, 0.68) if pixels > 48 else (0.55,):
        s.stroke(colour, thread, *arc(50, 50, 44 * share, 0, 360, 9))
    s.stroke(colour, thread * 1.7, *rim)
    for x, y in rim[:-1]:
        s.stroke(colour, thread, (50, 50), (x, y))
        s.oval(colour, x, y, min(2.4 + thread, 5.5))
    return s.finish()


@lru_cache(maxsize=32)
def microphone(pixels: int, colour: Colour = COAT) -> pygame.Surface:
    s = Sketch(pixels)
    for ink, extra in ((OUTLINE, 6), (colour, 0)):
        s.stroke(ink, 6 + extra, *arc(50, 44, 25, 85, 275))
        s.stroke(ink, 6 + extra, (50, 70), (50, 88))
        s.stroke(ink, 6 + extra, (34, 89), (66, 89))
    s.box(OUTLINE, 32, 5, 36, 56, 18)
    s.box(mix(colour, (255, 255, 255), 0.5), 35, 8, 30, 50, 15)
    for y in (22, 32, 42):
        s.stroke(OUTLINE, 3, (42, y), (58, y))
    return s.finish()


@lru_cache(maxsize=64)
def vent(pixels: int, colour: Colour, number: int) -> pygame.Surface:
    """A grate that the glow shows through. The two ends of a vent share a number."""
    s = Sketch(pixels, colour)
    s.box(colour, 10, 10, 80, 80, 12)
    s.box((*OUTLINE, 60), 15, 15, 70, 70, 8)
    for y in (28, 47, 66):
        s.box(colour, 21, y, 58, 6, 3)
    s.oval(OUTLINE, 50, 50, 24)
    image, digits = s.finish(), text.render(str(number), max(6, pixels * 3 // 8), True, colour)
    image.blit(digits, digits.get_rect(center=image.get_rect().center))
    return image


@lru_cache(maxsize=256)
def mote(radius: int, colour: Colour) -> pygame.Surface:
    """A spark, `radius` half-pixels in size, ringed in the opposite shade to show on any glow."""
    pixels = 2 * radius + 4
    ring = OUTLINE if sum(colour) > 384 else (255, 255, 255)
    s = Sketch(pixels, ring)
    s.oval((*ring, min(105, 18 * radius)), 50, 50, 50 * (radius + 2) / pixels)
    s.oval(colour, 50, 50, 50 * radius / pixels)
    image = halo(pixels, colour, 0.45)
    image.blit(s.finish())
    return image
