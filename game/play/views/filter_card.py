"""The card about the glow: its scale, the best odds, and what the filter is and costs."""

from pathlib import Path
from typing import NamedTuple

from pygame import Rect

from game.measure.methods import has_particles
from game.play.views import cards
from game.play.views.arena import Arena
from game.ui import figures, widgets
from game.ui.board import glow
from game.ui.canvas import Canvas
from game.ui.theme import Colour, Size, mix
from game.world.levels.campaign import campaign
from game.world.levels.level import Level
from game.world.rounds.judgement import PEEK_PRICE

ROW = 22
Fact = tuple[str, str, Colour | None]


class Taught(NamedTuple):
    """What the screen may take as known. Each is brought in by the campaign level that it names."""

    clock: bool = True
    formula: bool = True
    particles: bool = True
    cost: bool = True

    @classmethod
    def by(cls, level: Level) -> "Taught":
        names = [each.name for each in campaign()]
        if level.name not in names:
            return cls()
        reached = names[: names.index(level.name) + 1]
        own = campaign()[len(reached) - 1]
        swapped = (level.filter, level.particles) != (own.filter, own.particles)
        second = "wanderer" in reached
        return cls(second, second, swapped or "thirty" in reached, "warehouse" in reached)


def draw(
    canvas: Canvas,
    column: Rect,
    gap: float,
    name: str,
    arena: Arena,
    taught: Taught,
    brief: bool = False,
) -> None:
    """Takes what it needs from the top of a column."""
    theme = canvas.theme
    if arena.dark:
        inside = cards.open_card(canvas, canvas.cut(column, "top", 132, gap), "Blackout")
        words = (
            "You are the filter. Look where the rings cross. Point at a reading for its ring. "
            f"A peek costs {PEEK_PRICE}."
        )
        canvas.text(words, inside, Size.SMALL, theme.muted)
        return
    facts = [] if brief else _facts(canvas, name, arena, taught)
    metered = not brief and arena.now.rules.budget is not None
    box = canvas.cut(column, "top", 88 + ROW * (len(facts) + metered), gap)
    heading = ("Next move", "P(Sₜ | x₁…xₜ₋₁)") if taught.formula else ("Where it may be", "")
    inside = _open(canvas, box, *heading, arena)
    for fact in facts:
        cards.fact(canvas, canvas.cut(inside, "top", ROW), *fact)
    if metered:
        surprise, row = arena.picture.forecast.surprise or 0.0, canvas.cut(inside, "top", ROW)
        canvas.text("Surprise", canvas.cut(row, "left", 84), Size.SMALL, theme.muted)
        widgets.bar(canvas, canvas.inset(row, 0, 7), surprise, mix(theme.good, theme.bad, surprise))


def hindsight(canvas: Canvas, column: Rect, gap: float, arena: Arena) -> None:
    inside = _open(
        canvas, canvas.cut(column, "top", 176, gap), "Hindsight", "P(Sₜ | every x)", arena
    )
    words = "Smoothing: where the bot was on this beat, given the whole round, later readings too."
    canvas.text(words, inside, Size.SMALL, canvas.theme.muted)


def _open(canvas: Canvas, box: Rect, label: str, formula: str, arena: Arena) -> Rect:
    inside, shown = cards.open_card(canvas, box, label, formula), arena.glow
    bots = [bot for bot in arena.picture.own_glows if arena.several and arena.only in (None, bot)]
    glow.legend(canvas, canvas.cut(inside, "top", 34, gap=4), shown.peak if shown else 1, bots=bots)
    return inside


def _facts(canvas: Canvas, name: str, arena: Arena, taught: Taught) -> list[Fact]:
    theme, picture, now = canvas.theme, arena.picture, arena.now
    best = figures.percent(picture.throws[0].odds or 0) if picture.throws else "–"
    facts: list[Fact] = [
        ("Best net, its estimate" if arena.estimating else "Best net in reach", best, theme.accent)
    ]
    live = picture.forecast.live
    count = figures.large(live) if picture.forecast.beliefs else "…"
    if budget := now.rules.budget:
        burning = now.rules.beats - now.beats_left >= budget.par and not now.over
        label = "Particles, burning" if burning else "Particles"
        facts.append((label, count, theme.bad if burning else None))
    elif taught.particles or now.rules.pack:
        kept = "Particles, n" if has_particles(name) else "States, K"
        facts += [("Filter", Path(name).name, None)] * taught.particles
        facts.append((kept, count, None if live else theme.bad))
    if now.rules.pack:
        joint = picture.forecast.joint_states or 1
        written = figures.large(joint) if joint < 1e15 else figures.about(joint)
        facts.append(("Joint states", written, None))
    elif taught.cost and not budget:
        facts.append(("Matrix, m⁴", figures.large(now.room.size**2), None))
    if taught.cost and not budget:
        facts.append(("Step", figures.duration(picture.seconds) if picture.seconds else "–", None))
    return facts
