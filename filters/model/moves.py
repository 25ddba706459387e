"""The transition model as a table: each state has a kind, and each kind a row of moves."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import Floats, Ints, States, compact
from filters.kernels.alias import SHORTCUT_BITS, fill_alias_table, fill_shortcuts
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
        self.offsets: Ints = offsets.astype(np.int32)
        self.probabilities = probabilities
        self.arrays: tuple[States, Ints, Floats] = self.starts, self.offsets, self.probabilities

    @classmethod
    def tidied(cls, offsets: ArrayLike, probabilities: ArrayLike) -> Rows:
        """From two padded tables. Repeated offsets add up, and zero probabilities are dropped."""
        chances = checks.numbers("probabilities", probabilities, 2)
        steps = np.asarray(offsets)
        if steps.shape != chances.shape or steps.dtype.kind not in "iu":
            raise ValueError(f"each of the {chances.shape} probabilities needs one whole number")
        rows, columns = chances.nonzero()
        steps, values = steps[rows, columns].astype(np.int64), chances[rows, columns]
        totals = checks.row_totals("probabilities", values, rows, len(chances))
        if abs(steps).max() > MAX_STATES:
            raise ValueError(f"probabilities row {rows[abs(steps).argmax()]} leaves the model")
        _, first, merged = np.unique(rows * 2**32 + steps, return_index=True, return_inverse=True)
        sums = np.bincount(merged, values) / totals[rows[first]]
        return cls(np.bincount(rows[first]), steps[first], sums)

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """For every entry of the chosen rows: its row's place in `rows`, and its index."""
        widths = self.widths[rows]
        owners = np.arange(len(rows)).repeat(widths)
        skipped = self.starts[rows] - (widths.cumsum() - widths)
        return owners, np.arange(len(owners)) + skipped[owners]

    def matrix(self, rows: Ints, size: int) -> csr_array:
        """The matrix whose row i is rows[i], with its offsets counted from i."""
        from scipy.sparse import csr_array

        owners, entries = self.entries(rows)
        starts = np.concatenate(([0], self.widths[rows].cumsum())).astype(np.int32)
        targets = (owners + self.offsets[entries]).astype(np.int32)
        return csr_array((self.probabilities[entries], targets, starts), shape=(len(rows), size))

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

    def find(self, states: States) -> tuple[Ints, States]:
        """Which of `states` are patched, and their places in the patch."""
        near = np.flatnonzero((states >= self.states[0]) & (states <= self.states[-1]))
        places = self.states.searchsorted(states[near])
        patched = self.states[places] == states[near]
        return near[patched], places[patched].astype(np.uint32)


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
    def from_matrix(cls, transition: Any) -> Moves:
        """From transition[i, j] = P(j | i): lists, an array or a SciPy sparse matrix."""
        from scipy.sparse import csr_array, issparse

        if not issparse(transition):
            transition = checks.numbers("transition", transition, 2)
        if transition.ndim != 2 or transition.shape[0] != transition.shape[1]:
            raise ValueError(f"transition must be square, but its shape is {transition.shape}")
        matrix = csr_array(transition, dtype=np.float64, copy=True)
        matrix.check_format()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        size = matrix.shape[0]
        sources = np.arange(size).repeat(np.diff(matrix.indptr))
        totals = checks.row_totals("transition", matrix.data, sources, size)
        twins = first_twins(matrix.indptr, matrix.indices, matrix.data)
        is_first = twins == np.arange(size)
        kept = is_first[sources]
        moves = cls.__new__(cls)
        moves.size = size
        moves.kinds = compact((is_first.cumsum() - 1).astype(np.uint32)[twins], is_first.sum())
        moves.rows = Rows(
            np.diff(matrix.indptr)[is_first],
            matrix.indices[kept] - sources[kept],
            matrix.data[kept] / totals[sources[kept]],
        )
        return moves

    def successors(self, state: int, patch: Patch | None = None) -> tuple[Ints, Floats]:
        """Where `state` can go, and with what probabilities."""
        rows, origin, row = self.rows, int(state), int(self.kinds[state])
        if patch is not None:
            for place in patch.find(np.array([state], np.uint32))[1].tolist():
                rows, origin, row = patch.rows, place, place
        entries = slice(rows.starts[row], rows.starts[row + 1])
        return rows.offsets[entries].astype(np.int64) + origin, rows.probabilities[entries].copy()

    def matrix(self, patch: Patch | None = None) -> csr_array:
        """The K×K matrix, in SciPy's CSR form. It may be shared, so copy it to change it."""
        if patch is None:
            return self._matrix
        from scipy.sparse import vstack

        patch.check(self.size)
        order = np.arange(self.size)
        order[patch.states] = self.size + patch.places
        return vstack([self._matrix, patch.rows.matrix(patch.places, self.size)], "csr")[order]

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

    @cached_property
    def _matrix(self) -> csr_array:
        return self.rows.matrix(self.kinds, self.size)
