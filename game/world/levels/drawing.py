"""A level's drawing: a map, with marks for what stands on the floor."""

import re
from dataclasses import replace

import numpy as np

from game.errors import UserError
from game.world.rooms.maps import parse_grid
from game.world.rooms.room import Room

HUNTER, BOT, EXIT, SPEAKER = "@*ES"
VENTS, COLOURS = "23456789", "abcdef"
_MARKS = re.compile(f"[{HUNTER}{BOT}{EXIT}{SPEAKER}{VENTS}{COLOURS}]")
_COUNTS = {HUNTER: (1,), SPEAKER: (1,), EXIT: (1, 2)} | dict.fromkeys(VENTS, (2,))


def read_drawing(text: str, first_line: int = 1) -> tuple[Room, int | None]:
    """The room, and the hunter's cell if it is marked. Messages count lines from `first_line`."""
    if re.search(r"[,;]|\S\t", text):  # A spreadsheet's cells are numbers, not marks.
        return Room(parse_grid(text, first_line)), None
    room = Room(parse_grid(_MARKS.sub(".", text), first_line))
    at: dict[str, list[int]] = {}
    for mark in sorted(set(_MARKS.findall(text))):
        # Drawn as wall, a mark shows where it is in whatever layout the map reader accepts.
        without = parse_grid(_MARKS.sub(".", text.replace(mark, "#")), first_line)
        at[mark] = np.flatnonzero(room.free & ~without).tolist()
        if mark in _COUNTS and len(at[mark]) not in _COUNTS[mark]:
            line = first_line + text.count("\n", 0, text.rindex(mark))
            wanted = " or ".join(map(str, _COUNTS[mark]))
            raise UserError(f"line {line}: draw {wanted} of `{mark}`, not {len(at[mark])}")
    tiles = np.zeros(room.shape, np.uint8)
    for colour, mark in enumerate(COLOURS):
        tiles.flat[at.get(mark, [])] = colour
    room = replace(
        room,
        tiles=tiles if tiles.any() else None,
        vents=tuple((at[mark][0], at[mark][1]) for mark in VENTS if mark in at),
        exits=tuple(at.get(EXIT, []) * 2)[:2],
        speaker=at.get(SPEAKER, [None])[0],
        dens=tuple(at.get(BOT, [])),
    )
    return room, at.get(HUNTER, [None])[0]
