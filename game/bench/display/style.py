"""One look for every plot. matplotlib is imported only once a report draws one."""

from __future__ import annotations

import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import filters
from game.measure.experiment import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Look = Callable[[Row], dict[str, str]]

INK, GRID = "#20242c", "#e3e6ec"
# Okabe and Ito's colours, which stay apart under colour blindness, then some of Tol's.
COLOURS = ["#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#20242c", "#999999", "#009e73"]
COLOURS += ["#882255", "#d55e00", "#999933", "#332288", "#44aa99"]
MARKERS = "os^vDPX*h<>p"


class Plot(NamedTuple):
    title: str
    caption: str
    figure: Figure


@contextmanager
def drawing(text: str) -> Iterator[None]:
    """matplotlib's own settings and not the user's, with fonts for every character of `text`."""
    import matplotlib.style

    ours = {"font.family": _fonts_for(text), "svg.hashsalt": "catch-the-bot"}
    with matplotlib.style.context(["default", ours]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _fonts_for(text: str) -> list[str]:
    """The usual font, then any of the system's that has a character which is still missing."""
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    plain_fonts = [f for f in fontManager.ttflist if f.style == "normal" and f.weight == 400]
    plain_fonts.sort(key=lambda f: (f.name != "DejaVu Sans", "Sans" not in f.name, f.name))
    families, missing = [], {ord(letter) for letter in text + "a" if letter.isprintable()}
    for font in plain_fonts:
        if missing and not font.name.startswith(("Last Resort", ".")):
            with suppress(OSError, RuntimeError):  # matplotlib's list may name a font that is gone.
                if found := missing & FT2Font(font.fname).get_charmap().keys():
                    families.append(font.name)
                    missing -= found
    return families


def panels(count: int, *, share: bool = True, across: int = 0) -> tuple[Figure, list[Axes]]:
    """A figure as wide as the report, by default with up to three panels to a row."""
    from matplotlib.figure import Figure

    across = across or (2 if count == 4 else min(count, 3))
    down = -(-count // across)
    figure = Figure(figsize=(10.5, 0.8 + 3.4 * down), layout="constrained")
    axes: list[Axes] = []
    for index in range(count):
        first = axes[0] if axes and share else None
        panel = figure.add_subplot(down, across, index + 1, sharex=first, sharey=first)
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color=GRID)
        panel.set_axisbelow(True)
        axes.append(panel)
    return figure, axes


def look(index: int) -> dict[str, str]:
    """The colour and marker of a series, as keywords for `plot` or `errorbar`."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def looks(rows: Sequence[Row]) -> Look:
    """A filter has the same colour and marker in every plot of every report."""
    names = list(dict.fromkeys([*filters.NAMES, *(row["filter"] for row in rows)]))
    return lambda row: look(names.index(row["filter"]))


def interval(rows: Sequence[Row], key: str) -> Any:
    """The values and the two ends of their intervals. A missing interval has no width."""
    names = (key, f"{key}_low", f"{key}_high")
    return np.array([[row[key] if row[n] is None else row[n] for row in rows] for n in names])


def log_axes(panel: Axes, which: str = "xy") -> None:
    """Logarithmic axes with plain numbers on them."""
    from game.bench.display.ticks import LogTicks

    for name in which:
        panel.set(**{f"{name}scale": "log"})
        axis = panel.xaxis if name == "x" else panel.yaxis
        axis.set_major_locator(LogTicks())
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter("")


def title(panel: Axes, text: str) -> None:
    """Broken into lines that suit the panel's share of the page, and never after a count."""
    place, text = panel.get_subplotspec(), re.sub(r"(\d) ", "\\1\N{NO-BREAK SPACE}", text)
    width = 108 // (place.get_geometry()[1] if place else 1)
    lines = (textwrap.fill(line, width) for line in text.splitlines())
    panel.set_title(plain("\n".join(lines)), fontsize=10)


def label_first_column(panel: Axes) -> None:
    """Panels that share a y axis need it written only once a row."""
    if (place := panel.get_subplotspec()) and not place.is_first_col():
        panel.set_ylabel("")
        panel.tick_params(labelleft=False)


def legend(figure: Figure) -> None:
    """One legend under the panels, with each label once."""
    series = {
        label: handle
        for panel in figure.axes
        for handle, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    if series:
        columns = min(len(series), max(1, 120 // (max(map(len, series)) + 7)))
        figure.legend(
            series.values(), series, loc="outside lower center", ncols=columns, frameon=False
        )


def plain(text: str) -> str:
    """Users' text as a label: never mathtext, and never hidden for a leading underscore."""
    return text.replace("$", r"\$").replace("_", " _", text.startswith("_"))
