"""The two particle flow experiments: their sequences, their methods, and one trial of each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

import numpy as np

from filters.arrays import Floats
from filters.flow import Linear, Method, Mixture, Model, OutOfScope, ParticleFlow, shipped
from filters.flow.baselines import (
    ASMC,
    SGLD,
    SMC,
    SVI,
    Auxiliary,
    EnKF,
    FoldedSMC,
    Gibbs,
    SwappingGibbs,
)
from game.measure.flow.scores import GRID, GaussianPosterior, GridPosterior, cross_entropy
from game.world.seeds import Purpose, stream

Posterior = GridPosterior | GaussianPosterior
Maker = Callable[..., Method]
"""Called with the model, n and a random generator."""

TRUTH = np.array([1.0, -2.0])
DRAWS = 256
"""From the exact posterior, at each scored reading, for the cross-entropy."""
LABELS = {
    "flow": "Flow",
    "smc": "SMC",
    "svi": "SVI",
    "sgld": "SGLD",
    "gibbs": "Gibbs",
    "asmc": "ASMC",
    "enkf": "Ensemble Kalman",
    "gibbs-swap": "Gibbs with a swap",
    "smc-fold": "Folded SMC",
    "apf": "Auxiliary filter",
    "iid": "Exact draws",
}


class Snapshot(NamedTuple):
    """A method's cloud after some readings, and what a reading has cost it on average so far."""

    heard: int
    points: Floats
    weights: Floats
    seconds: float


@dataclass(frozen=True, eq=False)
class Experiment:
    model: Model
    methods: dict[str, Maker]
    """`iid`, the exact draws, comes on top of these."""
    scored_after: tuple[int, ...]
    truth: Floats | None = None
    """None draws one from the prior for each sequence."""

    @property
    def names(self) -> list[str]:
        return [*self.methods, "iid"]


class Trial:
    """One sequence of readings, with its exact posterior after each of `stops` readings.

    Its random streams are spawned from the seed, so no training run draws the same sequence.
    """

    def __init__(
        self, experiment: Experiment, seed: int, index: int = 0, stops: Sequence[int] = ()
    ) -> None:
        self.experiment, self.seed, self.index = experiment, seed, index
        model, stops, rng = experiment.model, stops or experiment.scored_after, self._rng("walk")
        self.truth = model.sample_prior(rng, 1)[0] if experiment.truth is None else experiment.truth
        self.readings = model.simulate(rng, self.truth, max(stops))
        self.posteriors: dict[int, Posterior]
        if isinstance(model, Linear):
            exact = list(model.kalman(self.readings))
            self.posteriors = {stop: GaussianPosterior(*exact[stop - 1]) for stop in stops}
        else:
            self.posteriors = dict(_grid_posteriors(model, self.readings, stops))

    def follow(self, name: str, n: int, **options: float) -> Iterator[Snapshot]:
        """Run a method through the readings. Options replace its tuned settings."""
        rng = self._rng("filter")
        if name == "iid":
            for heard, posterior in self.posteriors.items():
                began = perf_counter()
                yield Snapshot(
                    heard, posterior.draw(rng, n), np.full(n, 1 / n), perf_counter() - began
                )
            return
        method, seconds = (
            self.experiment.methods[name](self.experiment.model, n, rng, **options),
            0.0,
        )
        if 0 in self.posteriors:
            yield Snapshot(0, method.points, method.weights, seconds)
        for heard, reading in enumerate(self.readings, 1):
            began = perf_counter()
            with suppress(OutOfScope):  # The flow is scored without a reading that it refuses.
                method.update(reading)
            seconds += perf_counter() - began
            if heard in self.posteriors:
                yield Snapshot(heard, method.points, method.weights, seconds / heard)

    def mmd2(self, snapshot: Snapshot) -> float:
        return self.posteriors[snapshot.heard].mmd2(snapshot.points, snapshot.weights)

    def scores(self, snapshots: Sequence[Snapshot]) -> dict[str, float]:
        """Each of the experiment's scores, averaged over the snapshots."""
        scorers = {"mmd2": self.mmd2}
        if self.experiment.model.moves:
            scorers = {"cross_entropy": self._cross_entropy, **scorers}
        return {name: fmean(map(score, snapshots)) for name, score in scorers.items()}

    def _cross_entropy(self, snapshot: Snapshot) -> float:
        # Every method meets the same draws, so that their noise cancels in a comparison.
        rng = self._rng("noise").spawn(snapshot.heard)[-1]
        draws = self.posteriors[snapshot.heard].draw(rng, DRAWS)
        return cross_entropy(snapshot.points, snapshot.weights, draws)

    def _rng(self, purpose: Purpose) -> np.random.Generator:
        return stream(self.seed, purpose, self.index)


def _grid_posteriors(
    model: Model, readings: Floats, stops: Sequence[int]
) -> Iterator[tuple[int, GridPosterior]]:
    log_mass, grid = model.log_prior(GRID), GRID.astype(np.float32)
    for heard in range(len(readings) + 1):
        if heard:
            log_mass = log_mass + model.sense(grid, readings[heard - 1].astype(np.float32))[0]
        if heard in stops:
            mass = np.exp(np.maximum(log_mass - log_mass.max(), -50))
            yield heard, GridPosterior(mass / mass.sum())


# The baselines' settings are the best that benchmarks/flow_tuning.py finds.


def mixture(truth: Floats | None = TRUTH) -> Experiment:
    methods: dict[str, Maker] = {
        "flow": partial(ParticleFlow, flow=shipped("mixture")),
        "smc": _one_pass_smc,
        "svi": partial(SVI, steps=20, rate=0.003),
        "sgld": partial(SGLD, steps=20, rate=0.2),
        "gibbs": partial(Gibbs, steps=5),
        "gibbs-swap": partial(SwappingGibbs, steps=2),
        "smc-fold": _folded_smc,
    }
    return Experiment(Mixture(), methods, scored_after=(10, 30, 100), truth=truth)


def _one_pass_smc(model: Model, n: int, rng: np.random.Generator, **options: float) -> SMC:
    best = min(0.3 * (256 / n) ** (1 / 3), 0.5)  # Both are 0.3 at 256 particles, and 0.1 at 8,192.
    return SMC(model, n, rng, **({"threshold": best, "jitter": best} | options))


def _folded_smc(model: Model, n: int, rng: np.random.Generator, **options: float) -> SMC:
    jitter = min(0.6 * (256 / n) ** (1 / 3), 0.9)
    return FoldedSMC(model, n, rng, **({"threshold": 0.3, "jitter": jitter} | options))


def efficiency() -> Experiment:
    methods: dict[str, Maker] = {
        "flow": partial(ParticleFlow, flow=shipped("linear")),
        "smc": partial(SMC, threshold=0.5, jitter=0.6),
        "asmc": partial(ASMC, threshold=1.0),
        "enkf": _ensemble_kalman,
        "apf": Auxiliary,
    }
    return Experiment(Linear.standard(), methods, scored_after=(5, 10, 15, 20, 25))


def _ensemble_kalman(model: Linear, n: int, rng: np.random.Generator, **options: float) -> EnKF:
    return EnKF(model, n, rng, **({"inflation": 1 + 5 / n} | options))  # 1.02 at 256 particles
