"""Other people's filters, in either interface, made safe to call and fair to time."""

import copy
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace
from typing import Any, Self, cast

import numpy as np

import filters
from filters.arrays import Floats, States
from filters.methods.sampler import DEFAULT_SAMPLES
from filters.model import checks
from game.measure import students


def create(path: Path, hmm: filters.HMM, n: int | None, seed: int | None) -> "Plugin":
    make: Any = students.load(path)
    is_subclass = isinstance(make, type) and issubclass(make, filters.Filter)
    return (SubclassPlugin if is_subclass else StudentPlugin)(path, make, hmm, n, seed)


class Plugin(filters.Filter):
    """Whatever the file's code raises becomes a one-line UserError.

    Its belief is scaled to sum to 1. It is lost once that belief is all zeros or not a number,
    which is how most filters meet a reading that none of their particles can explain.
    """

    own: Any
    """The file's own filter."""

    def __init__(self, path: Path, hmm: filters.HMM, n: int | None, seed: int | None) -> None:
        super().__init__(hmm, n, seed)
        self.path = path
        self.seconds = 0.0
        """The time spent in its own constructor, `update` and `predict`, and in nothing of ours."""
        self.belief_seconds = 0.0
        """What its last `belief` took."""

    def _method(self, name: str) -> Any:
        with students.blame(self.path):
            return getattr(self.own, name)

    def _call(self, function: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
        with students.blame(self.path):
            _timed(self._rehearse, function, *arguments)
            return _timed(function, *arguments)

    def _rehearse(self, function: object, *arguments: object) -> None:
        """Our work on K states has flushed the clock and the call's own code from the cache."""
        with suppress(AttributeError):
            code = cast(Any, function).__code__
            _ = code.co_code, *code.co_consts, code.co_names, cast(Any, function).__globals__

    def _work(self, function: Callable[..., Any], *arguments: object) -> Any:
        result, seconds = self._call(function, *arguments)
        self.seconds += seconds
        return result

    def _look(self) -> None:
        given, self.belief_seconds = self._call(self._method("belief"))
        belief = students.read_belief(
            SimpleNamespace(belief=lambda: given), self.hmm.size, self.path
        )
        self.lost = not students.is_usable(belief)
        self._belief = belief if self.lost else belief / belief.sum()

    def belief(self) -> Floats:
        if self.lost:
            raise filters.LostTrack
        return self._belief.copy()

    @property
    def ess(self) -> float | None:
        """The effective sample size at its last update, if it keeps one as `ess`."""
        return self._number("ess")

    @property
    def log_evidence(self) -> float | None:
        return self._number("log_evidence")

    def _number(self, name: str) -> float | None:
        with students.blame(self.path):
            value = getattr(self.own, name, None)
            return None if value is None or callable(value) else float(value)

    def copy(self) -> Self:
        twin = super().copy()
        shared = {id(part): part for part in (self.hmm, *vars(self.hmm).values())}
        with students.blame(self.path):
            twin.own = copy.deepcopy(self.own, shared)
        return twin


class StudentPlugin(Plugin):
    """The homework's `Filter(start, n, rng)`, which is handed whole vectors and matrices."""

    def __init__(
        self, path: Path, make: students.Maker, hmm: filters.HMM, n: int | None, seed: int | None
    ) -> None:
        super().__init__(path, hmm, n, seed)
        self.own = self._work(make, hmm.start.copy(), self.live, np.random.default_rng(seed))
        self._look()

    def update(self, x: filters.Reading) -> None:
        if self.lost or x is None:
            return
        likelihood = self.hmm.likelihood(x)
        try:
            self._work(self._method("update"), likelihood.copy())
        except students.StudentError:
            if likelihood @ self._belief > 0:
                raise
            self.lost = True
        else:
            self._look()

    def predict(self, patch: filters.Patch | None = None) -> None:
        if not self.lost:
            transition = students.as_transition(self.hmm.moves.matrix(patch), copy=False)
            self._work(self._method("predict"), transition)
            self._look()

    @property
    def live(self) -> int:
        return 0 if self.lost else self.n or DEFAULT_SAMPLES


class SubclassPlugin(Plugin):
    """A subclass of `filters.Filter`, which gets the model and the readings as our own do."""

    def __init__(
        self, path: Path, make: type, hmm: filters.HMM, n: int | None, seed: int | None
    ) -> None:
        super().__init__(path, hmm, n, seed)
        self.own = self._work(make, hmm, n or DEFAULT_SAMPLES, seed)
        self._look()

    def update(self, x: filters.Reading) -> None:
        self._step(self.own.update, x)

    def predict(self, patch: filters.Patch | None = None) -> None:
        self._step(self.own.predict, patch)

    def _step(self, method: Callable[..., None], argument: object) -> None:
        if self.lost:
            return
        try:
            self._work(method, argument)
            self.lost = bool(getattr(self.own, "lost", False))
            if not self.lost:
                self._look()
        except students.StudentError as error:
            if not isinstance(error.__cause__, filters.ImpossibleEvidence | filters.LostTrack):
                raise
            self.lost = True

    @property
    def log_evidence(self) -> float | None:
        """The base class's 0 means that the subclass keeps none."""
        return self._number("log_evidence") or None

    @property
    def live(self) -> int:
        if self.lost:
            return 0
        cloud = self.particles()
        return self.hmm.size if cloud is None else len(cloud.states)

    def particles(self) -> filters.Particles | None:
        if self.lost:
            return None
        with students.blame(self.path):
            if (cloud := self.own.particles()) is None:
                return None
            states = checks.indices("particles' states", cloud.states, self.hmm.size)
            weights = np.asarray(cloud.weights, np.float64).reshape(states.shape)
            return filters.Particles(states.astype(np.int64), weights / weights.sum())

    def support(self) -> tuple[States, Floats]:
        """From the belief, which need not be a count of the particles."""
        states = np.flatnonzero(belief := self.belief())
        return states.astype(np.uint32), belief[states]


def _timed(function: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    began = perf_counter()
    result = function(*arguments)
    return result, perf_counter() - began
