"""Two to four methods side by side, on the same readings."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from pygame import Rect

from filters.arrays import Floats
from filters.diagnostics import effective_sample_size
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams
from game.lecture.drawing.diagrams import TONES
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story.setup import BEATS, Setup
from game.lecture.story.walk import Moment, bands_heard, follow, tell
from game.measure import students
from game.measure.methods import is_file
from game.ui import charts, figures
from game.ui.board import glow
from game.ui.charts import LINE, Axis, Chart, Series, Tone, hundredths
from game.ui.figures import percent
from game.ui.theme import Size
from game.world.episode import Episode

STOPS = (1, 2, 3, 10, BEATS)
QUICK = 0.02
"""A method with a beat quicker than this is timed three times, and the best is kept."""
PATIENCE = 10
"""Seconds that a student's file gets for the whole walk."""


@dataclass(frozen=True, eq=False)
class Entrant:
    """Each array has a figure for every beat, or NaN where the method has none."""

    name: str
    tone: Tone
    moments: list[Moment]
    errors: Floats
    ess: Floats
    seconds: Floats


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    story, n = tell(setup), setup.n(50)
    exact = follow("exact", story)
    taken = [TONES.get(name) for name in setup.methods]
    spare = [tone for tone in reversed(TONES.values()) if tone not in taken and tone != "red"]
    entrants = [
        _enter(name, TONES.get(name) or spare.pop(), story, n, exact) for name in setup.methods
    ]
    rivals = [entrant for entrant in entrants if entrant.name not in ("exact", "dense")] or entrants
    for start, stop in zip((0, *STOPS), STOPS, strict=False):
        closest, *_, furthest = sorted(2 * rivals, key=lambda entrant: entrant.errors[stop - 1])
        yield Step(
            f"reading_{stop}",
            partial(_boards, story, entrants, exact, range(start, stop)),
            {
                "methods": len(entrants),
                "n": n,
                "band": words.band(bands_heard(story)[stop - 1]),
                "closest": words.method(closest.name),
                "least": percent(closest.errors[stop - 1]),
                "furthest": words.method(furthest.name),
                "most": percent(furthest.errors[stop - 1]),
            },
            seconds=0.9 * (stop - start),
            heard=stop,
        )
    best = min(rivals, key=lambda entrant: entrant.errors.mean())
    found = {
        "beats": BEATS,
        "closest": words.method(best.name),
        "error": percent(best.errors.mean()),
    }
    yield Step("overall", partial(_summary, entrants), found, seconds=3)


def _enter(name: str, tone: Tone, story: Episode, n: int, exact: Sequence[Moment]) -> Entrant:
    with students.time_limit(Path(name), PATIENCE) if is_file(name) else nullcontext():
        moments = follow(name, story, n)
    seconds = np.array([moment.seconds for moment in moments])
    again = not moments[-1].trouble if is_file(name) else True
    for _ in range(2 if again and (seconds < QUICK).any() else 0):
        seconds = np.minimum(seconds, [moment.seconds for moment in follow(name, story, n)])
    ess = np.full(BEATS, np.nan)
    for t, moment in enumerate(moments):
        if name == "bootstrap" and moment.moved:  # Before resampling makes the weights look even.
            weights = story.hmm.likelihood(story.evidence[t], moment.moved.states)
            ess[t] = effective_sample_size(weights)
        elif moment.cloud:
            ess[t] = moment.cloud.ess
    errors = np.array([*map(Moment.error, moments, exact)]).round(9)
    return Entrant(name, tone, moments, errors, ess, seconds)


def _boards(
    story: Episode,
    entrants: Sequence[Entrant],
    exact: Sequence[Moment],
    beats: range,
    stage: Stage,
    box: Rect,
) -> None:
    """All on one colour scale, which has headroom for a method that is too sure."""
    canvas, (turn, fade) = stage.canvas, stage.tick(len(beats))
    t, room, truth = beats[turn], story.model.room, exact[beats[turn]].belief
    assert truth is not None
    peak = stage.switches.peak or min(1.5 * float(truth.max()), 1.0)
    top = canvas.cut(box, "top", 44, gap=12)
    glow.legend(canvas, canvas.cut(top, "right", 250, gap=28), peak, Size.LEAD)
    diagrams.tape(stage, top, story, t + 1)
    for column, entrant in zip(canvas.grid(box, len(entrants), gap=18), entrants, strict=True):
        tall = column.w * room.rows // room.cols + canvas.px(5 * LINE + 34)
        column = column.inflate(0, -max(0, column.h - tall))
        below = canvas.cut(column, "bottom", 3 * LINE + 14, gap=6)
        moment, before = entrant.moments[t], entrant.moments[t - 1].belief if t else story.hmm.start
        title, tone = stage.words.method(entrant.name), entrant.tone
        camera = stage.room(
            column,
            story,
            title,
            moment.belief,
            before=before,
            fade=fade,
            peak=peak,
            tone=tone,
            legend=False,
        )
        stage.bot(camera, story.cells, t, fade)
        if moment.belief is None:
            stage.notice(camera, moment.trouble)
        below = below.inflate(-max(0, below.w - max(camera.box.w, canvas.px(250))), 0)
        _figures(stage, below, entrant, t)


def _figures(stage: Stage, box: Rect, entrant: Entrant, t: int) -> None:
    canvas = stage.canvas
    canvas.panel(box)
    ess, seconds = entrant.ess[t], entrant.seconds[t]
    lines = (
        percent(entrant.errors[t]),
        "–" if np.isnan(ess) else f"{ess:,.1f}",
        "–" if np.isnan(seconds) else figures.duration(seconds),
    )
    rows = canvas.grid(canvas.inset(box, 12, 5), 1, 3)
    for row, name, figure in zip(rows, stage.words.each("scores"), lines, strict=True):
        stage.say(name, row, "grey", align="left")
        stage.say(
            figure, row, entrant.tone if row is rows[0] else "plain", bold=True, align="right"
        )
    bar = canvas.inset(rows[0], 0, 8)
    canvas.cut(
        bar, "left", canvas.text_width(stage.words.each("scores")[0], Size.LEAD) / canvas.scale + 10
    )
    canvas.cut(bar, "right", 82)
    if bar.w > 0:
        charts.meter(canvas, bar, entrant.errors[t], entrant.tone)


def _summary(entrants: Sequence[Entrant], stage: Stage, box: Rect) -> None:
    canvas, beats = stage.canvas, range(1, BEATS + 1)
    charts.legend(
        canvas,
        box,
        [Series(stage.words.method(entrant.name), [], [], entrant.tone) for entrant in entrants],
    )
    canvas.cut(box, "top", 14)
    errors, ess, seconds = (
        [getattr(e, field) for e in entrants] for field in ("errors", "ess", "seconds")
    )
    axes = (
        Axis(stage.words("error"), [0, 0.25, 0.5, 0.75, 1], write=hundredths),
        Axis.over(stage.words("ess"), [1, *np.concatenate(ess)], log=True),
        Axis.over(
            stage.words("time"), [*np.concatenate(seconds)], log=True, write=figures.duration
        ),
    )
    for spot, y, values in zip(
        canvas.grid(box, 3, gap=30), axes, (errors, ess, seconds), strict=True
    ):
        series = [Series("", beats, ys, e.tone) for ys, e in zip(values, entrants, strict=True)]
        chart = Chart(Axis(stage.words("beats"), range(0, BEATS + 1, 5)), y, series)
        chart.draw(canvas, spot, until=stage.progress * BEATS)
