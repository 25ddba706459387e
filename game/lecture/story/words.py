"""Figures and names as a sentence has them."""

from pathlib import Path
from string import ascii_uppercase

from filters import METHODS
from game.world.rooms.room import Room

_LOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

ERROR = r"\text{error} = \frac{1}{2}\; \sum_s\; |\,\hat{P}(s) - P(s)\,|"


def method(name: str) -> str:
    """As a title. A student's file goes by its own name, cut short if it is long."""
    if name in METHODS:
        return METHODS[name].label
    file = Path(name).name
    return file if len(file) <= 20 else f"{file[:19]}…"


def the_method(name: str) -> str:
    """Inside a sentence."""
    title = method(name)
    if name not in METHODS or name == "gibbs":
        return title
    return f"the {title.lower()}" if title.endswith(("filter", "matrix")) else title.lower()


def low(index: int) -> str:
    """As a subscript."""
    return str(index).translate(_LOW)


def belief(beat: int, heard: int) -> str:
    """P(S₁), P(S₂ | x₁) or P(S₆ | x₁…x₅)."""
    given = ("", " | x₁", " | x₁, x₂", f" | x₁…x{low(heard)}")[min(heard, 3)]
    return f"P(S{low(beat)}{given})"


def column(index: int) -> str:
    """A to Z, then AA, as in a spreadsheet."""
    return (column(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def cell(room: Room, index: int) -> str:
    row, col = room.position(int(index))
    return f"{column(col)}{row + 1}"
