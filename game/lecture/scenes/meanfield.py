"""Mean-field inference: the bound rising, and Q beside the exact posterior."""

from collections.abc import Iterator, Sequence
from functools import partial

from pygame import Rect

import filters
from filters.arrays import Floats
from filters.diagnostics import total_variation
from filters.methods.meanfield import FLOOR, MeanField
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story import words
from game.lecture.story.setup import Setup
from game.lecture.story.walk import bands_heard, cells_holding, tell
from game.ui import figures
from game.ui.charts import Axis, Chart, Series, Tone, number
from game.ui.figures import percent
from game.world.episode import Episode

WINDOW = 5
SWEEPS = 3


def steps(setup: Setup) -> Iterator[Step]:
    story = tell(setup)
    evidence = story.evidence[:WINDOW]
    fit = MeanField(story.hmm, window=WINDOW, sweeps=0)
    for t, x in enumerate(evidence):
        if t:
            fit.predict()
        fit.update(x)
    history, bounds = [fit.factors], [fit.bound()]
    yield Step(
        "Mean-field inference draws no samples: it cuts the links between the beats, "
        "and looks for the best Q in which they are independent.",
        r"P(s_1, \ldots, s_T \mid x_{1:T}) \;\approx\; Q = q_1(s_1)\; q_2(s_2) \cdots q_T(s_T)",
        partial(_factors, story, history[0]),
    )
    for turn in range(SWEEPS * WINDOW):
        t = turn % WINDOW
        fit.refit(t)
        history.append([*history[-1][:t], fit.factors[t], *history[-1][t + 1 :]])
        bounds.append(fit.bound())
    ceiling = filters.run("exact", story.hmm, evidence).log_evidence or 0.0
    turns = range(len(bounds))
    curve = Chart(
        Axis("refits", turns[::WINDOW]),
        Axis.over("The bound, L(Q)", [*bounds, ceiling]),
        [
            Series("", turns, bounds, "orange", "dots"),
            Series(
                f"log P(x) = {number(ceiling)}", [0, turns[-1]], [ceiling] * 2, "green", "dashed"
            ),
        ],
    )
    yield Step(
        "Refit one factor at a time to its reading and its neighbours, counting an impossible "
        f"move as 1 in {1 / FLOOR:,.0f} so that the logs stay finite.",
        r"\log q_t(s) = \log P(x_t \mid s) + \mathbb{E}_Q[\log P(s \mid S_{t-1})"
        r" + \log P(S_{t+1} \mid s)] + c",
        partial(_climb, story, history, curve, range(WINDOW)),
        seconds=6,
    )
    yield Step(
        f"No refit can lower the bound on the log evidence, and {turns[-1]} of them take it from "
        f"{number(bounds[0])} to {number(bounds[-1])}.",
        r"L(Q) = \mathbb{E}_Q[\log P(S, x)] + H(Q) = \log P(x) - \mathrm{KL}(Q \,\Vert\, P)",
        partial(_climb, story, history, curve, range(WINDOW, turns[-1])),
        seconds=6,
    )
    exact = list(filters.smooth(story.hmm, evidence))
    error = total_variation(history[-1], exact)
    yield Step(
        "Set Q beside the exact posterior, beat by beat, and on average it has "
        f"{percent(error)} of its probability in the wrong cells.",
        r"q_t(s) \quad \text{against} \quad P(S_t = s \mid x_{1:T})",
        partial(_both, story, history[-1], exact),
    )
    narrow, wide = (cells_holding(belief[-1], 0.9) for belief in (history[-1], exact))
    yield Step(
        "Q pays dearly for a path that P rules out, and little for missing one: "
        f"90% of q{words.low(WINDOW)} lies in {figures.count(narrow, 'cell')}, "
        f"against {wide:,} for P.",
        r"\mathrm{KL}(Q \,\Vert\, P) = \sum_s\; Q(s)\, \log\, [\,Q(s) \;/\; P(s \mid x)\,]",
        partial(_last, story, history[-1][-1], exact[-1]),
    )


def _factors(story: Episode, factors: Sequence[Floats], stage: Stage, box: Rect) -> None:
    canvas = stage.canvas
    row = canvas.cut(box, "bottom", 250)
    diagrams.chain(stage, box, ["?"] * WINDOW, bands_heard(story)[:WINDOW], cut=True)
    for t, spot in enumerate(canvas.grid(row, WINDOW, gap=12)):
        stage.room(spot, story, f"q{words.low(t + 1)}", factors[t], legend=False, tone="orange")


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
        title = f"q{words.low(t + 1)}" + ": refitting" * active
        tone: Tone = "orange" if active else "plain"
        stage.room(spot, story, title, after, before=before, fade=fade, legend=False, tone=tone)
    curve.draw(canvas, canvas.inset(box, 20, 0), until=turn + fade)


def _both(
    story: Episode, factors: Sequence[Floats], exact: Sequence[Floats], stage: Stage, box: Rect
) -> None:
    spots = stage.canvas.grid(box, WINDOW, 2, gap=10)
    for t in range(WINDOW):
        stage.room(spots[t], story, f"q{words.low(t + 1)}", factors[t], legend=False, tone="orange")
        title = words.belief(t + 1, WINDOW)
        stage.room(spots[WINDOW + t], story, title, exact[t], legend=False, tone="green")


def _last(story: Episode, factor: Floats, exact: Floats, stage: Stage, box: Rect) -> None:
    panels = (
        (f"Mean-field q{words.low(WINDOW)}", factor),
        (f"Exact {words.belief(WINDOW, WINDOW)}", exact),
    )
    for camera in stage.pair(box, story, panels):
        stage.bot(camera, story.cells, WINDOW - 1)
