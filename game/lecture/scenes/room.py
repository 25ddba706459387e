"""The dark room: states, moves, readings, the model as a graph, and the question."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from pygame import Rect, Vector2

import filters
from filters.arrays import Floats, Ints
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story import words
from game.lecture.story.setup import Setup
from game.lecture.story.walk import bands_heard, laid_out, tell
from game.ui.board import readings, sprites
from game.ui.charts import LINE
from game.ui.figures import percent
from game.ui.theme import Size, mix
from game.world.episode import Episode
from game.world.model.sensors import band_ranges

SHOWN = 6


def steps(setup: Setup) -> Iterator[Step]:
    story, room = tell(setup), setup.room
    yield Step(
        f"A bot walks a dark room of {room.rows}×{room.cols} cells, and the cell that it is in "
        "at beat t is the hidden state Sₜ.",
        rf"S_t \in \{{1, \ldots, K\}}, \qquad K = {room.rows} \times {room.cols} "
        rf"= \text{{{room.size:,}}}",
        partial(_walk, story),
        seconds=4,
        heard=0,
    )
    targets, chances = story.hmm.moves.successors(story.states[0])
    stay = chances[targets == story.states[0]].sum()
    yield Step(
        f"Its next cell depends on this one alone: it stays put {percent(stay)} of the time, "
        "and otherwise steps to a free neighbour.",
        r"P(S_{t+1} \mid S_1, \ldots, S_t) = P(S_{t+1} \mid S_t)",
        partial(_moves, story, laid_out(story, targets, chances)),
        seconds=0.8,
        heard=0,
    )
    confusion = story.model.ear.confusion(True)
    yield Step(
        f"You cannot see it: each beat you hear how far away it is, as one of {len(confusion)} "
        f"bands, and that reading is right {percent(confusion[0, 0])} of the time.",
        r"P(x_t \mid S_1, \ldots, S_t) = P(x_t \mid S_t)",
        partial(_hearing, story, story.model.bands_at(story.ear, story.hmm.states)),
        seconds=1.2,
        heard=0,
    )
    yield Step(
        "Together they make a hidden Markov model: a chain of states that you never see, "
        "each giving off a reading that you do.",
        r"P(S, x) = P(S_1)\, P(x_1 \mid S_1)\; "
        r"\prod_{t>1}\; P(S_t \mid S_{t-1})\, P(x_t \mid S_t)",
        partial(_graph, story),
        seconds=3,
        heard=SHOWN,
    )
    prediction = filters.run("exact", story.hmm, story.evidence[:SHOWN]).predicted[-1]
    yield Step(
        "A net lands after the bot has moved, so the question is where it will be next, "
        "given all that you have heard.",
        r"P(S_t \mid x_1, \ldots, x_{t-1}) \;=\; ?",
        partial(_question, story, prediction),
        seconds=1.2,
        heard=SHOWN - 1,
    )


def _names(stage: Stage, story: Episode, beats: int) -> list[str]:
    names = [words.cell(story.model.room, cell) for cell in story.cells[:beats]]
    return names if stage.switches.truth else ["?"] * beats


def _walk(story: Episode, stage: Stage, box: Rect) -> None:
    canvas, (beat, glide) = stage.canvas, stage.tick(SHOWN)
    left, right = canvas.grid(box, 2, gap=20)
    camera = stage.room(left, story, legend=False, labels=True)
    if stage.switches.truth:
        trail = [camera.centre(cell) for cell in story.cells[:beat]] or [
            camera.centre(story.cells[0])
        ]
        x, y = Vector2(trail[-1]).lerp(camera.centre(story.cells[beat]), glide)
        canvas.lines([*trail, (x, y)], stage.theme.accent, canvas.px(5))
        canvas.circle(trail[0], canvas.px(8), stage.theme.accent)
    stage.bot(camera, story.cells, beat, glide)
    cast = canvas.cut(right, "top", right.h / canvas.scale * 0.52)
    people = (
        (sprites.hunter(canvas.px(150), 1, True), "You, listening"),
        (sprites.bot(canvas.px(150)), "The bot, hiding"),
    )
    for spot, (sprite, name) in zip(canvas.grid(cast, 2), people, strict=True):
        stage.say(name, canvas.cut(spot, "bottom", 40), size=24)
        canvas.stamp(sprite, (spot.centerx, spot.bottom - canvas.px(80)))
    right.y += canvas.px(56)
    names = _names(stage, story, beat + 1)
    columns = SHOWN if story.model.room.cols <= 26 else 4  # Longer names need larger circles.
    diagrams.chain(stage, right, names[:columns], [], columns=columns, focus=beat)


def _moves(story: Episode, row: Floats, stage: Stage, box: Rect) -> None:
    canvas, theme, room = stage.canvas, stage.theme, story.model.room
    left, right = canvas.grid(box, 2, gap=20)
    shown = row if stage.switches.truth else None
    camera = stage.room(
        left,
        story,
        "Where it may be one beat later",
        shown,
        is_belief=False,
        zoom=(story.cells[0], 12),
    )
    stage.bot(camera, story.cells, 0)
    side = min(right.w, right.h) // 3
    here = room.position(story.cells[0])
    for down, across in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)):
        tile = Rect(0, 0, side, side).move_to(center=right.center).move(across * side, down * side)
        place = here[0] + down, here[1] + across
        free = room.is_free(*place)
        canvas.panel(
            canvas.inset(tile, 3), theme.raised if free else mix(theme.wall, theme.panel, 0.6)
        )
        text = percent(row[room.cell(*place)]) if free else "wall"
        if down or across:
            spot = tile.centerx + across * side * 0.1, tile.centery + down * side * 0.1
        else:
            spot = tile.centerx, tile.centery + side * 0.25
            canvas.stamp(sprites.bot(side // 2), (tile.centerx, tile.centery - side * 0.14))
        stage.say_at(text, spot, theme.text, 32 if free else Size.LEAD, bold=free)
    for cell in room.neighbours(story.cells[0]):
        way = (Vector2(room.position(cell)) - here).yx * side
        start, end = right.center + way * 0.46, right.center + way * (0.48 + 0.3 * stage.part())
        diagrams.arrow(canvas, (start.x, start.y), (end.x, end.y), theme.accent, width=6)


def _hearing(story: Episode, bands: Ints, stage: Stage, box: Rect) -> None:
    canvas, theme, model = stage.canvas, stage.theme, story.model
    left, right = stage.split(box, story)
    camera = stage.room(left, story, "Each cell's band: steps from you", legend=False)
    count = len(model.bands) + 1
    stride = max(1, round(canvas.px(14) / camera.cell))
    for row, col in np.argwhere(model.start[::stride, ::stride]) * stride:
        cell = model.room.cell(row, col)
        if cell != story.ear and bands[cell] <= stage.progress * count:
            diagrams.band_icon(
                canvas, int(bands[cell]), camera.centre(cell), camera.cell * stride * 0.62
            )
    right = right.inflate(0, -max(0, right.h - canvas.px(110 + 80 * count)))
    stage.say(
        "What you hear", canvas.cut(right, "top", LINE).move(canvas.px(90), 0).clip(box), bold=True
    )
    names = canvas.cut(right, "left", 190, gap=6)
    heads = canvas.cut(right, "top", 52)
    stage.say("Where it is", canvas.cut(names, "top", 52), bold=True, align="left")
    for band, spot in enumerate(canvas.grid(heads, count, gap=4)):
        diagrams.band_icon(canvas, band, spot.center, min(spot.w * 0.8, canvas.px(40)))
    ranges = band_ranges(model.bands)
    for band, spot in enumerate(canvas.grid(names, 1, count, gap=4)):
        label = f"{diagrams.band_word(band)} {ranges[band]}"
        canvas.text(label, spot, Size.LEAD, readings.BANDS[band].ink(theme))
    cells = canvas.grid(right, count, count, gap=4)
    for spot, chance in zip(cells, model.ear.confusion(True).ravel(), strict=True):
        likely = bool(chance > 0.5)
        canvas.panel(
            spot, theme.accent if likely else theme.raised if chance > 0.02 else None, radius=6
        )
        if canvas.text_width("9.3%", Size.LEAD, bold=True) < spot.w:
            colour = theme.background if likely else theme.text if chance > 0.02 else theme.muted
            canvas.text(percent(chance), spot, Size.LEAD, colour, bold=likely, align="centre")


def _graph(story: Episode, stage: Stage, box: Rect) -> None:
    beats = stage.tick(SHOWN)[0] + 1
    side = stage.canvas.cut(box, "left", 110)
    for text, spot in zip(("Hidden", "Heard"), stage.canvas.grid(side, 1, 2), strict=True):
        stage.say(text, spot, "grey", 24, align="left")
    bands = bands_heard(story)[:beats]
    diagrams.chain(stage, box, _names(stage, story, beats), bands, columns=SHOWN)


def _question(story: Episode, prediction: Floats, stage: Stage, box: Rect) -> None:
    left, right = stage.split(box, story)
    title = words.belief(SHOWN, SHOWN - 1)
    camera = stage.room(left, story, title, prediction, before=story.hmm.start, fade=stage.part())
    stage.bot(camera, story.cells, SHOWN - 1)
    diagrams.chain(stage, right, ["?"] * SHOWN, bands_heard(story)[: SHOWN - 1], focus=SHOWN - 1)
