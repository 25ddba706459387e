"""Rejection sampling: six samples that can be followed by eye, then a thousand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import exp

import numpy as np
from pygame import Rect, Vector2

from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes import prediction
from game.lecture.scenes.by_hand import net
from game.lecture.story.setup import BEATS, Setup
from game.lecture.story.walk import LOST, Moment, bands_heard, follow, tell
from game.ui.charts import Axis, Chart, Series, Tone
from game.ui.theme import Size, ease
from game.world.episode import Episode

FEW, FEW_BEATS, FEW_SEED = 6, 4, 1351
MANY_BEATS = 10
NONE = 0.1
"""Where zero is drawn on the logarithmic scale."""


@dataclass
class Sample:
    """Its cell and its own reading at each beat, up to the one at which it is struck out."""

    cells: list[int] = field(default_factory=list)
    bands: list[int] = field(default_factory=list)
    struck: int = BEATS


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield from net.rejection_steps()
    story = tell(setup)
    samples = walk_samples(story)
    yield Step("six", partial(_few, story, samples, 0), heard=0)
    for t, band in enumerate(bands_heard(story)[:FEW_BEATS], 1):
        before, after = (sum(sample.struck >= beat for sample in samples) for beat in (t - 1, t))
        yield Step(
            f"reading_{t}",
            partial(_few, story, samples, t),
            {"band": words.band(band), "before": before, "left": after},
            seconds=2.4,
            heard=t,
            otherwise=not before,
        )
    n = setup.n(1000)
    moments, exact = follow("rejection", story, n), follow("exact", story)
    alive = [n, *(len(m.cloud.states) if m.cloud else 0 for m in moments[:MANY_BEATS])]
    chances = [1.0, *(exp(moment.log_evidence or 0) for moment in exact)]
    last = alive.index(0) if 0 in alive else MANY_BEATS
    beats, counts = range(MANY_BEATS + 1), [count or NONE for count in alive[: last + 1]]
    expected = [n * p if n * p >= 1 else np.nan for p in chances[: MANY_BEATS + 1]]
    chart = Chart(
        Axis(words("readings_heard"), beats[::2]),
        Axis.over(words("still_alive"), [NONE, n], log=True, write=_survivors),
        [
            Series(words("this_run"), beats[: last + 1], counts, "orange", "dots"),
            Series(words("expected"), beats, expected, "grey", "dashed"),
        ],
    )
    picture = partial(_many, story, moments, chart)
    yield Step("many", partial(picture, range(2)), {"n": n, "alive": alive[2]}, 3.5, heard=2)
    yield Step(
        "ask",
        partial(picture, range(2, max(last, 3))),
        {"heard": last, "alive": alive[last], "beats": BEATS},
        seconds=1.2 * max(last - 2, 1),
        heard=max(last, 3),
    )
    needed = [100 / chance for chance in chances]
    cost = Chart(
        Axis(words("readings_heard"), range(0, BEATS + 1, 5)),
        Axis.over(words("needed"), needed, log=True, write=words.about),
        [Series("", range(BEATS + 1), needed, "red", "dots")],
    )
    figures = {"beats": BEATS, "needed": words.about(needed[-1])}
    yield Step("cost", partial(_cost, story, cost), figures, seconds=3)
    yield prediction.step("rejection", story, 2, moments[2].moved)


def walk_samples(story: Episode, seed: int = FEW_SEED) -> list[Sample]:
    """The filter decides who survives. One that does not is shown a reading that missed."""
    samples, rng = [Sample() for _ in range(FEW)], np.random.default_rng(seed)
    alive, real = samples, bands_heard(story)
    for t, moment in enumerate(follow("rejection", story, FEW, seed)[:FEW_BEATS]):
        if moment.moved is None or moment.cloud is None:
            break
        kept = [] if moment.cloud.ancestors is None else moment.cloud.ancestors.tolist()
        for index, (sample, cell) in enumerate(zip(alive, moment.moved.states, strict=True)):
            band = real[t]
            if index not in kept:
                misses = story.model.ear.confusion(True)[
                    story.model.bands_at(story.ear, [cell])[0]
                ].copy()
                misses[band] = 0
                band, sample.struck = int(rng.choice(len(misses), p=misses / misses.sum())), t
            sample.cells.append(int(cell))
            sample.bands.append(band)
        alive = [alive[index] for index in kept]
    return samples


def _survivors(tick: float) -> str:
    return f"{tick:,.0f}" if tick >= 1 else "0"


def _few(story: Episode, samples: Sequence[Sample], heard: int, stage: Stage, box: Rect) -> None:
    canvas, t = stage.canvas, max(heard - 1, 0)
    left, right = stage.split(box, story)
    moved, struck = stage.part(0, 0.35), stage.progress > 0.7
    out = [sample.struck < heard - (not struck) for sample in samples]
    camera = stage.room(left, story, stage.words("alive", count=out.count(False)), legend=False)
    stage.bot(camera, story.cells, t, moved)
    for index in sorted(range(FEW), key=lambda i: not out[i]) if stage.switches.belief else ():
        trail = [camera.centre(cell) for cell in samples[index].cells[: t + 1]]
        if len(trail) == t + 1 > 1:
            x, y = Vector2(trail[-2]).lerp(trail[-1], moved)
            trail[-1] = x, y
        canvas.lines(trail, stage.theme.muted if out[index] else stage.theme.accent, canvas.px(4))
        if out[index]:
            diagrams.cross(canvas, trail[-1], canvas.px(11), 5)
        else:
            diagrams.token(stage, trail[-1], str(index + 1), "orange")
    rows = canvas.grid(right, 1, FEW + 1, gap=6)
    canvas.panel(rows[0], stage.theme.raised)
    for row, bands, index in zip(
        rows, [bands_heard(story), *(s.bands for s in samples)], range(-1, FEW), strict=True
    ):
        dead = index >= 0 and out[index]
        if index >= 0:
            canvas.panel(row)
        name = canvas.inset(canvas.cut(row, "left", 170), 14, 0)
        tone: Tone = "plain" if index < 0 else "grey" if dead else "orange"
        ink = stage.say(
            stage.words("you_heard") if index < 0 else stage.words("sample", number=index + 1),
            name,
            tone,
            22,
            bold=not dead,
            align="left",
        )
        if dead:
            canvas.surface.fill(stage.theme.bad, (ink.x, ink.centery, ink.w, canvas.px(2.5)))
        shown = heard - (index >= 0 and stage.progress < 0.4)
        for beat, spot in enumerate(canvas.grid(row, FEW_BEATS)):
            if beat >= shown and not dead:
                canvas.circle(
                    (spot.x + spot.w / 4 + canvas.px(3), spot.centery),
                    canvas.px(5),
                    stage.theme.line,
                )
            elif beat < min(len(bands), shown):
                icon, mark = canvas.grid(canvas.inset(spot, 6, 0), 2)
                diagrams.band_icon(canvas, bands[beat], icon.center, canvas.px(38))
                if index < 0:
                    stage.say(stage.words.reading(beat + 1), mark, size=24, align="left")
                elif beat < t or struck:
                    missed = beat == samples[index].struck
                    stage.say(
                        "✗" if missed else "✓",
                        mark,
                        "red" if missed else "green",
                        Size.HEADING,
                        bold=True,
                        align="left",
                    )


def _many(
    story: Episode, moments: Sequence[Moment], chart: Chart, beats: range, stage: Stage, box: Rect
) -> None:
    """In each beat the samples move, and then those that missed turn red and shrink away."""
    turn, _ = stage.tick(len(beats))
    t, within = beats[turn], stage.progress * len(beats) - turn
    moved, kept, judged = moments[t].moved, moments[t].cloud, within > 0.4
    left, right = stage.split(box, story)
    diagrams.tape(stage, right, story, t + judged)
    chart.draw(stage.canvas, right, until=t + ease((within - 0.4) / 0.6))
    cloud = kept if judged else moved
    alive = len(cloud.states) if cloud else 0
    camera = stage.room(left, story, stage.words("alive", count=alive), legend=False)
    if moved and kept:
        cols, n = camera.shape[1], min(max(len(moved.states) // 3, 30), 300)
        end = dots.places(cols, moved.states)
        start = None if moved.parents is None else dots.places(cols, moved.parents)
        living = np.full(len(end), not judged)
        living[[] if kept.ancestors is None else kept.ancestors] = True
        if judged and within < 1:
            shrunk = np.full((~living).sum(), (1 - within) / 0.6 / n)
            dots.draw(stage, camera, end[~living], shrunk, tone="red", n=n)
        start = None if start is None else start[living]
        even = np.full(living.sum(), 1 / n)
        dots.draw(stage, camera, end[living], even, start=start, glide=ease(within / 0.4), n=n)
    stage.bot(camera, story.cells, t, ease(within / 0.4))
    if not alive:
        stage.notice(camera, LOST)


def _cost(story: Episode, chart: Chart, stage: Stage, box: Rect) -> None:
    box = stage.canvas.inset(box, 60, 0)
    diagrams.tape(stage, box, story, int(stage.progress * BEATS))
    chart.draw(stage.canvas, box, until=stage.progress * BEATS)
