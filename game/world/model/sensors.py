"""What can be heard and seen of a bot, and how often it is wrong.

To add a sensor: subclass `Sensor`, give `Signals` a field for it, and list it in `SENSORS`,
or name it in the item that brings it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from math import log
from typing import ClassVar

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from filters.arrays import Floats, Ints
from filters.kernels.conditioning import look_up
from game.errors import UserError
from game.world.rooms.paths import EARSHOT, distances, main_floor
from game.world.rooms.room import Room

LISTENING, BUSY, FLOOR, COMPASS, TRIPWIRE = 0.9, 0.6, 0.8, 0.75, 0.95
"""How often each is right at noise 1. An ear is busy on any beat but a silent, attentive one."""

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
    quadrant: int | None = None
    """From the hunter: 0 north-east, 1 south-east, 2 south-west, 3 north-west."""
    tripped: int | None = None
    escaped: bool = False
    robbed: bool = False

    @property
    def silent(self) -> bool:
        return self.band is None


@dataclass(frozen=True)
class Vantage:
    """Where the sensors are on one beat."""

    ear: int
    listening: bool = True
    microphone: int | None = None
    wire: tuple[int, ...] = ()
    speaker: int | None = None


@dataclass(eq=False)
class Sensor(ABC):
    """Each cell has a true value, and a table says how often each value is taken for another.

    Drawing a signal and weighing it read the same table, so the odds are honest.
    """

    signal: ClassVar[str]
    """Its field of `Signals`."""
    by_voice: ClassVar[bool] = True
    """Whether it needs the bot to signal, so that silence and a thrown voice affect it."""
    room: Room
    bands: tuple[int, ...]
    noise: float

    @abstractmethod
    def table(self, vantage: Vantage) -> Floats | None:
        """P(signal | true value), true values down the rows, or None while it is off."""

    @abstractmethod
    def look_up(self, by_value: Floats, cells: ArrayLike, vantage: Vantage) -> Floats:
        """by_value[the true value], for each cell."""

    def true_values(self, cells: ArrayLike, vantage: Vantage) -> Ints:
        return self.look_up(np.arange(float(MAX_BANDS)), cells, vantage).astype(np.intp)

    def draw(self, cell: int, vantage: Vantage, luck: float) -> int | None:
        table = self.table(vantage)
        return None if table is None else draw(table[self.true_values([cell], vantage)[0]], luck)

    def weigh(self, signal: int, cells: ArrayLike, vantage: Vantage) -> Floats:
        """P(signal | cell), for each cell."""
        table = self.table(vantage)
        assert table is not None
        return self.look_up(table[:, signal], cells, vantage)


class Ear(Sensor):
    """The band that the walk to the bot falls in."""

    signal = "band"

    def __init__(self, room: Room, bands: tuple[int, ...], noise: float) -> None:
        super().__init__(room, bands, noise)
        self._band_at = np.searchsorted(bands, np.arange(bands[-1] + 1), side="right")
        self._busy, self._listening = (
            band_confusion(len(bands) + 1, error_rate(right, noise)) for right in (BUSY, LISTENING)
        )

    def confusion(self, listening: bool) -> Floats:
        return self._listening if listening else self._busy

    def table(self, vantage: Vantage) -> Floats | None:
        return self.confusion(vantage.listening)

    def look_up(self, by_value: Floats, cells: ArrayLike, vantage: Vantage) -> Floats:
        return distances(self.room, vantage.ear).look_up(by_value[self._band_at], cells)


class Microphone(Ear):
    """A second ear, where it was dropped. It never hears better than a busy one."""

    signal = "microphone"

    def table(self, vantage: Vantage) -> Floats | None:
        return None if vantage.microphone is None else self._busy

    def look_up(self, by_value: Floats, cells: ArrayLike, vantage: Vantage) -> Floats:
        assert vantage.microphone is not None
        return super().look_up(by_value, cells, Vantage(vantage.microphone))


class FloorColour(Sensor):
    """The colour of the tile under the bot."""

    signal = "colour"

    def table(self, vantage: Vantage) -> Floats | None:
        colours = self.room.colours
        return even_confusion(colours, error_rate(FLOOR, self.noise)) if colours else None

    def look_up(self, by_value: Floats, cells: ArrayLike, vantage: Vantage) -> Floats:
        assert self.room.tiles is not None
        cells = np.ascontiguousarray(cells, np.uint32)
        look_up(cells, self.room.tiles.ravel(), by_value.copy(), out := np.empty(len(cells)))
        return out


class Compass(Sensor):
    """The quadrant. Each takes the half-axis that it begins at, going clockwise."""

    signal = "quadrant"

    def table(self, vantage: Vantage) -> Floats | None:
        return even_confusion(4, error_rate(COMPASS, self.noise))

    def look_up(self, by_value: Floats, cells: ArrayLike, vantage: Vantage) -> Floats:
        rows, cols = np.divmod(np.asarray(cells, np.intp), self.room.cols)
        row, col = self.room.position(vantage.ear)
        by_sign = by_value[[3, 0, 0, 3, 0, 1, 2, 2, 1]]
        return np.asarray(by_sign[3 * np.sign(rows - row) + np.sign(cols - col) + 4])


class Tripwire(Sensor):
    """Whether the bot is on the wire."""

    signal, by_voice = "tripped", False

    def table(self, vantage: Vantage) -> Floats | None:
        return even_confusion(2, error_rate(TRIPWIRE, self.noise)) if vantage.wire else None

    def look_up(self, by_value: Floats, cells: ArrayLike, vantage: Vantage) -> Floats:
        return np.asarray(by_value[np.equal.outer(vantage.wire, cells).sum(0)])


SENSORS: tuple[type[Sensor], ...] = (Ear, Microphone, FloorColour)
"""Those that every round has."""


def draw(probabilities: Floats, luck: float) -> int:
    """The index that a uniform number falls on."""
    edges = probabilities.cumsum()
    return int(edges.searchsorted(luck * edges[-1], side="right"))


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


@cache
def even_confusion(count: int, error: float) -> Floats:
    """P(symbol seen | true symbol), with the errors spread evenly."""
    if count == 1:
        return np.ones((1, 1))
    return np.where(np.eye(count, dtype=bool), 1 - error, error / (count - 1))
