"""Where the room's cells fall on the screen."""

import math
from dataclasses import dataclass

from pygame import Rect

from game.ui.canvas import Point


@dataclass(frozen=True)
class Camera:
    box: Rect
    """The part of the screen that the room shows through."""
    shape: tuple[int, int]
    cell: float
    """Pixels a cell: a whole number, unless cells are too small to tell apart."""
    left: int
    top: int

    @classmethod
    def fit(cls, box: Rect, shape: tuple[int, int], part: Rect | None = None) -> "Camera":
        """The whole room, or a `part` of it in columns and rows, centred in `box`."""
        part = part or Rect(0, 0, shape[1], shape[0])
        cell = min(max(box.h, 1) / part.h, max(box.w, 1) / part.w)
        cell = math.floor(cell) if cell >= 6 else cell
        size = (max(1, round(part.w * cell)), max(1, round(part.h * cell)))
        box = Rect((0, 0), size).move_to(center=box.center).clamp(box)
        return cls(box, shape, cell, box.x - round(part.x * cell), box.y - round(part.y * cell))

    @classmethod
    def around(cls, box: Rect, shape: tuple[int, int], centre: Point, cell: float) -> "Camera":
        """As near to centred on a (row, column) as the room's edges allow."""

        def origin(start: int, length: int, cells: int, focus: float) -> int:
            spare = length - cells * cell
            wanted = length / 2 - (focus + 0.5) * cell
            return start + round(spare / 2 if spare >= 0 else min(max(wanted, spare), 0))

        left = origin(box.x, box.w, shape[1], centre[1])
        top = origin(box.y, box.h, shape[0], centre[0])
        room = Rect(left, top, max(1, round(shape[1] * cell)), max(1, round(shape[0] * cell)))
        return cls(room.clip(box), shape, cell, left, top)

    def point(self, row: float, col: float) -> Point:
        """The middle of a cell, or of a place between cells."""
        return self.left + (col + 0.5) * self.cell, self.top + (row + 0.5) * self.cell

    def centre(self, cell: int) -> Point:
        """The middle of a row-major cell."""
        return self.point(*divmod(int(cell), self.shape[1]))

    def rect(self, cell: int) -> Rect:
        row, col = divmod(int(cell), self.shape[1])
        side = math.ceil(self.cell)
        return Rect(self.left + col * self.cell, self.top + row * self.cell, side, side)

    def cell_at(self, pixel: Point) -> int | None:
        if not self.box.collidepoint(pixel):
            return None
        row = min(int((pixel[1] - self.top) / self.cell), self.shape[0] - 1)
        col = min(int((pixel[0] - self.left) / self.cell), self.shape[1] - 1)
        return row * self.shape[1] + col

    def visible(self) -> Rect:
        """The cells in view, as a rectangle of columns and rows."""
        x, y = int((self.box.x - self.left) / self.cell), int((self.box.y - self.top) / self.cell)
        right = math.ceil((self.box.right - self.left) / self.cell)
        bottom = math.ceil((self.box.bottom - self.top) / self.cell)
        return Rect(x, y, right - x, bottom - y).clip(0, 0, self.shape[1], self.shape[0])
