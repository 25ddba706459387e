"""Small pictures, drawn large on a unit square and shrunk so that every edge is smooth."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pygame

from game.ui.theme import Colour

Ink = Colour | tuple[int, int, int, int]


class Sketch:
    """Coordinates run from 0 to 100, whatever the size in pixels."""

    def __init__(self, pixels: int, fringe: Colour = (10, 12, 22)) -> None:
        self._pixels = max(pixels, 1)
        side = self._pixels * (4 if pixels < 80 else 2)
        self._unit = side / 100
        self._surface = pygame.Surface((side, side), pygame.SRCALPHA)
        self._surface.fill((*fringe, 0))  # Shrinking blends edges with this unseen colour.

    def _rect(self, *bounds: float) -> pygame.Rect:
        return pygame.Rect([round(value * self._unit) for value in bounds])

    def box(self, ink: Ink, x: float, y: float, w: float, h: float, corner: float = 0) -> None:
        radius = round(corner * self._unit)
        pygame.draw.rect(self._surface, ink, self._rect(x, y, w, h), border_radius=radius)

    def oval(self, ink: Ink, x: float, y: float, rx: float, ry: float | None = None) -> None:
        ry = ry or rx
        pygame.draw.ellipse(self._surface, ink, self._rect(x - rx, y - ry, 2 * rx, 2 * ry))

    def polygon(self, ink: Ink, points: Sequence[tuple[float, float]]) -> None:
        pygame.draw.polygon(
            self._surface, ink, [(x * self._unit, y * self._unit) for x, y in points]
        )

    def stroke(self, ink: Ink, width: float, *points: tuple[float, float]) -> None:
        """A line with round ends."""
        for start, end in pairwise(map(pygame.Vector2, points)):
            side = (end - start).normalize().rotate(90) * width / 2
            self.polygon(
                ink, [(p.x, p.y) for p in (start + side, end + side, end - side, start - side)]
            )
        for x, y in points:
            self.oval(ink, x, y, width / 2)

    def finish(self) -> pygame.Surface:
        return pygame.transform.smoothscale(self._surface, (self._pixels, self._pixels))


def arc(
    x: float, y: float, radius: float, start: float, end: float, corners: int = 12
) -> list[tuple[float, float]]:
    """Points on a circle, between angles in degrees clockwise from the top."""
    angles = np.radians(np.linspace(start, end, corners))
    return list(zip(x + radius * np.sin(angles), y - radius * np.cos(angles), strict=True))


def halo(pixels: int, colour: Colour, strength: float) -> pygame.Surface:
    """A soft round light."""
    image = pygame.Surface((pixels, pixels), pygame.SRCALPHA)
    image.fill(colour)
    axis = np.linspace(-1, 1, pixels) ** 2
    falloff = np.clip(1 - axis[:, None] - axis, 0, 1) ** 3
    pygame.surfarray.pixels_alpha(image)[:] = 255 * strength * falloff
    return image
