"""How many particles? Error against n, cost against m, and the filter that merges its particles."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial

import numpy as np
from pygame import Rect

import filters
from filters.arrays import Floats
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.diagrams import TONES
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story import words
from game.lecture.story.setup import Setup
from game.lecture.story.walk import Moment, cells_holding, follow, tell
from game.measure.methods import Contender
from game.measure.tracking import LOST_BELOW, Scenario, track
from game.ui import figures
from game.ui.board.camera import Camera
from game.ui.charts import Axis, Chart, Series, Tone, hundredths
from game.ui.figures import percent
from game.world.episode import Episode

COUNTS = (10, 100, 1000, 10_000)
SIDES = (8, 16, 32, 64, 128, 256, 512)
DENSE_UP_TO = 64
LARGE_SIDE, LONG_BEATS = 40, 80
RUNS = 20


def steps(setup: Setup) -> Iterator[Step]:
    yield _error_step(tell(setup))
    yield _cost_step()
    scenario = Scenario(LARGE_SIDE, "wanderer", setup.noise, "unknown", LONG_BEATS)
    n = setup.n(200)
    lost = _losses(scenario, n)
    telling = [a and not b for a, b in zip(*lost.values(), strict=True)]
    seed = int(np.argmax(telling))
    episode = scenario.episode(seed)
    exact = follow("exact", episode)[:LONG_BEATS]
    widths = [cells_holding(moment.belief, 0.9) for moment in exact if moment.belief is not None]
    curve = Chart(
        Axis("readings heard", range(0, LONG_BEATS + 1, 20)),
        Axis.over("Cells that hold 90% of the belief", [1, *widths], log=True),
        [Series("", range(1, LONG_BEATS + 1), widths, "green")],
    )
    yield Step(
        f"Particles need only cover the belief: here, where the bot also flashes its floor's "
        f"colour, 90% of it ends in {figures.count(widths[-1], 'cell')} of {LARGE_SIDE**2:,}.",
        r"n \;\sim\; \text{cells that matter} \;\ll\; m^2 \;\ll\; m^4",
        partial(_found, episode, exact, curve),
        seconds=7,
    )
    yield _merging_step(tell(setup))
    runs = {name: follow(name, episode, n, seed)[:LONG_BEATS] for name in lost}
    missed = {name: sum(losses) or "none" for name, losses in lost.items()}
    floor = episode.model.start.sum()
    yield Step(
        f"With {figures.count(n, 'particle')} each, the textbook filter must start from a draw of "
        "the prior, while the merging filter starts from all of it.",
        rf"P(\text{{no particle starts on the bot}}) = (1 - 1/{floor})^{{{n}}} "
        rf"\approx {(1 - 1 / floor) ** n:.2f}",
        partial(_race, episode, exact, runs),
        seconds=9,
    )
    yield Step(
        f"In {RUNS} such rooms, with {figures.count(n, 'particle')}, the textbook filter loses the "
        f"bot in {missed['bootstrap']}, and the merging filter in {missed['particle']}.",
        rf"\text{{lost:}} \quad \hat{{P}}(\text{{true cell}}) \;<\; {LOST_BELOW} \cdot "
        r"P(\text{true cell})",
        partial(_tally, lost),
        seconds=2,
    )


def _error_step(story: Episode) -> Step:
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
        series.append(Series("slope of 1/√n", COUNTS[1:], slope, "grey", "dashed"))
    y = Axis.over(
        "Error against exact, averaged over 5 runs", [*ours, 1], log=True, write=hundredths
    )
    chart = Chart(Axis("number of particles, n", COUNTS, log=True), y, series)
    return Step(
        f"Accuracy is dear: a hundred times the particles, from {COUNTS[1]:,} to {COUNTS[3]:,}, "
        f"takes the textbook filter's error from {percent(ours[1])} to {percent(ours[3])}.",
        r"\text{error} \;\propto\; 1 / \sqrt{n} \qquad \text{for large } n",
        partial(_chart, chart),
        seconds=2,
    )


@cache
def _cost_step() -> Step:
    """Timed once, so that it reads the same whatever is changed later."""
    times: dict[str, list[float]] = {"dense": [], "exact": [], "bootstrap": []}
    for m in SIDES:
        names = [name for name in times if name != "dense" or m <= DENSE_UP_TO]
        methods = [Contender(name, 1000 if name == "bootstrap" else None) for name in names]
        scores = track(Scenario(m, "wanderer", 1.0, "unknown", 12), methods, 0)
        for name, score in zip(names, scores, strict=True):
            times[name].append(min(score.get("step_us", [np.nan])) / 1e6)
    labels = {"dense": "exact, dense", "exact": "exact, sparse", "bootstrap": "1,000 particles"}
    series = [
        Series(labels[name], SIDES[: len(ys)], ys, TONES[name], "dots")
        for name, ys in times.items()
    ]
    wins = [m for m, a, b in zip(SIDES, times["exact"], times["bootstrap"], strict=True) if a < b]
    small = f"is still the quicker at m = {wins[-1]}" if wins else "is slower even in a small room"
    everything = np.concatenate(list(times.values()))
    y = Axis.over(
        "Time for one beat, measured just now", everything, log=True, write=figures.duration
    )
    return Step(
        f"Particles cost the same in any room: exact {small}, and at m = {SIDES[-1]} it takes "
        f"{figures.duration(times['exact'][-1])} a beat against their "
        f"{figures.duration(times['bootstrap'][-1])}.",
        r"\text{dense: } O(m^4) \qquad \text{sparse: } O(m^2) \qquad \text{particles: } O(n)",
        partial(_chart, Chart(Axis("side of the room, m", SIDES, log=True), y, series)),
        seconds=2,
    )


def _merging_step(story: Episode) -> Step:
    """Two particles side by side, so that their spreads overlap."""
    room, first = story.model.room, story.cells[0]
    start = np.bincount([first, *room.neighbours(first)[-1:]], minlength=room.size)
    tracker = filters.create("particle", story.hmm.starting_at(start / start.sum()))
    before = tracker.belief()
    tracker.predict()
    return Step(
        "The merging filter keeps no copies: it spreads each particle over its successors "
        "exactly, merges those that meet, and thins the lightest.",
        r"w_{t+1}(j) = \sum_{i}\; w_t(i)\, P(j \mid i), \qquad \text{at most one particle a cell}",
        partial(_spread, story, before, tracker.belief()),
        seconds=2.5,
    )


@lru_cache(maxsize=16)
def _losses(scenario: Scenario, n: int) -> dict[str, list[bool]]:
    """For each of the two filters, whether it ends each run with the bot lost."""
    lost: dict[str, list[bool]] = {"bootstrap": [], "particle": []}
    for seed in range(RUNS):
        episode = scenario.episode(seed)
        ends = [follow(name, episode, n, seed)[LONG_BEATS - 1].belief for name in ("exact", *lost)]
        best, *odds = (0 if end is None else end[episode.cells[LONG_BEATS - 1]] for end in ends)
        for losses, chance in zip(lost.values(), odds, strict=True):
            losses.append(bool(chance < LOST_BELOW * best))
    return lost


def _chart(chart: Chart, stage: Stage, box: Rect) -> None:
    first, last = chart.x.ticks[0], chart.x.ticks[-1]
    chart.draw(
        stage.canvas, stage.canvas.inset(box, 60, 0), first * (last / first) ** stage.progress
    )


def _blobs(stage: Stage, camera: Camera, belief: Floats | None, tone: Tone) -> None:
    """A dot's area is its cell's probability, which carries further than so small a cell's glow."""
    if belief is not None:
        cells = np.flatnonzero(belief > 2e-4)
        places = np.stack(np.divmod(cells, camera.shape[1]), axis=1).astype(np.float64)
        dots.draw(stage, camera, places, belief[cells], tone=tone, n=LARGE_SIDE)


def _found(
    episode: Episode, exact: Sequence[Moment], curve: Chart, stage: Stage, box: Rect
) -> None:
    t, glide = stage.tick(LONG_BEATS)
    left, right = stage.split(box, episode)
    title = f"The exact belief, {LARGE_SIDE}×{LARGE_SIDE} cells"
    camera = stage.room(left, episode, title, exact[t].belief, legend=False)
    _blobs(stage, camera, exact[t].belief, "green")
    stage.ring(camera, episode.cells[t])
    curve.draw(stage.canvas, right, until=t + glide)


def _spread(story: Episode, before: Floats, after: Floats, stage: Stage, box: Rect) -> None:
    canvas, cols, grown = stage.canvas, story.model.room.cols, stage.part(0.15, 0.9)
    sources = np.flatnonzero(before).tolist()
    panels = (figures.count(len(sources), "particle"), before), ("Spread and merged", after)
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


def _race(
    episode: Episode,
    exact: Sequence[Moment],
    runs: dict[str, list[Moment]],
    stage: Stage,
    box: Rect,
) -> None:
    canvas, (t, _) = stage.canvas, stage.tick(LONG_BEATS)
    panels = {"exact": exact, **runs}
    for spot, (name, run) in zip(canvas.grid(box, 3, gap=24), panels.items(), strict=True):
        belief = run[t].belief
        camera = stage.room(
            spot, episode, words.method(name), belief, tone=TONES[name], legend=False
        )
        _blobs(stage, camera, belief, TONES[name])
        stage.ring(camera, episode.cells[t])
        if belief is None:
            stage.notice(camera, run[t].trouble)
        elif stage.switches.truth and stage.switches.belief:
            line = Rect(spot.x, camera.box.bottom + canvas.px(6), spot.w, canvas.px(32))
            stage.say(f"{percent(belief[episode.cells[t]])} on the bot", line, TONES[name], 24)


def _tally(lost: dict[str, list[bool]], stage: Stage, box: Rect) -> None:
    canvas, theme, shown = stage.canvas, stage.theme, stage.tick(RUNS)[0] + 1
    for spot, (name, losses) in zip(
        canvas.grid(canvas.inset(box, 20, 8), 2, gap=70), lost.items(), strict=True
    ):
        title = f"{words.method(name)}: {sum(losses[:shown])} lost"
        stage.say(title, canvas.cut(spot, "top", 44, gap=10), TONES[name], 28, bold=True)
        for tile, missed in zip(
            canvas.grid(spot, 5, RUNS // 5, gap=10), losses[:shown], strict=False
        ):
            canvas.panel(tile, theme.bad if missed else theme.raised)
            colour = theme.background if missed else theme.good
            canvas.text("✗" if missed else "✓", tile, 44, colour, bold=True, align="centre")
