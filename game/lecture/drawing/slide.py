"""The frame round every step: the scene's title, the sentence, the picture and the equation."""

from pygame import Rect

from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.ui import equations
from game.ui.canvas import Canvas
from game.ui.theme import Size

SENTENCE = 26
EQUATION = 40
TALLEST = 540
"""On a 4:3 screen, a picture any taller would only stretch its charts away from its rooms."""


def draw(stage: Stage, heading: str, step: Step, index: int, count: int, status: str = "") -> None:
    """Step `index` of the scene's `count`. `status` lists what the lecturer has changed."""
    canvas, theme = stage.canvas, stage.theme
    box = canvas.inset(canvas.rect, 32, 12)
    _header(canvas, canvas.cut(box, "top", 28, gap=4), heading, index, count, status)
    lines = canvas.cut(box, "top", 68, gap=12)
    if (length := canvas.text_width(step.sentence, SENTENCE)) > lines.w:
        lines.w = min(lines.w, length // 2 + canvas.px(110))  # So that no word is left on its own.
    canvas.text(step.sentence, lines, SENTENCE, valign="top")
    plate = canvas.cut(box, "bottom", 78, gap=10)
    canvas.panel(plate, theme.panel)
    equations.draw(canvas, step.equation, canvas.inset(plate, 16, 3), EQUATION)
    step.picture(stage, box.inflate(0, -max(0, box.h - canvas.px(TALLEST))))


def _header(canvas: Canvas, row: Rect, heading: str, index: int, count: int, status: str) -> None:
    theme = canvas.theme
    for dot in reversed(range(count)):
        spot = canvas.cut(row, "right", 16).center
        colour = theme.accent if dot == index else theme.muted if dot < index else theme.line
        canvas.circle(spot, canvas.px(6 if dot == index else 4), colour)
    canvas.cut(row, "right", 16)
    width = canvas.text_width(heading, Size.LEAD, bold=True) / canvas.scale + 2
    canvas.text(heading, canvas.cut(row, "left", width, gap=16), Size.LEAD, theme.accent, bold=True)
    if status:
        canvas.text(status, row, Size.LEAD, theme.muted, align="right", elide=True)
