"""From lines of symbols to a rectangle of floor and wall, whichever format they came in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from game.errors import UserError
from game.world.rooms.maps.legends import EMPTY, ENCLOSED, FLOOR, MARK, UNKNOWN, WALL, Legend
from game.world.rooms.room import MAX_SIDE, Mask

Line = tuple[int, Sequence[str]]  # Its number in the file, and its symbols.

MARGIN = 16  # Empty cells allowed past the limit, since they may prove to be a margin.
MOST_MARKS = 2  # Of one symbol. More would be a kind of ground, which may be wall.


def check_extent(line: int, cells: int) -> None:
    if cells > MAX_SIDE + MARGIN:
        raise UserError(f"line {line} is past the limit of {MAX_SIDE:,} cells a side")


def floor_of(lines: Iterable[Line], legend: Legend, is_drawn: bool = False) -> Mask:
    """In a drawing, unlike a table, an editor may have trimmed the spaces that end a line."""
    rows = _encode(lines, legend)
    written = [number for number, row in rows.items() if _unpadded(row)]
    if not written:
        raise UserError("line 1: the map is empty")
    may_be_trimmed = is_drawn and any(EMPTY in rows[n].strip(bytes([EMPTY])) for n in written)
    width = _width({number: rows[number] for number in written}, may_be_trimmed)
    cells = _stack([rows[number] for number in written], width)
    used = np.flatnonzero(cells.any(axis=0))
    inner = cells[:, used[0] : used[-1] + 1]
    floor_is_spelled = bool(inner.all() and (inner == FLOOR).any())

    def is_row(number: int) -> bool:
        return not floor_is_spelled and len(rows.get(number, b"")) >= width

    first, last = written[0], written[-1]
    is_double_spaced = all(below - above > 1 for above, below in pairwise(written))
    for above, below in pairwise(written):
        if blank := next((n for n in range(above + 1, below) if not is_row(n)), None):
            is_shut = all(rows[n].count(WALL) == inner.shape[1] for n in (above, below))
            if is_shut and first < above and below < last and not is_double_spaced:
                raise UserError(f"line {blank} is blank, between two maps: give each its own file")
            if is_drawn and not floor_is_spelled and _walled_share(inner) < ENCLOSED:
                raise UserError(f"line {blank} is blank: delete it, or draw its floor with dots")
    if floor_is_spelled or _walled_share(inner) == 1:
        columns = slice(used[0], used[-1] + 1)
    else:
        columns = slice(None)
        while is_row(first - 1):
            first -= 1
        while is_row(last + 1):
            last += 1
    kept = [rows[n] for n in range(first, last + 1) if is_row(n) or _unpadded(rows.get(n, b""))]
    return np.not_equal(_stack(kept, width)[:, columns], WALL)


def _encode(lines: Iterable[Line], legend: Legend) -> dict[int, bytes]:
    rows: dict[int, bytes] = {}
    marks: Counter[str] = Counter()
    for number, symbols in lines:
        if not symbols:
            continue
        check_extent(number, max(len(symbols), len(rows)))
        row = bytes(map(legend.symbols.get, symbols, repeat(legend.other)))
        for column, code in enumerate(row if MARK in row or UNKNOWN in row else b""):
            marks[symbols[column]] += code == MARK
            if code == UNKNOWN or marks[symbols[column]] > MOST_MARKS:
                raise UserError(
                    f"line {number}, column {column + 1}: "
                    f"unknown symbol {symbols[column][:20]!r} ({legend.hint})"
                )
        rows[number] = row.replace(bytes([MARK]), bytes([FLOOR]))
    return rows


def _unpadded(row: bytes) -> bytes:
    return row.rstrip(bytes([EMPTY]))


def _width(rows: Mapping[int, bytes], may_be_trimmed: bool) -> int:
    """The rows' common width, with their trailing empty cells or else without."""
    for widths in (map(len, rows.values()), (len(_unpadded(row)) for row in rows.values())):
        if len(distinct := set(widths)) == 1:
            return distinct.pop()
    usual = Counter(map(len, rows.values())).most_common(1)[0][0]
    if may_be_trimmed and usual >= max(len(_unpadded(row)) for row in rows.values()):
        return usual
    like = next(number for number, row in rows.items() if len(row) == usual)
    odd = next(number for number, row in rows.items() if len(row) != usual)
    raise UserError(f"line {odd} has {len(rows[odd])} cells, but line {like} has {usual}")


def _stack(rows: list[bytes], width: int) -> NDArray[np.uint8]:
    joined = b"".join(row[:width].ljust(width, bytes([EMPTY])) for row in rows)
    return np.frombuffer(joined, np.uint8).reshape(-1, width)


def _walled_share(cells: NDArray[np.uint8]) -> float:
    """How much of the edge is wall. A block of wall has no inside, and counts as none."""
    edge = np.concatenate((cells[0], cells[-1], cells[:, 0], cells[:, -1]))
    return float((edge == WALL).mean() * (cells != WALL).any())
