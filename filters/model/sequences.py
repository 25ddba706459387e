"""A whole sequence of readings, with the moves between them, from any form that people hold."""

from array import array
from bisect import bisect_left
from collections import abc
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from filters.arrays import Floats, States, log_of
from filters.kernels.forward import Heard
from filters.model import checks
from filters.model.evidence import LogLikelihood, Reading, scaled_likelihoods
from filters.model.hmm import HMM, check_is_hmm
from filters.model.moves import Patch

Readings = Iterable[Reading] | LogLikelihood
Patches = Iterable[Patch | None] | Mapping[int, Patch | None] | None

# A table of likelihoods is converted this many numbers at a time, and never copied whole.
STRETCH = 1 << 14


class Stretch(NamedTuple):
    """Readings in a row, ready for a kernel. Each step's likelihoods are over e^log_scale."""

    heard: Heard
    log_scales: Floats | None = None


class Sequence(abc.Sequence[Reading]):
    """It holds symbols, or a T×K table, or else a list of any readings.

    patches[t] belongs to the move that follows reading t.
    """

    def __init__(self, hmm: HMM, xs: Readings, patches: Patches = None) -> None:
        check_is_hmm(hmm)
        self.hmm, self._in_logs = hmm, isinstance(xs, LogLikelihood)
        self.symbols: States | None = None
        self._table: NDArray[Any] | None = None
        self._items: Any = xs.logs if isinstance(xs, LogLikelihood) else _listed(xs)
        if isinstance(xs, LogLikelihood):
            self._read_table(xs.logs)
        elif isinstance(self._items, np.ndarray):
            self._read_array(self._items)
        else:
            self._read_items()
        self.patches = patches_by_move(patches, len(self), hmm.size)
        self._patched = sorted(self.patches)

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, t: Any) -> Any:
        if self.symbols is not None:
            symbol = int(self.symbols[t])
            return None if symbol == self.hmm.symbols else symbol
        return LogLikelihood(self._items[t]) if self._in_logs else self._items[t]

    @property
    def is_tabular(self) -> bool:
        """Whether a kernel can take many of its readings at once."""
        return self.symbols is not None or self._table is not None

    def next_patch(self, t: int) -> int:
        """The first step from t on that a patched move follows, or else the last step."""
        at = bisect_left(self._patched, t)
        return self._patched[at] if at < len(self._patched) else len(self) - 1

    def stretch(self, begin: int, end: int, in_logs: bool) -> Stretch:
        """The readings from `begin`, at least one, and as many before `end` as is handy."""
        hmm = self.hmm
        if self.symbols is not None:
            table = hmm.log_table if in_logs else hmm.table
            return Stretch((self.symbols[begin:end], hmm.labels, table))
        if self._table is None:
            table, from_logs = hmm.log_likelihood(self[begin])[None], True
        else:
            table, from_logs = self._table[begin:end][: 1 + STRETCH // hmm.size], self._in_logs
            table = np.ascontiguousarray(table, np.float64)
            if (missing := np.isnan(table[:, :1])).any() or not table.flags.writeable:
                table = np.where(missing, 0.0 if from_logs else 1.0, table)
        log_scales = None
        if from_logs and not in_logs:
            table, log_scales = scaled_likelihoods(table)
        elif in_logs and not from_logs:
            table = log_of(table)
        return Stretch((np.arange(len(table), dtype=np.uint32), hmm.states, table), log_scales)

    def _read_array(self, values: NDArray[Any]) -> None:
        if values.ndim == 2 and values.shape[1] == 1 and (self.hmm.symbols or self.hmm.size > 1):
            values = values[:, 0]
        if values.ndim != 1:
            self._read_table(values)
        elif self.hmm.symbols:
            missing = np.isnan(values) if values.dtype.kind == "f" else None
            heard = values if missing is None else np.where(missing, 0, values)
            self.symbols = checks.indices("xs", heard, self.hmm.symbols)
            if missing is not None:
                self.symbols[missing] = self.hmm.symbols
        else:
            self._read_items()

    def _read_table(self, table: NDArray[Any]) -> None:
        if table.ndim != 2 or table.shape[1] != self.hmm.size:
            raise ValueError(
                f"xs has shape {table.shape}, but must be T symbols, or T rows of "
                f"{self.hmm.size:,} likelihoods, one for each state"
            )
        if not self._in_logs:
            checks.likelihoods("xs", table, in_logs=False)
        self._table = table

    def _read_items(self) -> None:
        symbols, self._items = [], list(self._items)
        for t, x in enumerate(self._items):
            try:
                symbols.append(self.hmm.symbol(x))
                if symbols[-1] is None:
                    self._items[t] = self.hmm.evidence(x)
                else:
                    self._items[t] = None if symbols[-1] == self.hmm.symbols else symbols[-1]
            except ValueError as error:
                raise ValueError(f"xs[{t}]: {error}") from None
        if None not in symbols:
            self.symbols = np.array(symbols, np.uint32)


def check_is_ordered(xs: Any) -> None:
    is_many = isinstance(xs, Iterable) and getattr(xs, "ndim", 1) > 0
    if not is_many or isinstance(xs, Mapping | Set | str):
        raise ValueError(f"xs must be a list of readings in time order, not a {type(xs).__name__}")


def _listed(xs: Any) -> NDArray[Any] | list[Any]:
    """An array where the readings are all numbers, and otherwise a list."""
    if type(xs) is np.ndarray and xs.ndim and xs.dtype.kind in "biuf" and xs.size:
        return xs
    check_is_ordered(xs)
    if not hasattr(xs, "__array__"):
        xs = list(xs)
        with suppress(TypeError, OverflowError):  # The fast way through a list of plain symbols.
            return np.asarray(array("I", xs))
    with suppress(ValueError):  # Rows of uneven length.
        values = checks.unmasked(xs)
        if values.dtype.kind in "biuf" and values.size:
            return values
        xs = xs if isinstance(xs, list) else values
    return list(xs)


def patches_by_move(patches: Patches, steps: int, size: int) -> dict[int, Patch]:
    if patches is None:
        return {}
    moves = max(steps - 1, 0)
    if not isinstance(patches, Iterable):
        raise ValueError("patches must be a list or a dict, with a Patch or None for each move")
    if not isinstance(patches, Mapping):
        patches = dict(enumerate(patches))
        if len(patches) not in (moves, steps):
            raise ValueError(f"patches has {len(patches)} entries, but xs has {moves} moves")
    patched = {t: patch for t, patch in patches.items() if patch is not None}
    for t, patch in patched.items():
        checks.whole_number("a key of patches", t, 0)
        if not isinstance(patch, Patch):
            raise ValueError("patches must hold only Patch or None")
        patch.check(size)
    return {int(t): patch for t, patch in patched.items() if t in range(moves)}
