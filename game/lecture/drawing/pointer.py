"""The numbers of the cell under the pointer."""

import pygame
from pygame import Rect

from game.lecture.drawing.slide import FOOT
from game.lecture.drawing.stage import Shown, Stage
from game.lecture.story import names
from game.ui.canvas import Canvas, Point
from game.ui.charts import LINE
from game.ui.figures import percent
from game.ui.theme import Size


def cell_at(stage: Stage, pointer: Point) -> int | None:
    under = _room_at(stage, pointer)
    return under.camera.cell_at(pointer) if under else None


def draw(canvas: Canvas, stage: Stage, pointer: Point) -> None:
    """Outline the cell in each picture of the room, and list what each says of it."""
    under, cell = _room_at(stage, pointer), cell_at(stage, pointer)
    if under is None or cell is None:
        return
    model, theme = under.episode.model, canvas.theme
    band = stage.words.band(int(model.bands_at(under.episode.ear, [cell])[0]))
    rows = [
        (names.cell(model.room, cell), band if model.room.free.flat[cell] else stage.words("wall"))
    ]
    for shown in (shown for shown in stage.rooms if shown.episode.model.room is model.room):
        outline = shown.camera.rect(cell).inflate(canvas.px(4), canvas.px(4))
        pygame.draw.rect(canvas.surface, theme.accent, outline, canvas.px(3))
        if shown.values is not None:
            rows.append((shown.title, percent(shown.values[cell])))
    widest = max(canvas.text_width("  ".join(row), Size.LEAD, bold=True) for row in rows)
    size = min(widest + canvas.px(44), canvas.px(700)), canvas.px(LINE * len(rows) + 20)
    card = Rect(under.camera.rect(cell).move(canvas.px(12), canvas.px(12)).bottomright, size)
    if card.right > canvas.rect.right:
        card.right = under.camera.rect(cell).left - canvas.px(12)
    card.clamp_ip((0, 0, canvas.rect.w, canvas.rect.h - canvas.px(FOOT)))
    canvas.panel(card, theme.raised, theme.accent)
    for (name, value), row in zip(
        rows, canvas.grid(canvas.inset(card, 14, 8), 1, len(rows)), strict=True
    ):
        row.w -= canvas.text(value, row, Size.LEAD, bold=True, align="right").w
        canvas.text(name, row, Size.LEAD, bold=name == rows[0][0], elide=True)


def _room_at(stage: Stage, pointer: Point) -> Shown | None:
    return next((shown for shown in stage.rooms if shown.camera.box.collidepoint(pointer)), None)
