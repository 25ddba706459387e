"""Drawings that several scenes share: arrows, readings, and the model as a graph."""

from collections.abc import Sequence

from pygame import Rect, Vector2

from game.lecture.drawing.stage import Stage
from game.lecture.story.walk import bands_heard
from game.ui.board import readings
from game.ui.canvas import Canvas, Point
from game.ui.charts import LINE, Tone, ink
from game.ui.theme import Colour, Size
from game.world.episode import Episode

TONES: dict[str, Tone] = {
    "dense": "red",
    "exact": "green",
    "weighting": "pink",
    "bootstrap": "blue",
    "particle": "orange",
}
"""A method keeps its colour from scene to scene."""


def arrow(
    canvas: Canvas, start: Point, end: Point, colour: Colour, clear: float = 0, width: float = 3
) -> None:
    """It stops `clear` pixels short at each end."""
    tail, tip = Vector2(start), Vector2(end)
    if tail.distance_to(tip) <= 2 * clear:
        return
    way = (tip - tail).normalize()
    tail, tip = tail + way * clear, tip - way * clear
    head = way * min(canvas.px(6 + 2.4 * width), tail.distance_to(tip))
    neck, wing = tip - head, head.rotate(90) * 0.55
    canvas.lines([(tail.x, tail.y), (neck.x, neck.y)], colour, canvas.px(width))
    canvas.polygon([tip, neck + wing, neck - wing], colour)


def cross(canvas: Canvas, centre: Point, radius: float, width: float = 3) -> None:
    x, y = centre
    for lean in (-radius, radius):
        ends = [(x - radius, y - lean), (x + radius, y + lean)]
        canvas.lines(ends, canvas.theme.bad, canvas.px(width))


def token(stage: Stage, centre: Point, text: str, tone: Tone) -> None:
    """A numbered counter, as on a board game."""
    canvas, theme = stage.canvas, stage.theme
    canvas.circle(centre, canvas.px(19), theme.background)
    canvas.circle(centre, canvas.px(17), ink(theme, tone))
    stage.say_at(text, centre, theme.background, bold=True)


def band_icon(canvas: Canvas, band: int, centre: Point, pixels: float) -> None:
    """On a light theme the shape keeps its bright colour, inside a dark edge."""
    mark = readings.BANDS[band]
    canvas.stamp(readings.icon(mark, max(round(pixels), 2), mark.ink(canvas.theme)), centre)
    if not (canvas.theme.is_dark or mark.hollow):
        canvas.stamp(readings.icon(mark, max(round(pixels) - 2 * round(pixels / 9), 2)), centre)


def tape(stage: Stage, box: Rect, episode: Episode, heard: int) -> None:
    """The readings so far, off the top of `box`, with the newest one named."""
    canvas, bands = stage.canvas, bands_heard(episode)[:heard]
    row = canvas.cut(box, "top", 44, gap=14)
    canvas.panel(row)
    row = canvas.inset(row, 14, 0)
    words = stage.words
    newest = f"{words.reading(heard)} = {words.band(bands[-1])}" if bands else words("silence")
    colour = readings.BANDS[bands[-1]].ink(stage.theme) if bands else stage.theme.muted
    canvas.text(newest, canvas.cut(row, "right", 170 if bands else 230), Size.LEAD, colour,
                bold=bool(bands), align="right")  # fmt: skip
    pitch = min(row.w / len(episode.readings), canvas.px(36))
    for t in range(len(episode.readings) if bands else 0):
        spot = row.x + (t + 0.5) * pitch, row.centery
        if t < heard:
            band_icon(canvas, bands[t], spot, pitch * 0.9)
        else:
            canvas.circle(spot, canvas.px(2), stage.theme.line)


def chain(
    stage: Stage,
    box: Rect,
    states: Sequence[str],
    bands: Sequence[int],
    *,
    columns: int | None = None,
    focus: int | None = None,
    cut: bool = False,
) -> None:
    """The model as a graph: hidden states with these texts, over the readings that are in."""
    canvas, theme = stage.canvas, stage.theme
    pitch = box.w / (columns or len(states))
    radius = min(pitch * 0.34, (box.h - canvas.px(2 * LINE)) / 5, canvas.px(62))
    drop = min(box.h - canvas.px(2 * LINE + 8) - 2 * radius, 4 * radius)
    top = box.centery - drop / 2
    large = radius >= canvas.px(50)
    size = Size.HEADING if large else Size.LEAD
    for t, text in enumerate(states):
        x, colour = box.x + (t + 0.5) * pitch, theme.accent if t == focus else theme.text
        if t:
            arrow(canvas, (x - pitch, top), (x, top), theme.muted, radius + canvas.px(3))
            if cut:
                cross(canvas, (x - pitch / 2, top), canvas.px(14), 5)
        canvas.circle((x, top), radius, colour, canvas.px(5 if t == focus else 2.5))
        fits = canvas.text_width(text, size, bold=True) < 2 * radius
        stage.say_at(text, (x, top), colour, size if fits else Size.LEAD, bold=fits)
        lift = radius + canvas.px(size * 0.75)
        stage.say_at(stage.words.state(t + 1), (x, top - lift), colour, size)
        if t < len(bands):
            arrow(canvas, (x, top), (x, top + drop), theme.muted, radius + canvas.px(3))
            canvas.circle((x, top + drop), radius, theme.raised)
            band_icon(canvas, bands[t], (x, top + drop), radius * 1.15)
            label = stage.words.reading(t + 1) + f" = {stage.words.band(bands[t])}" * large
            under = Rect(0, 0, pitch, canvas.px(LINE + 2)).move_to(center=(x, top + drop + lift))
            stage.say(label, under, size=22 if large else size)


def operands(stage: Stage, box: Rect, signs: str) -> list[Rect]:
    """Boxes in a row, with these signs between them."""
    boxes = stage.canvas.grid(box, len(signs) + 1, gap=56)
    for sign, left in zip(signs, boxes, strict=False):
        spot = left.right + stage.canvas.px(28), left.centery - stage.canvas.px(8)
        stage.say_at(sign, spot, stage.theme.accent, 48, bold=True)
    return boxes
