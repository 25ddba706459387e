"""Why not always exact? A pack, whose joint state only particles can follow."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from math import comb
from typing import NamedTuple

import numpy as np
from pygame import Rect

import filters
from filters.arrays import Floats, Ints
from filters.diagnostics import total_variation
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, dots, tables
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story.setup import Setup
from game.measure.methods import Contender
from game.measure.pack import PackWalk, Prediction, predictions, score
from game.ui.board.camera import Camera
from game.ui.charts import Axis, Chart, Series, Tone, hundredths, ink
from game.ui.figures import duration, memory, percent
from game.world.architect import build_room
from game.world.episode import Episode

SIDE, BEATS, FEW, MANY = 12, 10, 3, 6
SHOWN, SEEDS = 76, (0, 1, 2)
"""The walk that is shown was picked for a plain failure. Those in the chart were not."""
GOAL = 0.04
LADDERS = {
    "particle": (100, 400, 1600, 6400, 25_600),
    "bootstrap": (400, 1600, 6400, 25_600, 64_000),
}
TONES: dict[str, Tone] = diagrams.TONES | {"separate": "pink"}
PACKS_SHOWN: tuple[Tone, ...] = ("orange", "blue", "pink", "green")
EXACT = Contender("exact")


class Cost(NamedTuple):
    bots: int
    joint_states: int
    seconds: float


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    walk, costs = _walk(FEW, SHOWN, setup.noise), _costs()
    exact = _said(FEW, SHOWN, setup.noise, EXACT)
    yield Step("flock", partial(_heard, walk, exact, "exact"), {"bots": FEW}, seconds=8)

    few, many = costs[FEW - 1], costs[-1]
    crowd = _walk(MANY, SHOWN, setup.noise)
    found = {"bots": FEW, "more": MANY, "cells": SIDE**2, "time": duration(few.seconds)}
    found |= {"states": words.about(few.joint_states)}
    yield Step("grow", partial(_growth, crowd, costs, range(1, FEW + 1)), found, seconds=3)
    yield Step("ask", partial(_growth, crowd, costs, range(FEW, FEW + 1)), found)
    found = {"more": MANY, "states": words.about(many.joint_states)}
    found |= {"time": _long(many.seconds, words), "memory": memory(8 * many.joint_states)}
    yield Step("answer", partial(_growth, crowd, costs, range(FEW + 1, MANY + 1)), found, seconds=3)

    separate = _said(FEW, SHOWN, setup.noise, Contender("separate"))
    error = percent(total_variation(separate[-1].glow, exact[-1].glow))
    picture = partial(_versus, walk, exact, separate, "separate")
    yield Step("separate", picture, {"error": error, "beats": BEATS}, seconds=7)
    error = percent(total_variation(separate[-1].others, exact[-1].others))
    yield Step("others", partial(_others, walk, exact[-1], separate[-1]), {"error": error})

    n = setup.n(2000)
    sampled = _said(FEW, SHOWN, setup.noise, Contender("particle", n))
    f = filters.create("particle", walk.pack, n, SHOWN)
    for readings in walk.readings:
        f.update(readings)
        f.predict()
    cloud = f.particles()
    assert cloud is not None
    shown = cloud.states[np.arange(len(PACKS_SHOWN)) * n // len(PACKS_SHOWN)]
    yield Step("whole", partial(_whole, walk, shown, f.belief()), {"n": n, "bots": FEW}, seconds=3)
    error = percent(total_variation(sampled[-1].glow, exact[-1].glow))
    picture = partial(_versus, walk, exact, sampled, "particle")
    yield Step("particles", picture, {"n": n, "error": error}, seconds=7)
    yield _equal_accuracy(setup.noise, words)

    followed = _said(MANY, SHOWN, setup.noise, Contender("particle"))
    found = {"more": MANY, "states": words.about(many.joint_states)}
    found |= {"n": words.about(followed[-1].live), "time": duration(followed[-1].seconds)}
    yield Step("many", partial(_heard, crowd, followed, "particle"), found, seconds=8)


@lru_cache(maxsize=32)
def _walk(bots: int, seed: int, noise: float) -> PackWalk:
    return PackWalk.of(build_room(SIDE, seed=seed), bots, BEATS, seed, noise)


@lru_cache(maxsize=128)
def _said(bots: int, seed: int, noise: float, method: Contender) -> list[Prediction]:
    return list(predictions(_walk(bots, seed, noise), method, seed))


def _seconds(said: Sequence[Prediction]) -> float:
    return float(np.median([each.seconds for each in said]))


@cache
def _costs() -> list[Cost]:
    """Measured for a few bots. For more, scaled by the terms that the exact filter must add up."""
    floor = _walk(FEW, SHOWN, 1.0).pack.hmm.start_count
    seconds = [_seconds(_said(bots, SHOWN, 1.0, EXACT)) for bots in range(1, FEW + 1)]
    terms = [comb(floor + bots - 1, bots) * 5**bots for bots in range(FEW, MANY + 1)]
    seconds += [seconds[-1] * more / terms[0] for more in terms[1:]]
    return [Cost(bots, SIDE ** (2 * bots), took) for bots, took in enumerate(seconds, 1)]


def _long(seconds: float, words: Words) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return words(unit, count=words.about(seconds / size))
    return duration(seconds)


def _equal_accuracy(noise: float, words: Words) -> Step:
    def measured(method: Contender) -> tuple[float, float]:
        runs = [[_said(FEW, seed, noise, who) for who in (method, EXACT)] for seed in SEEDS]
        scores = (score(_walk(FEW, s, noise), *run) for s, run in zip(SEEDS, runs, strict=True))
        steps = [each for mine, _ in runs for each in mine]
        return _seconds(steps), float(np.mean([each["tv_error"] for each in scores]))

    lines = {name: [measured(Contender(name, n)) for n in ns] for name, ns in LADDERS.items()}
    lines |= {name: [measured(Contender(name))] for name in ("separate", "exact")}
    curves = {name: np.transpose(points) for name, points in lines.items()}
    goal = max(GOAL, *(curves[name][1].min() for name in LADDERS))
    found: dict[str, object] = {"goal": percent(goal), "walks": len(SEEDS), "bots": FEW}
    for name in LADDERS:  # Between two counts, the logs of time and error lie near a line.
        seconds, errors = np.log(curves[name])
        needed = np.interp(-np.log(goal), -np.minimum.accumulate(errors), seconds)
        found[name] = duration(np.exp(needed))
    found |= {"exact": duration(curves["exact"][0, 0]), "stuck": percent(curves["separate"][1, 0])}
    every = np.hstack(list(curves.values()))
    across = Axis.over(words("time"), every[0], log=True, write=duration)
    series = [Series(words(name), c[0], c[1], TONES[name], "dots") for name, c in curves.items()]
    series.insert(0, Series("", [across.ticks[0], across.ticks[-1]], [goal] * 2, "grey", "dashed"))
    chart = Chart(across, Axis.over(words("error"), every[1], write=hundredths), series)
    return Step("equal", lambda stage, box: chart.draw(stage.canvas, box), found)


def _room(
    stage: Stage,
    box: Rect,
    walk: PackWalk,
    beat: int,
    title: str,
    glow: Floats | None = None,
    tone: Tone = "plain",
    peak: float | None = None,
) -> Camera:
    """With the hunter where it stands to hear that beat."""
    story = Episode(walk.model, walk.ears[beat], [], [])
    return stage.room(box, story, title, glow, tone=tone, peak=peak, legend=glow is not None)


def _bots(stage: Stage, camera: Camera, walk: PackWalk, beat: int, glide: float = 1.0) -> None:
    for trail in np.transpose(walk.cells):
        stage.bot(camera, trail.tolist(), beat, glide)


def _heard(walk: PackWalk, said: Sequence[Prediction], name: str, stage: Stage, box: Rect) -> None:
    """The truth with its readings under it, and the glow that the earlier readings led to."""
    canvas, words, (turn, glide) = stage.canvas, stage.words, stage.tick(BEATS - 1)
    left, right = stage.halves(box)
    strip = canvas.cut(left, "bottom", 43)
    camera = _room(stage, left, walk, turn + 1, words("beat", beat=turn + 2))
    _bots(stage, camera, walk, turn + 1, glide)
    strip = strip.inflate(-max(0, strip.w - camera.box.w), 0)
    icons = canvas.cut(strip, "right", 36 * walk.pack.count)
    stage.say(words("you_hear"), strip, "grey", align="left")
    for spot, signals in zip(
        canvas.grid(icons, walk.pack.count), walk.heard[turn + 1], strict=True
    ):
        diagrams.band_icon(canvas, signals.band or 0, spot.center, canvas.px(32))
    _room(stage, right, walk, turn + 1, words(name), said[turn].glow, TONES[name])


def _growth(walk: PackWalk, costs: Sequence[Cost], added: range, stage: Stage, box: Rect) -> None:
    words, count = stage.words, added[stage.tick(len(added))[0]]
    left, right = stage.split(box, Episode(walk.model, 0, [], []))
    camera = _room(stage, left, walk, BEATS, words("bots", count=count))
    for cell in walk.cells[-1][:count].tolist():
        stage.bot(camera, [cell], 0)
    rows = [words.each("costs")]
    for bots, joint_states, seconds in costs:
        time = _long(seconds, words)
        known = [words.about(joint_states) if bots > 2 else f"{joint_states:,}"]
        known += [memory(8 * joint_states), time if bots <= FEW else words("scaled", time=time)]
        rows.append([str(bots), *(known if bots <= count else ["?"] * 3)])
    tables.table(stage, right, rows, lit=[(count, 1), (count, 3)])


def _versus(
    walk: PackWalk,
    exact: Sequence[Prediction],
    rival: Sequence[Prediction],
    name: str,
    stage: Stage,
    box: Rect,
) -> None:
    turn, glide = stage.tick(BEATS)
    glows = exact[turn].glow, rival[turn].glow
    titles = stage.words("exact"), _with_error(stage.words, name, *glows)
    for spot, title, glow, who in zip(
        stage.halves(box), titles, glows, ("exact", name), strict=True
    ):
        camera = _room(stage, spot, walk, turn + 1, title, glow, TONES[who], np.max(glows))
        _bots(stage, camera, walk, turn + 1, glide)


def _with_error(words: Words, name: str, right: Floats, said: Floats) -> str:
    return words("with_error", method=words(name), error=percent(total_variation(right, said)))


def _others(
    walk: PackWalk, exact: Prediction, separate: Prediction, stage: Stage, box: Rect
) -> None:
    glows = exact.others, separate.others
    titles = stage.words("exact"), _with_error(stage.words, "separate", *glows)
    panels = zip(stage.halves(box), titles, glows, ("exact", "separate"), strict=True)
    for spot, title, glow, who in panels:
        camera = _room(stage, spot, walk, BEATS, title, glow, TONES[who], np.max(glows))
        centre = camera.centre(int(walk.cells[-1][0]))
        stage.canvas.circle(centre, 1.5 * camera.cell, stage.theme.text, stage.canvas.px(3))


def _whole(walk: PackWalk, packs: Ints, glow: Floats, stage: Stage, box: Rect) -> None:
    canvas, (left, right) = stage.canvas, stage.halves(box)
    shown = stage.tick(len(packs))[0] + 1
    canvas.cut(left, "bottom", 43)
    camera = _room(stage, left, walk, BEATS, stage.words("particles", n=shown))
    places = dots.places(SIDE, packs.ravel()).reshape(*packs.shape, 2)
    for members, tone in zip(places[: shown * stage.switches.belief], PACKS_SHOWN, strict=False):
        points = [camera.point(*place) for place in members]
        canvas.lines([*points, points[0]], ink(stage.theme, tone), canvas.px(2.5))
        for point in points:
            canvas.circle(point, canvas.px(8), ink(stage.theme, tone))
    _room(stage, right, walk, BEATS, stage.words("all_of_them"), glow, "orange")
