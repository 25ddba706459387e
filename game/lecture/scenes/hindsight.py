"""Hindsight: smoothing, and the likeliest path."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from pygame import Rect

import filters
from filters.arrays import Floats
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import hindsight as by_hand
from game.lecture.story.setup import Setup
from game.ui.charts import Axis, Chart, Series, Tone, hundredths, ink
from game.ui.figures import percent
from game.world.architect import build_room
from game.world.episode import Episode, simulate

SIDE, BEATS, SEED = 12, 20, 0
LOOKED_BACK_TO = 1
TONES: tuple[Tone, Tone] = ("blue", "green")


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield from by_hand.steps(setup.toy)
    room = build_room(SIDE, seed=SEED, colours=4)
    story = simulate(room, BEATS, seed=SEED, noise=setup.noise)
    run, smoothed = (
        filters.run("exact", story.hmm, story.evidence),
        filters.smooth(story.hmm, story.evidence),
    )
    odds = [beliefs[range(BEATS), story.cells] for beliefs in (run.filtered, smoothed)]
    chart = Chart(
        Axis(words("beats"), range(0, BEATS + 1, 5)),
        Axis.over(words("on_the_bot"), [0, *np.ravel(odds)], write=hundredths),
        [
            Series(name, range(1, BEATS + 1), ys, tone)
            for name, ys, tone in zip(words.each("beliefs"), odds, TONES, strict=True)
        ],
    )
    yield Step(
        "smooth",
        partial(_smooth, story, (run.filtered, smoothed), chart),
        {"filtered": percent(odds[0].mean()), "smoothed": percent(odds[1].mean())},
        seconds=8,
    )
    path, log_chance = filters.viterbi(story.hmm, story.evidence)
    rarity = np.exp((run.log_evidence or 0) - log_chance)
    yield Step(
        "viterbi",
        partial(_paths, story, path.tolist()),
        {"right": (path == story.cells).sum(), "beats": BEATS, "rarity": words.about(rarity)},
        seconds=6,
    )


def _smooth(
    story: Episode, beliefs: Sequence[Floats], chart: Chart, stage: Stage, box: Rect
) -> None:
    """Backwards from the last beat, where the two agree."""
    t = BEATS - 1 - stage.tick(BEATS - LOOKED_BACK_TO)[0]
    *rooms, right = stage.canvas.grid(box, 3, gap=30)
    for spot, belief, heard, tone in zip(rooms, beliefs, (t + 1, BEATS), TONES, strict=True):
        camera = stage.room(spot, story, stage.words.belief(t + 1, heard), belief[t], tone=tone)
        stage.bot(camera, story.cells, t)
    if stage.switches.truth:
        chart.draw(stage.canvas, right.inflate(0, -max(0, right.h - right.w - stage.canvas.px(90))))


def _paths(story: Episode, best: Sequence[int], stage: Stage, box: Rect) -> None:
    t = stage.tick(BEATS)[0]
    shown = stage.switches.belief, stage.switches.truth
    panels = zip(stage.halves(box), stage.words.each("paths"), (best, story.cells), strict=True)
    for (spot, title, path), tone, visible in zip(panels, TONES, shown, strict=True):
        camera = stage.room(spot, story, title, legend=False, tone=tone)
        places = dots.places(camera.shape[1], np.array(path[: t + 1] if visible else [], int))
        points = [camera.point(*place) for place in places]
        stage.canvas.lines(points, ink(stage.theme, tone), stage.canvas.px(3))
        for point in points:
            stage.canvas.circle(point, stage.canvas.px(5), ink(stage.theme, tone))
        for beat in {0, t} if visible else ():
            diagrams.token(stage, points[beat], str(beat + 1), tone)
