"""Mean-field inference: KL, the bound rising, and Q beside the exact posterior."""

from collections.abc import Iterator, Sequence
from functools import partial

from pygame import Rect

import filters
from filters.arrays import Floats
from filters.diagnostics import total_variation
from filters.methods.meanfield import FLOOR, MeanField
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import divergence
from game.lecture.story import names
from game.lecture.story.setup import Setup
from game.lecture.story.walk import bands_heard, cells_holding, tell
from game.ui.charts import Axis, Chart, Series, Tone, ink, number
from game.ui.figures import percent
from game.world.episode import Episode

WINDOW = 5
SWEEPS = 3


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield from divergence.steps()
    story = tell(setup)
    evidence = story.evidence[:WINDOW]
    fit = MeanField(story.hmm, window=WINDOW, sweeps=0)
    for t, x in enumerate(evidence):
        if t:
            fit.predict()
        fit.update(x)
    history, bounds = [fit.factors], [fit.bound()]
    for turn in range(SWEEPS * WINDOW):
        t = turn % WINDOW
        fit.refit(t)
        history.append([*history[-1][:t], fit.factors[t], *history[-1][t + 1 :]])
        bounds.append(fit.bound())
    ceiling = filters.run("exact", story.hmm, evidence).log_evidence or 0.0
    yield Step("bound", partial(_gap, bounds[: WINDOW + 1], ceiling), seconds=4)
    yield Step("factors", partial(_factors, story, history[0]))
    turns, top = range(len(bounds)), f"log P({words.symbols['x']}) = {number(ceiling)}"
    curve = Chart(
        Axis(words("refits"), turns[::WINDOW]),
        Axis.over(words("bound"), [*bounds, ceiling]),
        [
            Series("", turns, bounds, "orange", "dots"),
            Series(top, [0, turns[-1]], [ceiling] * 2, "green", "dashed"),
        ],
    )
    climb = partial(_climb, story, history, curve)
    yield Step("refit", partial(climb, range(WINDOW)), {"floor": round(1 / FLOOR)}, seconds=6)
    figures = {"refits": turns[-1], "first": number(bounds[0]), "last": number(bounds[-1])}
    yield Step("climb", partial(climb, range(WINDOW, turns[-1])), figures, seconds=6)
    exact = list(filters.smooth(story.hmm, evidence))
    error = percent(total_variation(history[-1], exact))
    yield Step("both", partial(_both, story, history[-1], exact), {"error": error})
    narrow, wide = (cells_holding(belief[-1], 0.9) for belief in (history[-1], exact))
    figures = {"narrow": narrow, "wide": wide}
    yield Step("last", partial(_last, story, history[-1][-1], exact[-1]), figures)


def _gap(bounds: Sequence[float], ceiling: float, stage: Stage, box: Rect) -> None:
    """A number line, on which the bound closes on the evidence."""
    canvas, theme, words = stage.canvas, stage.theme, stage.words
    line, bound = canvas.inset(box, 150, 0), bounds[stage.tick(len(bounds))[0]]
    share = min((bound - bounds[0]) / max(ceiling - bounds[0], 1e-9), 1)
    x, y, above = line.x + line.w * share, line.centery, line.centery - canvas.px(70)
    canvas.lines([(box.left, y), (box.right, y)], theme.muted, canvas.px(3))
    for start, end in ((x, line.right), (line.right, x)):
        diagrams.arrow(canvas, (start, above), (end, above), theme.bad, 0, 5)
    apart = min(x, line.right - canvas.px(300))  # Of the two labels.
    gap = f"KL(Q ‖ P) = {number(round(max(ceiling - bound, 0), 3))}"
    stage.say_at(gap, ((apart + line.right) / 2, above - canvas.px(40)), theme.bad, 32, bold=True)
    marks: tuple[tuple[float, float, Tone, str], ...] = (
        (x, apart, "orange", f"L(Q) = {number(bound)}"),
        (line.right, line.right, "green", f"log P({words.symbols['x']}) = {number(ceiling)}"),
    )
    for (at, middle, tone, text), note in zip(marks, words.each("gap"), strict=True):
        canvas.circle((at, y), canvas.px(14), ink(theme, tone))
        under = Rect(0, y + canvas.px(30), canvas.px(296), canvas.px(110)).move_to(centerx=middle)
        stage.say(text, canvas.cut(under, "top", 40), tone, 28, bold=True)
        canvas.text(note, under, 22, ink(theme, tone), align="centre", valign="top")


def _factors(story: Episode, factors: Sequence[Floats], stage: Stage, box: Rect) -> None:
    canvas = stage.canvas
    row = canvas.cut(box, "bottom", 250)
    diagrams.chain(stage, box, ["?"] * WINDOW, bands_heard(story)[:WINDOW], cut=True)
    for t, spot in enumerate(canvas.grid(row, WINDOW, gap=12)):
        stage.room(spot, story, f"q{names.low(t + 1)}", factors[t], legend=False, tone="orange")


def _climb(
    story: Episode,
    history: Sequence[Sequence[Floats]],
    curve: Chart,
    turns: range,
    stage: Stage,
    box: Rect,
) -> None:
    index, fade = stage.tick(len(turns))
    turn, canvas = turns[index], stage.canvas
    row = canvas.cut(box, "top", 250, gap=12)
    for t, spot in enumerate(canvas.grid(row, WINDOW, gap=12)):
        active = t == turn % WINDOW and stage.progress < 1
        before, after = history[turn][t], history[turn + 1][t]
        title = f"q{names.low(t + 1)}" + " ↻" * active
        tone: Tone = "orange" if active else "plain"
        stage.room(spot, story, title, after, before=before, fade=fade, legend=False, tone=tone)
    curve.draw(canvas, canvas.inset(box, 20, 0), until=turn + fade)


def _both(
    story: Episode, factors: Sequence[Floats], exact: Sequence[Floats], stage: Stage, box: Rect
) -> None:
    spots = stage.canvas.grid(box, WINDOW, 2, gap=10)
    for t in range(WINDOW):
        stage.room(spots[t], story, f"q{names.low(t + 1)}", factors[t], legend=False, tone="orange")
        title = stage.words.belief(t + 1, WINDOW)
        stage.room(spots[WINDOW + t], story, title, exact[t], legend=False, tone="green")


def _last(story: Episode, factor: Floats, exact: Floats, stage: Stage, box: Rect) -> None:
    panels = (
        (f"{stage.words.method('meanfield')}: q{names.low(WINDOW)}", factor),
        (f"{stage.words.method('exact')}: {stage.words.belief(WINDOW, WINDOW)}", exact),
    )
    for camera in stage.pair(box, story, panels):
        stage.bot(camera, story.cells, WINDOW - 1)
