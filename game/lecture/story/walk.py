"""The one walk that every scene tells, and what each filter makes of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from time import perf_counter

import numpy as np

import filters
from filters.arrays import Floats, Ints
from filters.diagnostics import total_variation
from game.errors import UserError
from game.lecture.story.setup import BEATS, FAR, Setup, ear_and_bands
from game.measure import methods
from game.world.episode import Episode, simulate
from game.world.model.sensors import Signals, Vantage
from game.world.rooms.paths import walking_map
from game.world.seeds import stream

SEED = 578  # A walk that crosses three bands, and is misheard once.
LOST, TOO_LARGE = "no_survivors", "too_large"
"""The deck's labels for two kinds of trouble."""

Maker = Callable[[str, filters.HMM, int | None, int], filters.Filter]


@lru_cache(maxsize=8)
def tell(setup: Setup) -> Episode:
    """The seeded walk, with the lecturer's changes. None of them alters an earlier beat."""
    ear, bands = ear_and_bands(setup.room)
    plain = simulate(setup.room, BEATS, seed=SEED, noise=setup.noise, ear=ear, bands=bands)
    model, states, readings = plain.model, list(plain.states), list(plain.readings)
    for beat, cell in setup.teleports:
        if cell == FAR or not model.start.flat[cell]:
            cell = int(np.argmax(walking_map(setup.room, states[beat])))
        walk, hiss = stream(SEED, "walk", beat + 1), stream(SEED, "noise", beat + 1)
        for t in range(beat, BEATS):
            states[t] = cell if t == beat else model.move(states[t - 1], walk)
            readings[t] = model.sense(states[t], hiss, Vantage(ear))
    for beat, band in setup.readings:
        readings[beat] = Signals(band)
    return replace(plain, states=states, readings=readings)


def bands_heard(episode: Episode) -> list[int]:
    return [reading.band or 0 for reading in episode.readings]


@dataclass(frozen=True, eq=False)
class Moment:
    """A filter just after a reading. With no belief, `trouble` says why."""

    belief: Floats | None = None
    moved: filters.Particles | None = None
    """The cloud before the reading."""
    cloud: filters.Particles | None = None
    log_evidence: float | None = None
    seconds: float = float("nan")
    trouble: str = ""

    def error(self, exact: "Moment") -> float:
        """The total variation distance. A filter with no belief is as wrong as can be."""
        if self.belief is None or exact.belief is None:
            return 1.0
        return total_variation(self.belief, exact.belief)


def laid_out(story: Episode, cells: Ints, chances: Floats) -> Floats:
    """K numbers from those of a few cells."""
    return np.bincount(cells, chances, story.hmm.size).astype(np.float64)


def cells_holding(belief: Floats, share: float) -> int:
    """The fewest cells that have this much of the probability."""
    return int(np.searchsorted(np.sort(belief)[::-1].cumsum(), share - 1e-9)) + 1


def follow(
    name: str,
    episode: Episode,
    n: int | None = None,
    seed: int = SEED,
    create: Maker = methods.create,
) -> list[Moment]:
    """Run a method, or a student's file, over an episode. One that fails stays failed."""
    moments: list[Moment] = []
    trouble = ""
    try:
        tracker = create(name, episode.hmm, n, seed)
        for t, evidence in enumerate(episode.evidence):
            began = perf_counter()
            if t:
                tracker.predict()
            moving = perf_counter() - began
            moved = tracker.particles()
            began = perf_counter()
            tracker.update(evidence)
            seconds = moving + perf_counter() - began
            cloud = tracker.particles()
            if tracker.lost:
                trouble = LOST
                moments.append(Moment(moved=moved, cloud=cloud, trouble=trouble))
                break
            moments.append(Moment(tracker.belief(), moved, cloud, tracker.log_evidence, seconds))
    except filters.TooLarge:
        trouble = TOO_LARGE
    except (UserError, ValueError, filters.ImpossibleEvidence, filters.LostTrack) as error:
        trouble = _anonymous(str(error), name)
    return moments + [Moment(trouble=trouble)] * (len(episode.states) - len(moments))


def _anonymous(message: str, name: str) -> str:
    """A student's file is not named to the hall."""
    if not methods.is_file(name):
        return message
    for path in (str(Path(name).resolve()), str(Path(name)), Path(name).name):
        message = message.replace(path, "…")
    return message.removeprefix("…").lstrip(",: ")
