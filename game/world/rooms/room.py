"""A room: where the walls are, and what is on the floor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.errors import UserError

Mask = NDArray[np.bool_]

MIN_SIDE = 4
MAX_SIDE = 4096
MAX_COLOURS = 6

DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))
"""North, east, south and west, as (down, right). A heading is an index into this."""


def check_size(rows: int, cols: int, smallest: int = 1) -> None:
    """Refuse a size before anything is allocated for it."""
    if not (smallest <= rows <= MAX_SIDE and smallest <= cols <= MAX_SIDE):
        raise UserError(
            f"a room of {rows:,}×{cols:,} is out of range: "
            f"the size must be from {smallest} to {MAX_SIDE:,} cells a side"
        )


@dataclass(frozen=True, eq=False)
class Room:
    """A grid of cells, numbered row by row. Its edge counts as a wall."""

    free: Mask
    """rows × cols; False is a wall."""
    tiles: NDArray[np.uint8] | None = None
    """rows × cols floor colours from 0 up, or None for a plain floor."""
    vents: tuple[tuple[int, int], ...] = ()
    """Pairs of cells between which a bot, but not the hunter, can jump."""
    exits: tuple[int, ...] = ()
    """The two cells by which a thief may leave."""
    speaker: int | None = None
    """Where a ventriloquist throws its voice."""
    dens: tuple[int, ...] = ()
    """The cells where a bot may start, if the room's author chose them."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "free", np.ascontiguousarray(self.free, dtype=np.bool_))
        check_size(*self.shape)
        if not self.free.any():
            raise UserError("the room is all wall: it needs at least one free cell")

    @property
    def rows(self) -> int:
        return int(self.free.shape[0])

    @property
    def cols(self) -> int:
        return int(self.free.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    @property
    def size(self) -> int:
        """The number of cells, walls included."""
        return self.free.size

    @cached_property
    def colours(self) -> int:
        """The number of floor colours; 0 for a plain floor."""
        return 0 if self.tiles is None else int(self.tiles.max()) + 1

    @property
    def marks(self) -> tuple[int, ...]:
        """Every cell that has something on it."""
        speaker = () if self.speaker is None else (self.speaker,)
        return (*(cell for vent in self.vents for cell in vent), *self.exits, *self.dens, *speaker)

    def cell(self, row: int, col: int) -> int:
        return row * self.cols + col

    def position(self, cell: int) -> tuple[int, int]:
        """The (row, col) of a cell."""
        return divmod(cell, self.cols)

    def is_free(self, row: int, col: int) -> bool:
        return 0 <= row < self.rows and 0 <= col < self.cols and bool(self.free[row, col])

    def around(self, cells: ArrayLike, shape: Sequence[tuple[int, int]]) -> NDArray[np.intp]:
        """A row for each cell: the cells at some (down, right) from it, and −1 for a wall."""
        rows, cols = np.divmod(np.asarray(cells, np.intp)[:, None], self.cols)
        down, right = np.transpose(shape)
        rows, cols = rows + down, cols + right
        inside = (rows >= 0) & (rows < self.rows) & (cols >= 0) & (cols < self.cols)
        found = (rows * self.cols + cols) * inside
        return np.where(inside & self.free.take(found), found, -1)

    def neighbours(self, cell: int) -> list[int]:
        """The free cells one step away."""
        row, col = self.position(cell)
        return [
            self.cell(row + down, col + right)
            for down, right in DIRECTIONS
            if self.is_free(row + down, col + right)
        ]
