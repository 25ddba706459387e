"""Particle flow: why weights fail, how particles can be moved instead, and the two experiments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np
from pygame import Rect

import filters
from filters import Particles
from filters.arrays import Floats
from filters.diagnostics import effective_sample_size
from filters.flow.continuous import least_particles
from filters.flow.langevin import langevin, twin
from game.lecture.deck.words import Words
from game.lecture.drawing import dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Picture, Step
from game.lecture.scenes.flow import plane
from game.lecture.scenes.flow.plane import Film
from game.lecture.story.setup import Setup
from game.lecture.story.walk import tell
from game.measure.flow.experiments import Trial, efficiency, mixture
from game.measure.flow.scores import AXIS, GridPosterior
from game.ui import figures
from game.ui.board.glow import Bytes
from game.ui.charts import Axis, Chart, Series, Tone, hundredths
from game.world.episode import Episode

SEED = 0
READINGS, EARLY = 100, 30
RUNS = 6
MOST = 512
"""Particles. The twin compares every pair of them at every step."""
TIME_STEPS = np.geomspace(2e-4, 6e-3, 200)
SETTLING = np.full(400, TIME_STEPS[-1])
"""The further steps that q needs to come to rest."""
COUNTS = (64, 256, 1024, 4096)
TONES: dict[str, Tone] = {
    "flow": "orange",
    "smc": "blue",
    "asmc": "pink",
    "enkf": "green",
    "apf": "red",
    "iid": "grey",
    "gibbs-swap": "green",
    "smc-fold": "blue",
}
TEXTBOOK = ("flow", "smc", "svi", "sgld", "gibbs")
IN_TEN_DIMENSIONS = ("flow", "smc", "asmc", "enkf", "apf", "iid")

Errors = dict[str, dict[int, float]]
"""Each method's, by the number of readings heard."""


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    n = min(max(setup.n(256), least_particles(mixture().model)), MOST)
    yield from _degeneracy(n, words)
    yield from _motion(n, words)
    yield from _two_modes(n, words)
    yield from _efficiency(words)
    yield _room_step(tell(setup), n)


def _heard(words: Words) -> list[str]:
    return [words("after", count=heard) for heard in range(READINGS + 1)]


def _degeneracy(n: int, words: Words) -> Iterator[Step]:
    lights, heard = _lights(), _heard(words)
    exact = Film(words("posterior"), [np.empty((0, 2))] * len(heard), captions=heard)
    yield Step("posterior", partial(plane.show, [exact], lights), seconds=5)
    weighed = replace(_film("smc", n, threshold=0.0), title=words("weighed"), captions=heard)
    assert weighed.weights is not None
    ess = [effective_sample_size(weights) for weights in weighed.weights]
    chart = Chart(
        Axis(words("readings_heard"), range(0, READINGS + 1, 25)),
        Axis.over(words("ess"), [1, n], log=True),
        [Series("", range(len(ess)), ess)],
    )
    found = {"n": n, "ess": words.about(ess[-1])}
    yield Step("weights", partial(_with_chart, weighed, chart), found, seconds=5)
    copied = _film("smc", n, jitter=0.0)
    distinct = [len(np.unique(points[:, 0])) for points in copied.points]
    counts = [words("distinct", count=count) for count in distinct]
    films = [
        replace(copied, title=words("resampled"), captions=counts),
        replace(_film("smc", n), title=words("jittered"), captions=heard),
    ]
    yield Step("jitter", partial(plane.show, films, lights), {"distinct": distinct[-1]}, seconds=5)


def _motion(n: int, words: Words) -> Iterator[Step]:
    trial, flowed = _trial(), np.array(_film("flow", n).points[: EARLY + 1])
    model, light = trial.experiment.model, _lights()[EARLY : EARLY + 1]

    def gradient(x: Floats) -> Floats:
        slope: Floats = model.sense(x[:, None], trial.readings[:EARLY])[1].sum(1) - x
        return slope

    def film(label: str, path: Floats) -> Film:
        title, caption = words.each(label)
        return Film(title, path, captions=[caption])

    def show(*films: Film) -> Picture:
        return partial(plane.show, films, light, trails=True)

    longer = langevin(gradient, flowed[0], np.r_[TIME_STEPS, SETTLING], np.random.default_rng(SEED))
    noisy = film("langevin", longer[: len(TIME_STEPS) + 1])
    yield Step("langevin", show(noisy), {"heard": EARLY}, seconds=5)
    target = trial.posteriors[EARLY]
    assert isinstance(target, GridPosterior)
    picture = partial(_density, film("langevin", longer[::4]), light, target.mass.sum(axis=0))
    yield Step("fokker_planck", picture, seconds=5)
    path = twin(gradient, flowed[0], TIME_STEPS, bandwidth=0.08)
    closed = film("twin", path)
    yield Step("twin", show(noisy, closed), seconds=5)
    # What the crowd added to each particle's velocity, played back with no density in sight.
    pushes = np.diff(path, axis=0) - TIME_STEPS[:, None, None] * np.array(
        [*map(gradient, path[:-1])]
    )
    replayed = [flowed[0]]
    for dt, push in zip(TIME_STEPS, pushes, strict=True):
        replayed.append(replayed[-1] + dt * gradient(replayed[-1]) + push)
    yield Step("open_loop", show(closed, film("open_loop", np.array(replayed))), seconds=5)
    yield Step("network", show(noisy, closed, film("learned", flowed)), seconds=5)


def _two_modes(n: int, words: Words) -> Iterator[Step]:
    def chart(errors: Errors, heading: str, *names: str) -> Chart:
        y = Axis.over(heading, [[*errors[name].values()] for name in names], log=True)
        series = [_series(words, name, [*errors[name]], [*errors[name].values()]) for name in names]
        return Chart(Axis(words("readings_heard"), range(0, READINGS + 1, 25)), y, series)

    def ends(errors: Errors, suffix: str = "") -> dict[str, object]:
        last = {name.replace("-", "_"): each[READINGS] for name, each in errors.items()}
        return {name + suffix: words.about(error) for name, error in last.items()}

    errors = _mixture_errors(n, ("flow", "smc", "iid"))
    film = replace(_film("flow", n), title=words.each("learned")[0], captions=_heard(words))
    picture = partial(_with_chart, film, chart(errors, words("mmd", runs=RUNS), *errors))
    yield Step("trained", picture, ends(errors) | {"heard": READINGS}, seconds=6)
    films = [
        replace(cloud, title=words(name), captions=[words("error_of", error=words.about(error))])
        for name, (cloud, error) in _final_clouds(n).items()
    ]
    yield Step("gallery", partial(_gallery, films), {"heard": READINGS})
    names = "flow", "gibbs-swap", "smc-fold", "iid"
    ring, anywhere = (_mixture_errors(n, names, drawn) for drawn in (False, True))
    headings = words.each("truths", runs=RUNS)
    charts = [
        chart(each, text, *names) for each, text in zip((ring, anywhere), headings, strict=True)
    ]
    yield Step("symmetry", partial(_charts, charts), ends(ring) | ends(anywhere, "_anywhere"))


def _efficiency(words: Words) -> Iterator[Step]:
    errors, seconds = _linear_runs()
    y = Axis.over(words("mmd", runs=3), list(errors.values()), log=True)
    by_count = [_series(words, name, COUNTS, ys) for name, ys in errors.items()]
    found = {name: words.about(ys[1]) for name, ys in errors.items()} | {"n": COUNTS[1]}
    chart = Chart(Axis(words("how_many"), COUNTS, log=True), y, by_count)
    yield Step("ten_dimensions", partial(_charts, [chart]), found)
    timed = [name for name in errors if name != "iid"]
    by_time = [_series(words, name, seconds[name], errors[name]) for name in timed]
    x = Axis.over(
        words("time"), [seconds[name] for name in timed], log=True, write=figures.duration
    )
    budget = np.log(seconds["flow"][1])
    within = {
        name: words.about(np.exp(np.interp(budget, np.log(seconds[name]), np.log(errors[name]))))
        for name in timed
    }
    yield Step("time", partial(_charts, [Chart(x, y, by_time)]), within)


def _room_step(story: Episode, n: int) -> Step:
    tracker = filters.create("flow", story.hmm, n=n, seed=SEED)
    exact = filters.create("exact", story.hmm)
    for each in (tracker, exact):
        each.update(story.evidence[0])
    return Step("room", partial(_room, story, tracker.particles(), exact.belief()), seconds=4)


@cache
def _trial() -> Trial:
    return Trial(mixture(), SEED, stops=range(READINGS + 1))


@cache
def _lights() -> list[Bytes]:
    exact = _trial().posteriors.values()
    return [plane.light(each.mass) for each in exact if isinstance(each, GridPosterior)]


@lru_cache(maxsize=8)
def _film(name: str, n: int, **options: float) -> Film:
    _, points, weights, _ = zip(*_trial().follow(name, n, **options), strict=True)
    return Film("", points, weights, glides=name == "flow")


@lru_cache(maxsize=12)
def _mixture_errors(n: int, names: tuple[str, ...], drawn: bool = False) -> Errors:
    """`drawn` takes each run's truth from the prior."""
    stops, experiment = (5, 10, 25, 50, 75, READINGS), mixture(None) if drawn else mixture()
    trials = [Trial(experiment, SEED, index, stops) for index in range(RUNS)]
    errors = {}
    for name in names:
        runs = [[trial.mmd2(each) for each in trial.follow(name, n)] for trial in trials]
        errors[name] = dict(zip(stops, np.mean(runs, axis=0), strict=True))
    return errors


@lru_cache(maxsize=4)
def _final_clouds(n: int) -> dict[str, tuple[Film, float]]:
    trial, clouds = Trial(mixture(), SEED, stops=[READINGS]), {}
    for name in TEXTBOOK:
        (last,) = trial.follow(name, n)
        clouds[name] = Film("", [last.points], [last.weights]), trial.mmd2(last)
    return clouds


@cache
def _linear_runs() -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    """Timed once, so that it reads the same whatever is changed later."""
    trials = [Trial(efficiency(), SEED, index, stops=(5, 10, 15)) for index in range(3)]
    errors: dict[str, list[float]] = {name: [] for name in IN_TEN_DIMENSIONS}
    seconds: dict[str, list[float]] = {name: [] for name in IN_TEN_DIMENSIONS}
    for name in IN_TEN_DIMENSIONS:
        for n in COUNTS:
            runs = [(trial, each) for trial in trials for each in trial.follow(name, n)]
            errors[name].append(float(np.mean([trial.mmd2(each) for trial, each in runs])))
            seconds[name].append(min(each.seconds for _, each in runs))
    return errors, seconds


def _series(words: Words, name: str, xs: Sequence[float], ys: Sequence[float]) -> Series:
    return Series(words(name), xs, ys, TONES[name], "dashed" if name == "iid" else "dots")


def _density(film: Film, light: Sequence[Bytes], target: Floats, stage: Stage, box: Rect) -> None:
    """The particles' share in each strip of the plane, beside the posterior's."""
    left, right = stage.canvas.grid(box, 2, gap=24)
    plane.play(film, light, stage, left)
    points = film.points[int(stage.progress * (len(film.points) - 1))]
    edges, (ours, theirs) = np.linspace(-4, 4, 25), stage.words.each("densities")
    middles = (edges[1:] + edges[:-1]) / 2
    q, p = (
        np.histogram(points[:, 1], edges)[0] / len(points),
        np.histogram(AXIS, edges, weights=target)[0],
    )
    series = Series(ours, middles, q, "orange", "bars"), Series(theirs, middles, p, "green")
    y = Axis.over(stage.words("share"), [0, 1.3 * p.max()], write=hundredths)
    Chart(Axis("b", range(-4, 5, 2)), y, series).draw(stage.canvas, right)


def _charts(charts: Sequence[Chart], stage: Stage, box: Rect) -> None:
    box = stage.canvas.inset(box, 60 * (len(charts) == 1), 0)
    for chart, spot in zip(charts, stage.canvas.grid(box, len(charts), gap=36), strict=True):
        chart.draw(stage.canvas, spot)


def _with_chart(film: Film, chart: Chart, stage: Stage, box: Rect) -> None:
    left, right = stage.canvas.grid(box, 2, gap=24)
    plane.play(film, _lights(), stage, left)
    chart.draw(stage.canvas, right, until=stage.progress * READINGS)


def _gallery(films: Sequence[Film], stage: Stage, box: Rect) -> None:
    plane.show(films, _lights()[-1:], stage, box)


def _room(story: Episode, cloud: Particles | None, exact: Floats, stage: Stage, box: Rect) -> None:
    title = stage.words("in_the_room")
    camera = stage.room(box, story, title, exact, peak=min(3 * exact.max(), 1))
    if cloud is not None and cloud.origins is not None:
        start, end = (
            dots.places(camera.shape[1], cells) for cells in (cloud.origins, cloud.states)
        )
        dots.draw(stage, camera, end, cloud.weights, start=start, glide=stage.part(0.25, 0.9))
    stage.bot(camera, story.cells, 0)
