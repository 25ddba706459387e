"""A reading on the floor: the cells that are that many steps away, round the walls."""

from functools import lru_cache
from math import ceil, inf

import numpy as np
import pygame
from numpy.typing import NDArray

from game.ui.board import readings
from game.ui.board.camera import Camera
from game.ui.canvas import Canvas
from game.ui.theme import Colour, ease
from game.world.rooms.paths import distances
from game.world.rooms.room import MAX_SIDE, Room
from game.world.rounds.rules import Situation

FINEST = 10
"""Layout units. Where cells are smaller, the ring is drawn on blocks of them."""
WASH = 36
_STEPS = np.arange(2.0 * MAX_SIDE)


def spread(canvas: Canvas, camera: Camera, now: Situation, ear: int, band: int, age: float) -> None:
    """As `age` goes to 1, a wave runs out from the ear, rests on the band, and fades."""
    near, far = _limits(now, band)
    front = ease(age / 0.25) * (far if far < inf else 1.4 * near)
    between = (near, far) if age >= 0.25 else (min(near, max(front - 1, 0)), front)
    _ring(canvas, camera, now.room, ear, between, band, min(1, 2.5 * (1 - age)))


def rest(
    canvas: Canvas, camera: Camera, now: Situation, ear: int, band: int, outlined: bool
) -> None:
    """A wash, so that cells brighten where rings cross."""
    _ring(canvas, camera, now.room, ear, _limits(now, band), band, float(outlined), wash=True)


def _limits(now: Situation, band: int) -> tuple[float, float]:
    edges = (0, *now.rules.bands, inf)
    return edges[band], edges[band + 1]


def _ring(
    canvas: Canvas,
    camera: Camera,
    room: Room,
    ear: int,
    between: tuple[float, float],
    band: int,
    alpha: float,
    wash: bool = False,
) -> None:
    """A line along the inside of each edge, and a dot or a wash on the cells between."""
    view, block = camera.visible(), ceil(canvas.px(FINEST) / camera.cell)
    steps = _steps(room, ear, (view.top, view.bottom, block), (view.left, view.right, block))
    inside = (steps >= between[0]) & (steps < between[1])
    outside = np.pad((steps >= 0) & ~inside, 1)
    side, mark = camera.cell * block, readings.BANDS[band]
    left, top = camera.point(view.top - 0.5, view.left - 0.5)
    line, long = canvas.px(3 if side > canvas.px(20) else 2), ceil(side)
    across, down = _strip((long, line), mark.colour), _strip((line, long), mark.colour)
    parts = [
        (outside[:-2, 1:-1], across, 0, 0),
        (outside[2:, 1:-1], across, 0, long - line),
        (outside[1:-1, :-2], down, 0, 0),
        (outside[1:-1, 2:], down, long - line, 0),
    ]
    if wash or side > canvas.px(20):
        dot = long if wash else canvas.px(3)  # Over a glow, a wash would read as probability.
        parts.append(
            (inside, _strip((dot, dot), mark.colour), (long - dot) // 2, (long - dot) // 2)
        )
    for where, image, dx, dy in parts:
        rows, cols = np.nonzero(inside & where)
        spots = zip(
            (left + dx + cols * side).tolist(), (top + dy + rows * side).tolist(), strict=True
        )
        image.set_alpha(WASH if wash and where is inside else round(255 * alpha))
        canvas.surface.fblits((image, spot) for spot in spots)


@lru_cache(maxsize=8)
def _steps(
    room: Room, ear: int, rows: tuple[int, int, int], cols: tuple[int, int, int]
) -> NDArray[np.floating]:
    """The distance that the ear would hear from each cell in these ranges; −1 for a wall."""
    cells = np.add.outer(np.arange(*rows) * room.cols, np.arange(*cols))
    steps = distances(room, ear).look_up(_STEPS, cells.ravel()).reshape(cells.shape)
    return np.where(room.free.take(cells), steps, -1)


def _strip(size: tuple[int, int], colour: Colour) -> pygame.Surface:
    strip = pygame.Surface(size)
    strip.fill(colour)
    return strip
