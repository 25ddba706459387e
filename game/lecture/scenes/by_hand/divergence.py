"""The Kullback–Leibler divergence over three states, and what it prefers."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
from pygame import Rect
from scipy.special import rel_entr

from filters.arrays import Floats
from game.lecture.drawing import tables
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand.grids import decimal
from game.ui.charts import Axis, Chart, Series

STATES = "abc"
P = np.array([0.49, 0.02, 0.49])
NEAR = np.array([0.6, 0.1, 0.3])
RIVALS = {"Q₁": np.array([0.3, 0.4, 0.3]), "Q₂": np.array([0.96, 0.02, 0.02])}
"""One covers both of P's modes and the gap between them. The other has one mode only."""


def steps() -> Iterator[Step]:
    yield Step("kl", partial(_draw, {"Q": NEAR}, True), {"kl": decimal(rel_entr(NEAR, P).sum())})
    yield Step("kl_ask", partial(_draw, RIVALS, False))
    wide, narrow = (decimal(rel_entr(q, P).sum()) for q in RIVALS.values())
    yield Step("kl_answer", partial(_draw, RIVALS, True), {"wide": wide, "narrow": narrow})


def _draw(guesses: Mapping[str, Floats], shown: bool, stage: Stage, box: Rect) -> None:
    canvas, columns = stage.canvas, stage.canvas.grid(box, 2, gap=40)
    for index, (name, q) in enumerate(guesses.items()):
        plot = columns[index]
        numbers = canvas.cut(plot, "bottom", 168, gap=8) if len(guesses) > 1 else columns[1]
        x = Axis("", range(len(P)), write=lambda state: STATES[int(state)], pad=0.5)
        bars = (
            Series("P", range(len(P)), P, "green", "bars"),
            Series(name, range(len(P)), q, "orange", "bars"),
        )
        Chart(x, Axis(stage.words("probability"), [0, 0.5, 1]), bars).draw(canvas, plot)
        terms = rel_entr(q, P) * (1 if shown else np.nan)
        rows = {"P": [*P, 1], name: [*q, 1], "Q log Q/P": [*terms, terms.sum()]}
        body = [[head, *map(decimal, row)] for head, row in rows.items()]
        tables.table(stage, numbers, [["", *STATES, "Σ"], *body], lit=[(3, 4)], tallest=64)
