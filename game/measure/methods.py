"""Filters by name: the library's own, and other people's files."""

from pathlib import Path
from typing import NamedTuple, Self

import filters
from game.errors import UserError
from game.measure import plugins, students


class Contender(NamedTuple):
    """A filter and its particle count. With None it has no particles, or chooses how many."""

    filter: str
    particles: int | None = None

    def portable(self) -> Self:
        return self._replace(filter=portable(self.filter))


def portable(name: str) -> str:
    """The same name for a process that works in another folder."""
    return str(Path(name).resolve()) if is_file(name) else name


def is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def has_particles(name: str) -> bool:
    method = filters.METHODS.get(name) or filters.PACK_METHODS.get(name)
    return method is None or method.has_particles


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
        return plugins.create(Path(name), hmm, n, seed)
    if name not in filters.NAMES and name in filters.PACK_NAMES and isinstance(hmm, filters.HMM):
        raise UserError(f"{name} needs a pack")
    return filters.create(name, hmm, n, seed, **options)
