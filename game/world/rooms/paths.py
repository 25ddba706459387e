"""Distances and routes on foot. Vents are no part of them."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from filters.arrays import Floats, States
from filters.kernels.jit import inner_loop
from game.world.rooms.room import MAX_SIDE, Mask, Room

Steps = NDArray[np.int32]

EARSHOT = 32
"""Sound follows the corridors for this many steps. Beyond, distance is a straight line."""
_PACK = 2 * MAX_SIDE  # More than any distance.


class Distances:
    """How far every cell is from one cell. It holds a small window, whatever the room's size."""

    def __init__(self, room: Room, cell: int) -> None:
        self.room = room
        self.row, self.col = room.position(int(cell))
        self.top, self.left = max(self.row - EARSHOT, 0), max(self.col - EARSHOT, 0)
        window = room.free[self.top : self.row + EARSHOT + 1, self.left : self.col + EARSHOT + 1]
        source = (self.row - self.top) * window.shape[1] + self.col - self.left
        self.steps = _spread(window.copy(), source, EARSHOT, -1)
        self._within: dict[int, States] = {}

    def within(self, steps: int) -> States:
        """The cells at most this many steps away, in order; `steps` is at most EARSHOT."""
        if steps not in self._within:
            rows, cols = np.nonzero((self.steps >= 0) & (self.steps <= steps))
            cells = (rows + self.top) * self.room.cols + cols + self.left
            self._within[steps] = cells.astype(np.uint32)
        return self._within[steps]

    def look_up(self, table: Floats, cells: ArrayLike) -> Floats:
        """table[distance] for each cell. The last entry serves all beyond it."""
        cells = np.ascontiguousarray(cells, np.uint32)
        out = np.empty(len(cells))
        height, width = self.steps.shape
        source, window = (self.row, self.col), (self.top, self.left, height, width)
        _look_up(out, table, cells, self.steps.ravel(), source, window, self.room.cols)
        return out

    def on_foot(self, cells: ArrayLike) -> Floats:
        """The steps to each cell; EARSHOT + 1 for any that is further."""
        return self.look_up(np.arange(EARSHOT + 2.0), cells)


@lru_cache(maxsize=32)
def distances(room: Room, cell: int) -> Distances:
    """The rules, the sensors and each filter ask about the same few cells every beat."""
    return Distances(room, cell)


def walking_map(room: Room, cell: int) -> Steps:
    """rows × cols steps from a cell, with −1 where it is impossible to get."""
    return _spread(room.free, cell, room.size, -1)


def route(room: Room, source: int, goal: int) -> list[int]:
    """The cells of a shortest walk, after `source` and up to `goal`. Empty if there is none."""
    if not room.free.flat[goal]:
        return []
    steps = _spread(room.free, goal, room.size, source).ravel()
    goal_row, goal_col = room.position(goal)

    def remaining(cell: int) -> tuple[int, int]:
        row, col = room.position(cell)
        return int(steps[cell]), (row - goal_row) ** 2 + (col - goal_col) ** 2

    cells = [source]
    for _ in range(steps[source]):
        cells.append(min((c for c in room.neighbours(cells[-1]) if steps[c] >= 0), key=remaining))
    return cells[1:]


@lru_cache(maxsize=1)
def main_floor(room: Room) -> Mask:
    """The largest connected part of a room. A map may also have sealed pockets."""
    steps = np.full(room.size, -1, np.int32)
    cell, count = _largest_part(room.free, steps, np.empty_like(steps), -1)
    return room.free if count == np.count_nonzero(room.free) else walking_map(room, cell) >= 0


def middle(floor: Mask) -> int:
    """The cell of a floor that is nearest to the centre of the floor's extent."""
    rows, cols = (np.flatnonzero(floor.any(axis)) for axis in (1, 0))
    down = abs(np.arange(floor.shape[0]) - (rows[0] + rows[-1] + 1) // 2).astype(np.int16)
    right = abs(np.arange(floor.shape[1]) - (cols[0] + cols[-1] + 1) // 2).astype(np.int16)
    return int(np.where(floor, np.add.outer(down, right), np.iinfo(np.int16).max).argmin())


@inner_loop
def _flood(free: Mask, steps: Steps, queue: Steps, source: int, limit: int, stop: int) -> int:
    """Breadth first, writing over the −1s in flat `steps`. Returns how many cells it reached."""
    rows, cols = free.shape
    steps[source], queue[0] = 0, source
    head, tail = 0, 1
    while head < tail and queue[head] != stop and steps[queue[head]] < limit:
        cell = queue[head]
        head += 1
        row, col = divmod(cell, cols)
        for r, c in ((row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)):
            if 0 <= r < rows and 0 <= c < cols and free[r, c] and steps[r * cols + c] < 0:
                steps[r * cols + c] = steps[cell] + 1
                queue[tail] = r * cols + c
                tail += 1
    return tail


def _spread(free: Mask, source: int, limit: int, stop: int) -> Steps:
    steps = np.full(free.size, -1, np.int32)
    _flood(free, steps, np.empty_like(steps), int(source), limit, int(stop))
    return steps.reshape(free.shape)


@inner_loop
def _largest_part(free: Mask, steps: Steps, queue: Steps, stop: int) -> tuple[int, int]:
    """One of its cells, and how many it has."""
    rows, cols = free.shape
    best, most = 0, 0
    for row in range(rows):
        for col in range(cols):
            cell = row * cols + col
            if free[row, col] and steps[cell] < 0:
                count = _flood(free, steps, queue, cell, free.size, stop)
                if count > most:
                    best, most = cell, count
    return best, most


@inner_loop
def _look_up(
    out: Floats,
    table: Floats,
    cells: States,
    walked: Steps,
    source: tuple[int, int],
    window: tuple[int, int, int, int],
    cols: int,
) -> None:
    """Two loops, so that the first has no branch or look-up and runs on whole vectors."""
    per_col = 1 / cols
    top, left, height, width = window
    for i in range(len(cells)):
        cell = float(np.int32(cells[i]))
        row = np.floor((cell + 0.5) * per_col)
        col = cell - row * cols
        down, right = row - source[0], col - source[1]
        straight = np.floor(np.sqrt(down * down + right * right) + 0.5)
        r, c = row - top, col - left
        in_window = (r >= 0) & (r < height) & (c >= 0) & (c < width)
        # One number holds both: the place in the window (or 0), and the straight distance.
        place = r * width + c + 1 if in_window else 0.0
        out[i] = place * _PACK + max(straight, EARSHOT + 1.0)
    last = np.uint32(len(table) - 1)
    for i in range(len(cells)):
        packed = np.uint32(out[i])
        at, distance = np.uint32(packed // _PACK), np.uint32(packed % _PACK)
        if at and walked[np.uint32(at - 1)] >= 0:
            distance = np.uint32(walked[np.uint32(at - 1)])
        out[i] = table[min(distance, last)]
