"""One beat of the particle filter, with five numbered particles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from pygame import Rect

from filters.arrays import Floats, Ints
from filters.methods.resampling import systematic
from game.lecture.drawing import diagrams, tables
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import grids
from game.lecture.scenes.by_hand.grids import decimal
from game.lecture.story.toy import Toy
from game.ui.theme import mix

N = 5
SEED = 72
LINES = {"draw": 1, "weigh": 3, "ask": 4, "resample": 4, "move": 5, "predict": 6}
"""Each step, and the line of the pseudocode that it is on."""


@dataclass(frozen=True, eq=False)
class Beat:
    toy: Toy
    drawn: Ints
    weights: Floats
    pointers: Floats
    ancestors: Ints
    moved: Ints


def take_beat(toy: Toy, seed: int = SEED) -> Beat:
    rng, likelihood = np.random.default_rng(seed), toy.likelihood(0)
    drawn = np.sort(rng.choice(len(toy.states), N, p=toy.start))
    if not likelihood[drawn].any():  # Or there would be nothing left to show.
        drawn[-1] = toy.run.filtered[0].argmax()
    weights = likelihood[drawn] / likelihood[drawn].sum()
    # Not so near an edge that the figures on the slide would leave it in doubt.
    offsets = rng.permutation(np.arange(1, 100 // N)) / 100
    pointers = max(
        (offset + np.arange(N) / N for offset in offsets),
        key=lambda points: min(abs(points[:, None] - weights.cumsum()).min(), 0.015),
    )
    ancestors = systematic(weights, N, lambda _: 1 - N * pointers[:1])
    moved = [rng.choice(len(toy.states), p=toy.transition[state]) for state in drawn[ancestors]]
    return Beat(toy, drawn, weights, pointers, ancestors, np.array(moved))


def steps(toy: Toy) -> Iterator[Step]:
    beat = take_beat(toy)
    best = int(np.bincount(beat.moved).argmax())
    figures = {
        "n": N,
        "reading": toy.reading(0),
        "total": f"{toy.likelihood(0)[beat.drawn].sum():.4g}",
        "offset": decimal(beat.pointers[0]),
        "gap": decimal(1 / N),
        "copies": ", ".join(str(ancestor + 1) for ancestor in beat.ancestors),
        "state": toy.states[best],
        "count": (beat.moved == best).sum(),
        "estimate": decimal((beat.moved == best).mean()),
        "exact": decimal(toy.run.predicted[1][best]),
    }
    for phase in LINES:
        yield Step(f"hand_{phase}", partial(_draw, beat, phase), figures)


def _draw(beat: Beat, phase: str, stage: Stage, box: Rect) -> None:
    canvas, toy, words = stage.canvas, beat.toy, stage.words
    left = canvas.cut(box, "left", 390, gap=24)
    copied = beat.drawn[beat.ancestors]
    states = {"resample": copied, "move": beat.moved, "predict": beat.moved}.get(phase, beat.drawn)
    title, values = {
        "weigh": (f"P({toy.reading(0)} | {words.state(1)})", toy.likelihood(0)),
        "predict": (f"{words.method('exact')}: {words.belief(2, 1)}", toy.run.predicted[1]),
    }.get(phase, (words("beat", beat=1 + (phase == "move")), None))
    _cells(stage, left, toy, title, values, states)
    tables.code(stage, canvas.cut(box, "top", 6 * 31, gap=8), LINES[phase])
    head, state, likelihood, weight, parent, moved, chance, share = words.each("rows")
    rows = {head: [str(i + 1) for i in range(N)]}
    if phase in ("ask", "resample"):
        _comb(stage, canvas.cut(box, "bottom", 112), beat, phase == "resample")
    if phase in ("draw", "weigh", "ask"):
        rows[state] = _names(toy, beat.drawn)
        if phase == "weigh":
            rows[likelihood] = [*map(decimal, toy.likelihood(0)[beat.drawn])]
        rows[weight] = [*map(decimal, np.full(N, 1 / N) if phase == "draw" else beat.weights)]
    elif phase == "resample":
        rows |= {parent: [str(i + 1) for i in beat.ancestors], state: _names(toy, copied)}
    elif phase == "move":
        rows |= {state: _names(toy, copied), moved: _names(toy, beat.moved)}
        rows[chance] = [*map(decimal, toy.transition[copied, beat.moved])]
    else:
        cells, counts = np.unique(beat.moved, return_counts=True)
        rows = {state: _names(toy, cells), share: [f"{k}/{N} = {k / N:g}" for k in counts]}
        rows[words.method("exact")] = [*map(decimal, toy.run.predicted[1][cells])]
    tables.table(stage, box, [[name, *row] for name, row in rows.items()])


def _names(toy: Toy, states: Ints) -> list[str]:
    return [toy.states[state] for state in states]


def _cells(
    stage: Stage, box: Rect, toy: Toy, title: str, values: Floats | None, states: Ints
) -> None:
    canvas = stage.canvas
    for state, spot in enumerate(grids.cells(stage, box, toy, title, values)):
        if values is not None:
            line = Rect(spot.x, spot.y - canvas.px(31), spot.w - canvas.px(8), canvas.px(31))
            stage.say(decimal(values[state]), line, align="right")
        here: Sequence[int] = np.flatnonzero(states == state).tolist() * stage.switches.belief
        across = min(len(here), spot.w // canvas.px(39))
        for order, particle in enumerate(here):
            row, column = divmod(order, across)
            x = spot.centerx + (column - (across - 1) / 2) * canvas.px(39)
            y = spot.centery + (row - (len(here) - 1) // across / 2) * canvas.px(39)
            diagrams.token(stage, (x, y), str(particle + 1), "orange")


def _comb(stage: Stage, box: Rect, beat: Beat, shown: bool) -> None:
    """The weights end to end, and the pointers that fall on them."""
    canvas, theme = stage.canvas, stage.theme
    box = canvas.inset(box, 26, 0)
    canvas.cut(box, "top", 8)
    bar, edges = canvas.cut(box, "top", 42), np.cumsum([0, *beat.weights]) * box.w
    for particle, (start, end) in enumerate(pairwise(edges)):
        piece = Rect(bar.x + start, bar.y, max(end - start - canvas.px(3), 0), bar.h)
        dropped = shown and particle not in beat.ancestors
        canvas.surface.fill(
            theme.raised if dropped else mix(theme.panel, theme.glow[2], 0.85), piece
        )
        if piece.w > canvas.px(18):
            stage.say(str(particle + 1), piece, bold=True)
    for pointer in beat.pointers if shown else beat.pointers[:1]:
        x = bar.x + pointer * bar.w
        diagrams.arrow(canvas, (x, bar.bottom + canvas.px(30)), (x, bar.bottom), theme.accent, 0, 4)
        stage.say_at(decimal(pointer), (x, bar.bottom + canvas.px(46)), theme.accent)
