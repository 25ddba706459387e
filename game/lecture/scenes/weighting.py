"""Importance sampling, then likelihood weighting and the collapse of its weights."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from pygame import Rect

from filters import Particles
from filters.arrays import Floats
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story import words
from game.lecture.story.setup import Setup
from game.lecture.story.walk import BEATS, Moment, bands_heard, follow, tell
from game.ui.charts import Axis, Chart, Series, Tone, hundredths
from game.ui.figures import percent
from game.world.episode import Episode

EARLY = 3


def steps(setup: Setup) -> Iterator[Step]:
    story, n = tell(setup), setup.n(200)
    moments, exact = follow("weighting", story, n), follow("exact", story)
    clouds = [moment.cloud for moment in moments if moment.cloud]
    target = exact[0].belief
    assert target is not None
    word = diagrams.band_word(bands_heard(story)[0])
    yield Step(
        f"You want samples from P, the belief after hearing {word}, but can only draw from "
        f"something easier, Q: here, {n:,} from the prior.",
        r"s^{(i)} \sim Q, \qquad i = 1, \ldots, n",
        partial(_importance, story, clouds[0], target, False),
        heard=1,
    )
    yield Step(
        "So throw nothing away: weigh each sample by P over Q, "
        "and the weighted samples stand in for P.",
        r"\mathbb{E}_P[f] \;\approx\; \sum_i\; w^{(i)} f(s^{(i)}), \qquad "
        r"w^{(i)} \propto P(s^{(i)}) \;/\; Q(s^{(i)})",
        partial(_importance, story, clouds[0], target, True),
        seconds=2,
        heard=1,
    )
    yield Step(
        "Likelihood weighting lets the samples walk blind, so P over Q is in proportion to the "
        "chance of all the readings along each one's path.",
        r"w_t^{(i)} \;\propto\; w_{t-1}^{(i)} \; P(x_t \mid s_t^{(i)})",
        partial(_walk, story, clouds, range(1, EARLY), None),
        seconds=4,
        heard=EARLY,
    )
    sizes = [n, *(cloud.ess for cloud in clouds)]
    curve = Chart(
        Axis("readings heard", range(0, BEATS + 1, 5)),
        Axis.over("Effective sample size (ESS)", [1, n], log=True),
        [Series("", range(BEATS + 1), sizes, "orange", "dots")],
    )
    yield Step(
        f"After {BEATS} readings the heaviest sample holds {percent(clouds[-1].weights.max())} of "
        f"the weight, and the effective sample size is {sizes[-1]:,.1f} of {n:,}.",
        r"\mathrm{ESS} = 1 \;/\; \sum_i\; (w^{(i)})^2",
        partial(_walk, story, clouds, range(EARLY, BEATS), curve),
        seconds=11,
        heard=BEATS,
    )
    yield Step(
        "A light sample costs as much as a heavy one, and the estimate puts "
        f"{percent(moments[-1].error(exact[-1]))} of its probability in the wrong cells.",
        words.ERROR,
        partial(_verdict, story, moments[-1], exact[-1]),
    )


def _importance(
    story: Episode, cloud: Particles, target: Floats, weighed: bool, stage: Stage, box: Rect
) -> None:
    """The samples in the room, and P, Q and the samples again, summed over each band."""
    canvas, n, hmm = stage.canvas, len(cloud.states), story.hmm
    weights = 1 / n + (cloud.weights - 1 / n) * (stage.part(0.15) if weighed else 0)
    left, right = stage.split(box, story)
    title = "The dots are " + ("weighed" if weighed else "from Q") + ", the glow is P"
    camera = stage.room(left, story, title, target, peak=min(3 * target.max(), 1))
    dots.draw(stage, camera, dots.places(camera.shape[1], cloud.states), weights)
    bands, count = story.model.bands_at(story.ear, hmm.states), len(story.model.bands) + 1
    shares = [
        np.bincount(bands, hmm.start, count),
        np.bincount(bands[cloud.states], weights, count),
    ]
    shares.append(np.bincount(bands, target, count))
    names = "Q, the prior", "weighted samples" if weighed else "samples", "P, the target"
    tones: tuple[Tone, ...] = "grey", "orange", "green"
    series = [
        Series(name, np.arange(count), share, tone, "bars")
        for name, share, tone in zip(names, shares, tones, strict=True)
    ]
    x = Axis(
        "distance from you", range(count), write=lambda band: diagrams.band_word(int(band)), pad=0.5
    )
    Chart(
        x, Axis("Probability of each band", [0, 0.25, 0.5, 0.75, 1], write=hundredths), series
    ).draw(canvas, right)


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
    camera = stage.room(left, story, "A dot's area is its weight", legend=False)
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
        Axis.over("samples, heaviest first", [0, max(n, 5)]),
        Axis.over("Share of the weight", [0, heaviest], write=hundredths),
        [
            Series("now", picks + 1, ranked[picks], "orange", "bars"),
            Series("if all were equal", [0, n], [1 / n, 1 / n], "plain", "dashed"),
        ],
    ).draw(stage.canvas, right)


def _verdict(story: Episode, estimate: Moment, exact: Moment, stage: Stage, box: Rect) -> None:
    panels = ("Likelihood weighting", estimate.belief), ("Exact", exact.belief)
    for camera in stage.pair(box, story, panels):
        stage.bot(camera, story.cells, BEATS - 1)
