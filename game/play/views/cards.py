"""The panels beside the board: where they go, and the mission and the message."""

from pygame import Rect

from game.play.views.viewpoint import LARGE_ROOM
from game.ui import text, widgets
from game.ui.board import props, readings, sprites
from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Colour, Size
from game.world.rounds.items import Item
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
    rest = row.copy()
    canvas.cut(
        rest, "left", canvas.text(name, row, Size.SMALL, canvas.theme.muted).w / canvas.scale
    )
    canvas.text(value, rest, Size.BODY, colour, bold=True, align="right", elide=True)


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


def mission(
    canvas: Canvas,
    column: Rect,
    gap: float,
    title: str,
    now: Situation,
    par: int | None = None,
    status: str = "",
) -> dict[Item, Rect]:
    """The level, the nets and the clock, from the top of a column. Returns where each item is."""
    theme, rules = canvas.theme, now.rules
    extra = bool(status or rules.items)
    inside = open_card(canvas, canvas.cut(column, "top", 124 + 32 * extra, gap))
    long = canvas.text_width(title, Size.BODY + 2, bold=True) > inside.w
    size = Size.SMALL if long else Size.BODY + 2
    canvas.text(title, canvas.cut(inside, "top", 28), size, bold=True, elide=True)
    pockets = {}
    if extra:
        row = canvas.cut(inside, "top", 28)
        ready = {"rewind": now.rewinds, "line-net": now.reels, "boots": now.next_step_silent}
        for item in reversed(rules.items):
            spot = pockets[item] = canvas.cut(row, "right", 26, gap=6)
            canvas.stamp(
                props.item(spot.w, item).copy(), spot.center, 1 if ready.get(item, True) else 0.3
            )
        canvas.text(
            status or "Items", row, Size.SMALL, theme.accent if status else theme.muted, elide=True
        )
    hurry = theme.bad if now.beats_left <= LAST_BEATS and not now.won else None
    track = canvas.cut(inside, "bottom", 12, gap=2)
    track.height = canvas.px(6)
    widgets.bar(canvas, track, now.beats_left / rules.beats, hurry)
    if par is not None and par < rules.beats:
        x = track.right - track.w * par / rules.beats
        canvas.lines([(x, track.y - canvas.px(2)), (x, track.bottom + canvas.px(2))], theme.text, 2)
    label = "Beats left" if par is None else f"Beats left · par {par}"
    fact(canvas, canvas.cut(inside, "bottom", 26), label, f"{now.beats_left:,}", hurry)
    row = canvas.cut(inside, "bottom", 30)
    fact(canvas, row, "Nets", str(now.nets) if rules.nets > 5 else "")
    for index in reversed(range(rules.nets if rules.nets <= 5 else 0)):
        spot = canvas.cut(row, "right", 28, gap=4)
        colour = theme.accent if index < now.nets else theme.line
        canvas.stamp(sprites.net(spot.w, colour), spot.center)
    return pockets
