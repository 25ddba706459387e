"""Maps that are text: plain, CSV, Berkeley .lay and MovingAI .map."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from game.errors import UserError
from game.world.rooms.maps.grid import EMPTY, FLOOR, WALL, Legend, Line, check_extent, floor_of
from game.world.rooms.room import MAX_SIDE, Mask, check_size

MAX_BYTES = 6 * MAX_SIDE**2  # The largest room, at six characters to a spreadsheet's cell.

NUMERALS = ("d", ".1f", ".2f", ".0E", ".2E", ".18e")  # As spreadsheets and NumPy write them.

PLAIN = Legend(
    dict.fromkeys(["#", "x", "X", *(format(1, style) for style in NUMERALS)], WALL)
    | dict.fromkeys([".", *(format(0, style) for style in NUMERALS)], FLOOR)
    | dict.fromkeys(["", " ", "\N{NO-BREAK SPACE}"], EMPTY),
    "wall is #, 1 or x; floor is ., 0 or nothing",
)
BERKELEY = Legend({"%": WALL, " ": EMPTY}, "wall is %", other=FLOOR)
MOVING_AI = Legend(
    dict.fromkeys("@OTWotw", WALL) | dict.fromkeys(".GSgs", FLOOR),
    "wall is @, O, T or W; floor is ., G or S",
)


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"the file is too large for a map of at most {MAX_SIDE:,} cells a side")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("this is not UTF-8 text: save the map as UTF-8 text or CSV") from None


def parse_text(text: str, suffix: str) -> Mask:
    """The floor of a text map in any format, told apart by how it begins."""
    if re.match(r"\s*+(type|height|width)\s", text, re.IGNORECASE):
        return _parse_moving_ai(text)
    if re.match(r"\s*%", text) or (suffix == ".lay" and "%" in text):
        return floor_of(_lines(text), BERKELEY)
    return parse_grid(text)


def parse_grid(text: str, first_line: int = 1) -> Mask:
    """The floor of a plain or CSV grid. Messages count lines from `first_line`."""
    top = next((line for line in text.splitlines() if line.strip()), "")
    if separator := next((mark for mark in ",;\t" if mark in top), None):
        return floor_of(_cells(text, separator, first_line), PLAIN)
    if re.fullmatch(r"\s*+(?:[#.01xX](?: [#.01xX])++ *+(?:[\r\n]\s*+|\Z))++", text) and (
        "." in text or "0" in text
    ):
        text = text.replace(" ", "")  # Floor has a symbol here, so the spaces only separate.
    return floor_of(_lines(text, first_line), PLAIN)


def _lines(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    return enumerate(text.splitlines(), first_line)


def _cells(text: str, separator: str, first_line: int) -> Iterator[Line]:
    for number, line in _lines(text, first_line):
        if line.lower() == f"sep={separator}" or not line.strip(" "):
            continue
        check_extent(number, line.count(separator))
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise UserError(f"line {number}: {error}") from None
        yield number, list(map(str.strip, cells))


def _parse_moving_ai(text: str) -> Mask:
    lines = _lines(text)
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

    free = floor_of(rows(), MOVING_AI)
    if len(free) != claimed["height"]:
        raise UserError(
            f"{len(free)} rows follow line {number}, but the header says {claimed['height']}"
        )
    return free
