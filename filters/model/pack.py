"""A pack: alike members that react to one another, and are heard in no order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import STATE, Floats, Ints, States
from filters.errors import TooLarge
from filters.kernels.pack.moves import GROUP, draw_moves, fill_odds
from filters.model import checks
from filters.model.hmm import HMM, check_is_hmm
from filters.model.moves import Patch, Rows

MAX_MEMBERS = 8
MAX_COUPLED_STATES = 128**2


class Steps(NamedTuple):
    """Every state's moves, K×W. A state with fewer than W is padded with moves of chance 0."""

    targets: States
    chances: Floats


class Pack:
    """`count` members, each of which starts and is heard as `hmm` says.

    They all move at once. A member at s goes to s′ with weight

        transition[s, s′] × Π coupling[s′, o]

    over the present states o of the others. One whose every move weighs 0 moves as if alone.
    """

    def __init__(self, hmm: HMM, count: int, coupling: ArrayLike | None = None) -> None:
        check_is_hmm(hmm)
        self.hmm, self.size = hmm, hmm.size
        self.count = checks.whole_number("count", count, 1, MAX_MEMBERS)
        self.pulls = np.empty((0, 0)) if coupling is None else self._pulls(coupling)
        """pulls[o, s′] ∝ coupling[s′, o]. With no coupling it has no rows."""
        self.width = width = _padded(hmm.moves.rows)
        checks.fits_in_memory(
            f"a pack with {self.size:,} states of up to {hmm.moves.rows.widest:,} moves",
            8 * (self.count + 8) * width * self.size,
        )
        self._steps = _laid_out(hmm.moves.rows, hmm.moves.kinds, width)

    def _pulls(self, coupling: ArrayLike) -> Floats:
        size = self.size
        if size > MAX_COUPLED_STATES:
            raise TooLarge(f"a coupling can join {MAX_COUPLED_STATES:,} states, not {size:,}")
        checks.fits_in_memory(f"a {size:,}×{size:,} coupling", 16 * size**2)
        table = checks.numbers("coupling", coupling, 2)
        if table.shape != (size, size):
            raise ValueError(f"coupling must be {size}×{size}, but its shape is {table.shape}")
        if not (table.min() >= 0 and table.max() < np.inf):
            row, column = np.argwhere(~((table >= 0) & (table < np.inf)))[0]
            raise ValueError(f"coupling row {row} holds {table[row, column]}, which is no weight")
        # Only ratios count, and factors of at most 1 can't overflow.
        peaks = table.max(axis=0)
        table /= np.where(peaks > 0, peaks, 1)
        return np.ascontiguousarray(table.T)

    @property
    def joint_states(self) -> int:
        return int(self.size**self.count)

    def steps(self, patch: Patch | None = None) -> Steps:
        """How a member would move if it were alone."""
        if patch is None:
            return self._steps
        patch.check(self.size)
        width = max(_padded(patch.rows), self.width)
        targets, chances = _laid_out(self.hmm.moves.rows, self.hmm.moves.kinds, width)
        targets[patch.states], chances[patch.states] = _laid_out(patch.rows, patch.places, width)
        return Steps(targets, chances)

    def odds(self, members: States, steps: Steps) -> Floats:
        """odds[p, member, move], for the joint states in the rows of `members`."""
        odds = np.empty((*members.shape, steps.targets.shape[1]))
        fill_odds(members, *steps, self.pulls, odds)
        return odds

    def appear(self, rng: np.random.Generator) -> Ints:
        """Draw each member's first state."""
        return rng.choice(self.size, self.count, p=self.hmm.start)

    def move(self, states: ArrayLike, rng: np.random.Generator, patch: Patch | None = None) -> Ints:
        """Draw the next states of the members that are still loose. It uses `rng` once."""
        members, steps = checks.indices("states", states, self.size)[None], self.steps(patch)
        moved, key = np.empty(members.shape, STATE), int(rng.random() * 2**53)
        draw_moves(members, steps.targets, self.odds(members, steps), key, moved)
        return np.asarray(moved[0], np.int64)


def _padded(rows: Rows) -> int:
    return -(-rows.widest // GROUP) * GROUP


def _laid_out(rows: Rows, kinds: Ints, width: int) -> Steps:
    moves, widths = np.arange(width), rows.widths[kinds, None]
    entries = rows.starts[kinds, None] + np.minimum(moves, widths - 1)
    targets = np.arange(len(kinds))[:, None] + rows.offsets[entries]
    return Steps(targets.astype(STATE), rows.probabilities[entries] * (moves < widths))
