"""What is heard of a pack: one reading for each member, in no order."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import factorial, prod
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import STATE, Floats, States
from filters.model import checks
from filters.model.evidence import LogLikelihood, Reading
from filters.model.hmm import HMM


class Net(NamedTuple):
    """The news of a net over `states`. Those in it leave the pack, and the rest were outside it.

    caught: how many it held, or a list with the states that each of them may have been in.
    readings: one for each member that is still loose, if they were heard at the same time.
    """

    states: ArrayLike
    caught: int | Sequence[ArrayLike] = 0
    readings: Sequence[Reading] | None = None


PackReading: TypeAlias = Sequence[Reading] | Net | Reading


class Subsets(NamedTuple):
    """The tables by which `kernels/pack/matchings.py` goes through the subsets of the readings."""

    without: States
    sizes: States
    seats: States


class Chorus:
    """Readings as rows of K likelihoods. The last `caught` rows are of members that then leave.

    The chance of them all is the mean over the ways to match them to members. Given a catch, it is
    the sum of that over who was caught. Rows peak at 1, and `log_scale` keeps what was taken out.
    """

    def __init__(self, rows: Floats, caught: int = 0, log_scale: float = 0.0) -> None:
        peaks = rows.max(axis=1, keepdims=True)
        peaks[peaks == 0] = 1
        self.rows: Floats = rows / peaks
        self.log_scale = log_scale + float(np.log(peaks).sum())
        self.loose, self.caught = len(rows) - caught, caught
        twins: dict[tuple[bool, bytes], list[int]] = {}
        for index, row in enumerate(self.rows):
            twins.setdefault((index < self.loose, row.tobytes()), []).append(index)
        self.kinds: Floats = self.rows[[indices[0] for indices in twins.values()]]
        """The rows, with equal ones taken once. They are far cheaper to match."""
        repeats = tuple(map(len, twins.values()))
        self.subsets = _subsets(repeats)
        self.share = prod(map(factorial, repeats)) / factorial(self.loose) / factorial(caught)
        """What each way to match kinds to members counts for."""

    @classmethod
    def of(cls, x: PackReading, hmm: HMM, count: int, possible: Floats) -> "Chorus":
        """Read what `update` was given. States where `possible` is 0 are left out of the scale."""
        net = x if isinstance(x, Net) else Net((), 0, cast(Any, x))
        inside = mask("net states", net.states, hmm.size)
        if isinstance(net.caught, Iterable):
            caught = [inside & mask("caught states", each, hmm.size) for each in net.caught]
        else:
            caught = [inside] * checks.whole_number("caught", net.caught, 0, count)
        if (loose := count - len(caught)) < 0:
            raise ValueError(f"the net caught {len(caught)}, but the pack has {count} loose")
        readings = [None] * loose if net.readings is None else by_row(net.readings)
        if not isinstance(readings, list | tuple):
            raise ValueError(f"x must be a list with a reading for each member, not {x!r:.60}")
        if len(readings) != loose:
            raise ValueError(f"x has {len(readings)} readings, but the pack has {loose} loose")
        rows, log_scale, outside = np.zeros((count, hmm.size)), 0.0, (possible > 0) & ~inside
        states = hmm.states[outside] if outside.any() else hmm.states
        chances = np.empty(len(states))
        for row, reading in zip(rows, readings, strict=False):
            log_scale += hmm.weigh(reading, states, chances)[1]
            row[states] = chances
        rows[:loose] *= outside
        rows[loose:] = np.reshape(caught, (-1, hmm.size)) * (possible > 0)
        return cls(rows, len(caught), log_scale)


def by_row(table: Any) -> Any:
    """An array, a data frame or a table of logarithms as a list of its rows. All else as it is."""
    if isinstance(table, LogLikelihood):
        return list(map(LogLikelihood, table.logs)) if table.logs.ndim == 2 else table
    is_table = not isinstance(table, list | tuple) and np.ndim(table)
    return list(np.asanyarray(table)) if is_table else table


def mask(name: str, states: Any, size: int) -> np.ndarray[Any, np.dtype[np.bool_]]:
    """Some states, given as any collection of numbers or as K booleans, as K booleans."""
    listed = np.asarray(list(states) if isinstance(states, set | frozenset) else states)
    if listed.dtype == bool:
        if listed.shape != (size,):
            raise ValueError(f"{name} must be a list of states, or {size} booleans")
        return listed
    chosen = np.zeros(size, bool)
    chosen[checks.indices(name, np.atleast_1d(listed), size)] = True
    return chosen


@cache  # Eight members have 255 patterns of repeats.
def _subsets(repeats: tuple[int, ...]) -> Subsets:
    shape = [repeat + 1 for repeat in repeats]
    total = prod(shape)
    # One more subset, which has nothing, stands for those that don't exist.
    counts = np.array([*np.ndindex(*shape), [0] * len(shape)], int).reshape(total + 1, len(shape))
    strides = np.array([prod(shape[kind + 1 :]) for kind in range(len(shape))], int)
    without = np.where(counts > 0, np.arange(total + 1)[:, None] - strides, total)
    seats = np.cumsum(repeats, dtype=int) - np.maximum(counts, 1)
    return Subsets(without.astype(STATE), counts[:-1].sum(1).astype(STATE), seats.astype(STATE))
