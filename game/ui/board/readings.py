"""How a reading looks. Each has a shape and a word as well as a colour, so none relies on hue."""

from dataclasses import dataclass
from functools import lru_cache

import pygame
from pygame import Vector2

from game.ui.board.sketch import Sketch, arc
from game.ui.theme import DARK, Colour, Theme, mix
from game.world.model.sensors import Signals

Outline = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Mark:
    word: str
    colour: Colour
    outline: Outline = ()
    hollow: bool = False

    def ink(self, theme: Theme) -> Colour:
        """The colour, darkened on a light theme until it can be read as text."""
        return self.colour if theme.is_dark else mix(self.colour, (0, 0, 0), 0.58)


@dataclass(frozen=True)
class Tile(Mark):
    """A floor colour. It is hatching, never a shape, so that it can't be taken for a distance."""

    angles: tuple[int, ...] = ()


def _regular(corners: int, turn: float = 0, radius: float = 46, y: float = 50) -> Outline:
    return tuple(arc(50, y, radius, turn, turn + 360, corners + 1)[:-1])


def _star(points: int, inner: float, turn: float = 0, y: float = 50) -> Outline:
    tips, dips = _regular(points, turn, 49, y), _regular(points, turn + 180 / points, inner, y)
    return tuple(corner for pair in zip(tips, dips, strict=True) for corner in pair)


def _arrow(turn: float) -> Outline:
    corners = ((0, -50), (34, -6), (11, -6), (11, 46), (-11, 46), (-11, -6), (-34, -6))
    turned = (Vector2(corner).rotate(turn) for corner in corners)
    return tuple((50 + corner.x, 50 + corner.y) for corner in turned)


_TRIANGLE = _regular(3, radius=52, y=62)
_DIAMOND = _regular(4, radius=48)
_SQUARE = _regular(4, 45, 52)
_DISC = _regular(32, radius=42)
_HEXAGON = _regular(6)
_WEDGE = _regular(3, 180, 52, 38)

STAR = Mark("Star", DARK.accent, _star(5, 23, y=54))

BANDS = (
    Mark("Hot", (255, 92, 92), _star(8, 30)),
    Mark("Warm", (255, 218, 92), _TRIANGLE),
    Mark("Cool", (150, 232, 255), _DIAMOND),
    Mark("Cold", (124, 132, 255), _DISC),
    Mark("Icy", (244, 244, 250), _star(6, 18)),
    Mark("Faint", (214, 122, 214), _SQUARE),
    Mark("Far", (150, 214, 120), _WEDGE),
    Mark("Farther", (96, 160, 224), _HEXAGON),
    Mark("Distant", (236, 176, 120), _TRIANGLE, hollow=True),
    Mark("Remote", (190, 176, 255), _DIAMOND, hollow=True),
)
"""Proximity bands, nearest first. A room uses as many as it needs."""

TILES = (
    Tile("Rose", (255, 104, 160), angles=(45,)),
    Tile("Gold", (250, 214, 70), angles=(0,)),
    Tile("Blue", (92, 140, 255), angles=(90,)),
    Tile("White", (240, 244, 250), angles=(135,)),
    Tile("Rust", (200, 104, 40), angles=(0, 90)),
    Tile("Sky", (130, 210, 240), angles=(45, 135)),
)

QUADRANTS = tuple(
    Mark(word, (232, 238, 248), _arrow(45 + 90 * turn))
    for turn, word in enumerate(("North-east", "South-east", "South-west", "North-west"))
)

SILENCE = Mark("Silent", (150, 160, 180), ((10, 41), (90, 41), (90, 59), (10, 59)))


def marks(reading: Signals) -> list[Mark]:
    """What the hunter's own ear heard, then the floor colour and the compass, if they came."""
    heard = SILENCE if reading.band is None else BANDS[reading.band]
    extras = ((TILES, reading.colour), (QUADRANTS, reading.quadrant))
    return [heard, *(table[index] for table, index in extras if index is not None)]


@lru_cache(maxsize=256)
def icon(mark: Mark, pixels: int, colour: Colour | None = None) -> pygame.Surface:
    colour = colour or mark.colour
    s = Sketch(pixels, colour)
    if isinstance(mark, Tile):
        s.box(colour, 2, 2, 96, 96, 14)
        s.box((*colour, 30), 10, 10, 80, 80, 8)
        _hatch(s, mark, colour, 0.62)
        return s.finish()
    s.polygon(colour, mark.outline)
    if mark.hollow:
        x0, y0 = (sum(axis) / len(mark.outline) for axis in zip(*mark.outline, strict=True))
        s.polygon((*colour, 0), [((x + x0) / 2, (y + y0) / 2) for x, y in mark.outline])
    return s.finish()


def hatching(tile: Tile, pixels: int, colour: Colour) -> pygame.Surface:
    s = Sketch(pixels, colour)
    _hatch(s, tile, colour, 1)
    return s.finish()


def _hatch(s: Sketch, tile: Tile, colour: Colour, scale: float) -> None:
    for angle in tile.angles:
        for side in (-17, 17):
            ends = (Vector2(along, side).rotate(-angle) * scale for along in (-36, 36))
            s.stroke(colour, 14 * scale**0.5, *((50 + end.x, 50 + end.y) for end in ends))
