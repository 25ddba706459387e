"""A student's answers, drawn beside the right ones."""

import textwrap
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Patch

from game.homework.marks import Mark, Report, Walk

YOURS, RIGHT, PASSED, FAILED = "#0072b2", "#e69f00", "#007a5a", "#c43e00"


def draw(report: Report, path: Path) -> None:
    names = [(number, name) for number, stage in report.stages.items() for name in stage.points]
    walk = report.walk if 5 in report.stages else None
    across = min(len(names), 5)
    down = -(-len(names) // across)
    heights = [3.0 * down] + [2.8] * (walk is not None)
    layout = ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.1)
    with matplotlib.style.context("default"):  # Whatever the user's own settings, such as LaTeX.
        figure = Figure((max(3.3 * across, 8), sum(heights) + 0.9), layout=layout)
        parts = np.ravel(figure.subfigures(len(heights), height_ratios=heights))  # type: ignore[arg-type]
        for index, (number, name) in enumerate(names, 1):
            panel, mark = parts[0].add_subplot(down, across, index), report.marks[name]
            title = f"{number}. {name}: {report.points([name])} of {report.worth[name]}"
            colour = FAILED if mark.mistake else PASSED
            panel.set_title(title, loc="left", weight="bold", color=colour, size=11)
            _answer(panel, mark)
        keys = [Patch(color=YOURS, label="yours"), Patch(color=RIGHT, label="right")]
        parts[0].legend(handles=keys, loc="outside upper right", ncols=2, frameon=False)
        if walk:
            _walk(parts[1], walk)
        figure.savefig(path, dpi=110)


def _answer(panel: Axes, mark: Mark) -> None:
    panel.spines[["top", "right"]].set_visible(False)
    if (bars := mark.bars) is None:
        panel.set(xticks=[], yticks=[])
        panel.text(0.5, 0.5, mark.mistake, ha="center", color=FAILED, parse_math=False)
        return
    at = np.arange(len(bars.labels))
    panel.bar(at - 0.2, bars.yours, 0.4, color=YOURS)
    panel.bar(at + 0.2, bars.right, 0.4, color=RIGHT)
    labels = [label.removeprefix("path ").removeprefix("pair ") for label in bars.labels]
    crowded = len(labels) > 5
    panel.set_xticks(at, labels, rotation=90 * crowded, size=6 if len(labels) > 12 else 9)
    panel.set_ylabel(textwrap.fill(bars.title, 26), size=9)
    if mark.mistake:
        panel.set_xlabel(textwrap.fill(mark.mistake, 34), color=FAILED, size=9)


def _walk(part: SubFigure, walk: Walk) -> None:
    part.suptitle(
        "All of your own code, following a bot round a ring. Brighter is likelier.", size=11
    )
    panels = part.subplots(1, 2, sharey=True)
    both = {"your filter": walk.yours, "the exact filter": walk.right}
    for panel, (title, beliefs) in zip(panels, both.items(), strict=True):
        most = np.max(walk.right)
        panel.imshow(np.transpose(beliefs), "magma", aspect="auto", vmin=0, vmax=most)
        panel.set_title(title, size=10)
        panel.set_xlabel("call (odd: a reading, even: a move)")
    panels[0].set_ylabel("state")
