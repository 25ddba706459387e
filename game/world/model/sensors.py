"""What can be heard and seen of a bot, and how often it is wrong."""

from dataclasses import dataclass
from math import log

import numpy as np
from msgspec import Struct

from filters.arrays import Floats, States
from game.errors import UserError
from game.world.rooms.paths import EARSHOT, Distances, main_floor
from game.world.rooms.room import Room

LISTENING, BUSY, FLOOR = 0.9, 0.6, 0.8
"""How often each is right at noise 1: a still ear, any other ear, and the floor's colour."""

MAX_NOISE = 2.0
MAX_BANDS = 10
_WILD = 0.01  # The share of readings that may be anything, so that none is impossible.
_NEAR_BANDS = (3, 5, 8)


class Signals(Struct, frozen=True, omit_defaults=True):
    """One bot's signals on one beat. None is a signal that did not come."""

    band: int | None = None
    """The distance band at the hunter's ear, 0 the nearest."""
    microphone: int | None = None
    colour: int | None = None

    @property
    def silent(self) -> bool:
        return self.band is None


@dataclass(frozen=True, eq=False)
class Heard:
    """Evidence from one ear: P(the band that was heard | each distance)."""

    ear: Distances
    by_distance: Floats

    def likelihood(self, states: States) -> Floats:
        return self.ear.look_up(self.by_distance, states)


def bands_for(room: Room) -> tuple[int, ...]:
    """The distances at which the second and later bands begin. They widen to suit the floor."""
    side = max(int(main_floor(room).any(axis).sum()) for axis in (0, 1))
    # Within earshot a distance is a walk, which is longer than the straight line.
    near, far = _NEAR_BANDS[-1], max(0.55 * side, min(0.75 * side, EARSHOT))
    more = min(int(log(far / near, 1.4)), MAX_BANDS - 1 - len(_NEAR_BANDS))
    return _NEAR_BANDS + tuple(round(near * (far / near) ** (k / more)) for k in range(1, more + 1))


def band_ranges(bands: tuple[int, ...]) -> list[str]:
    """Each band as it is written: 0–2, 3–4, 5–7, 8+."""
    ranges = zip((0, *bands), bands, strict=False)
    return [f"{a}–{b - 1}" if b - a > 1 else f"{a}" for a, b in ranges] + [f"{bands[-1]}+"]


def check_noise(noise: float) -> None:
    if not 0 <= noise <= MAX_NOISE:
        raise UserError(f"noise must be from 0 to {MAX_NOISE:g} (1 is standard), not {noise:g}")


def error_rate(accuracy: float, noise: float) -> float:
    """Noise scales how often a sensor is wrong."""
    return max(noise * (1 - accuracy), _WILD)


def band_confusion(count: int, error: float) -> Floats:
    """P(band heard | true band), true bands down the rows. Errors fall on the neighbours."""
    beside = np.eye(count, k=1) + np.eye(count, k=-1)
    near_misses = (error - _WILD) * beside / beside.sum(1, keepdims=True)
    return np.asarray(even_confusion(count, _WILD) + near_misses - np.diag(near_misses.sum(1)))


def even_confusion(count: int, error: float) -> Floats:
    """P(symbol seen | true symbol), with the errors spread evenly."""
    if count == 1:
        return np.ones((1, 1))
    return np.where(np.eye(count, dtype=bool), 1 - error, error / (count - 1))
