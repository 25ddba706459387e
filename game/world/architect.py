"""Seeded rooms: chambers with doorways and columns, floor colours and vents."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from game.world.model.bots import Bot
from game.world.rooms.paths import middle, walking_map
from game.world.rooms.room import MIN_SIDE, Mask, Room, check_size
from game.world.seeds import stream

Walls = Literal["chambers", "columns", "none"]

_DOOR = 2
_WALL_SHARE = 0.62  # The other walls are left out, which joins bays into halls.
_BLOCK_SHARE = 0.45


def build_room(
    rows: int,
    cols: int | None = None,
    *,
    seed: int = 0,
    walls: Walls = "chambers",
    colours: int = 0,
    tile: int = 1,
    vents: int = 0,
) -> Room:
    """A connected room, square unless `cols` is given. See `furnish` for the last three."""
    cols = rows if cols is None else cols
    check_size(rows, cols, MIN_SIDE)
    free = np.ones((rows, cols), np.bool_)
    if walls != "none":
        rng = stream(seed, "room")
        bay = 6 if max(rows, cols) <= 32 else 10
        across, along = _lines(rows, bay, rng), _lines(cols, bay, rng)
        free[across[1:-1, None], along[1:-1]] = False
        if walls == "chambers":
            _raise_walls(free, across, along, rng)
            _raise_walls(free.T, along, across, rng)
        _place_blocks(free, across, along, rng)
    return furnish(Room(free), free, seed=seed, colours=colours, tile=tile, vents=vents)


def furnish(room: Room, floor: Mask, *, seed: int, colours: int, tile: int, vents: int) -> Room:
    """Lay tiles, `tile` cells wide, in some colours, and put pairs of vents on the floor."""
    if not (colours or vents):
        return room
    rng = stream(seed, "furniture")
    if colours:
        shape = -(-room.rows // tile), -(-room.cols // tile)
        coarse = rng.integers(colours, size=shape, dtype=np.uint8)
        tiles = coarse.repeat(tile, 0)[: room.rows].repeat(tile, 1)[:, : room.cols]
        room = replace(room, tiles=np.ascontiguousarray(tiles))
    if vents:
        cells = np.flatnonzero(floor)
        pairs = min(vents, len(cells) // 2)
        ends = np.sort(rng.choice(cells, 2 * pairs, replace=False)).tolist()
        # Pairing the upper half with the lower keeps the two ends far apart.
        room = replace(room, vents=tuple(zip(ends[:pairs], ends[pairs:], strict=True)))
    return room


def fit_out(room: Room, floor: Mask, bots: Sequence[Bot], seed: int) -> Room:
    """Add the exits and the speaker that some bots need, unless the room has its own."""
    needs_exits = not room.exits and any(bot.goal == "exit" for bot in bots)
    needs_speaker = room.speaker is None and any(bot.thrown_voice for bot in bots)
    if not (needs_exits or needs_speaker):
        return room
    rng = stream(seed, "furniture", 1)
    from_middle = walking_map(room, middle(floor))
    outpost = int(rng.choice(np.flatnonzero(from_middle >= 0.7 * from_middle.max())))
    if needs_speaker:
        room = replace(room, speaker=outpost)
    if needs_exits:
        # Far from each other, and both far from somewhere, so that a thief has a way to go.
        steps = walking_map(room, outpost)
        first = int(steps.argmax())
        second = int(np.minimum(1.5 * walking_map(room, first), steps).argmax())
        room = replace(room, exits=(first, second))
    return room


def head_start(room: Room, bot: Bot, start: Mask) -> Mask:
    """Those of some starting cells that leave time to catch this bot."""
    if bot.goal != "exit" or not room.exits:
        return start
    steps = np.minimum(*(walking_map(room, exit) for exit in room.exits))
    return np.asarray(start & (steps >= min(0.75 * (most := steps[start].max()), most)))


def _lines(side: int, bay: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Where walls may run, about `bay` apart, between the edges at −1 and `side`."""
    bays = max(round((side + 1) / bay), 2 if side >= 7 else 1)
    lines = np.rint(np.arange(bays + 1) * ((side + 1) / bays) - 1).astype(np.int64)
    slack = max(((side + 1) // bays - 3) // 3, 0)
    lines[1:-1] += rng.integers(-slack, slack + 1, bays - 1)
    return lines


def _raise_walls(
    free: Mask, lines: NDArray[np.int64], crossing: NDArray[np.int64], rng: np.random.Generator
) -> None:
    """Walls along rows. Each stretch has a door, so every bay reaches its neighbours."""
    rows = lines[1:-1]
    for left, right in pairwise(crossing):
        cols = np.arange(left + 1, right)
        door = rng.integers(left + 1, right - _DOOR + 1, (len(rows), 1))
        absent = rng.random((len(rows), 1)) > _WALL_SHARE
        free[rows, left + 1 : right] = absent | ((door <= cols) & (cols < door + _DOOR))


def _place_blocks(
    free: Mask, across: NDArray[np.int64], along: NDArray[np.int64], rng: np.random.Generator
) -> None:
    """A block in the middle of some bays, two cells clear of the walls."""

    def middles(lines: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        at = np.arange(lines[-1])
        bay = np.searchsorted(lines, at) - 1
        low, high = lines[bay], lines[bay + 1]
        inside = (at - low > 2) & (high - at > 2) & (abs(2 * at - low - high) <= 2)
        return at[inside], bay[inside]

    (rows, row_bays), (cols, col_bays) = middles(across), middles(along)
    empty = rng.random((len(across) - 1, len(along) - 1)) > _BLOCK_SHARE
    free[rows[:, None], cols] = empty[row_bays[:, None], col_bays]
