"""The transition model as a table: each state has a kind, and each kind a row of moves."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import Codes, Floats, Ints, States, compact
from filters.kernels.alias import SHORTCUT_BITS, fill_alias_table, fill_shortcuts
from filters.kernels.rows import Table, keep_rows, read_dense, write_csr, write_dense
from filters.kernels.search import first_twins
from filters.model import checks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_STATES = 2**31 - 1
# Shortcuts take 4 KiB a kind, and rarely settle a draw from a wide row.
MOST_SHORTCUT_KINDS, WIDEST_SHORTCUT_ROW = 1024, 32


class Rows:
    """Ragged rows of (offset, probability). Row r is the entries starts[r] to starts[r + 1]."""

    def __init__(self, widths: Ints, offsets: Ints, probabilities: Floats) -> None:
        self.widths = widths
        self.widest = int(widths.max(initial=0))
        self.starts: States = np.concatenate(([0], widths.cumsum())).astype(np.uint32)
        self.offsets: Ints = offsets.astype(np.int32, copy=False)
        self.probabilities = probabilities
        self.arrays: tuple[States, Ints, Floats] = self.starts, self.offsets, self.probabilities

    @classmethod
    def tidied(cls, offsets: ArrayLike, probabilities: ArrayLike) -> Rows:
        """From two padded tables. Repeated offsets add up, and zero probabilities are dropped."""
        chances = checks.distributions("probabilities", probabilities, 2)
        steps = np.asarray(offsets)
        if steps.shape != chances.shape or steps.dtype.kind not in "iu":
            raise ValueError(f"each of the {chances.shape} probabilities needs one whole number")
        rows, columns = chances.nonzero()
        steps, values = steps[rows, columns].astype(np.int64), chances[rows, columns]
        if abs(steps).max() > MAX_STATES:
            raise ValueError(f"probabilities row {rows[abs(steps).argmax()]} leaves the model")
        _, first, merged = np.unique(rows * 2**32 + steps, return_index=True, return_inverse=True)
        sums = np.bincount(merged, values).astype(np.float64)
        return cls(np.bincount(rows[first]), steps[first], sums)

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """For every entry of the chosen rows: its row's place in `rows`, and its index."""
        widths = self.widths[rows]
        owners = np.arange(len(rows)).repeat(widths)
        skipped = self.starts[rows] - (widths.cumsum() - widths)
        return owners, np.arange(len(owners)) + skipped[owners]

    @cached_property
    def least(self) -> float:
        """The smallest probability."""
        return float(self.probabilities.min())

    @cached_property
    def logs(self) -> Floats:
        return np.log(self.probabilities)

    @cached_property
    def alias_table(self) -> States:
        table = np.zeros(3 * len(self.offsets), np.uint32)
        fill_alias_table(self.starts, self.offsets, self.probabilities, table)
        return table


class Patch:
    """Other rows for a few states, for one move: states[i] goes to targets[i, k].

    Its offsets count from a state's place in `states`. So the kernels that move states by a
    whole table also move places by a patch, and put out the right targets.
    """

    def __init__(self, states: ArrayLike, targets: ArrayLike, probabilities: ArrayLike) -> None:
        given = checks.indices("patch states", states, MAX_STATES)
        self.states, order = np.unique(given, return_index=True)
        self.places = np.arange(len(given), dtype=np.uint32)
        if len(self.states) < len(given):
            raise ValueError("patch states holds a state twice")
        goals = checks.numbers("patch targets", targets, 2)
        chances = checks.distributions("patch probabilities", probabilities, 2)
        if goals.shape != chances.shape or len(goals) != len(given):
            raise ValueError("a patch needs one row of targets and probabilities for each state")
        goals = goals * (chances > 0)  # Padding may point anywhere.
        whole = checks.indices("patch targets", goals.ravel(), MAX_STATES).reshape(goals.shape)
        self.rows = Rows.tidied(
            whole[order].astype(np.int64) - self.places[:, None], chances[order]
        )
        self._highest = max(int(whole.max()), int(self.states[-1]))

    def check(self, size: int) -> None:
        if self._highest >= size:
            raise ValueError(f"the patch names state {self._highest}, but the model has {size}")

    def dense(self, size: int) -> Floats:
        """Its rows in full, in the order of `states`."""
        self.check(size)
        write_dense((self.places, *self.rows.arrays), rows := np.zeros((len(self.places), size)))
        return rows

    def find(self, states: States) -> tuple[Ints, States]:
        """Which of `states` are patched, and their places in the patch."""
        near = np.flatnonzero((states >= self.states[0]) & (states <= self.states[-1]))
        places = self.states.searchsorted(states[near])
        patched = self.states[places] == states[near]
        return near[patched], places[patched].astype(np.uint32)


class Move(NamedTuple):
    """A call to `predict`, in a filter's record of what it has been through."""

    patch: Patch | None


class Moves:
    """P(s + offsets[kinds[s], k] | s) = probabilities[kinds[s], k].

    A room has a few dozen kinds. Any other HMM is the case where the kinds are many.
    """

    def __init__(self, kinds: ArrayLike, offsets: ArrayLike, probabilities: ArrayLike) -> None:
        self.rows = Rows.tidied(offsets, probabilities)
        count = len(self.rows.widths)
        self.kinds = compact(checks.indices("kinds", kinds, count), count)
        self.size = len(self.kinds)
        # Kernels don't check bounds, so check the states that are near enough to either end.
        reach = min(int(abs(self.rows.offsets).max()), self.size)
        for near, entry in (
            (np.arange(reach), self.rows.starts[:-1]),
            (np.arange(self.size - reach, self.size), self.rows.starts[1:] - 1),
        ):
            targets = near + self.rows.offsets[entry][self.kinds[near]]
            if (outside := (targets < 0) | (targets >= self.size)).any():
                raise ValueError(f"transition row {near[outside.argmax()]} leaves the model")

    @classmethod
    def from_rows(cls, kinds: Codes, rows: Rows) -> Moves:
        """The rows are taken on trust."""
        moves = cls.__new__(cls)
        moves.kinds, moves.rows, moves.size = kinds, rows, len(kinds)
        return moves

    @classmethod
    def from_matrix(cls, transition: Any) -> Moves:
        """From transition[i, j] = P(j | i): lists, an array or a SciPy sparse matrix."""
        starts, targets, values = _csr_of(transition)
        size = len(starts) - 1
        checks.normalise("transition row {}", values, starts, size)
        twins = first_twins(starts, targets, values)
        is_first = twins == np.arange(size)
        kinds = compact((is_first.cumsum() - 1).astype(np.uint32)[twins], is_first.sum())
        if (count := keep_rows(np.flatnonzero(is_first), starts, targets, values)) < len(values):
            targets, values = targets[:count].copy(), values[:count].copy()
        return cls.from_rows(kinds, Rows(np.diff(starts)[is_first].astype(int), targets, values))

    @property
    def table(self) -> Table:
        return self.kinds, *self.rows.arrays

    @property
    def log_table(self) -> Table:
        return self.kinds, self.rows.starts, self.rows.offsets, self.rows.logs

    def patched(self, patch: Patch | None) -> Moves:
        """The same table, with a kind more for each state of the patch."""
        if patch is None:
            return self
        patch.check(self.size)
        ours, theirs, count = self.rows, patch.rows, len(self.rows.widths)
        fits_a_byte = count + len(patch.states) <= 256
        kinds = self.kinds.copy() if fits_a_byte else self.kinds.astype(np.uint32)
        kinds[patch.states] = count + patch.places
        shifts = (patch.places.astype(np.int64) - patch.states).repeat(theirs.widths)
        rows = Rows(
            np.append(ours.widths, theirs.widths),
            np.append(ours.offsets, (theirs.offsets + shifts).astype(np.int32)),
            np.append(ours.probabilities, theirs.probabilities),
        )
        return Moves.from_rows(kinds, rows)

    def successors(self, state: int, patch: Patch | None = None) -> tuple[Ints, Floats]:
        """Where `state` can go, and with what probabilities."""
        rows, origin, row = self.rows, int(state), int(self.kinds[state])
        if patch is not None:
            for place in patch.find(np.array([state], np.uint32))[1].tolist():
                rows, origin, row = patch.rows, place, place
        entries = slice(rows.starts[row], rows.starts[row + 1])
        return rows.offsets[entries].astype(np.int64) + origin, rows.probabilities[entries].copy()

    def dense(self) -> Floats:
        """The K×K matrix in full."""
        write_dense(self.table, matrix := np.zeros((self.size, self.size)))
        return matrix

    def matrix(self, patch: Patch | None = None) -> csr_array:
        """The K×K matrix in SciPy's CSR form, the caller's own."""
        from scipy.sparse import csr_array

        most = round(self.mean_width * self.size) + (len(patch.rows.offsets) if patch else 0)
        starts, targets = np.zeros(self.size + 1, np.int32), np.empty(most, np.int32)
        write_csr(self.patched(patch).table, starts, targets, data := np.empty(most))
        return csr_array((data[: starts[-1]], targets[: starts[-1]], starts), (self.size,) * 2)

    @cached_property
    def refills(self) -> bool:
        """Whether one move takes a fair share of any state's probability to every state."""
        return self.rows.widths.min() == self.size and self.rows.least > 1e-100

    @cached_property
    def mean_width(self) -> float:
        """How many moves a state has, on average."""
        states_by_kind = np.bincount(self.kinds, minlength=len(self.rows.widths))
        return float(self.rows.widths @ states_by_kind / self.size)

    @cached_property
    def even_rows(self) -> Rows:
        """The rows at one width, if that adds little. A loop of fixed length is never mispredicted.

        A short row is padded with its own offsets again, at probability zero.
        """
        rows = self.rows
        if rows.widest > 1.5 * self.mean_width:
            return rows
        columns, widths = np.arange(rows.widest), rows.widths[:, None]
        entries = rows.starts[:-1, None] + columns % widths
        chances = rows.probabilities[entries] * (columns < widths)
        return Rows(
            np.full(len(widths), rows.widest), rows.offsets[entries].ravel(), chances.ravel()
        )

    @cached_property
    def shortcuts(self) -> States:
        """A faster way into the alias table, or nothing where it would not pay."""
        rows = self.rows
        pays = len(rows.widths) <= MOST_SHORTCUT_KINDS and rows.widest <= WIDEST_SHORTCUT_ROW
        shortcuts = np.empty((len(rows.widths) if pays else 0, 1 << int(SHORTCUT_BITS)), np.uint32)
        fill_shortcuts(rows.starts, rows.alias_table, shortcuts)
        return shortcuts.ravel()


def _csr_of(transition: Any) -> tuple[States, Ints, Floats]:
    """New arrays: where each row starts, and its targets and probabilities, with no zeros."""
    is_sparse = hasattr(transition, "tocsr")
    if not is_sparse:
        transition = checks.numbers("transition", transition, 2, copy=None)
    if transition.ndim != 2 or transition.shape[0] != transition.shape[1]:
        raise ValueError(f"transition must be square, but its shape is {transition.shape}")
    if is_sparse:
        matrix = transition.astype(np.float64, copy=False).tocsr(copy=True)
        matrix.check_format()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.int32), matrix.data
    count = np.count_nonzero(transition)
    csr = np.zeros(len(transition) + 1, np.uint32), np.empty(count, np.int32), np.empty(count)
    read_dense(transition, *csr)
    return csr
