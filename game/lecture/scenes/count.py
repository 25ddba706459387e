"""How many particles? Error against n, cost against m, and the filter that merges its particles."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial

import numpy as np
from pygame import Rect

import filters
from filters.arrays import Floats
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.diagrams import TONES
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story.setup import Setup
from game.lecture.story.walk import Moment, cells_holding, follow, tell
from game.measure.methods import Contender
from game.measure.tracking import LOST_BELOW, Scenario, track
from game.ui import figures
from game.ui.charts import Axis, Chart, Series, Tone, hundredths
from game.ui.figures import percent
from game.world.episode import Episode

COUNTS = (10, 100, 1000, 10_000)
SIDES = (8, 16, 32, 64, 128, 256, 512)
DENSE_UP_TO = 64
LARGE_SIDE, LONG_BEATS = 40, 80
RUNS = 20
TIMED = 1000


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield _error_step(tell(setup), words)
    yield _cost_step(words)
    scenario = Scenario(LARGE_SIDE, "wanderer", setup.noise, "unknown", LONG_BEATS)
    n = setup.n(200)
    lost = _losses(scenario, n)
    seed = int(np.argmax(np.greater(lost["bootstrap"], lost["particle"])))
    episode, beats = scenario.episode(seed), range(1, LONG_BEATS + 1)
    exact = follow("exact", episode)[:LONG_BEATS]
    widths = [cells_holding(moment.belief, 0.9) for moment in exact if moment.belief is not None]
    x = Axis(words("readings_heard"), range(0, LONG_BEATS + 1, 20))
    y = Axis.over(words("width"), [1, *widths], log=True)
    late = widths[LONG_BEATS // 2 :]
    yield Step(
        "width",
        partial(_found, episode, exact, Chart(x, y, [Series("", beats, widths, "green")])),
        {"beats": len(late), "fewest": min(late), "most": max(late), "cells": LARGE_SIDE**2},
        seconds=7,
    )
    runs = {name: follow(name, episode, n, seed)[:LONG_BEATS] for name in ("bootstrap", "particle")}
    found = {"n": n, "runs": RUNS} | {name: sum(losses) for name, losses in lost.items()}
    race = partial(_race, episode, {"exact": exact, "bootstrap": runs["bootstrap"]})
    yield Step("ask", race, found, seconds=9)
    lines = _lineages(runs["bootstrap"], n)
    y = Axis.over(words("lineages"), [1, n], log=True)
    chart = Chart(x, y, [Series("", range(len(lines)), lines, "blue")])
    picture = partial(_impoverished, lost, chart)
    yield Step("impoverishment", picture, found | {"lineages": lines[-1]}, seconds=4)
    yield _merging_step(tell(setup))
    yield Step("race", partial(_race, episode, {"exact": exact, **runs}), found, seconds=9)
    yield Step("tally", partial(_tally, lost), found, seconds=2)


def _lineages(run: Sequence[Moment], n: int) -> list[int]:
    """How many of the first particles still have descendants, beat by beat."""
    origins, counts = np.arange(n), [n]
    for moment in run:
        if moment.cloud and moment.cloud.ancestors is not None:
            origins = origins[moment.cloud.ancestors]
            counts.append(len(np.unique(origins)))
    return counts


def _error_step(story: Episode, words: Words) -> Step:
    exact = follow("exact", story)

    def error(name: str, n: int) -> float:
        runs = (follow(name, story, n, seed) for seed in range(5))
        return float(np.mean([[*map(Moment.error, run, exact)] for run in runs]))

    errors = {name: [error(name, n) for n in COUNTS] for name in ("weighting", "bootstrap")}
    ours = errors["bootstrap"]
    series = [
        Series(words.method(name), COUNTS, ys, TONES[name], "dots") for name, ys in errors.items()
    ]
    slope = [0.5 * ours[-1] * (COUNTS[-1] / n) ** 0.5 for n in COUNTS[1:]]
    if slope[0] <= 1:
        series.append(Series(words("slope"), COUNTS[1:], slope, "grey", "dashed"))
    y = Axis.over(words("mean_error"), [*ours, 1], log=True, write=hundredths)
    chart = Chart(Axis(words("how_many"), COUNTS, log=True), y, series)
    found = {"few": COUNTS[1], "many": COUNTS[3], "from": percent(ours[1]), "to": percent(ours[3])}
    return Step("accuracy", partial(_charts, [chart]), found, seconds=2)


@cache
def _costs() -> tuple[dict[str, list[float]], list[float]]:
    """Each method's seconds, and the particles' error. Timed once, so that it reads the same."""
    times: dict[str, list[float]] = {"dense": [], "exact": [], "bootstrap": []}
    errors = []
    for m in SIDES:
        timed = [name for name in times if name != "dense" or m <= DENSE_UP_TO]
        methods = [Contender(name, TIMED if name == "bootstrap" else None) for name in timed]
        scores = track(Scenario(m, "wanderer", 1.0, "unknown", 12), methods, 0)
        for name, score in zip(timed, scores, strict=True):
            times[name].append(float(np.min(score.get("step_us", np.nan))) / 1e6)
        errors.append(scores[-1]["tv_error"])
    return times, errors


def _cost_step(words: Words) -> Step:
    (times, errors), x = _costs(), Axis(words("side"), SIDES, log=True)
    labels = words("dense"), words("sparse"), words("particles", n=TIMED)
    series = [
        Series(label, SIDES[: len(ys)], ys, TONES[name], "dots")
        for label, (name, ys) in zip(labels, times.items(), strict=True)
    ]
    y = Axis.over(
        words("time"), np.concatenate([*times.values()]), log=True, write=figures.duration
    )
    wrong = Axis(words("error"), [0, 0.25, 0.5, 0.75, 1], write=hundredths)
    charts = (
        Chart(x, y, series),
        Chart(x, wrong, [Series(labels[2], SIDES, errors, "blue", "dots")]),
    )
    found = {
        "side": SIDES[-1],
        "n": TIMED,
        "exact": figures.duration(times["exact"][-1]),
        "particles": figures.duration(times["bootstrap"][-1]),
        "error": percent(errors[-1]),
    }
    return Step("cost", partial(_charts, charts), found, seconds=2)


def _merging_step(story: Episode) -> Step:
    """Two particles side by side, so that their spreads overlap."""
    room, first = story.model.room, story.cells[0]
    start = np.bincount([first, *room.neighbours(first)[-1:]], minlength=room.size)
    tracker = filters.create("particle", story.hmm.starting_at(start / start.sum()))
    before = tracker.belief()
    tracker.predict()
    return Step("merging", partial(_spread, story, before, tracker.belief()), seconds=2.5)


@lru_cache(maxsize=16)
def _losses(scenario: Scenario, n: int) -> dict[str, list[bool]]:
    """Whether each filter ends each run with the bot lost.

    `head_start` is the textbook filter again, drawn from the exact belief after the first reading.
    """
    lost: dict[str, list[bool]] = {"bootstrap": [], "particle": [], "head_start": []}
    for seed in range(RUNS):
        episode = scenario.episode(seed)
        hmm, xs, cell = episode.hmm, episode.evidence[:LONG_BEATS], episode.cells[LONG_BEATS - 1]
        exact = filters.run("exact", hmm, xs).filtered
        runs = {
            "bootstrap": filters.run("bootstrap", hmm, xs, n, seed),
            "particle": filters.run("particle", hmm, xs, n, seed),
            "head_start": filters.run(
                "bootstrap", hmm.starting_at(exact[0]), [None, *xs[1:]], n, seed
            ),
        }
        for name, run in runs.items():
            lost[name].append(bool(run.filtered[-1][cell] < LOST_BELOW * exact[-1][cell]))
    return lost


def _charts(charts: Sequence[Chart], stage: Stage, box: Rect) -> None:
    box = stage.canvas.inset(box, 60 * (len(charts) == 1), 0)
    for chart, spot in zip(charts, stage.canvas.grid(box, len(charts), gap=36), strict=True):
        first, last = chart.x.ticks[0], chart.x.ticks[-1]
        chart.draw(stage.canvas, spot, first * (last / first) ** stage.progress)


def _found(
    episode: Episode, exact: Sequence[Moment], curve: Chart, stage: Stage, box: Rect
) -> None:
    t, glide = stage.tick(LONG_BEATS)
    left, right = stage.split(box, episode)
    title = stage.words("large_room", side=LARGE_SIDE)
    camera = stage.room(left, episode, title, exact[t].belief, legend=False)
    dots.blobs(stage, camera, exact[t].belief, "green")
    stage.ring(camera, episode.cells[t])
    curve.draw(stage.canvas, right, until=t + glide)


def _spread(story: Episode, before: Floats, after: Floats, stage: Stage, box: Rect) -> None:
    canvas, cols, grown = stage.canvas, story.model.room.cols, stage.part(0.15, 0.9)
    sources = np.flatnonzero(before).tolist()
    panels = (stage.words("particles", n=len(sources)), before), (stage.words("merged"), after)
    for spot, (title, weights) in zip(stage.halves(box), panels, strict=True):
        camera = stage.room(spot, story, title, legend=False, zoom=(int(sources[0]), 5))
        with canvas.clipped(camera.box):
            for source in sources:
                targets, chances = story.hmm.moves.successors(int(source))
                if weights is before:
                    for target in targets[targets != source]:
                        ends = camera.centre(source), camera.centre(target)
                        diagrams.arrow(canvas, *ends, stage.theme.muted, camera.cell * 0.2, 4)
                elif grown < 1:
                    for target, chance in zip(targets, chances, strict=True):
                        path = np.array([divmod(int(cell), cols) for cell in (source, target)])
                        place = camera.point(*(path[0] + (path[1] - path[0]) * grown))
                        canvas.circle(
                            place,
                            camera.cell * 0.5 * (chance * before[source]) ** 0.5,
                            stage.theme.accent,
                        )
            for cell in np.flatnonzero(weights).tolist() if weights is before or grown == 1 else ():
                x, y = camera.centre(cell)
                canvas.circle((x, y), camera.cell * 0.5 * weights[cell] ** 0.5, stage.theme.accent)
                if weights is before:
                    stage.say_at(percent(weights[cell]), (x, y), stage.theme.background, bold=True)
                else:
                    stage.say_at(
                        percent(weights[cell]), (x, y + camera.cell * 0.4), stage.theme.text
                    )


def _race(episode: Episode, runs: Mapping[str, Sequence[Moment]], stage: Stage, box: Rect) -> None:
    canvas, (t, _) = stage.canvas, stage.tick(LONG_BEATS)
    canvas.cut(box, "bottom", 36)
    for spot, (name, run) in zip(canvas.grid(box, len(runs), gap=24), runs.items(), strict=True):
        belief, title = run[t].belief, stage.words.method(name)
        camera = stage.room(spot, episode, title, belief, tone=TONES[name], legend=False)
        dots.blobs(stage, camera, belief, TONES[name])
        stage.ring(camera, episode.cells[t])
        if belief is None:
            stage.notice(camera, run[t].trouble)
        elif stage.switches.truth and stage.switches.belief:
            line = Rect(spot.x, camera.box.bottom + canvas.px(6), spot.w, canvas.px(32))
            text = stage.words("share_on_the_bot", share=percent(belief[episode.cells[t]]))
            stage.say(text, line, TONES[name], 24)


def _impoverished(lost: Mapping[str, list[bool]], chart: Chart, stage: Stage, box: Rect) -> None:
    left, right = stage.canvas.grid(box, 2, gap=20)
    starts = zip(stage.words.each("starts"), ("bootstrap", "head_start"), strict=True)
    for spot, (title, name) in zip(stage.canvas.grid(left, 1, 2, gap=20), starts, strict=True):
        _tiles(stage, stage.canvas.inset(spot, 12, 24), title, "blue", lost[name], columns=10)
    chart.draw(stage.canvas, right, until=stage.progress * LONG_BEATS)


def _tally(lost: Mapping[str, list[bool]], stage: Stage, box: Rect) -> None:
    spots = stage.canvas.grid(stage.canvas.inset(box, 20, 8), 2, gap=70)
    for spot, name in zip(spots, ("bootstrap", "particle"), strict=True):
        _tiles(stage, spot, stage.words.method(name), TONES[name], lost[name], columns=5)


def _tiles(
    stage: Stage, box: Rect, title: str, tone: Tone, losses: Sequence[bool], columns: int
) -> None:
    canvas, theme, shown = stage.canvas, stage.theme, losses[: stage.tick(RUNS)[0] + 1]
    heading = stage.words("lost", filter=title, count=sum(shown))
    stage.say(heading, canvas.cut(box, "top", 44, gap=10), tone, 24, bold=True)
    tiles = canvas.grid(box, columns, RUNS // columns, gap=40 / columns)
    for tile, missed in zip(tiles, shown, strict=False):
        canvas.panel(tile, theme.bad if missed else theme.raised)
        colour, size = theme.background if missed else theme.good, 220 / columns + 2
        canvas.text("✗" if missed else "✓", tile, size, colour, bold=True, align="centre")
