"""How much of the room is in view: all of a small one, the hunter's surroundings in a large one."""

import pygame
from pygame import Rect

from game.ui.board import Board
from game.ui.camera import Camera
from game.ui.canvas import Canvas, Point
from game.ui.glow import Glow
from game.ui.theme import MARGIN
from game.world.round import Stage

LARGE_ROOM = 44
"""A room with more cells than this on a side gets a following camera, unless it fits anyway."""
SMALLEST_CELL = 15
MINIMAP = 200


class Viewpoint:
    def __init__(self, stage: Stage) -> None:
        room = stage.room
        self.overview = False
        """Whether to show the whole room, however large."""
        self.following = False
        self.camera = Camera.fit(Rect(0, 0, 1, 1), room.shape)
        self.minimap: Camera | None = None
        self._shape = room.shape
        self._cell = min(max(680 / (12 + 4 * stage.rules.stride), SMALLEST_CELL), 26)
        self._small = Board(room.free)

    def toggle(self) -> None:
        self.overview = not self.overview

    def frame(self, canvas: Canvas, box: Rect, focus: Point) -> Camera:
        self.camera, self.minimap = Camera.fit(box, self._shape), None
        cramped = max(self._shape) > LARGE_ROOM and self.camera.cell < canvas.px(SMALLEST_CELL)
        self.following = cramped and not self.overview
        if self.following:
            self.camera = Camera.around(box, self._shape, focus, canvas.px(self._cell))
        return self.camera

    def draw_minimap(self, canvas: Canvas, glow: Glow | None, hunter: Point) -> None:
        """The whole room in a corner that the hunter is not in, with the view outlined."""
        if not self.following:
            return
        theme, space = canvas.theme, canvas.inset(self.camera.box, MARGIN)
        size = Camera.fit(Rect(0, 0, *[canvas.px(MINIMAP)] * 2), self._shape).box
        corner = size.move_to(bottomright=space.bottomright)
        if canvas.inset(corner, -90).collidepoint(self.camera.point(*hunter)):
            corner.left = space.left
        small = self.minimap = Camera.fit(corner, self._shape)
        canvas.panel(canvas.inset(small.box, -6), theme.background, radius=6)
        self._small.draw(canvas, small, glow)
        seen = self.camera.visible()
        outline = Rect(small.point(seen.y - 0.5, seen.x - 0.5), [n * small.cell for n in seen.size])
        with canvas.clipped(small.box):
            pygame.draw.rect(canvas.surface, theme.muted, outline, canvas.px(1))
        canvas.circle(small.point(*hunter), canvas.px(4.5), theme.background)
        canvas.circle(small.point(*hunter), canvas.px(3), theme.accent)

    def cell_at(self, pixel: Point) -> int | None:
        """The cell under the mouse, on the minimap or in the room."""
        cell = self.minimap.cell_at(pixel) if self.minimap else None
        return self.camera.cell_at(pixel) if cell is None else cell
