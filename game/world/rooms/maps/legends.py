"""What each symbol of a text map stands for."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

# A space or an empty cell is EMPTY: floor, unless it proves to be a margin around the map.
# A MARK is floor if it is rare enough to be a start or a goal, and not a kind of ground.
EMPTY, FLOOR, WALL, MARK, UNKNOWN = range(5)

NUMERALS = ("d", "#.0f", ".1f", ".2f", ".6f", ".0E", ".2E", ".18e", ".18E")  # As programs write.
BLANKS = dict.fromkeys(["", " ", "\N{NO-BREAK SPACE}"], EMPTY)
SOLID = "#xX█▓■⬛" + "".join(map(chr, range(0x2500, 0x2580)))  # The last are box drawing.
ENCLOSED = 0.8  # The share of wall in the edge of a maze, which has a way in and out.
LINES = "+-|"
PALE = "-_░oO"
MARKS = "ABCDFMOPRTabcdfmoprt@*$"


@dataclass(frozen=True)
class Legend:
    symbols: Mapping[str, int]
    hint: str
    other: int = UNKNOWN

    def with_symbols(self, symbols: Collection[str], code: int) -> "Legend":
        return replace(self, symbols={**self.symbols, **dict.fromkeys(symbols, code)})


def _numerals(*values: int) -> list[str]:
    return [format(value, style) for value in values for style in NUMERALS]


PLAIN = Legend(
    dict.fromkeys([*SOLID, *_numerals(1)], WALL)
    | dict.fromkeys([*".·□⬜", *_numerals(0)], FLOOR)
    | BLANKS,
    "wall is #, 1 or x; floor is ., 0 or nothing",
)
BERKELEY = Legend({"%": WALL, " ": EMPTY}, "wall is %", other=FLOOR)
MOVING_AI = Legend(
    dict.fromkeys("@OTWotw", WALL) | dict.fromkeys(".GSgs", FLOOR),
    "wall is @, O, T or W; floor is ., G or S",
)


def maze_legend(body: str, drawn: Sequence[str] = ()) -> Legend:
    """PLAIN with marks, and with the symbols whose sense depends on what else `body` has.

    `drawn` is its rows, if it is a drawing and not a table.
    """

    def has(symbols: str) -> bool:
        return any(symbol in body for symbol in symbols)

    legend = replace(PLAIN, hint=f"{PLAIN.hint}; or name all the walls with --wall")
    legend = legend.with_symbols("SEGseg", FLOOR)
    is_solid = has(SOLID + "1")
    has_floor = has(".0·") or bool(re.search(r"[^\s,;] +[^\s,;]", body))
    walls = ""
    if drawn and has("+|") and (not is_solid or set(drawn[0]) <= set(LINES + " ")):
        walls = LINES
    elif drawn and has_floor and not is_solid:
        walls = _outer_wall(drawn)
    if is_solid or walls:
        legend = legend.with_symbols([*MARKS, *_numerals(*range(2, 10))], MARK)
    if has("#") and has("2"):
        legend = legend.with_symbols("1", MARK)  # The first of some numbered places.
    if is_solid and not (has_floor or has("+|")):
        legend = legend.with_symbols(PALE, FLOOR)  # Nothing else could be the floor.
    return legend.with_symbols(walls, WALL)


def _outer_wall(rows: Sequence[str]) -> str:
    """The symbol that nearly all of the edge is drawn in, if there is one and it is not floor."""
    edge = Counter(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows[1:-1]))
    [(symbol, count)] = edge.most_common(1)
    is_wall = count >= ENCLOSED * edge.total() and symbol not in PLAIN.symbols and len(rows) > 2
    return symbol if is_wall else ""


def named_legend(wall: str, body: str, separator: str) -> Legend:
    """The user's own walls: characters, or whole cells with commas between. All else is floor."""
    names = wall.replace(",", " ").split()
    whole_cell = rf"(?<![\w.-])(?:{'|'.join(map(re.escape, names))})(?!\w)"
    if not (separator and re.search(whole_cell, body)):
        names = list(wall)
    numbers = [int(name) for name in names if re.fullmatch(r"-?[0-9]{1,9}", name)]
    return Legend(BLANKS, "", other=FLOOR).with_symbols([*names, *_numerals(*numbers)], WALL)
