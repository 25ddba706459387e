"""How a reading looks. Each has a shape and a word as well as a colour, so none relies on hue."""

from dataclasses import dataclass
from functools import lru_cache

import pygame

from game.ui.board.sketch import Sketch, arc
from game.ui.theme import DARK, Colour, Theme, mix
from game.world.model.sensors import Signals

Outline = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Mark:
    word: str
    colour: Colour
    outline: Outline
    hollow: bool = False

    def ink(self, theme: Theme) -> Colour:
        """The colour, darkened on a light theme until it can be read as text."""
        return self.colour if theme.is_dark else mix(self.colour, (0, 0, 0), 0.58)


def _regular(corners: int, turn: float = 0, radius: float = 46, y: float = 50) -> Outline:
    return tuple(arc(50, y, radius, turn, turn + 360, corners + 1)[:-1])


def _star(points: int, inner: float, turn: float = 0, y: float = 50) -> Outline:
    tips, dips = _regular(points, turn, 49, y), _regular(points, turn + 180 / points, inner, y)
    return tuple(corner for pair in zip(tips, dips, strict=True) for corner in pair)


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
    Mark("Rose", (255, 104, 160), _star(4, 17, 45)),
    Mark("Gold", (250, 214, 70), _SQUARE, hollow=True),
    Mark("Blue", (92, 140, 255), _DISC, hollow=True),
    Mark("White", (240, 244, 250), _WEDGE, hollow=True),
    Mark("Rust", (200, 104, 40), _star(4, 17)),
    Mark("Sky", (130, 210, 240), _HEXAGON, hollow=True),
)
"""Floor colours."""

SILENCE = Mark("Silent", (150, 160, 180), ((10, 41), (90, 41), (90, 59), (10, 59)))


def marks(reading: Signals) -> list[Mark]:
    """What the hunter's own ear heard, then the floor colour if one was flashed."""
    heard = SILENCE if reading.band is None else BANDS[reading.band]
    return [heard] if reading.colour is None else [heard, TILES[reading.colour]]


@lru_cache(maxsize=256)
def icon(mark: Mark, pixels: int, colour: Colour | None = None) -> pygame.Surface:
    colour = colour or mark.colour
    s = Sketch(pixels, colour)
    s.polygon(colour, mark.outline)
    if mark.hollow:
        x0, y0 = (sum(axis) / len(mark.outline) for axis in zip(*mark.outline, strict=True))
        s.polygon((*colour, 0), [((x + x0) / 2, (y + y0) / 2) for x, y in mark.outline])
    return s.finish()
