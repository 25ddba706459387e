"""What each symbol of a text map stands for."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

# A space or an empty cell is EMPTY: floor, unless it proves to be a margin around the map.
# A MARK is floor if it is rare enough to be a start or a goal, and not a kind of ground.
EMPTY, FLOOR, WALL, MARK, UNKNOWN = range(5)

NUMERALS = ("d", ".1f", ".2f", ".6f", ".0E", ".2E", ".18e", ".18E")  # As programs write them.
BLANKS = dict.fromkeys(["", " ", "\N{NO-BREAK SPACE}"], EMPTY)
SOLID = "#xX█▓■⬛" + "".join(map(chr, range(0x2500, 0x2580)))  # The last are box drawing.
LINES = "+-|"
PALE = "-_░"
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


def maze_legend(body: str, top: str) -> Legend:
    """PLAIN with marks, and with the symbols whose sense depends on what else `body` has."""

    def has(symbols: str) -> bool:
        return any(symbol in body for symbol in symbols)

    legend = replace(PLAIN, hint=f"{PLAIN.hint}; or name all the walls with --wall")
    legend = legend.with_symbols("SEGseg", FLOOR)
    is_solid = has(SOLID + "1")
    is_lined = has("+|") and (not is_solid or set(top) <= set(LINES + " "))
    if is_lined:
        legend = legend.with_symbols(LINES, WALL)
    elif is_solid and not has(".0·+|") and not re.search(r"[^\s,;] +[^\s,;]", body):
        legend = legend.with_symbols(PALE, FLOOR)  # Nothing else could be the floor.
    if is_solid or is_lined:
        legend = legend.with_symbols([*MARKS, *_numerals(*range(2, 10))], MARK)
    return legend


def named_legend(wall: str, body: str, separator: str) -> Legend:
    """The user's own walls: characters, or whole cells with commas between. All else is floor."""
    names = wall.replace(",", " ").split()
    whole_cell = rf"(?<![\w.-])(?:{'|'.join(map(re.escape, names))})(?!\w)"
    if not (separator and re.search(whole_cell, body)):
        names = list(wall)
    numbers = [int(name) for name in names if re.fullmatch(r"-?[0-9]{1,9}", name)]
    return Legend(BLANKS, "", other=FLOOR).with_symbols([*names, *_numerals(*numbers)], WALL)
