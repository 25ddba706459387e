"""Maps that are text: plain, CSV, Berkeley .lay and MovingAI .map."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from game.errors import UserError
from game.world.rooms.maps import labels
from game.world.rooms.maps.grid import Line, check_extent, floor_of
from game.world.rooms.maps.labels import TextLine
from game.world.rooms.maps.legends import (
    BERKELEY,
    FLOOR,
    MOVING_AI,
    PLAIN,
    Legend,
    maze_legend,
    named_legend,
)
from game.world.rooms.room import MAX_SIDE, Mask, check_size

MAX_BYTES = 6 * MAX_SIDE**2  # The largest room, at six characters to a spreadsheet's cell.
MAX_LINES = 4 * MAX_SIDE  # With room for blank lines between the rows.

_HEADER = re.compile(r"^[ \t]*(type[ \t]+\w+|(height|width)[ \t]+\d+)\s*$", re.I | re.M)


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"the file is too large for a map of at most {MAX_SIDE:,} cells a side")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("this is not UTF-8 text: save the map as UTF-8 text or CSV") from None


def parse_text(text: str, suffix: str, wall: str | None = None) -> Mask:
    """The floor of a text map in any format, whatever is written around it."""
    text = text.replace("\N{VARIATION SELECTOR-16}", "")
    if re.search(r"\[\s*\[\s*[-0-9'\"]", text[:1000]):  # Lists, as in JSON, Python or NumPy.
        text = re.sub(r"\][, ]*\[", "\n", text).replace("'", '"')
        text = re.sub(r"(?m)^.*\[|\].*$", "", text)
    lines = [(number, "" if line[:3] == "```" else line) for number, line in _lines(text)]
    for at, (_, line) in enumerate(lines[:20]):
        if _HEADER.match(line):
            return _parse_moving_ai(lines[at:], named_legend(wall, "", "") if wall else MOVING_AI)
    lines = labels.without_captions(lines, wall or "")
    body = "\n".join(line for _, line in lines)
    if not wall and (re.match(r"\s*%", body) or (suffix == ".lay" and "%" in body)):
        return floor_of(_cut_to_first_row(lines), BERKELEY, is_drawn=True)
    if separator := _separator(lines, wall):
        rows = _without_headers(lines, separator, named=bool(wall))
        legend = named_legend(wall, body, separator) if wall else maze_legend(body)
        return floor_of(rows, legend)
    lines = labels.without_rulers(lines)
    body = "\n".join(drawn := [line.strip() for _, line in lines if line.strip()])
    legend = named_legend(wall, body, "") if wall else maze_legend(body, drawn)
    return floor_of(((number, line.rstrip("\t")) for number, line in lines), legend, is_drawn=True)


def parse_grid(text: str, first_line: int = 1) -> Mask:
    """The floor of a bare grid of plain symbols. Messages count lines from `first_line`."""
    lines = _lines(text, first_line)
    if separator := _separator(lines, None):
        return floor_of(_cells(lines, separator), PLAIN)
    return floor_of(lines, PLAIN, is_drawn=True)


def _lines(text: str, first_line: int = 1) -> list[TextLine]:
    text = text.rstrip("\r\n")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        check_extent(MAX_LINES, MAX_LINES)
    return list(enumerate(text.splitlines(), first_line))


def _separator(lines: list[TextLine], wall: str | None) -> str:
    """What stands between a table's cells. A drawing has nothing."""
    row = labels.middle(lines) or next((line for _, line in lines if line.strip(" ")), "")
    for mark in ",;\t":
        if mark in row and (mark != "\t" or len(row.strip()) == 1 or mark in row.strip()):
            return mark
    marks = (mark for mark in "| " if mark in row.strip() and mark not in (wall or ""))
    return next((mark for mark in marks if _only_separates(mark, lines, wall)), "")


def _only_separates(mark: str, lines: list[TextLine], wall: str | None) -> bool:
    """A bar or a space may be a cell, but not if it parts every symbol and floor has its own."""
    widths, symbols = set[int](), set[str]()
    for at, line in enumerate(line for _, line in lines if line.strip()):
        cells = list(filter(None, map(str.strip, line.split(mark))))
        # The first row and column may be labels, which need no corner and can have two digits.
        may_be_labels = cells if at == 0 else cells[:1]
        symbols |= set(cells) - {cell for cell in may_be_labels if cell[1:].isdigit()}
        widths |= {len(cells)} if at or len(cells) < 2 else set()
        if len(widths) > 1 or not all(len(x) == 1 or x in PLAIN.symbols for x in symbols):
            return False
    floors = symbols - set(wall) if wall else [x for x in symbols if PLAIN.symbols.get(x) == FLOOR]
    return bool(floors) and min(widths, default=2) > 1


def _split(number: int, line: str, separator: str) -> list[str]:
    if separator == " ":
        check_extent(number, len(cells := line.split(maxsplit=MAX_LINES)))
        return cells
    check_extent(number, line.count(separator))
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise UserError(f"line {number}: {error}") from None
    return list(map(str.strip, cells))


def _cells(lines: list[TextLine], separator: str) -> Iterator[Line]:
    for number, line in lines:
        if line.lower() != f"sep={separator}" and line.strip(" "):
            yield number, _split(number, line, separator)


def _without_headers(lines: list[TextLine], separator: str, named: bool) -> Iterator[Line]:
    written = [(number, line) for number, line in lines if labels.is_written(line)]
    has_top = has_left = False
    if written:
        left = [(line.strip(" ").partition(separator)[0]).strip(' "') for _, line in written]
        top = _split(*written[0], separator)
        has_top, has_left = labels.headers(written[0][0], top, left, named)
    for number, cells in _cells(lines, separator):
        if not has_top or number > written[0][0]:
            yield number, cells[has_left:]


def _cut_to_first_row(lines: list[TextLine]) -> list[TextLine]:
    """As Berkeley's own reader does, which some of its layouts depend on."""
    rows = [line for _, line in lines if line.strip()]
    width = len(rows[0].strip())
    is_shut = all(len(row := line.strip()) >= width and row[0] == row[-1] == "%" for line in rows)
    if not is_shut or len(set(map(len, rows))) == 1:
        return lines
    return [(number, line.strip()[:width]) for number, line in lines]


def _parse_moving_ai(text: list[TextLine], legend: Legend) -> Mask:
    lines = iter(text)
    claimed: dict[str, int] = {}
    for number, line in lines:
        match line.lower().split():
            case ["map"]:
                break
            case [] | ["type", _]:
                pass
            case ["height" | "width" as key, value] if re.fullmatch(r"[0-9]{1,18}", value):
                claimed[key] = int(value)
            case _:
                expected = "'height H', 'width W' or 'map'"
                raise UserError(f"line {number}: expected {expected}, not {line[:30]!r}")
    if missing := {"height", "width"} - claimed.keys():
        raise UserError(f"line {number}: the header gives no {min(missing)}")
    check_size(claimed["height"], claimed["width"])

    def rows() -> Iterator[Line]:
        for number, line in lines:
            if len(row := line.strip()) not in (0, claimed["width"]):
                raise UserError(
                    f"line {number} has {len(row)} cells, but the header says {claimed['width']}"
                )
            yield number, row

    free = floor_of(rows(), legend)
    if len(free) != claimed["height"]:
        raise UserError(
            f"{len(free)} rows follow line {number}, but the header says {claimed['height']}"
        )
    return free
