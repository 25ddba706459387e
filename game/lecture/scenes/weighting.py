"""Importance sampling, then likelihood weighting and the collapse of its weights."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from pygame import Rect

from filters import Particles
from filters.arrays import Floats
from filters.methods.weighting import Weighting
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes import prediction
from game.lecture.scenes.by_hand import net
from game.lecture.story.setup import BEATS, Setup
from game.lecture.story.walk import SEED, bands_heard, follow, tell
from game.ui.charts import Axis, Chart, Series, Tone, hundredths
from game.ui.figures import percent
from game.world.episode import Episode

EARLY = 3


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield from net.weighting_steps()
    story, n = tell(setup), setup.n(200)
    moments, target = follow("weighting", story, n), follow("exact", story)[0].belief
    clouds = [moment.cloud for moment in moments if moment.cloud]
    assert target is not None
    figures: dict[str, object] = {"band": words.band(bands_heard(story)[0]), "n": n}
    yield Step("proposal", partial(_importance, story, clouds[0], target, False), figures, heard=1)
    yield Step("weigh", partial(_importance, story, clouds[0], target, True), seconds=2, heard=1)
    yield Step("walk", partial(_walk, story, clouds, range(1, EARLY), None), {}, 4, heard=EARLY)
    sizes = [n, *(cloud.ess for cloud in clouds)]
    curve = _curves(words, {"": sizes})
    yield Step(
        "collapse",
        partial(_walk, story, clouds, range(EARLY, BEATS), curve),
        {"beats": BEATS, "n": n, "ess": f"{sizes[-1]:,.1f}"},
        seconds=11,
        heard=BEATS,
    )
    more = {count: _sizes(story, count) for count in (10 * n, 100 * n)}
    curves = _curves(words, {f"n = {count:,}": ys for count, ys in ({n: sizes} | more).items()})
    figures = {
        "n": 100 * n,
        "ess": words.about(more[100 * n][-1]),
        "share": percent(more[100 * n][-1] / 100 / n),
    }
    yield Step("more", partial(_chart, curves), figures, seconds=3)
    yield prediction.step("weighting", story, BEATS - 1, moments[-1].moved)


def _sizes(story: Episode, n: int) -> list[float]:
    """Without keeping the clouds, which may be large."""
    sampler, sizes = Weighting(story.hmm, n, SEED), [float(n)]
    for evidence in story.evidence:
        sampler.update(evidence)
        sizes.append(sampler.particles().ess)
        sampler.predict()
    return sizes


def _curves(words: Words, sizes: Mapping[str, Sequence[float]]) -> Chart:
    tones: tuple[Tone, ...] = "orange", "blue", "green"
    return Chart(
        Axis(words("readings_heard"), range(0, BEATS + 1, 5)),
        Axis.over(words("ess"), [1, *(ys[0] for ys in sizes.values())], log=True),
        [
            Series(label, range(BEATS + 1), ys, tone, "dots")
            for (label, ys), tone in zip(sizes.items(), tones, strict=False)
        ],
    )


def _importance(
    story: Episode, cloud: Particles, target: Floats, weighed: bool, stage: Stage, box: Rect
) -> None:
    """The samples in the room, and P, Q and the samples again, summed over each band."""
    canvas, n, hmm = stage.canvas, len(cloud.states), story.hmm
    weights = 1 / n + (cloud.weights - 1 / n) * (stage.part(0.15) if weighed else 0)
    left, right = stage.split(box, story)
    title = stage.words.each("dots")[weighed]
    camera = stage.room(left, story, title, target, peak=min(3 * target.max(), 1))
    dots.draw(stage, camera, dots.places(camera.shape[1], cloud.states), weights)
    bands, count = story.model.bands_at(story.ear, hmm.states), len(story.model.bands) + 1
    shares = [
        np.bincount(bands, hmm.start, count),
        np.bincount(bands[cloud.states], weights, count),
    ]
    shares.append(np.bincount(bands, target, count))
    labels = stage.words("prior"), stage.words.each("samples")[weighed], stage.words("target")
    tones: tuple[Tone, ...] = "grey", "orange", "green"
    series = [
        Series(name, np.arange(count), share, tone, "bars")
        for name, share, tone in zip(labels, shares, tones, strict=True)
    ]
    x = Axis(
        stage.words("distance"),
        range(count),
        write=lambda band: stage.words.band(int(band)),
        pad=0.5,
    )
    Chart(x, Axis(stage.words("by_band"), [0, 0.25, 0.5, 0.75, 1], write=hundredths), series).draw(
        canvas, right
    )


def _walk(
    story: Episode,
    clouds: Sequence[Particles],
    beats: range,
    curve: Chart | None,
    stage: Stage,
    box: Rect,
) -> None:
    """Beside the room goes the curve, or else the heaviest weights."""
    turn, glide = stage.tick(len(beats))
    t = beats[turn]
    before, after = clouds[t - 1], clouds[t]
    weights = before.weights + (after.weights - before.weights) * glide
    left, right = stage.split(box, story)
    camera = stage.room(left, story, stage.words("area"), legend=False)
    start, end = (dots.places(camera.shape[1], cloud.states) for cloud in (before, after))
    dots.draw(stage, camera, end, weights, start=start, glide=glide)
    stage.bot(camera, story.cells, t, glide)
    diagrams.tape(stage, right, story, t + 1)
    if curve:
        curve.draw(stage.canvas, right, until=t + glide)
        return
    n, ranked = len(weights), np.sort(weights)[::-1]
    picks = np.unique(np.linspace(0, n - 1, min(n, 200)).astype(int))
    heaviest = max(cloud.weights.max() for cloud in clouds[:EARLY])
    Chart(
        Axis.over(stage.words("ranked"), [0, max(n, 5)]),
        Axis.over(stage.words("share"), [0, heaviest], write=hundredths),
        [
            Series("", picks + 1, ranked[picks], "orange", "bars"),
            Series(stage.words("if_equal"), [0, n], [1 / n, 1 / n], "plain", "dashed"),
        ],
    ).draw(stage.canvas, right)


def _chart(chart: Chart, stage: Stage, box: Rect) -> None:
    chart.draw(stage.canvas, stage.canvas.inset(box, 60, 0), until=stage.progress * BEATS)
