"""Cells and subscripts as a slide writes them, in any language."""

import re
from string import ascii_uppercase

from game.world.rooms.room import Room

_LOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def low(index: int) -> str:
    """As a subscript."""
    return str(index).translate(_LOW)


def column(index: int) -> str:
    """A to Z, then AA, as in a spreadsheet."""
    return (column(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def cell(room: Room, index: int) -> str:
    row, col = room.position(int(index))
    return f"{column(col)}{row + 1}"


def find_cell(room: Room, name: str) -> int | None:
    """The free cell of that name, if the room has one."""
    parts = re.fullmatch(r"([A-Z]+)([0-9]{1,4})", name.strip().upper())
    columns = [column(col) for col in range(room.cols)]
    if not parts or parts[1] not in columns:
        return None
    place = int(parts[2]) - 1, columns.index(parts[1])
    return room.cell(*place) if room.is_free(*place) else None
