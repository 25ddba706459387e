"""The forward algorithm, its K×K matrix, and the sparsity that rescues it."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

import filters
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import forward as by_hand
from game.lecture.story import names
from game.lecture.story.setup import BEATS, Setup
from game.lecture.story.walk import bands_heard, laid_out, tell
from game.ui import figures
from game.ui.board import glow
from game.ui.charts import LINE, Axis, Chart, Series, Tone
from game.world.architect import build_room
from game.world.episode import Episode, simulate

SIDES = (10, 20, 40)
TONES: tuple[Tone, Tone] = ("plain", "orange")
PIXELS = 200
"""A larger matrix is pooled down to this many blocks a side."""


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield from by_hand.steps(setup.toy, words)
    story, entries = tell(setup), setup.room.size**2
    run = filters.run("exact", story.hmm, story.evidence)
    first, second = ({"band": words.band(band)} for band in bands_heard(story)[:2])
    yield Step("update", partial(_update, story, run, 0), first, seconds=1.8, heard=1)
    yield Step("predict", partial(_predict, story, run), seconds=1.8, heard=1)
    yield Step("again", partial(_update, story, run, 1), second, seconds=1.8, heard=2)
    yield Step("beats", partial(_beats, story, run), seconds=10, heard=BEATS // 2)
    matrix = _levels(story.hmm)
    yield Step("matrix", partial(_matrix, story, matrix), {"entries": entries}, seconds=5)
    matrices = [_levels(simulate(build_room(side), 1).hmm) for side in SIDES]
    memory = {"memory": figures.memory(8 * 1000**4)}
    yield Step("growth", partial(_growth, matrices), memory, seconds=3)
    counts = {"used": story.hmm.moves.matrix().count_nonzero(), "entries": entries}
    yield Step("sparsity", partial(_sparsity, story, matrix), counts, seconds=2)


def _update(story: Episode, run: filters.Run, t: int, stage: Stage, box: Rect) -> None:
    words, (prior, likelihood, posterior) = stage.words, diagrams.operands(stage, box, "×∝")
    stage.room(prior, story, words("prior", belief=words.belief(t + 1, t)), run.predicted[t])
    chances = story.hmm.likelihood(story.evidence[t]) * story.model.start.ravel()
    title = words("likelihood", band=words.band(bands_heard(story)[t]), state=words.state(t + 1))
    stage.room(likelihood, story, title, chances, is_belief=False)
    title, fade = words("posterior", belief=words.belief(t + 1, t + 1)), stage.part(0.25)
    camera = stage.room(
        posterior, story, title, run.filtered[t], before=run.predicted[t], fade=fade, tone="orange"
    )
    stage.bot(camera, story.cells, t)


def _predict(story: Episode, run: filters.Run, stage: Stage, box: Rect) -> None:
    spare = max(0, box.w - 2 * box.h - stage.canvas.px(56))
    left, right = diagrams.operands(stage, box.inflate(-spare, 0), "→")
    before, after, fade = run.filtered[0], run.predicted[1], stage.part(0.25)
    peak = max(before.max(), after.max())
    stage.bot(
        stage.room(
            left,
            story,
            stage.words("posterior", belief=stage.words.belief(1, 1)),
            before,
            peak=peak,
        ),
        story.cells,
        0,
    )
    camera = stage.room(
        right,
        story,
        stage.words("prediction", belief=stage.words.belief(2, 1)),
        after,
        before=before,
        fade=fade,
        peak=peak,
        tone="orange",
    )
    stage.bot(camera, story.cells, 1, fade)


def _beats(story: Episode, run: filters.Run, stage: Stage, box: Rect) -> None:
    """The two phases take turns, each starting from what the other left."""
    canvas, (turn, fade) = stage.canvas, stage.tick(BEATS - 4)
    t, hearing = 2 + turn // 2, turn % 2
    box = canvas.inset(box, max(0, box.w / canvas.scale - 1036) / 2, 0)
    diagrams.tape(stage, box, story, t + hearing)
    heard, (predict, _, update) = t + hearing, stage.words.each("phases")
    phases = (
        (f"{predict}: {stage.words.belief(t + 1, t)}", t, run.filtered[t - 1], run.predicted[t]),
        (
            f"{update}: {stage.words.belief(heard, heard)}",
            heard - 1,
            run.predicted[t],
            run.filtered[heard - 1],
        ),
    )
    for index, spot in enumerate(canvas.grid(box, 2, gap=130)):
        title, beat, before, after = phases[index]
        active = index == hearing
        mixed, tone = fade if active else 1, TONES[active]
        camera = stage.room(spot, story, title, after, before=before, fade=mixed, tone=tone)
        stage.bot(camera, story.cells, beat, 1 if index else mixed)
        way = canvas.px(56) * (2 * index - 1)
        y, colour = box.centery - way * 0.6, stage.theme.accent if active else stage.theme.line
        diagrams.arrow(canvas, (box.centerx - way, y), (box.centerx + way, y), colour, width=9)


def _levels(hmm: filters.HMM) -> NDArray[np.uint8]:
    """The transition matrix on the glow's scale, pooled so that no entry vanishes."""
    entries, side = hmm.moves.matrix().tocoo(), min(hmm.size, PIXELS)
    rows, cols = (index.astype(np.int64) * side // hmm.size for index in entries.coords)
    pooled = np.zeros((side, side))
    np.maximum.at(pooled, (rows, cols), entries.data)
    return glow.Glow.of(pooled, peak=0.4).levels


def _paint(stage: Stage, levels: NDArray[np.uint8], square: Rect) -> None:
    theme = stage.theme
    pixels = np.where(levels, glow.palette(theme)[levels], glow.pack(np.array(theme.raised)))
    stage.canvas.surface.blit(pygame.transform.scale(glow.picture(pixels), square.size), square)
    pygame.draw.rect(stage.canvas.surface, theme.muted, square.inflate(2, 2), 1)


def _titled_square(stage: Stage, box: Rect, title: str, note: str) -> Rect:
    side, line = min(box.w, box.h - stage.canvas.px(2 * LINE + 20)), stage.canvas.px(LINE + 8)
    square = Rect(0, 0, side, side).move_to(center=box.center)
    stage.say(title, Rect(box.x, square.y - line, box.w, line), bold=True)
    stage.say(note, Rect(box.x, square.bottom, box.w, line), "grey")
    return square


def _matrix(story: Episode, levels: NDArray[np.uint8], stage: Stage, box: Rect) -> None:
    canvas, room = stage.canvas, story.model.room
    left, right = canvas.grid(box, 2, gap=24)
    cells = np.flatnonzero(story.model.start)[: max(1, story.model.start.sum() * 2 // 3)]
    cell = int(cells[stage.tick(len(cells))[0]])
    row = laid_out(story, *story.hmm.moves.successors(cell))
    title = stage.words("one_row", cell=names.cell(room, cell))
    stage.room(left, story, title, row, tone="orange", is_belief=False)
    title = stage.words("shape", size=room.size)
    square = _titled_square(stage, right, title, stage.words("rows_and_columns"))
    _paint(stage, levels, square)
    stripe = Rect(0, 0, square.w + canvas.px(12), canvas.px(12))
    stripe.center = square.centerx, square.y + round((cell + 0.5) * square.h / room.size)
    pygame.draw.rect(canvas.surface, stage.theme.accent, stripe, canvas.px(2.5))


def _growth(matrices: Sequence[NDArray[np.uint8]], stage: Stage, box: Rect) -> None:
    """To one scale: each grows out of the one before."""
    canvas = stage.canvas
    largest = min(box.h - canvas.px(2 * LINE + 22), box.w // 2)
    spare = (box.w - largest - canvas.px(520)) // 2
    box = box.inflate(-2 * max(spare, 0), -(box.h - largest - canvas.px(2 * LINE + 22)))
    columns = [canvas.cut(box, "left", 260), canvas.cut(box, "left", 260), box]
    for index, (m, levels, column) in enumerate(zip(SIDES, matrices, columns, strict=True)):
        grown = stage.part(0.5 * index - 0.5, 0.5 * index - 0.1) if index else 1.0
        if grown:
            note = stage.words("entries", count=m**4)
            stage.say(note, canvas.cut(column, "bottom", LINE + 4), size=22)
            stage.say(
                f"m = {m}: {figures.memory(8 * m**4)}",
                canvas.cut(column, "bottom", LINE + 10, 6),
                "orange",
                24,
                bold=True,
            )
            side = round(largest * (m / SIDES[-1]) ** 2 * (0.25 + 0.75 * grown))
            _paint(stage, levels, Rect(0, 0, side, side).move_to(midbottom=column.midbottom))


def _sparsity(story: Episode, levels: NDArray[np.uint8], stage: Stage, box: Rect) -> None:
    left = stage.canvas.cut(box, "left", 440, gap=40)
    _paint(
        stage,
        levels,
        _titled_square(stage, left, stage.words("zeros"), stage.words("five")),
    )
    sides = [10.0, 100.0, 1000.0]
    dense = Series(stage.words("dense"), sides, [m**4 for m in sides], "red", "dots")
    sparse = Series(stage.words("sparse"), sides, [5 * m**2 for m in sides], "green", "dots")
    y = Axis(stage.words("multiplications"), [1, 1e3, 1e6, 1e9, 1e12], True, stage.words.about)
    chart = Chart(Axis(stage.words("side"), sides, log=True), y, [dense, sparse])
    chart.draw(stage.canvas, box, until=10 * 100**stage.progress)
