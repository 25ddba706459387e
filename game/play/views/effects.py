"""What is drawn over the room: outlines, nets, tags and paths."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np
import pygame
from pygame import Rect, Vector2

from game.ui.board import readings, sprites
from game.ui.board.camera import Camera
from game.ui.board.readings import Mark
from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, Size, ease, mix


def ripple(canvas: Canvas, centre: Point, reach: float, colour: Colour, progress: float) -> None:
    if 0 < progress < 1:
        canvas.circle(centre, reach * ease(progress), colour, canvas.px(4 * (1 - progress)))


def region(
    canvas: Canvas,
    camera: Camera,
    cells: Collection[int],
    colour: Colour,
    width: float,
    tint: float = 0.0,
) -> None:
    """Outline a set of cells, and tint them."""
    cols, inside, line = camera.shape[1], set(cells), canvas.px(width)
    sheet = _sheet(math.ceil(camera.cell), colour)
    for cell in inside:
        box = camera.rect(cell)
        if tint > 0:
            canvas.stamp(sheet, camera.centre(cell), tint)
        edges = (
            (cell - cols not in inside, box.topleft, box.topright),
            (cell + cols not in inside, box.bottomleft, box.bottomright),
            (cell % cols == 0 or cell - 1 not in inside, box.topleft, box.bottomleft),
            (cell % cols == cols - 1 or cell + 1 not in inside, box.topright, box.bottomright),
        )
        for outer, (x0, y0), (x1, y1) in edges:
            if outer:
                stroke = Rect(x0 - line // 2, y0 - line // 2, x1 - x0 + line, y1 - y0 + line)
                pygame.draw.rect(canvas.surface, colour, stroke)


@lru_cache(maxsize=16)
def _sheet(side: int, colour: Colour) -> pygame.Surface:
    sheet = pygame.Surface((side, side))
    sheet.fill(colour)
    return sheet


def flying_net(canvas: Canvas, start: Point, end: Point, span: float, progress: float) -> None:
    """A net in its arc, spinning open to `span` pixels."""
    ground = Vector2(start).lerp(end, progress)
    lift = span * 0.45 * math.sin(math.pi * progress)
    image = pygame.transform.rotozoom(sprites.net(span), 200 * (1 - progress), 0.2 + 0.8 * progress)
    canvas.stamp(image, (ground.x, ground.y - lift))


def sparks(canvas: Canvas, centre: Point, reach: float, progress: float) -> None:
    if 0 < progress < 1:
        for index in range(18):
            way = Vector2(reach * (0.6 + 0.4 * (index % 3) / 2), 0).rotate(index * 20 + 7)
            spot = centre + way * ease(progress)
            colour = (canvas.theme.accent, *canvas.theme.series)[index % 4]
            canvas.circle((spot.x, spot.y), canvas.px(6) * (1 - progress), colour)


@dataclass(frozen=True)
class Tags:
    """Small labels, kept within a box."""

    canvas: Canvas
    within: Rect

    def beside(
        self,
        point: Point,
        clearance: float,
        words: str,
        colour: Colour,
        size: float = Size.SMALL,
        below: bool = False,
        *,
        flip: bool = True,
        marks: Sequence[Mark] = (),
    ) -> None:
        """Above or below a point. With no room there it takes the other side, if it may `flip`."""
        canvas, icon = self.canvas, size * 1.1
        width = canvas.text_width(words, size, bold=True) + canvas.px(
            len(marks) * (icon + 5) + size
        )
        box = Rect(0, 0, width + 2, canvas.px(size * 1.75))
        sides = [
            box.move_to(midbottom=(point[0], point[1] - clearance)),
            box.move_to(midtop=(point[0], point[1] + clearance)),
        ]
        box = sides[below]
        if flip and not self.within.top <= box.top <= self.within.bottom - box.h:
            box = sides[not below]
        box.clamp_ip(self.within)
        canvas.panel(box, canvas.theme.background, colour, radius=size * 0.5)
        row = canvas.inset(box, size * 0.4, 0)
        for mark in marks:
            spot = canvas.cut(row, "left", icon, gap=5)
            canvas.stamp(readings.icon(mark, spot.w), spot.center)
        canvas.text(words, row, size, colour, bold=True, align="centre")


def trail(
    canvas: Canvas, camera: Camera, cells: Sequence[int], colour: Colour, longest: int
) -> None:
    """A path that brightens towards its end. It wavers so that retraced steps stay apart."""
    walked = [cell for cell, _ in groupby(cells)]
    first = max(0, len(walked) - longest)
    turns = 2.4 * np.arange(first, len(walked))
    places = np.stack(np.divmod(walked[first:], camera.shape[1]), axis=1).astype(float)
    places += 0.17 * np.stack([np.sin(turns), np.cos(turns)], axis=1)
    for _ in range(2):  # Chaikin's corner cutting.
        cuts = np.stack([3 * places[:-1] + places[1:], places[:-1] + 3 * places[1:]], axis=1) / 4
        places = np.concatenate([places[:1], cuts.reshape(-1, 2), places[-1:]])
    points = [camera.point(*place) for place in places.tolist()]
    width = min(max(camera.cell / 18, 1.5 * canvas.scale), 3 * canvas.scale)
    for index in range(0, len(points) - 1, 8):
        ink = mix(canvas.theme.wall, colour, 0.5 + 0.5 * index / len(points))
        canvas.lines(points[index : index + 9], ink, width)
    canvas.circle(points[0], width * 1.8, colour)
