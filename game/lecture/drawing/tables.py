"""Tables, lists and pseudocode."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from pygame import Rect

from game.lecture.drawing.stage import Stage
from game.ui.charts import Tone
from game.ui.theme import Size


def table(
    stage: Stage,
    box: Rect,
    rows: Sequence[Sequence[str]],
    *,
    lit: Collection[tuple[int, int]] = (),
    tones: Mapping[int, Tone] | None = None,
    tallest: float = 52,
) -> None:
    """The first row is the heading. `lit` has (row, column) pairs, and `tones` goes by row.

    Each column is as wide as its text asks, and the text as large as there is room for.
    """
    canvas, theme = stage.canvas, stage.theme
    box = box.inflate(0, -max(0, box.h - len(rows) * canvas.px(tallest)))
    for size in (28, 26, 24, 22, Size.LEAD):
        widths = [
            max(canvas.text_width(text, size, bold=True) for text in column) + canvas.px(22)
            for column in zip(*rows, strict=True)
        ]
        if sum(widths) <= box.w and len(rows) * canvas.px(1.6 * size) <= box.h:
            break
    edges = np.cumsum([0, *widths]) * box.w // sum(widths)
    for r, (texts, row) in enumerate(zip(rows, canvas.grid(box, 1, len(rows), gap=3), strict=True)):
        if r:
            canvas.panel(row, radius=6)
        for c, text in enumerate(texts):
            spot = Rect(row.x + edges[c], row.y, edges[c + 1] - edges[c], row.h)
            tone = (tones or {}).get(r, "plain" if r else "grey")
            if bright := (r, c) in lit:
                canvas.panel(spot, theme.raised, theme.accent, radius=6, edge_width=2)
            inside, tone = canvas.inset(spot, 4 if c else 10, 0), "orange" if bright else tone
            stage.say(text, inside, tone, size, bold=bright, align="centre" if c else "left")


def code(stage: Stage, box: Rect, lit: int, label: str = "code", tallest: float = 62) -> None:
    """Pseudocode from the deck, with line `lit` lit. Lines count from 1, and spaces indent."""
    canvas, theme, lines = stage.canvas, stage.theme, stage.words.each(label)
    box = box.inflate(0, -max(0, box.h - len(lines) * canvas.px(tallest)))
    canvas.panel(box)
    rows = canvas.grid(canvas.inset(box, 4), 1, len(lines))
    indents = [1 + 9 * (len(line) - len(line.lstrip())) for line in lines]
    for size in (26, 24, 22, Size.LEAD):  # Only at the smallest may a line wrap.
        ends = zip(lines, indents, strict=True)
        widest = max(canvas.text_width(text.strip(), size) + canvas.px(at) for text, at in ends)
        if widest + canvas.px(46) <= rows[0].w and canvas.px(1.6 * size) <= rows[0].h:
            break
    for number, (line, indent, row) in enumerate(zip(lines, indents, rows, strict=True), 1):
        if number == lit:
            canvas.panel(row, theme.raised, theme.accent, radius=6, edge_width=2)
        stage.say(str(number), canvas.cut(row, "left", 34), "orange" if number == lit else "grey")
        canvas.cut(row, "left", indent)
        tone: Tone = "orange" if number == lit else "plain"
        stage.say(line.strip(), canvas.inset(row, 4, 0), tone, size, align="left")


def points(stage: Stage, box: Rect, lines: Sequence[str]) -> None:
    canvas = stage.canvas
    box = canvas.inset(box, 40, max(0, box.h / canvas.scale - 84 * len(lines)) / 2)
    for line, row in zip(lines, canvas.grid(box, 1, max(len(lines), 1)), strict=False):
        canvas.circle(canvas.cut(row, "left", 20, gap=14).center, canvas.px(6), stage.theme.accent)
        stage.say(line, row, size=Size.HEADING, align="left")
