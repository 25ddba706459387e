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
from game.lecture.drawing import dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes import flow_plane
from game.lecture.scenes.flow_plane import Film
from game.lecture.story.setup import Setup
from game.lecture.story.walk import tell
from game.measure.flow.experiments import LABELS, Trial, efficiency, mixture
from game.measure.flow.scores import GridPosterior
from game.ui import figures
from game.ui.board.glow import Bytes
from game.ui.charts import Axis, Chart, Series, Tone
from game.world.episode import Episode

SEED = 0
READINGS, EARLY = 100, 30
HEARD = [f"after {figures.count(heard, 'reading')}" for heard in range(READINGS + 1)]
MOST = 512
"""Particles. The twin compares every pair of them at every step."""
TIME_STEPS = np.geomspace(2e-4, 6e-3, 200)
COUNTS = (64, 256, 1024, 4096)
TONES: dict[str, Tone] = {
    "flow": "orange",
    "smc": "blue",
    "asmc": "pink",
    "enkf": "green",
    "iid": "grey",
}


def steps(setup: Setup) -> Iterator[Step]:
    n = min(max(setup.n(256), least_particles(mixture().model)), MOST)
    yield from _degeneracy(n)
    yield from _motion(n)
    yield from _two_modes(n)
    yield from _efficiency()
    yield _room_step(tell(setup), n)


def _degeneracy(n: int) -> Iterator[Step]:
    lights = _lights()
    weighed = _film("smc", n, threshold=0.0)
    assert weighed.weights is not None
    yield Step(
        "Now two fixed numbers are hidden (the ring), and each reading comes from one of two "
        "means, so the exact posterior splits in two.",
        r"x_1, x_2 \sim N(0, 1) \qquad o \sim \frac{1}{2} N(x_1, 1) + \frac{1}{2} N(x_1 + x_2, 1)",
        partial(
            flow_plane.show,
            [Film("The exact posterior", [np.empty((0, 2))] * len(HEARD), captions=HEARD)],
            lights,
        ),
        seconds=5,
    )
    ess = [effective_sample_size(weights) for weights in weighed.weights]
    chart = Chart(
        Axis("readings heard", range(0, READINGS + 1, 25)),
        Axis.over("Effective sample size", [1, n], log=True),
        [Series("", range(len(ess)), ess)],
    )
    yield Step(
        "Weights cannot move a particle, so as the posterior narrows they pile onto a few: "
        f"{n:,} particles end up worth {figures.about(ess[-1])}.",
        r"w \;\propto\; p(o_1 \mid x) \cdots p(o_m \mid x) "
        r"\qquad \text{ESS} = 1 \,/\, (w_1^2 + \cdots + w_n^2)",
        partial(_with_chart, replace(weighed, title="Weights alone", captions=HEARD), chart),
        seconds=5,
    )
    copied = _film("smc", n, jitter=0.0)
    distinct = [len(np.unique(points[:, 0])) for points in copied.points]
    films = [
        replace(copied, title="Resampled", captions=[f"{k:,} distinct" for k in distinct]),
        replace(_film("smc", n), title="Resampled and jittered (SMC)", captions=HEARD),
    ]
    yield Step(
        f"Resampling only makes copies, of {figures.count(distinct[-1], 'particle')} in the end; "
        "jitter makes new ones, but blurs what the old readings taught.",
        r"x \leftarrow a\,x + (1 - a)\,\bar{x} + b\,\Sigma^{1/2}\epsilon \qquad a^2 + b^2 = 1",
        partial(flow_plane.show, films, lights),
        seconds=5,
    )


def _motion(n: int) -> Iterator[Step]:
    trial, flowed = _trial(), np.array(_film("flow", n).points[: EARLY + 1])
    model, light = trial.experiment.model, _lights()[EARLY : EARLY + 1]

    def gradient(x: Floats) -> Floats:
        slope: Floats = model.sense(x[:, None], trial.readings[:EARLY])[1].sum(1) - x
        return slope

    path = langevin(gradient, flowed[0], TIME_STEPS, np.random.default_rng(SEED))
    films = [Film("Langevin dynamics", path, captions=["noisy"])]
    yield Step(
        f"So move the particles: Langevin dynamics climbs the posterior of {EARLY} readings, "
        "and its noise keeps them spread out.",
        r"dx = \nabla \log p(x \mid o)\; dt + \sqrt{2}\; dW",
        partial(flow_plane.show, tuple(films), light, trails=True),
        seconds=5,
    )
    path = twin(gradient, flowed[0], TIME_STEPS, bandwidth=0.08)
    films.append(Film("Its deterministic twin", path, captions=["needs the density q"]))
    yield Step(
        "The same densities arise with no noise, if each particle flees the crowd, but that takes "
        "their density q, here a kernel estimate.",
        r"dx/dt = \nabla \log p(x \mid o) - \nabla \log q(x, t)",
        partial(flow_plane.show, tuple(films), light, trails=True),
        seconds=5,
    )
    films.append(Film("The learned flow", flowed, captions=["each reading once"]))
    yield Step(
        "A network can learn such a velocity: it sees only the cloud and the newest reading, and "
        "moves the same particles one reading at a time.",
        r"dx/dt = f(\,\text{mean of}\;\, \phi(x_i),\; o,\; x,\; t\,)",
        partial(flow_plane.show, tuple(films), light, trails=True),
        seconds=5,
    )


def _two_modes(n: int) -> Iterator[Step]:
    errors = _mixture_errors(n)
    stops = errors["flow"].keys()
    series = [_series(name, [*stops], [*errors[name].values()]) for name in errors]
    chart = Chart(
        Axis("readings heard", range(0, READINGS + 1, 25)),
        Axis.over(
            "Error (MMD²), mean of 6 runs",
            np.ravel([[*each.values()] for each in errors.values()]),
            log=True,
        ),
        series,
    )
    ours, theirs = (figures.about(errors[name][READINGS]) for name in ("flow", "smc"))
    yield Step(
        "Trained on other sequences to bring q close to the posterior, it ends "
        f"{READINGS} new readings with an error of {ours}, against SMC's {theirs}.",
        r"\text{loss} = \mathrm{mean}\,[\log q(x) - \log p(x, o)] "
        r"\qquad d\, \log q \,/\, dt = -\mathrm{div}\;\, f",
        partial(
            _with_chart, replace(_film("flow", n), title="The learned flow", captions=HEARD), chart
        ),
        seconds=6,
    )
    yield Step(
        "Experiment 1: the flow and SMC see each reading once, the others go back over all "
        f"{READINGS}, and one Gaussian (SVI) cannot fit two modes.",
        r"\text{MMD}^2 = \| \,\mathrm{mean}_q\, k(x, \cdot) - \mathrm{mean}_p\, k(x, \cdot)\, \|^2",
        partial(_gallery, _final_clouds(n)),
    )


def _efficiency() -> Iterator[Step]:
    errors, seconds = _linear_runs()
    y = Axis.over("Error (MMD²), mean of 3 runs", list(errors.values()), log=True)
    by_count = [_series(name, COUNTS, ys) for name, ys in errors.items()]
    yield Step(
        f"Experiment 2, in ten dimensions: the flow's error with {COUNTS[1]} particles is "
        f"{figures.about(errors['flow'][1])}, and SMC's with {COUNTS[-1]:,} is "
        f"{figures.about(errors['smc'][-1])}.",
        r"x' = A x + \epsilon \qquad o = B x + \delta \qquad x \in \mathbb{R}^{10}",
        partial(_chart, Chart(Axis("number of particles", COUNTS, log=True), y, by_count)),
    )
    by_time = [_series(name, seconds[name], errors[name]) for name in errors if name != "iid"]
    times = [seconds[name] for name in errors if name != "iid"]
    x = Axis.over(
        "time for one reading, measured just now", times, log=True, write=figures.duration
    )
    budget = np.log(seconds["flow"][1])
    within = {
        name: figures.about(np.exp(np.interp(budget, np.log(seconds[name]), np.log(errors[name]))))
        for name in ("flow", "smc", "enkf")
    }
    yield Step(
        f"But its particles cost more: in the time that it takes to reach {within['flow']}, SMC "
        f"reaches {within['smc']} and the untrained ensemble Kalman filter {within['enkf']}.",
        r"\text{time} = \text{particles} \times \text{cost of a particle}",
        partial(_chart, Chart(x, y, by_time)),
    )


def _room_step(story: Episode, n: int) -> Step:
    tracker = filters.create("flow", story.hmm, n=n, seed=SEED)
    exact = filters.create("exact", story.hmm)
    for each in (tracker, exact):
        each.update(story.evidence[0])
    return Step(
        "Back in the room, a flow trained on other rooms carries the particles towards the first "
        "reading, and weights correct what it gets wrong.",
        r"w \;\propto\; P(s)\; P(x \mid s) \,/\, q(s) \qquad q = \text{where the flow went}",
        partial(_room, story, tracker.particles(), exact.belief()),
        seconds=4,
    )


@cache
def _trial() -> Trial:
    return Trial(mixture(), SEED, stops=range(READINGS + 1))


@cache
def _lights() -> list[Bytes]:
    exact = _trial().posteriors.values()
    return [flow_plane.light(each.mass) for each in exact if isinstance(each, GridPosterior)]


@lru_cache(maxsize=8)
def _film(name: str, n: int, **options: float) -> Film:
    _, points, weights, _ = zip(*_trial().follow(name, n, **options), strict=True)
    return Film(LABELS[name], points, weights, glides=name == "flow")


@lru_cache(maxsize=4)
def _mixture_errors(n: int) -> dict[str, dict[int, float]]:
    stops = (5, 10, 25, 50, 75, READINGS)
    trials = [Trial(mixture(), SEED, index, stops) for index in range(6)]
    errors = {}
    for name in ("flow", "smc", "iid"):
        runs = [[trial.mmd2(each) for each in trial.follow(name, n)] for trial in trials]
        errors[name] = dict(zip(stops, np.mean(runs, axis=0), strict=True))
    return errors


@lru_cache(maxsize=4)
def _final_clouds(n: int) -> list[Film]:
    trial, films = Trial(mixture(), SEED, stops=[READINGS]), []
    for name in trial.experiment.methods:
        (last,) = trial.follow(name, n)
        caption = f"error {figures.about(trial.mmd2(last))}"
        films.append(Film(LABELS[name], [last.points], [last.weights], [caption]))
    return films


@cache
def _linear_runs() -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    """Timed once, so that it reads the same whatever is changed later."""
    trials = [Trial(efficiency(), SEED, index, stops=(5, 10, 15)) for index in range(3)]
    errors: dict[str, list[float]] = {name: [] for name in TONES}
    seconds: dict[str, list[float]] = {name: [] for name in TONES}
    for name in TONES:
        for n in COUNTS:
            runs = [(trial, each) for trial in trials for each in trial.follow(name, n)]
            errors[name].append(float(np.mean([trial.mmd2(each) for trial, each in runs])))
            seconds[name].append(min(each.seconds for _, each in runs))
    return errors, seconds


def _series(name: str, xs: Sequence[float], ys: Sequence[float]) -> Series:
    return Series(LABELS[name], xs, ys, TONES[name], "dashed" if name == "iid" else "dots")


def _chart(chart: Chart, stage: Stage, box: Rect) -> None:
    chart.draw(stage.canvas, stage.canvas.inset(box, 60, 0))


def _with_chart(film: Film, chart: Chart, stage: Stage, box: Rect) -> None:
    left, right = stage.canvas.grid(box, 2, gap=24)
    flow_plane.play(film, _lights(), stage, left)
    chart.draw(stage.canvas, right, until=stage.progress * READINGS)


def _gallery(films: Sequence[Film], stage: Stage, box: Rect) -> None:
    flow_plane.show(films, _lights()[-1:], stage, box)


def _room(story: Episode, cloud: Particles | None, exact: Floats, stage: Stage, box: Rect) -> None:
    title = "The flow's particles, over the exact posterior"
    camera = stage.room(box, story, title, exact, peak=min(3 * exact.max(), 1))
    if cloud is not None and cloud.origins is not None:
        start, end = (
            dots.places(camera.shape[1], cells) for cells in (cloud.origins, cloud.states)
        )
        dots.draw(stage, camera, end, cloud.weights, start=start, glide=stage.part(0.25, 0.9))
    stage.bot(camera, story.cells, 0)
