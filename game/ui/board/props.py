"""Pictures of what lies in a room or in the hunter's pockets, drawn at any size."""

from collections.abc import Callable
from functools import lru_cache

import pygame

from game.ui.board.readings import TILES
from game.ui.board.sketch import Sketch, arc
from game.ui.board.sprites import COAT, COAT_SHADE, CORD, EYES, OUTLINE, RED, STEEL, STEEL_SHADE
from game.ui.theme import DARK

FELT = (168, 132, 236)


def _lens(s: Sketch) -> None:
    s.stroke(COAT_SHADE, 15, (64, 64), (88, 88))
    s.oval(STEEL, 42, 42, 36)
    for third, tile in enumerate(TILES[:3]):
        s.polygon(tile.colour, [(42, 42), *arc(42, 42, 28, 120 * third, 120 * third + 120)])


def _compass(s: Sketch) -> None:
    s.oval(COAT, 50, 50, 46)
    s.oval(DARK.raised, 50, 50, 38)
    s.polygon(RED, [(74, 26), (59, 59), (41, 41)])
    s.polygon(STEEL, [(26, 74), (59, 59), (41, 41)])


def _tripwire(s: Sketch) -> None:
    s.stroke(RED, 6, (14, 44), (50, 54), (86, 44))
    for x in (14, 86):
        s.box(STEEL, x - 6, 26, 12, 58, 5)
    s.oval(COAT, 50, 68, 13)


def _pebble(s: Sketch) -> None:
    s.oval(STEEL_SHADE, 50, 58, 38, 29)
    s.oval(STEEL, 46, 51, 31, 21)
    s.oval((255, 255, 255), 36, 44, 9, 5)


def _boots(s: Sketch) -> None:
    s.box(FELT, 20, 14, 38, 66, 6)
    s.box(FELT, 20, 52, 70, 34, 16)
    s.box(CORD, 14, 8, 50, 19, 9)
    s.box(STEEL_SHADE, 18, 80, 74, 10, 5)


def _line_net(s: Sketch) -> None:
    for y in (33, 67):
        s.stroke(CORD, 6, (6, y), (94, y))
    for first in (0, 1):
        s.stroke(CORD, 4, *((6 + 22 * i, (33, 67)[(i + first) % 2]) for i in range(5)))


def _rewind(s: Sketch) -> None:
    for x in (4, 46):
        s.polygon(EYES, [(x, 50), (x + 44, 18), (x + 44, 82)])


def _hunch(s: Sketch) -> None:
    s.oval((255, 236, 130), 50, 38, 32)
    s.polygon((255, 236, 130), [(26, 56), (74, 56), (62, 76), (38, 76)])
    s.box(STEEL_SHADE, 37, 78, 26, 17, 6)
    s.stroke(COAT_SHADE, 5, (39, 42), (50, 56), (61, 42))


def _particles(s: Sketch) -> None:
    for x, y, radius in ((46, 50, 15), (20, 26, 10), (76, 22, 12), (80, 66, 10), (26, 80, 11)):
        s.oval(DARK.glow[-2], x, y, radius + 4)
        s.oval(DARK.mote, x, y, radius - 1)


def _sun(s: Sketch) -> None:
    for outer, inner in zip(arc(50, 50, 44, 0, 315, 8), arc(50, 50, 34, 0, 315, 8), strict=True):
        s.stroke(COAT, 8, inner, outer)
    s.oval((255, 236, 130), 50, 50, 24)


def _speaker(s: Sketch) -> None:
    s.box(OUTLINE, 17, 4, 66, 92, 13)
    s.box(FELT, 21, 8, 58, 84, 10)
    for y, radius in ((27, 11), (64, 21)):
        s.oval(OUTLINE, 50, y, radius)
        s.oval(STEEL, 50, y, radius * 0.45)


def _exit(s: Sketch) -> None:
    s.box(OUTLINE, 11, 2, 78, 96, 10)
    s.box(RED, 15, 6, 70, 88, 7)
    s.box(OUTLINE, 23, 14, 54, 80, 3)
    s.polygon(CORD, [(29, 48), (50, 48), (50, 35), (72, 55), (50, 75), (50, 62), (29, 62)])


_PICTURES: dict[str, Callable[[Sketch], None]] = {
    "lens": _lens,
    "compass": _compass,
    "tripwire": _tripwire,
    "pebble": _pebble,
    "boots": _boots,
    "line-net": _line_net,
    "rewind": _rewind,
    "hunch": _hunch,
    "particles": _particles,
    "sun": _sun,
    "speaker": _speaker,
    "exit": _exit,
}


@lru_cache(maxsize=128)
def item(pixels: int, name: str) -> pygame.Surface:
    s = Sketch(pixels)
    _PICTURES[name](s)
    return s.finish()
