"""The room under its glow, from plain arrays."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from game.ui.board import readings, sprites
from game.ui.board.camera import Camera
from game.ui.board.glow import Bytes, Glow, pack, picture, pool, ramps
from game.ui.board.sketch import Sketch
from game.ui.canvas import Canvas
from game.ui.theme import DARK, Theme, mix

DETAILED = 9
"""From this many pixels a cell, the floor shows tiles and the walls have depth."""

MOST_DETAILED, MOST_TILED = 5000, 2000
"""Cells in view. More would take over a frame to paint in detail, or with the floor's colours."""
SHADES = 8
"""Steps from no wall to all wall, where one pixel stands for a block of cells."""

SLACK = 2
"""Cells painted beyond the view, so that a moving camera seldom needs a new layer."""


@dataclass(frozen=True)
class _Layer:
    glow: Glow | None
    cell: float
    theme: Theme
    cells: Rect
    image: pygame.Surface


class Board:
    """Paints a layer when the belief or the view changes; other frames only copy it."""

    def __init__(
        self,
        free: NDArray[np.bool_],
        tiles: NDArray[np.uint8] | None = None,
        vents: Sequence[Sequence[int]] = (),
    ) -> None:
        """`vents` are groups of row-major cells that lead to each other."""
        self.free = free
        self.tiles = tiles
        self.vents = vents
        self.shape = (free.shape[0], free.shape[1])
        self._layers: list[_Layer] = []
        self._walls: dict[int, Bytes] = {}

    def draw(
        self,
        canvas: Canvas,
        camera: Camera,
        glow: Glow | None = None,
        before: Glow | None = None,
        progress: float = 1.0,
    ) -> None:
        """Draw the room. While `progress` is short of 1, the glow drawn `before` is fading out."""
        theme, view = canvas.theme, camera.visible()
        usable = [old for old in self._layers if old.cell == camera.cell and old.theme is theme]
        layer = next((old for old in usable if old.glow is glow and old.cells.contains(view)), None)
        fading = next((old for old in usable if old.glow is before), None)
        if layer is None:
            cells = view.inflate(2 * SLACK, 2 * SLACK).clip(0, 0, *self.shape[::-1])
            paint = self._detailed if _is_detailed(camera) else self._coarse
            layer = _Layer(glow, camera.cell, theme, cells, paint(theme, glow, cells, camera.cell))
            self._layers = [layer, *(old for old in usable if old.glow is not glow)][:2]
        frame = canvas.px(2)
        edge = camera.box.inflate(2 * frame, 2 * frame)
        pygame.draw.rect(canvas.surface, theme.line, edge, frame)
        with canvas.clipped(camera.box):
            self._show(canvas, camera, layer, 1.0)
            if fading and fading is not layer and progress < 1:
                self._show(canvas, camera, fading, 1 - progress)

    def flash(self, canvas: Canvas, camera: Camera, colour: int, strength: float) -> None:
        """Light up the tiles of one floor colour."""
        if self.tiles is not None and _is_detailed(camera, MOST_TILED):
            cells, side = camera.visible(), int(camera.cell)
            window = np.s_[cells.top : cells.bottom, cells.left : cells.right]
            lit = self.free[window] & (self.tiles[window] == colour)
            image = _lit_tile(readings.TILES[colour], side)
            image.set_alpha(round(255 * strength))
            left, top = camera.left + cells.x * side, camera.top + cells.y * side
            spots = _each(lit, self.tiles[window], side)
            canvas.surface.fblits((image, (left + x, top + y)) for _, (x, y) in spots)

    def _show(self, canvas: Canvas, camera: Camera, layer: _Layer, alpha: float) -> None:
        layer.image.set_alpha(None if alpha >= 1 else round(255 * alpha))
        x, y = layer.cells.topleft
        canvas.surface.blit(
            layer.image, (camera.left + x * camera.cell, camera.top + y * camera.cell)
        )

    def _coarse(self, theme: Theme, glow: Glow | None, cells: Rect, cell: float) -> pygame.Surface:
        """Flat colours, pooled until each has a pixel or two of its own."""
        factor = 1 if cell >= 1.5 else math.ceil(1.5 / cell)
        if factor not in self._walls:
            shades = np.ceil(np.sqrt(np.linspace(0, 1, factor**2 + 1)) * SHADES).astype(np.uint8)
            count = np.min_scalar_type(factor**2)
            self._walls[factor] = shades[pool((~self.free).astype(count), factor, np.add)]
        window = np.s_[
            cells.top // factor : -(-cells.bottom // factor),
            cells.left // factor : -(-cells.right // factor),
        ]
        walls = self._walls[factor][window]
        levels = glow.pooled(factor)[window] if glow else np.zeros(walls.shape, np.uint8)
        colours = _colours(theme)
        index = walls * np.uint16(colours[0].size) + levels
        if glow and glow.owners is not None:
            index += (1 + glow.owners[::factor, ::factor][window]) * np.uint16(256)
        pixels = colours.take(index)
        return pygame.transform.scale(picture(pixels), [math.ceil(n * cell) for n in cells.size])

    def _detailed(
        self, theme: Theme, glow: Glow | None, cells: Rect, cell: float
    ) -> pygame.Surface:
        side = int(cell)
        window = np.s_[cells.top : cells.bottom, cells.left : cells.right]
        free = self.free[window]
        levels = glow.levels[window] if glow else np.zeros(free.shape, np.uint8)
        size = (cells.w * side, cells.h * side)
        soft = _soften(levels, free, side).astype(np.uint16)
        if glow and glow.owners is not None:
            soft += 256 * _enlarge(1 + glow.owners[window].astype(np.uint16), len(soft) // cells.h)
        image = pygame.transform.scale(picture(_colours(theme)[0].take(soft)), size)
        grout = _grout(cells.w, side, theme)
        image.fblits((grout, (0, y)) for y in range(0, size[1], side))
        if self.tiles is not None and cells.w * cells.h <= MOST_TILED:
            marks = [_tile(mark, side, theme) for mark in readings.TILES]
            image.fblits(
                (marks[k % len(marks)], spot) for k, spot in _each(free, self.tiles[window], side)
            )
        for index, group in enumerate(self.vents):
            grate = sprites.vent(side, DARK.series[index % len(DARK.series)], index + 1)
            for row, col in (divmod(int(end), self.shape[1]) for end in group):
                image.blit(grate, ((col - cells.x) * side, (row - cells.y) * side))
        around = np.pad(free, 1).astype(np.uint8)
        faces = (
            around[:-2, 1:-1] + 2 * around[2:, 1:-1] + 4 * around[1:-1, :-2] + 8 * around[1:-1, 2:]
        )
        blocks = [_wall(open_sides, side, theme) for open_sides in range(16)]
        image.fblits((blocks[k], spot) for k, spot in _each(~free, faces, side))
        shade = _shade(side)
        below_wall = free & np.pad(~free, ((1, 0), (0, 0)))[:-1]
        image.fblits((shade, spot) for _, spot in _each(below_wall, faces, side))
        return image


def _is_detailed(camera: Camera, most: int = MOST_DETAILED) -> bool:
    return camera.cell >= DETAILED and math.prod(camera.visible().size) <= most


@lru_cache(maxsize=4)
def _colours(theme: Theme) -> NDArray[np.uint32]:
    """By a pixel's shade of wall, its scale and its level. Any real glow outshines the wall."""
    wall = np.linspace(0, 1, SHADES + 1)[:, None, None, None]
    wall = wall * np.maximum(1 - np.arange(256) / 96, 0)[:, None]
    return pack((ramps(theme) * (1 - wall) + np.array(theme.wall) * wall).round())


def _enlarge(values: NDArray[Any], times: int) -> NDArray[Any]:
    return values.repeat(times, 0).repeat(times, 1)


def _each(
    where: NDArray[np.bool_], values: NDArray[np.integer], side: int
) -> Iterator[tuple[int, tuple[int, int]]]:
    """The value and the top left pixel of each chosen cell."""
    rows, cols = np.nonzero(where)
    corners = zip((cols * side).tolist(), (rows * side).tolist(), strict=True)
    return zip(values[where].tolist(), corners, strict=True)


def _soften(levels: Bytes, free: NDArray[np.bool_], side: int) -> Bytes:
    """Finer levels that blend into their neighbours. None outshines its own cell by much, so a
    cell with no probability stays dark."""
    fine = max(1, min(side // 3, 20))
    rows, cols = levels.shape
    offsets = ((np.arange(fine) + 0.5) / fine - 0.5).astype(np.float32)
    spill = 0.7 * np.stack([np.maximum(-offsets, 0), -np.abs(offsets), np.maximum(offsets, 0)])
    spill[1] += 1
    windows = np.lib.stride_tricks.sliding_window_view

    def spread(values: NDArray[Any]) -> NDArray[Any]:
        padded = np.pad(values, 1).astype(np.float32)
        across = (windows(padded, 3, axis=1) @ spill).reshape(rows + 2, cols * fine)
        down: NDArray[Any] = spill.T @ windows(across, 3, axis=0).transpose(0, 2, 1)
        return down.reshape(rows * fine, cols * fine)

    blended = spread(levels * free) / (spread(free) + 1e-4) + 0.4
    softened: Bytes = np.minimum(blended, _enlarge(levels * np.float32(1.25), fine)).astype(
        np.uint8
    )
    return softened


@lru_cache(maxsize=16)
def _grout(cols: int, side: int, theme: Theme) -> pygame.Surface:
    """One row of the lines between floor tiles: they show on dark floor and on bright glow."""
    line = max(1, side // 36)
    tile = pygame.Surface((side, side), pygame.SRCALPHA)
    ink = (*mix(theme.line, theme.background, 0.25), 120 if side >= 16 else 60)
    tile.fill(ink, (0, 0, side, line))
    tile.fill(ink, (0, 0, line, side))
    row = pygame.Surface((cols * side, side), pygame.SRCALPHA)
    row.fblits((tile, (x, 0)) for x in range(0, cols * side, side))
    return row


@lru_cache(maxsize=64)
def _tile(mark: readings.Tile, side: int, theme: Theme) -> pygame.Surface:
    """A floor colour, kept to the cell's corner so that it never tints the glow."""
    inset, size = max(1, side // 14), max(4, round(side * 0.3))
    image = pygame.Surface((inset + size, inset + size), pygame.SRCALPHA)
    image.blit(readings.hatching(mark, size, mark.ink(theme)), (inset, inset))
    image.fill((255, 255, 255, min(50 + 2 * side, 120)), special_flags=pygame.BLEND_RGBA_MULT)
    return image


@lru_cache(maxsize=16)
def _lit_tile(mark: readings.Tile, side: int) -> pygame.Surface:
    sketch = Sketch(side, mark.colour)
    sketch.box((*mark.colour, 200), 4, 4, 93, 93, 10)
    sketch.box((*mark.colour, 36), 8, 8, 85, 85, 7)
    return sketch.finish()


@lru_cache(maxsize=256)
def _wall(open_sides: int, side: int, theme: Theme) -> pygame.Surface:
    """A block lit from above. The bits say where it meets floor: north, south, west, east."""
    north, south, west, east = (bool(open_sides >> bit & 1) for bit in range(4))
    rim, face = max(1, side // 22), max(2, round(side * 0.26))
    light, dark = mix(theme.wall, (255, 255, 255), 0.2), mix(theme.wall, (0, 0, 0), 0.52)
    image = pygame.Surface((side, side))
    image.fill(theme.wall)
    if west:
        image.fill(mix(theme.wall, light, 0.5), (0, 0, rim, side))
    if east:
        image.fill(mix(theme.wall, dark, 0.5), (side - rim, 0, rim, side))
    if north:
        image.fill(light, (0, 0, side, rim))
    if south:
        for y in range(face):
            image.fill(
                mix(mix(theme.wall, dark, 0.6), dark, y / face), (0, side - face + y, side, 1)
            )
        image.fill(mix(theme.wall, light, 0.6), (0, side - face - rim, side, rim))
    return image


@lru_cache(maxsize=16)
def _shade(side: int) -> pygame.Surface:
    """The shadow that a wall casts on the floor below it."""
    image = pygame.Surface((side, max(1, side // 5)), pygame.SRCALPHA)
    pygame.surfarray.pixels_alpha(image)[:] = np.linspace(110, 0, image.height)
    return image
