"""The exact filter, a call at a time."""

from collections.abc import Iterable
from math import log
from typing import Any, Self

import numpy as np

from filters.arrays import TINY, Floats, log_of
from filters.errors import ImpossibleEvidence
from filters.kernels.conditioning import condition, divide, reweigh
from filters.kernels.magnitudes import FLOOR, extremes, shrinkage
from filters.kernels.rows import push_logs
from filters.methods.base import Filter
from filters.methods.dense import bayes_in_logs
from filters.methods.exact.underflow import GENTLE, Audit, Surprised, lift, parts_of
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.layouts import Padded, layout_of
from filters.model.moves import Move, Patch

SMALL_CHANCE = 1e-8


class Stepwise(Filter):
    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        self._layout = layout_of(hmm.moves)
        # The belief is `_now / _total`. The next update divides as it goes, which saves a pass.
        self._total = 1.0
        # Straight after a move, its patch. The spare then holds the belief before it.
        self._last_move: tuple[Patch | None] | None = None
        self._store(hmm.start)
        # Every probability can shrink by this factor and be safe. See `underflow.py` for the rest.
        self._margin = 0.0
        self._debts: Floats | None = None
        self._gentle = True
        self._audit: Audit | None = None
        self._is_following = False
        self._logs: Floats | None = None

    def _store(self, belief: Floats) -> None:
        hmm, self._now, self._spare = self.hmm, self._layout.zeros(), self._layout.zeros()
        self._now[0][:] = belief
        self._shared: tuple[Padded, ...] = ()  # With a copy, so never to be written again.
        _, self._columns, self._labels, pairs = hmm.fast_table
        self._pairs = pairs, np.empty(2 * hmm.table.shape[1] ** 2 if len(pairs) else 0)

    def update(self, x: Reading) -> None:
        hmm, log_scale = self.hmm, 0.0
        if (symbol := hmm.symbol(x)) == hmm.symbols:
            return None
        if self._shared:
            self._unshare(now=False)
        out = self._spare[0]
        if symbol is None:
            self._last_move = None
            log_scale = hmm.weigh(x, hmm.states, out)[1]
            least, peak = extremes(out)
            shrinks = shrinkage(least, peak)
        else:
            shrinks, peak = hmm.shrinkages[symbol]
        if self._margin * shrinks < 1 and not self._is_safe(shrinks):
            return self._update_in_logs(x)

        now, scale = self._now[0], 1 / self._total
        if symbol is None:
            total = reweigh(out, now, scale)
        else:
            total = condition(now, scale, self._labels, self._columns[symbol], *self._pairs, out)
        chance, self._last_move = total, None
        if self._audit is not None and not self._passes_audit(x, symbol, chance, peak):
            return self._update_in_logs(x)
        if not SMALL_CHANCE < chance < 1 / SMALL_CHANCE:
            if self._debts is not None:  # A lifted part may no longer be negligible.
                return self._update_in_logs(x)
            if chance < TINY:
                raise ImpossibleEvidence
            out /= total  # Divide now, or the next move would underflow before it had to.
            total = 1.0
        self._now, self._spare, self._total = self._spare, self._now, total
        self._margin *= shrinks * chance if chance < 1 else shrinks
        self._log_evidence += log(chance) + log_scale
        return None

    def predict(self, patch: Patch | None = None) -> None:
        if self._shared:
            self._unshare(now=patch is not None)
        shrinks = self._layout.least
        if (patch is None and self._margin * shrinks >= 1) or (shrinks := self._can_move(patch)):
            self._layout.advance(self._now, patch, self._spare[0])
            self._now, self._spare = self._spare, self._now
            self._margin *= shrinks
            if self._audit is not None and not self._audit.note(Move(patch)):
                self._audit = None
        else:
            moved, scratch = np.empty((2, self.hmm.size))
            push_logs(self._in_logs(), self.hmm.moves.patched(patch).log_table, scratch, moved)
            self._hold(moved)
        self._last_move = (patch,)

    def replay(self, calls: Iterable[Reading | Move]) -> None:
        for call in calls:
            if isinstance(call, Move):
                self.predict(call.patch)
            else:
                self.update(call)

    def belief(self) -> Floats:
        divide(self._now[0], self._total, belief := np.empty(self.hmm.size))
        return belief

    @property
    def log_evidence(self) -> float:
        return self._log_evidence

    def copy(self) -> Self:
        """The twins share their vectors until one has to write, so a copy costs no memory."""
        if self._last_move is None:
            self._spare = self._now
        self._shared = self._now, self._spare
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _pairs=(self._pairs[0], self._pairs[1].copy()))
        twin._audit = self._audit and self._audit.copy()
        return twin

    def _unshare(self, *, now: bool) -> None:
        """Get ready to write into the spare, and perhaps into the belief too."""
        is_now_shared = any(self._now is each for each in self._shared)
        if any(self._spare is each for each in self._shared):
            self._spare, self._last_move = self._layout.zeros(), None
        self._shared = (self._now,) if is_now_shared and not now else ()
        if is_now_shared and now:
            belief, self._now = self._now[0], self._layout.zeros()
            self._now[0][:] = belief

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The copy and pickle modules come through here, and need arrays and views of their own."""
        vars(self).update(state)
        self._store(self._now[0])
        self._audit = self._audit and self._audit.copy()
        if self._last_move is not None:
            self._spare[0][:] = state["_spare"][0]

    def _can_move(self, patch: Patch | None) -> float:
        """The most that this move shrinks a probability, or 0 if it has to be made in logs."""
        shrinks = self._layout.least
        if patch is not None:
            patch.check(self.hmm.size)
            shrinks = min(shrinks, patch.rows.least)
        is_safe = self._margin * shrinks >= 1 or self._is_safe(shrinks)
        # A patch may join two parts.
        return shrinks if is_safe and (patch is None or self._debts is None) else 0.0

    def _is_safe(self, shrinks: float) -> bool:
        """Measure the margin afresh, and widen it if need be."""
        if self._logs is not None:
            return False
        if shrinks <= GENTLE and self._audit is not None:
            return False
        now, self._gentle = self._now[0], self._gentle and shrinks > GENTLE
        if self._debts is None:
            self._margin = extremes(now)[0] / max(self._total, 1) / FLOOR
        if self._margin * shrinks < 1 and shrinks > FLOOR:
            self._unshare(now=True)
            now = self._now[0]
            now /= self._total
            self._total = 1.0
            if self._gentle and self._audit is None and parts_of(self.hmm.moves).has_large_core:
                self._audit = Audit(now.copy(), self._debts, self._log_evidence)
            self._margin, self._debts = lift(self.hmm.moves, now, self._debts, self._gentle)
        return self._margin * shrinks >= 1

    def _passes_audit(self, x: Reading, symbol: int | None, chance: float, peak: float) -> bool:
        assert self._audit
        if chance < TINY or self._audit.is_alarmed_by(log(peak) - log(chance)):
            return False
        if not self._is_following and not self._audit.note(
            self.hmm.evidence(x) if symbol is None else symbol
        ):
            self._audit = None
        return True

    def _recover_the_lost(self) -> None:
        """Go back to before anything underflowed, and come forward again with more care."""
        if self._is_following:
            raise Surprised
        audit, self._audit, self._gentle, self._margin = self._audit, None, False, 0.0
        if audit is not None:
            self._store(audit.belief)
            self._total, self._debts, self._log_evidence = 1.0, audit.debts, audit.log_evidence
            self.replay(audit.calls)

    def _in_logs(self) -> Floats:
        if self._audit is not None:
            self._recover_the_lost()
        if self._logs is None:
            self._logs, self._margin = log_of(self._now[0]) - log(self._total), 0.0
            if self._debts is not None:
                self._logs -= self._debts[parts_of(self.hmm.moves).of_state]
                self._debts, self._total = None, 1.0
                self._unshare(now=True)
                np.exp(self._logs, out=self._now[0])
        return self._logs

    def _update_in_logs(self, x: Reading) -> None:
        logs, log_chance = bayes_in_logs(self._in_logs(), self.hmm.log_likelihood(x))
        self._log_evidence += log_chance
        self._hold(logs)
        if logs.min(where=logs > -np.inf, initial=0) > log(FLOOR) / 2:
            self._logs = None

    def _hold(self, logs: Floats) -> None:
        """Take a new belief in logs, and keep the plain one in step with it."""
        self._unshare(now=False)
        self._now, self._spare = self._spare, self._now
        np.exp(logs, out=self._now[0])
        self._logs, self._total, self._margin, self._last_move = logs, 1.0, 0.0, None
