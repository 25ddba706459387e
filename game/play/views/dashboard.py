"""A round's screen: the board, the cards beside it, and one message under it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pygame import Rect

from game.play.views import cards, readings_card
from game.ui import figures, widgets
from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Colour, Size, Theme

if TYPE_CHECKING:
    from game.play.screens.hunt import Hunt

PATIENCE = 0.25
"""Seconds that the filter may lag before the screen says so."""


@dataclass(frozen=True)
class Command:
    """A key as the screen lists it. Clicking it there, or pressing any of `keys`, does `action`."""

    cap: str
    meaning: str
    word: str = ""
    """The meaning in a word, if it is worth a place in the narrow layout."""
    keys: tuple[int, ...] = ()
    action: Callable[[], object] = lambda: None


Buttons = list[tuple[Rect, Command]]


def draw(canvas: Canvas, hunt: "Hunt") -> Buttons:
    """Returns what can be clicked."""
    level, briefing, arena = hunt.level, hunt.round.briefing, hunt.arena
    board, columns = cards.lay_out(canvas, briefing.room.shape, below=cards.MESSAGE + 10)
    strip = canvas.cut(board, "bottom", cards.MESSAGE, gap=10)
    arena.draw(canvas, board)
    cards.message(canvas, strip, *_message(hunt, canvas.theme))

    # While a net is in the air, the cards don't yet know how it lands.
    landed = arena.landed >= 0
    now = hunt.round.now if landed else hunt.before
    beats = hunt.round.beats if landed else hunt.round.beats[:-1]
    result = hunt.result if landed else None

    left, right, wide = columns[0], columns[-1], len(columns) > 1
    gap = MARGIN if wide else 10
    box = canvas.cut(left, "top", 126, gap)
    cards.mission(canvas, box, level.title, now, level.par)
    box = canvas.cut(right, "top", 200 if wide else 180, gap)
    cards.belief(canvas, box, hunt.follower.name, arena)
    buttons: Buttons = []
    if result:
        result.draw(canvas, right)
    elif wide:
        buttons = _keys(canvas, right, hunt.commands)
    else:
        buttons = _hints(canvas, canvas.cut(right, "bottom", 108, gap), hunt.commands)
    if wide or not result:
        readings_card.draw(canvas, left, briefing, beats, arena.only)
    return buttons


def _message(hunt: "Hunt", theme: Theme) -> tuple[str, Colour | None]:
    """Trouble with the filter comes before advice, and that before the level's idea."""
    follower, forecasts = hunt.follower, hunt.arena.outlook.loose
    idea = hunt.level.idea or "Walk, listen, and throw a net at the glow.", None
    if hunt.result:
        return idea
    if follower.problem:
        return f"{follower.problem}. Press F for another filter.", theme.bad
    if hunt.lag > PATIENCE:
        late = f"is falling behind, by {figures.count(follower.behind, 'beat')}"
        return f"The filter {late if follower.behind else 'is starting'}…", theme.accent
    if any(forecast.lost for forecast in forecasts):
        return "0 survivors: the filter is lost. F swaps it, + adds particles.", theme.bad
    if any(forecast.recovered for forecast in forecasts):
        return "No particle fitted that reading, so the cloud was rebuilt.", theme.accent
    if hunt.news:
        return hunt.news, theme.accent
    if hunt.controls.aiming is not None:
        return "Arrows move the net. Space throws it, Esc puts it away.", theme.line
    return (hunt.prompt, theme.accent) if hunt.prompt else idea


def _keys(canvas: Canvas, box: Rect, commands: list[Command]) -> Buttons:
    inside = cards.open_card(canvas, box, "Keys")
    inside.height = min(inside.h, canvas.px(46) * len(commands))
    widgets.key_table(canvas, inside, [(c.cap, c.meaning) for c in commands], Size.SMALL)
    return list(zip(canvas.grid(inside, 1, len(commands)), commands, strict=True))


def _hints(canvas: Canvas, box: Rect, commands: list[Command]) -> Buttons:
    """As many as fit, and always the last two: help and pause."""
    *first, help_key, pause_key = (command for command in commands if command.word)
    buttons = list(zip(canvas.grid(box, 2, 4), [*first[:6], help_key, pause_key], strict=False))
    for slot, command in buttons:
        widgets.hints(canvas, slot, [(command.cap, command.word)])
    return buttons
