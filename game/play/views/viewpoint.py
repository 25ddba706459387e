"""How much of the room is in view: all of a small one, the hunter's surroundings in a large one."""

from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Rect, Vector2

from game.ui.board.board import Board
from game.ui.board.camera import Camera
from game.ui.board.glow import Glow
from game.ui.canvas import Canvas, Point
from game.ui.theme import MARGIN
from game.world.rounds.forecast import Belief
from game.world.rounds.round import Briefing

LARGE_ROOM = 44
"""A room with more cells than this on a side gets a following camera, unless it fits anyway."""
SMALLEST_CELL = 15
CLOSE_CELL = 34
MINIMAP = 200
"""These three are in layout units."""
NEAR = 9
"""The camera closes in once a bot is probably within this many cells."""


class Viewpoint:
    def __init__(self, briefing: Briefing) -> None:
        room = briefing.room
        self.overview = False
        """Whether to show the whole room, however large."""
        self.following = False
        self.camera = Camera.fit(Rect(0, 0, 1, 1), room.shape)
        self.minimap: Camera | None = None
        self._shape = room.shape
        rows, cols = (np.flatnonzero(room.free.any(axis)) for axis in (1, 0))
        floor = Rect(cols[0], rows[0], cols[-1] - cols[0] + 1, rows[-1] - rows[0] + 1)
        # A robot's map is mostly unknown ground, which is not worth showing.
        self._floor = floor.inflate(2, 2).clip(0, 0, room.cols, room.rows)
        self._far_cell = min(max(680 / (12 + 4 * briefing.rules.stride), SMALLEST_CELL), 26)
        self._cell = self._wanted_cell = self._far_cell
        self._focus = Vector2(room.position(briefing.hunter))
        self._small = Board(room.free)

    def toggle(self) -> None:
        self.overview = not self.overview

    def choose_zoom(self, forecasts: Sequence[Belief], hunter: int) -> None:
        """By the belief, not the truth. The gap between the two thresholds stops it hunting."""
        row, col = divmod(hunter, self._shape[1])
        near = np.s_[max(row - NEAR, 0) : row + NEAR + 1, max(col - NEAR, 0) : col + NEAR + 1]
        chances = [forecast.grid[near].sum() for forecast in forecasts]
        if chances and not 0.3 < max(chances) < 0.8:
            self._wanted_cell = CLOSE_CELL if max(chances) > 0.5 else self._far_cell

    def follow(self, hunter: Vector2, seconds: float) -> None:
        """Ease towards the hunter and the chosen zoom."""
        self._focus = self._focus.lerp(hunter, min(1, 7 * seconds))
        self._cell += (self._wanted_cell - self._cell) * min(1, 5 * seconds)

    def frame(self, canvas: Canvas, box: Rect) -> Camera:
        self.camera, self.minimap = Camera.fit(box, self._shape, self._floor), None
        cramped = max(self._floor.size) > LARGE_ROOM and self.camera.cell < canvas.px(SMALLEST_CELL)
        self.following = cramped and not self.overview
        if self.following:
            focus, cell = (self._focus.x, self._focus.y), canvas.px(self._cell)
            self.camera = Camera.around(box, self._shape, focus, cell)
        return self.camera

    def draw_minimap(self, canvas: Canvas, glow: Glow | None, hunter: Point) -> None:
        """The whole room in a corner that the hunter is not in, with the view outlined."""
        if not self.following:
            return
        theme, space = canvas.theme, canvas.inset(self.camera.box, MARGIN)
        size = Camera.fit(Rect(0, 0, *[canvas.px(MINIMAP)] * 2), self._shape, self._floor).box
        corner = size.move_to(bottomright=space.bottomright)
        if canvas.inset(corner, -90).collidepoint(self.camera.point(*hunter)):
            corner.left = space.left
        small = self.minimap = Camera.fit(corner, self._shape, self._floor)
        canvas.panel(canvas.inset(small.box, -8), theme.raised, theme.muted, radius=8)
        self._small.draw(canvas, small, glow)
        seen = self.camera.visible()
        outline = Rect(small.point(seen.y - 0.5, seen.x - 0.5), [n * small.cell for n in seen.size])
        with canvas.clipped(small.box):
            pygame.draw.rect(canvas.surface, theme.muted, outline, canvas.px(1))
        canvas.circle(small.point(*hunter), canvas.px(5), theme.accent, canvas.px(2))

    def cell_at(self, pixel: Point) -> int | None:
        """The cell under the mouse, on the minimap or in the room."""
        cell = self.minimap.cell_at(pixel) if self.minimap else None
        return self.camera.cell_at(pixel) if cell is None else cell
