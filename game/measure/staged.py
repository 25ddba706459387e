"""The homework's hand-out as a filter: its functions, put together behind `Filter`'s interface."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

Functions = Mapping[str, Any]

BLOCK = 64
"""Students get dense matrices, which no real room could fill, so it moves in blocks of states."""


def assemble(functions: Functions) -> Callable[..., Any] | None:
    """The particle filter if its functions are written, or else the forward step if that is."""
    here, sure, stay, rng = np.zeros(1, int), np.ones(1), np.eye(1), np.random.default_rng(0)

    def written(name: str, *arguments: Any) -> bool:
        try:
            return functions[name](*arguments) is not None
        except Exception as error:  # Any other fault is reported when it meets a real input.
            return name in functions and not isinstance(error, NotImplementedError)

    if (
        written("move", here.copy(), stay, rng)
        and written("particle_update", here.copy(), sure.copy(), sure, rng)
        and written("particle_belief", here, sure, 1)
    ):
        return partial(ParticleFilter, functions)
    if written("predict", sure.copy(), stay) and written("update", sure, sure):
        return partial(ForwardFilter, functions)
    return None


class ParticleFilter:
    def __init__(self, functions: Functions, start: Any, n: int, rng: np.random.Generator) -> None:
        self._move, self._update = functions["move"], functions["particle_update"]
        self._belief, self.size, self.rng = functions["particle_belief"], len(start), rng
        self.particles, self.weights = rng.choice(len(start), n, p=start), np.full(n, 1 / n)

    def predict(self, transition: Any) -> None:
        order = np.argsort(self.particles)
        held, moved = self.particles[order], self.particles.copy()
        for sources, states, block in _blocks(transition, np.unique(held)):
            span = slice(*np.searchsorted(held, [sources[0], sources[-1] + 1]))
            arrivals = self._move(np.searchsorted(states, held[span]), block, self.rng)
            moved[order[span]] = states[np.asarray(arrivals)]
        self.particles = moved

    def update(self, likelihood: Any) -> None:
        particles, weights = self._update(self.particles, self.weights, likelihood, self.rng)
        self.particles, self.weights = np.asarray(particles), np.asarray(weights)

    def belief(self) -> Any:
        return self._belief(self.particles.copy(), self.weights.copy(), self.size)


class ForwardFilter:
    def __init__(self, functions: Functions, start: Any, n: int, rng: np.random.Generator) -> None:
        self._predict, self._update, self.chances = functions["predict"], functions["update"], start

    def predict(self, transition: Any) -> None:
        moved = np.zeros(len(self.chances))
        for sources, states, block in _blocks(transition, np.flatnonzero(self.chances)):
            part = np.where(np.isin(states, sources), self.chances[states], 0)
            moved[states] += part.sum() * np.asarray(self._predict(part / part.sum(), block))
        self.chances = moved

    def update(self, likelihood: Any) -> None:
        self.chances = np.asarray(self._update(self.chances, likelihood))

    def belief(self) -> Any:
        return self.chances


def _blocks(transition: Any, occupied: Any) -> Iterator[tuple[Any, Any, Any]]:
    """A few sources at a time: they, the states within their reach, and a matrix over those."""
    for first in range(0, len(occupied), BLOCK):
        sources = occupied[first : first + BLOCK]
        rows = transition[sources]
        states = np.union1d(sources, rows.indices)
        block, at = np.eye(len(states)), np.searchsorted(states, sources)
        block[at] = 0
        entries = np.repeat(at, np.diff(rows.indptr)), np.searchsorted(states, rows.indices)
        np.add.at(block, entries, rows.data)
        yield sources, states, block
