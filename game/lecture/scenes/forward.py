"""The forward algorithm, its K×K matrix, and the sparsity that rescues it."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

import filters
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story import words
from game.lecture.story.setup import Setup
from game.lecture.story.walk import BEATS, bands_heard, laid_out, tell
from game.ui import figures
from game.ui.board import glow
from game.ui.charts import LINE, Axis, Chart, Series, Tone
from game.world.architect import build_room
from game.world.episode import Episode, simulate

SIDES = (10, 20, 40)
TONES: tuple[Tone, Tone] = ("plain", "orange")
PIXELS = 200
"""A larger matrix is pooled down to this many blocks a side."""
UPDATE = r"P(S_t \mid x_{1:t}) \;\propto\; P(S_t \mid x_{1:t-1})\; P(x_t \mid S_t)"
PREDICT = r"P(S_{t+1} \mid x_{1:t}) = \sum_{s}\; P(S_t = s \mid x_{1:t})\; P(S_{t+1} \mid S_t = s)"


def steps(setup: Setup) -> Iterator[Step]:
    story, size = tell(setup), setup.room.size
    run = filters.run("exact", story.hmm, story.evidence)
    first, second = (diagrams.band_word(band) for band in bands_heard(story)[:2])
    yield Step(
        f"Update: you hear {first}, so multiply each cell by its chance of giving that reading, "
        "and scale the total back to 1.",
        UPDATE,
        partial(_update, story, run, 0),
        seconds=1.8,
        heard=1,
    )
    yield Step(
        "Predict: the bot moves, so each cell passes its probability on to wherever the bot "
        "may go from there.",
        PREDICT,
        partial(_predict, story, run),
        seconds=1.8,
        heard=1,
    )
    yield Step(
        f"That prediction is the prior for the next reading, which is {second}, "
        "and you multiply again.",
        UPDATE,
        partial(_update, story, run, 1),
        seconds=1.8,
        heard=2,
    )
    yield Step(
        "Predict, update, predict, update: that is the forward algorithm, "
        "and its answer is exact at every beat.",
        r"P(S_t \mid x_{1:t}) \;\propto\; P(x_t \mid S_t)\; "
        r"\sum_s\; P(S_t \mid S_{t-1} = s)\; P(S_{t-1} = s \mid x_{1:t-1})",
        partial(_beats, story, run),
        seconds=10,
        heard=BEATS // 2,
    )
    matrix = _levels(story.hmm)
    yield Step(
        "The cost is in the prediction: its matrix A has an entry for every pair of cells, "
        f"{size**2:,} of them for this room.",
        r"A \in \mathbb{R}^{K \times K}, \qquad A_{ij} = P(S_{t+1} = j \mid S_t = i)",
        partial(_matrix, story, matrix),
        seconds=5,
    )
    models = [simulate(build_room(side), 1).hmm for side in SIDES]
    yield Step(
        "Double the side of the room and the matrix grows sixteenfold, "
        f"so a room of 1,000×1,000 would need {figures.memory(8 * 1000**4)}.",
        r"K = m^2 \quad\Longrightarrow\quad K \times K = m^4",
        partial(_growth, [_levels(hmm) for hmm in models]),
        seconds=3,
    )
    yield Step(
        f"Here sparsity rescues it: only {story.hmm.moves.matrix().count_nonzero():,} of those "
        f"{size**2:,} entries are not zero, so the exact answer is cheap after all.",
        r"\text{dense: } O(m^4) \qquad\qquad \text{sparse: at most } 5K = O(m^2)",
        partial(_sparsity, story, matrix),
        seconds=2,
    )


def _operands(stage: Stage, box: Rect, signs: str) -> list[Rect]:
    """Boxes in a row, with these signs between them."""
    boxes = stage.canvas.grid(box, len(signs) + 1, gap=56)
    for sign, left in zip(signs, boxes, strict=False):
        spot = left.right + stage.canvas.px(28), left.centery - stage.canvas.px(8)
        stage.say_at(sign, spot, stage.theme.accent, 48, bold=True)
    return boxes


def _update(story: Episode, run: filters.Run, t: int, stage: Stage, box: Rect) -> None:
    prior, likelihood, posterior = _operands(stage, box, "×∝")
    state, reading = f"S{words.low(t + 1)}", diagrams.band_word(bands_heard(story)[t])
    stage.room(prior, story, f"Prior {words.belief(t + 1, t)}", run.predicted[t])
    chances = story.hmm.likelihood(story.evidence[t]) * story.model.start.ravel()
    stage.room(likelihood, story, f"Likelihood P({reading} | {state})", chances, is_belief=False)
    title, fade = f"Posterior {words.belief(t + 1, t + 1)}", stage.part(0.25)
    camera = stage.room(
        posterior, story, title, run.filtered[t], before=run.predicted[t], fade=fade, tone="orange"
    )
    stage.bot(camera, story.cells, t)


def _predict(story: Episode, run: filters.Run, stage: Stage, box: Rect) -> None:
    spare = max(0, box.w - 2 * box.h - stage.canvas.px(56))
    left, right = _operands(stage, box.inflate(-spare, 0), "→")
    before, after, fade = run.filtered[0], run.predicted[1], stage.part(0.25)
    peak = max(before.max(), after.max())
    stage.bot(
        stage.room(left, story, f"Posterior {words.belief(1, 1)}", before, peak=peak),
        story.cells,
        0,
    )
    camera = stage.room(
        right,
        story,
        f"Prediction {words.belief(2, 1)}",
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
    heard = t + hearing
    phases = (
        (f"Predict: {words.belief(t + 1, t)}", t, run.filtered[t - 1], run.predicted[t]),
        (
            f"Update: {words.belief(heard, heard)}",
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
    title = f"One row: the moves from {words.cell(room, cell)}"
    stage.room(left, story, title, row, tone="orange", is_belief=False)
    title = f"A: {room.size:,} rows × {room.size:,} columns"
    square = _titled_square(stage, right, title, "row: from this cell · column: to that one")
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
            note = f"{m**4:,} entries"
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
        _titled_square(stage, left, "A is nearly all zeros", "at most 5 entries a row"),
    )
    sides = [10.0, 100.0, 1000.0]
    dense = Series("dense: m⁴", sides, [m**4 for m in sides], "red", "dots")
    sparse = Series("sparse: 5m²", sides, [5 * m**2 for m in sides], "green", "dots")
    y = Axis("Multiplications in one prediction", [1, 1e3, 1e6, 1e9, 1e12], True, figures.about)
    chart = Chart(Axis("side of the room, m", sides, log=True), y, [dense, sparse])
    chart.draw(stage.canvas, box, until=10 * 100**stage.progress)
