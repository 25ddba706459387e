"""Filters by name: the library's own, and students' files."""

import filters
from game.errors import UserError


def check_name(name: str) -> None:
    if name not in filters.NAMES:
        raise UserError(f"unknown filter {name!r}: choose {', '.join(filters.NAMES)} or a FILE.py")


def check_particles(n: int | None) -> None:
    if n is not None and not 1 <= n <= filters.MAX_PARTICLES:
        raise UserError(f"--particles must be from 1 to {filters.MAX_PARTICLES:,}, not {n:,}")


def create(
    name: str, hmm: filters.HMM, n: int | None = None, seed: int | None = None
) -> filters.Filter:
    return filters.create(name, hmm, n=n, seed=seed)
