"""The textbook particle filter, a phase at a time: move, hear, weigh, resample."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from pygame import Rect, Vector2

from filters import Particles
from filters.arrays import Floats, Ints
from filters.methods.bootstrap import Bootstrap
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes import prediction
from game.lecture.scenes.by_hand import particle as by_hand
from game.lecture.story.setup import BEATS, Setup
from game.lecture.story.toy import small_room
from game.lecture.story.walk import Moment, bands_heard, follow, tell
from game.ui.figures import percent
from game.ui.theme import Size, mix
from game.world.episode import Episode

SEED = 14
MOVE, HEAR, WEIGH, RESAMPLE = range(4)
STEPS = (("draw", "hear", "weigh", "resample"), ("move", "hear_2", "weigh_2", "resample_2"))
IN_A_ROW = 40
"""The rows beside the room follow at most this many particles."""


@dataclass(frozen=True, eq=False)
class Beat:
    t: int
    before: Floats
    """Where each dot was left by the beat before."""
    weighed: Particles
    bands: Ints
    ancestors: Ints


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    room = small_room([words.band(band) for band in range(3)])
    yield from by_hand.steps(room if setup.particles_on == "room" else setup.toy)
    story, n = tell(setup), setup.n(20)
    for beat, step_names in zip(take_beats(story, n), STEPS, strict=True):
        band, kept = bands_heard(story)[beat.t], len(set(beat.ancestors))
        figures: dict[str, object] = {
            "n": n,
            "band": words.band(band),
            "fits": (beat.bands == band).sum(),
            "ess": f"{beat.weighed.ess:,.1f}",
            "kept": kept,
            "dropped": n - kept,
        }
        for phase, name in enumerate(step_names):
            seconds = 0 if name == "draw" else 2.2 if phase == RESAMPLE else 1.2
            heard = beat.t + (phase != MOVE)
            yield Step(name, partial(_phase, story, beat, phase), figures, seconds, heard)
    n = setup.n(200)
    moments, exact = follow("bootstrap", story, n), follow("exact", story)
    error, blind = (m[-1].error(exact[-1]) for m in (moments, follow("weighting", story, n)))
    figures = {"n": n, "error": percent(error), "unresampled": percent(blind)}
    yield Step("run", partial(_run, story, moments, exact), figures, seconds=13, heard=BEATS)
    yield prediction.step("bootstrap", story, BEATS - 1, moments[-1].moved)


def take_beats(story: Episode, n: int, seed: int = SEED) -> Iterator[Beat]:
    tracker, cols = Bootstrap(story.hmm, n, seed), story.model.room.cols
    for t in range(2):
        before = dots.places(cols, tracker.particles().states)
        if t:
            tracker.predict()
        tracker.weigh(story.evidence[t])
        weighed = tracker.particles()
        tracker.resample()
        ancestors = tracker.particles().ancestors
        assert ancestors is not None  # No reading is impossible, so the filter is never lost.
        yield Beat(t, before, weighed, story.model.bands_at(story.ear, weighed.states), ancestors)


def _phase(story: Episode, beat: Beat, phase: int, stage: Stage, box: Rect) -> None:
    left, right = stage.split(box, story)
    n, t, glide = len(beat.bands), beat.t, stage.part()
    word = stage.words.band(bands_heard(story)[t])
    if phase in (HEAR, WEIGH):
        chances = story.hmm.likelihood(story.evidence[t]) * story.model.start.ravel()
        title = f"P({word} | {stage.words.state(t + 1)})"
        dim = 3.0  # A scale this high keeps the light from drowning the dots.
        camera = stage.room(left, story, title, chances, peak=dim, legend=False, is_belief=False)
    else:
        camera = stage.room(left, story, stage.words("beat", beat=t + 1), legend=False)
    stage.bot(camera, story.cells, t, glide if phase == MOVE else 1)
    here, even = dots.places(camera.shape[1], beat.weighed.states), np.full(n, 1 / n)
    weights = even + (beat.weighed.weights - even) * (glide if phase == WEIGH else phase > WEIGH)
    if phase == RESAMPLE:
        start, end = (
            here[beat.ancestors],
            dots.places(camera.shape[1], beat.weighed.states[beat.ancestors]),
        )
        if stage.switches.belief and n <= 2 * IN_A_ROW:
            for place in np.delete(here, beat.ancestors, axis=0):
                diagrams.cross(stage.canvas, camera.point(*place), stage.canvas.px(6))
        shrinking = weights[beat.ancestors] + (even - weights[beat.ancestors]) * glide
        dots.draw(stage, camera, end, shrinking, start=start, glide=glide)
    elif phase == MOVE:
        if t and stage.switches.belief and n <= 2 * IN_A_ROW:
            for origin, place in zip(
                beat.before, beat.before + (here - beat.before) * glide, strict=True
            ):
                trail = [camera.point(*origin), camera.point(*place)]
                stage.canvas.lines(trail, stage.theme.muted, stage.canvas.px(2.5))
        dots.draw(stage, camera, here, even, start=beat.before, glide=glide)
    else:
        dots.draw(stage, camera, here, weights)
    _rows(stage, right, story, beat, phase, weights)


def _rows(stage: Stage, box: Rect, story: Episode, beat: Beat, phase: int, weights: Floats) -> None:
    """The same particles in a line, with a row for each phase so far."""
    canvas, theme, n = stage.canvas, stage.theme, len(weights)
    count, band = min(n, IN_A_ROW), bands_heard(story)[beat.t]
    if count < n:
        stage.say(stage.words("first", count=count, n=n), canvas.cut(box, "bottom", 30), "grey")
    slots = canvas.grid(box, 1, 5, gap=6)
    rows = [*slots[:3], slots[4]]
    for index, row in enumerate(rows):
        active = index == phase
        canvas.panel(
            row, theme.raised if active else None, theme.accent if active else None, edge_width=2
        )
        name = stage.words.each("phases")[0 if (beat.t, index) == (0, MOVE) else index + 1]
        if index == HEAR <= phase:
            name += f"\n{stage.words.band(band)}"
        label = canvas.inset(canvas.cut(row, "left", 140), 12, 0)
        stage.say(name, label, "orange" if active else "grey", Size.LEAD, bold=True, align="left")
        if index > phase:
            stage.say(stage.words.each("to_come")[index - 1], row, "grey", align="left")
    pitch = (rows[0].w - canvas.px(16)) / count
    xs = rows[0].x + (np.arange(count) + 0.5) * pitch
    usual = min(pitch * 0.3, canvas.px(12))
    if phase == RESAMPLE:
        fall = stage.part(0, 0.8)
        for child, ancestor in enumerate(beat.ancestors[:count].tolist()):
            if ancestor < count:
                top = Vector2(xs[ancestor], rows[WEIGH].centery)
                x, y = top.lerp((xs[child], rows[RESAMPLE].centery), fall)
                canvas.lines(
                    [(top.x, top.y), (x, y)],
                    mix(theme.accent, theme.background, 0.3),
                    canvas.px(2.5),
                )
                canvas.circle((x, y), usual, theme.accent)
    for i in np.argsort(-weights[:count], kind="stable"):
        canvas.circle((xs[i], rows[MOVE].centery), usual, theme.accent)
        if phase >= HEAR:
            size = min(pitch, canvas.px(36)) * (1.05 if beat.bands[i] == band else 0.6)
            diagrams.band_icon(canvas, int(beat.bands[i]), (xs[i], rows[HEAR].centery), size)
        if phase >= WEIGH:
            spot = xs[i], rows[WEIGH].centery
            radius = min(usual * np.sqrt(n * weights[i]), rows[WEIGH].h * 0.45)
            if phase == RESAMPLE and i not in beat.ancestors:
                diagrams.cross(canvas, spot, usual * 0.65)
            else:
                canvas.circle(spot, radius + canvas.px(1.5), theme.panel)
                canvas.circle(spot, radius, theme.accent)


def _run(
    story: Episode, moments: Sequence[Moment], exact: Sequence[Moment], stage: Stage, box: Rect
) -> None:
    turn, glide = stage.tick(2 * BEATS)
    t, heard = divmod(turn, 2)
    diagrams.tape(stage, box, story, t + heard)
    moved, cloud = moments[t].moved, moments[t].cloud
    assert moved and cloud and cloud.ancestors is not None
    belief = exact[t - 1 + heard].belief if turn else story.hmm.start
    panels = (
        (stage.words("particles", n=len(cloud.states)), None),
        (stage.words.method("exact"), belief),
    )
    left, right = stage.pair(box, story, panels)
    if heard:
        start = dots.places(left.shape[1], moved.states)[cloud.ancestors]
        end = dots.places(left.shape[1], cloud.states)
        dots.draw(stage, left, end, cloud.weights, start=start, glide=glide)
    else:
        dots.cloud(stage, left, moved, glide)
    for camera in (left, right):
        stage.bot(camera, story.cells, t, 1 if heard else glide)
