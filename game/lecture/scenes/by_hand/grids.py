"""A small model's numbers: in its cells, or in a table with a column for each beat."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from pygame import Rect

from filters.arrays import Floats
from game.lecture.drawing import tables
from game.lecture.drawing.stage import Stage
from game.lecture.story.toy import Toy
from game.ui.charts import LINE, Tone
from game.ui.theme import mix

BLOCK_TONES: tuple[Tone, ...] = ("blue", "plain", "green")


def decimal(value: float) -> str:
    """Three figures are enough to work on from. NaN is what the hall is asked for."""
    return "?" if np.isnan(value) else f"{value:.3g}".replace("-", "−")


def cells(
    stage: Stage,
    box: Rect,
    toy: Toy,
    title: str,
    values: Floats | None,
    lit: Collection[int] = (),
) -> list[Rect]:
    """The states with their names and numbers. Returns what is left of each."""
    canvas, theme, rows = stage.canvas, stage.theme, len(toy.states) // toy.columns
    height = min(box.h - canvas.px(LINE + 8), box.w * 1.15)
    grid = Rect(0, 0, box.w, height).move_to(midbottom=box.midbottom)
    grid.y -= (box.h - grid.h - canvas.px(LINE + 8)) // 2
    stage.say(title, Rect(box.x, grid.y - canvas.px(LINE + 8), box.w, canvas.px(LINE)), bold=True)
    spots = canvas.grid(grid, toy.columns, rows, gap=4)
    for state, spot in enumerate(spots):
        share = (
            0.0
            if values is None
            else np.nan_to_num(values[state] / max(np.nanmax([*values, 1e-9]), 1e-9))
        )
        fill = mix(theme.panel, theme.glow[2], 0.85 * share)
        canvas.panel(
            spot, fill, theme.accent if state in lit else theme.line, 6, 1 + 2 * (state in lit)
        )
        stage.say(
            toy.states[state], canvas.inset(canvas.cut(spot, "top", LINE + 4), 8, 0), align="left"
        )
    return spots


def numbered(
    stage: Stage, box: Rect, toy: Toy, title: str, values: Floats, lit: Collection[int] = ()
) -> None:
    for value, spot in zip(values, cells(stage, box, toy, title, values, lit), strict=True):
        stage.say(decimal(value), spot.move(0, -stage.canvas.px(8)), size=23, bold=True)


def by_beat(
    stage: Stage,
    box: Rect,
    toy: Toy,
    blocks: Mapping[str, Sequence[Floats] | Floats],
    lit: Collection[tuple[int, int, int]] = (),
    beats: int | None = None,
) -> None:
    """Each block has K numbers for each beat that it has reached. `lit` is (block, beat, state)."""
    beats, size = beats or len(toy.heard), len(toy.states)
    heads = [f"{stage.words.reading(t + 1)}: {toy.reading(t)}" for t in range(len(toy.heard))]
    rows = [["", *[*heads, stage.words("next_beat")][:beats]]]
    tones = {}
    for (title, block), tone in zip(blocks.items(), BLOCK_TONES, strict=False):
        for state, name in enumerate(toy.states):
            tones[len(rows)] = tone
            numbers = (decimal(block[t][state]) if t < len(block) else "" for t in range(beats))
            rows.append([f"{title}: {name}", *numbers])
    bright = {(1 + block * size + state, 1 + t) for block, t, state in lit}
    tables.table(stage, box, rows, lit=bright, tones=tones, tallest=60)
