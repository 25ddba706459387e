"""The panels beside the board: where they go, and the mission, the filter and the message."""

from pathlib import Path

from pygame import Rect

from game.measure.methods import has_particles
from game.play.views.arena import Arena
from game.play.views.viewpoint import LARGE_ROOM
from game.ui import figures, text, widgets
from game.ui.board import glow, readings, sprites
from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Colour, Size
from game.world.rounds.rules import Situation

LAST_BEATS = 10
NARROWEST, WIDEST = 264, 340
MESSAGE = 56
"""The height of a message of two lines."""


def lay_out(canvas: Canvas, shape: tuple[int, int], below: float) -> tuple[Rect, list[Rect]]:
    """The board's box, and a column on each side of it if that costs it nothing, or else one."""
    board = canvas.inset(canvas.rect, MARGIN)
    spare = (
        board.w - (board.h - below * canvas.scale) * shape[1] / shape[0]
    ) / canvas.scale / 2 - MARGIN
    if spare >= NARROWEST and max(shape) <= LARGE_ROOM:
        width = min(spare, WIDEST)
        left = canvas.cut(board, "left", width, MARGIN)
        return board, [left, canvas.cut(board, "right", width, MARGIN)]
    return board, [canvas.cut(board, "right", NARROWEST, MARGIN)]


def open_card(canvas: Canvas, box: Rect, label: str = "", aside: str = "") -> Rect:
    """Draw a card's backing and its heading. Returns what is left to fill."""
    canvas.panel(box)
    inside = canvas.inset(box, MARGIN, 12)
    if label:
        row = canvas.cut(inside, "top", 20, gap=6)
        canvas.text(label.upper(), row, Size.SMALL, canvas.theme.muted, bold=True)
        canvas.text(aside, row, Size.SMALL, canvas.theme.muted, align="right")
    return inside


def fact(canvas: Canvas, row: Rect, name: str, value: str, colour: Colour | None = None) -> None:
    canvas.text(name, row, Size.SMALL, canvas.theme.muted)
    canvas.text(value, row, Size.BODY, colour, bold=True, align="right")


def stars(canvas: Canvas, box: Rect, earned: int, filled: float = 3.0) -> None:
    """Three stars across a box. `filled` counts up as they are awarded."""
    theme = canvas.theme
    for index, spot in enumerate(canvas.grid(box, 3)):
        colour = theme.accent if index < min(earned, int(filled)) else theme.line
        canvas.stamp(readings.icon(readings.STAR, min(spot.size), colour), spot.center)


def message(canvas: Canvas, box: Rect, words: str, edge: Colour | None = None) -> None:
    """With an `edge` it is news. Only a long error outgrows its box, upwards."""
    theme, pixels = canvas.theme, canvas.px(Size.BODY)
    lines = text.shorten(words, pixels, False, canvas.inset(box, MARGIN).w, 5)
    height = max(box.h, len(lines) * round(pixels * text.LEADING) + canvas.px(12))
    box = Rect(box.x, box.bottom - height, box.w, height)
    canvas.panel(box, theme.panel, edge, edge_width=2)
    ink = theme.text if edge else theme.muted
    canvas.text(words, canvas.inset(box, MARGIN, 4), colour=ink, align="centre", elide=True)


def mission(canvas: Canvas, box: Rect, title: str, now: Situation, par: int | None = None) -> None:
    """The level, the nets and the clock."""
    theme, inside = canvas.theme, open_card(canvas, box)
    long = canvas.text_width(title, Size.BODY + 2, bold=True) > inside.w
    size = Size.SMALL if long else Size.BODY + 2
    canvas.text(title, canvas.cut(inside, "top", 28, gap=4), size, bold=True, elide=True)
    hurry = theme.bad if now.beats_left <= LAST_BEATS and not now.won else None
    track = canvas.cut(inside, "bottom", 12, gap=2)
    track.height = canvas.px(6)
    widgets.bar(canvas, track, now.beats_left / now.rules.beats, hurry)
    if par is not None and par < now.rules.beats:
        x = track.right - track.w * par / now.rules.beats
        canvas.lines([(x, track.y - canvas.px(2)), (x, track.bottom + canvas.px(2))], theme.text, 2)
    label = "Beats left" if par is None else f"Beats left · par {par}"
    fact(canvas, canvas.cut(inside, "bottom", 26), label, f"{now.beats_left:,}", hurry)
    row = canvas.cut(inside, "bottom", 30, gap=4)
    fact(canvas, row, "Nets", str(now.nets) if now.rules.nets > 5 else "")
    for index in reversed(range(now.rules.nets if now.rules.nets <= 5 else 0)):
        spot = canvas.cut(row, "right", 28, gap=4)
        colour = theme.accent if index < now.nets else theme.line
        canvas.stamp(sprites.net(spot.w, colour), spot.center)


def _legend_card(canvas: Canvas, box: Rect, label: str, formula: str, arena: Arena) -> Rect:
    inside = open_card(canvas, box, label, formula)
    glow.legend(canvas, canvas.cut(inside, "top", 34, gap=6), arena.glow.peak if arena.glow else 1)
    return inside


def hindsight(canvas: Canvas, box: Rect, arena: Arena) -> None:
    inside = _legend_card(canvas, box, "Hindsight", "P(Sₜ | every x)", arena)
    words = "Smoothing: where the bot was on this beat, given the whole round, later readings too."
    canvas.text(words, inside, Size.SMALL, canvas.theme.muted)


def belief(canvas: Canvas, box: Rect, name: str, arena: Arena) -> None:
    """The legend, and what the filter costs beside the size of the matrix that it stands in for."""
    theme, forecasts, cells = canvas.theme, arena.picture.loose, arena.briefing.room.size
    inside = _legend_card(canvas, box, "Next move", "P(Sₜ | x₁…xₜ₋₁)", arena)
    rows = canvas.grid(inside, 1, 4)
    canvas.text("Filter", canvas.cut(rows[0], "left", 44), Size.SMALL, theme.muted)
    label = Path(name).name
    canvas.text(label, rows[0], Size.BODY, theme.accent, bold=True, align="right", elide=True)
    live = sum(forecast.live for forecast in forecasts)
    kept = "Particles, n" if has_particles(name) else "States, K"
    fact(
        canvas,
        rows[1],
        kept,
        figures.large(live) if forecasts else "…",
        None if live else theme.bad,
    )
    fact(canvas, rows[2], "Matrix, m⁴", figures.large(cells**2))
    seconds = arena.picture.seconds
    fact(canvas, rows[3], "Step", figures.duration(seconds) if seconds else "–")
