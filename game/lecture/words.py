"""Figures and names as a sentence has them."""

from pathlib import Path
from string import ascii_uppercase

from game.world.room import Room

_LOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

ERROR = r"\text{error} = \frac{1}{2}\; \sum_s\; |\,\hat{P}(s) - P(s)\,|"

METHODS = {
    "exact": "Exact",
    "dense": "Dense matrix",
    "rejection": "Rejection",
    "weighting": "Weighting",
    "bootstrap": "Textbook filter",
    "particle": "Merging filter",
    "gibbs": "Gibbs",
    "meanfield": "Mean-field",
    "flow": "Particle flow",
}


def method(name: str) -> str:
    """As a title. A student's file goes by its own name, cut short if it is long."""
    file = Path(name).name
    return METHODS.get(name) or (file if len(file) <= 20 else f"{file[:19]}…")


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


def count(amount: int, thing: str) -> str:
    return f"{amount:,} {thing}{'' if amount == 1 else 's'}"


def about(value: float) -> str:
    """To two figures: 0.034, 12, 4,600, 3.1 million."""
    if value >= 1e15:
        power = f"{value:.0e}".split("e+")
        return f"{power[0]}×10{power[1].translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
    value = float(f"{value:.2g}")
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if value >= size:
            return f"{value / size:g} {name}"
    return f"{value:,g}"


def duration(seconds: float) -> str:
    seconds = float(f"{seconds:.2g}")
    size, unit = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "µs")
    return f"{seconds / size:g} {unit}"


def memory(size: float) -> str:
    units = ("bytes", "kB", "MB", "GB", "TB")
    power = min((len(str(int(size))) - 1) // 3, len(units) - 1)
    return f"{about(size / 1000**power)} {units[power]}"
