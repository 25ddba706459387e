"""Filters by name: the library's own, and students' files behind one adapter."""

import copy
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

import filters
from filters.arrays import Floats
from filters.methods.sampler import DEFAULT_SAMPLES
from game.errors import UserError
from game.measure import students


class Contender(NamedTuple):
    """A filter and its particle count. With None it has no particles, or chooses how many."""

    filter: str
    particles: int | None = None

    def portable(self) -> Self:
        """The same method for a process that works in another folder."""
        name = str(Path(self.filter).resolve()) if is_file(self.filter) else self.filter
        return self._replace(filter=name)


def is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def has_particles(name: str) -> bool:
    return name not in filters.METHODS or filters.METHODS[name].has_particles


def check_name(name: str) -> None:
    if is_file(name):
        students.load(Path(name))
    elif name not in filters.NAMES:
        raise UserError(f"unknown filter {name!r}: choose {', '.join(filters.NAMES)} or a FILE.py")


def check_particles(n: int | None) -> None:
    if n is not None and not 1 <= n <= filters.MAX_PARTICLES:
        raise UserError(f"--particles must be from 1 to {filters.MAX_PARTICLES:,}, not {n:,}")


def create(
    name: str, hmm: filters.HMM, n: int | None = None, seed: int | None = None, **options: object
) -> filters.Filter:
    """As `filters.create`, but the name may also be a student's FILE.py."""
    if is_file(name):
        return StudentFilter(Path(name), hmm, n, seed)
    return filters.create(name, hmm, n, seed, **options)


class StudentFilter(filters.Filter):
    """A student's `Filter(start, n, rng)`. Whatever it raises becomes a one-line UserError.

    Its belief is scaled to sum to 1. It is lost once that belief is all zeros or not a number,
    which is how most filters meet a reading that none of their particles can explain.
    """

    def __init__(self, path: Path, hmm: filters.HMM, n: int | None, seed: int | None) -> None:
        super().__init__(hmm, n, seed)
        self.path, make = path, students.load(path)
        with students.blame(path):
            self._student = make(hmm.start.copy(), self.live, np.random.default_rng(seed))
        self._look()

    def update(self, x: filters.Reading) -> None:
        if self.lost or x is None:
            return
        likelihood = self.hmm.likelihood(x)
        try:
            with students.blame(self.path):
                self._student.update(likelihood.copy())
        except students.StudentError:
            if likelihood @ self._belief > 0:
                raise
            self.lost = True
        else:
            self._look()

    def predict(self, patch: filters.Patch | None = None) -> None:
        if not self.lost:
            transition = students.as_transition(self.hmm.moves.matrix(patch))
            with students.blame(self.path):
                self._student.predict(transition)
            self._look()

    def _look(self) -> None:
        belief = students.read_belief(self._student, self.hmm.size, self.path)
        self.lost = not students.is_usable(belief)
        self._belief = belief if self.lost else belief / belief.sum()

    def belief(self) -> Floats:
        if self.lost:
            raise filters.LostTrack
        return self._belief.copy()

    @property
    def log_evidence(self) -> None:
        return None

    @property
    def live(self) -> int:
        return 0 if self.lost else self.n or DEFAULT_SAMPLES

    def copy(self) -> Self:
        twin = super().copy()
        with students.blame(self.path):
            twin._student = copy.deepcopy(self._student)
        return twin
