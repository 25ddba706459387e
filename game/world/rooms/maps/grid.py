"""From lines of symbols to a rectangle of floor and wall, whichever format they came in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from game.errors import UserError
from game.world.rooms.room import MAX_SIDE, Mask

Line = tuple[int, Sequence[str]]  # Its number in the file, and its symbols.

# A space or an empty cell is EMPTY: floor, unless it proves to be a margin around the map.
EMPTY, FLOOR, WALL, UNKNOWN = range(4)
MARGIN = 16  # Empty cells allowed past the limit, since they may prove to be a margin.


@dataclass(frozen=True)
class Legend:
    symbols: Mapping[str, int]
    hint: str
    other: int = UNKNOWN


def check_extent(line: int, cells: int) -> None:
    if cells > MAX_SIDE + MARGIN:
        raise UserError(f"line {line} is past the limit of {MAX_SIDE:,} cells a side")


def floor_of(lines: Iterable[Line], legend: Legend) -> Mask:
    rows = _encode(lines, legend)
    written = [number for number, row in rows.items() if _unpadded(row)]
    if not written:
        raise UserError("line 1: the map is empty")
    width = _width({number: rows[number] for number in written})
    cells = _stack([rows[number] for number in written], width)
    used = np.flatnonzero(cells.any(axis=0))
    inner = cells[:, used[0] : used[-1] + 1]
    floor_is_spelled = bool(inner.all() and (inner == FLOOR).any())

    def is_row(number: int) -> bool:
        return not floor_is_spelled and len(rows.get(number, b"")) >= width

    first, last = written[0], written[-1]
    for number in range(first, last):
        if not (_unpadded(rows.get(number, b"")) or is_row(number)):
            raise UserError(f"line {number} is blank, in the middle of the map")
    if floor_is_spelled or _is_walled(inner):
        columns = slice(used[0], used[-1] + 1)
    else:
        columns = slice(None)
        while is_row(first - 1):
            first -= 1
        while is_row(last + 1):
            last += 1
    cells = _stack([rows[number] for number in range(first, last + 1)], width)[:, columns]
    return np.not_equal(cells, WALL)


def _encode(lines: Iterable[Line], legend: Legend) -> dict[int, bytes]:
    rows: dict[int, bytes] = {}
    for number, symbols in lines:
        if not symbols:
            continue
        check_extent(number, max(len(symbols), len(rows)))
        row = bytes(map(legend.symbols.get, symbols, repeat(legend.other)))
        if UNKNOWN in row:
            column = row.index(UNKNOWN)
            raise UserError(
                f"line {number}, column {column + 1}: unknown symbol {symbols[column][:20]!r} "
                f"({legend.hint})"
            )
        rows[number] = row
    return rows


def _unpadded(row: bytes) -> bytes:
    return row.rstrip(bytes([EMPTY]))


def _width(rows: Mapping[int, bytes]) -> int:
    """The rows' common width, with their trailing empty cells or else without."""
    for widths in (map(len, rows.values()), (len(_unpadded(row)) for row in rows.values())):
        if len(distinct := set(widths)) == 1:
            return distinct.pop()
    usual = Counter(map(len, rows.values())).most_common(1)[0][0]
    like = next(number for number, row in rows.items() if len(row) == usual)
    odd = next(number for number, row in rows.items() if len(row) != usual)
    raise UserError(f"line {odd} has {len(rows[odd])} cells, but line {like} has {usual}")


def _stack(rows: list[bytes], width: int) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(row[:width] for row in rows), np.uint8).reshape(-1, width)


def _is_walled(cells: NDArray[np.uint8]) -> bool:
    """Whether this is a room with a wall all the way round, and not just a block of wall."""
    edges = (cells[0], cells[-1], cells[:, 0], cells[:, -1])
    return all((edge == WALL).all() for edge in edges) and bool((cells != WALL).any())
