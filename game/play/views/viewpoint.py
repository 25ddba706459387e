"""How much of the room is in view: all of a small one; of a large one, the hunter and the glow."""

from typing import Literal

import numpy as np
import pygame
from pygame import Rect, Vector2

from game.play.beliefs.picture import BeliefPicture
from game.ui.board.board import Board
from game.ui.board.camera import Camera
from game.ui.canvas import Canvas, Point
from game.ui.theme import MARGIN
from game.world.rounds.round import Briefing

LARGE_ROOM = 44
"""A room with more cells than this on a side gets a following camera, unless it fits anyway."""
SMALLEST_CELL = 15
FURTHEST_CELL, CLOSE_CELL = 2.2, 34
MINIMAP = 200
"""These four are in layout units."""

Framing = Literal["glow", "room", "hunter"]
NEXT: dict[Framing, Framing] = {"glow": "room", "room": "hunter", "hunter": "glow"}


class Viewpoint:
    def __init__(self, briefing: Briefing) -> None:
        room = briefing.room
        self.framing: Framing = "glow"
        self.bright: Rect | None = None
        """The brightest cells, in columns and rows. The camera keeps them in view if it can."""
        self.camera = Camera.fit(Rect(0, 0, 1, 1), room.shape)
        self.minimap: Camera | None = None
        self._shape = room.shape
        rows, cols = (np.flatnonzero(room.free.any(axis)) for axis in (1, 0))
        floor = Rect(cols[0], rows[0], cols[-1] - cols[0] + 1, rows[-1] - rows[0] + 1)
        # A robot's map is mostly unknown ground, which is not worth showing.
        self._floor = floor.inflate(2, 2).clip(0, 0, room.cols, room.rows)
        self._walking_cell = min(max(680 / (12 + 4 * briefing.rules.stride), SMALLEST_CELL), 26)
        self._cell = self._wanted_cell = self._walking_cell
        self._focus = Vector2(room.position(briefing.hunter))
        self._space = Vector2(960, 620)
        self._small = Board(room.free)

    def toggle(self) -> None:
        self.framing = NEXT[self.framing]

    def follow(self, hunter: Vector2, seconds: float) -> None:
        """Ease towards the hunter, leaning and zooming just enough to take in the glow."""
        wanted, focus = self._walking_cell, hunter
        if self.bright and self.framing == "glow":
            area = self.bright.union(hunter.y, hunter.x, 1, 1).inflate(8, 8).clip(self._floor)
            fits = min(self._space.x / area.w, self._space.y / area.h, CLOSE_CELL)
            if fits >= FURTHEST_CELL:
                # It stays put until the glow is cropped or lost in the middle, so as not to hunt.
                steady = self._wanted_cell <= fits < 1.6 * self._wanted_cell
                wanted = self._wanted_cell if steady else max(fits * 0.85, FURTHEST_CELL)
                across, down = self._space / wanted / 2
                focus = Vector2(
                    min(max(hunter.x, area.bottom - down), area.top + down),
                    min(max(hunter.y, area.right - across), area.left + across),
                )
        self._wanted_cell = wanted
        self._focus = self._focus.lerp(focus, min(1, 7 * seconds))
        self._cell *= (wanted / self._cell) ** min(1, 5 * seconds)

    def frame(self, canvas: Canvas, box: Rect) -> Camera:
        self._space = Vector2(box.size) / canvas.scale
        self.camera, self.minimap = Camera.fit(box, self._shape, self._floor), None
        cramped = max(self._floor.size) > LARGE_ROOM and self.camera.cell < canvas.px(SMALLEST_CELL)
        pixels = self._cell * canvas.scale
        cell = pixels // 1 if pixels >= 6 else pixels // 0.25 * 0.25
        if cramped and self.framing != "room" and cell > self.camera.cell:
            self.camera = Camera.around(box, self._shape, (self._focus.x, self._focus.y), cell)
        return self.camera

    def draw_minimap(self, canvas: Canvas, picture: BeliefPicture, hunter: Point) -> None:
        """The whole room with the view outlined, in a corner clear of the hunter and the peaks."""
        seen = self.camera.visible()
        if seen.w > 0.6 * self._floor.w and seen.h > 0.6 * self._floor.h:
            return
        theme, space = canvas.theme, canvas.inset(self.camera.box, MARGIN)
        size = Camera.fit(Rect(0, 0, *[canvas.px(MINIMAP)] * 2), self._shape, self._floor).box
        spots = [self.camera.point(*hunter), *map(self.camera.centre, picture.peaks.values())]
        names = ("bottomright", "bottomleft", "topright", "topleft")
        corners = [size.move_to(**{name: getattr(space, name)}) for name in names]
        corner = min(corners, key=lambda c: sum(map(canvas.inset(c, -70).collidepoint, spots)))
        small = self.minimap = Camera.fit(corner, self._shape, self._floor)
        canvas.panel(canvas.inset(small.box, -8), theme.raised, theme.muted, radius=8)
        self._small.draw(canvas, small, picture.glow)
        outline = Rect(small.point(seen.y - 0.5, seen.x - 0.5), [n * small.cell for n in seen.size])
        with canvas.clipped(small.box):
            pygame.draw.rect(canvas.surface, theme.muted, outline, canvas.px(1))
        canvas.circle(small.point(*hunter), canvas.px(5), theme.accent, canvas.px(2))

    def cell_at(self, pixel: Point) -> int | None:
        """The cell under the mouse, on the minimap or in the room."""
        cell = self.minimap.cell_at(pixel) if self.minimap else None
        return self.camera.cell_at(pixel) if cell is None else cell
