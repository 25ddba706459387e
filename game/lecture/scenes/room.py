"""The dark room: states, moves, readings, the model as a graph, and the question."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pygame
from pygame import Rect, Vector2

import filters
from filters.arrays import Floats
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story import names
from game.lecture.story.setup import Setup
from game.lecture.story.walk import bands_heard, laid_out, tell
from game.ui.board import readings, sprites
from game.ui.charts import LINE
from game.ui.figures import percent
from game.ui.theme import Size, mix
from game.world.episode import Episode
from game.world.model.sensors import band_ranges

SHOWN = 6
ASKED = 9
"""The hall is asked after this many readings, which is past the walk that it has seen."""


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    story, room = tell(setup), setup.room
    figures: dict[str, object] = {"rows": room.rows, "columns": room.cols, "cells": room.size}
    yield Step("walk", partial(_walk, story), figures, seconds=4, heard=0)
    row = laid_out(story, *story.hmm.moves.successors(story.states[0]))
    figures = {"stay": percent(row[story.states[0]])}
    yield Step("transition", partial(_moves, story, row), figures, seconds=0.8, heard=0)
    confusion = story.model.ear.confusion(True)
    figures = {"bands": len(confusion), "right": percent(confusion[0, 0])}
    yield Step("emission", partial(_hearing, story), figures, seconds=1.2, heard=0)
    yield Step("graph", partial(_graph, story), seconds=3, heard=SHOWN)
    yield Step("ask", partial(_question, story, None), {"heard": ASKED}, heard=ASKED)
    ahead = filters.run("exact", story.hmm, story.evidence[: ASKED + 1]).predicted[-1]
    figures = {"cell": names.cell(room, int(ahead.argmax())), "chance": percent(ahead.max())}
    yield Step("answer", partial(_question, story, ahead), figures, seconds=1.2, heard=ASKED)


def _names(stage: Stage, story: Episode, beats: int) -> list[str]:
    cells = [names.cell(story.model.room, cell) for cell in story.cells[:beats]]
    return cells if stage.switches.truth else ["?"] * beats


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
        (sprites.hunter(canvas.px(150), 1, True), stage.words("you")),
        (sprites.bot(canvas.px(150)), stage.words("bot")),
    )
    for spot, (sprite, name) in zip(canvas.grid(cast, 2), people, strict=True):
        stage.say(name, canvas.cut(spot, "bottom", 40), size=24)
        canvas.stamp(sprite, (spot.centerx, spot.bottom - canvas.px(80)))
    right.y += canvas.px(56)
    visited = _names(stage, story, beat + 1)
    columns = SHOWN if story.model.room.cols <= 26 else 4  # Longer names need larger circles.
    diagrams.chain(stage, right, visited[:columns], [], columns=columns, focus=beat)


def _moves(story: Episode, row: Floats, stage: Stage, box: Rect) -> None:
    canvas, theme, room = stage.canvas, stage.theme, story.model.room
    left, right = canvas.grid(box, 2, gap=20)
    shown = row if stage.switches.truth else None
    camera = stage.room(
        left,
        story,
        stage.words("one_beat_later"),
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
        text = percent(row[room.cell(*place)]) if free else stage.words("wall")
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


def _hearing(story: Episode, stage: Stage, box: Rect) -> None:
    canvas, theme, model = stage.canvas, stage.theme, story.model
    left, right = stage.split(box, story)
    _bands(story, stage, left, stage.progress)
    count = len(model.bands) + 1
    right = right.inflate(0, -max(0, right.h - canvas.px(110 + 80 * count)))
    stage.say(
        stage.words("heard_band"),
        canvas.cut(right, "top", LINE).move(canvas.px(90), 0).clip(box),
        bold=True,
    )
    side = canvas.cut(right, "left", 190, gap=6)
    heads = canvas.cut(right, "top", 52)
    stage.say(stage.words("true_band"), canvas.cut(side, "top", 52), bold=True, align="left")
    for band, spot in enumerate(canvas.grid(heads, count, gap=4)):
        diagrams.band_icon(canvas, band, spot.center, min(spot.w * 0.8, canvas.px(40)))
    ranges = band_ranges(model.bands)
    for band, spot in enumerate(canvas.grid(side, 1, count, gap=4)):
        label = f"{stage.words.band(band)} {ranges[band]}"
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
    for text, spot in zip(stage.words.each("layers"), stage.canvas.grid(side, 1, 2), strict=True):
        stage.say(text, spot, "grey", 24, align="left")
    bands = bands_heard(story)[:beats]
    diagrams.chain(stage, box, _names(stage, story, beats), bands, columns=SHOWN)


def _question(story: Episode, ahead: Floats | None, stage: Stage, box: Rect) -> None:
    """The bands are there to judge by, and the bot and the belief only in the answer."""
    diagrams.tape(stage, box, story, ASKED)
    left, right = stage.halves(box)
    _bands(story, stage, left, 1.0, labels=True)
    title, start = stage.words.belief(ASKED + 1, ASKED), story.hmm.start
    camera = stage.room(
        right, story, title, ahead, before=start, fade=stage.part(), labels=True, legend=False
    )
    if ahead is not None:
        stage.bot(camera, story.cells, ASKED)
        if stage.switches.belief:
            best = camera.rect(int(ahead.argmax()))
            for colour, width in ((stage.theme.background, 7), (stage.theme.accent, 4)):
                pygame.draw.rect(stage.canvas.surface, colour, best, stage.canvas.px(width))


def _bands(story: Episode, stage: Stage, box: Rect, share: float, labels: bool = False) -> None:
    """The nearest `share` of the bands, each in its cells."""
    canvas, model = stage.canvas, story.model
    camera = stage.room(box, story, stage.words("bands"), legend=False, labels=labels)
    bands = model.bands_at(story.ear, story.hmm.states)
    stride = max(1, round(canvas.px(14) / camera.cell))
    for row, col in np.argwhere(model.start[::stride, ::stride]) * stride:
        cell = model.room.cell(row, col)
        if cell != story.ear and bands[cell] <= share * (len(model.bands) + 1):
            size = camera.cell * stride * 0.62
            diagrams.band_icon(canvas, int(bands[cell]), camera.centre(cell), size)
