"""The exact filter over a whole sequence, as many steps to a kernel call as is safe."""

import numpy as np
from numpy.typing import NDArray

from filters.arrays import BLOCK, TINY, Floats
from filters.errors import ImpossibleEvidence
from filters.kernels.forward import Results, forward, forward_in_logs, step_shrinkages
from filters.methods.base import Run
from filters.methods.exact.stepwise import SMALL_CHANCE, Stepwise
from filters.methods.exact.underflow import LARGE_CORE, Surprised
from filters.model.layouts import Diagonals, aligned_zeros
from filters.model.sequences import Patches, Readings, Sequence

STEPS_IN_LOGS = 256  # A sweep in logarithms is this long, and then plain numbers get another try.


class Exact(Stepwise):
    def run(self, xs: Readings, patches: Patches = None) -> Run:
        sequence = Sequence(self.hmm, xs, patches)
        predicted, filtered = self._blank_beliefs(len(sequence))
        if (in_logs := self.follow(sequence, predicted, filtered)).any():
            np.exp(filtered, out=filtered, where=in_logs[:, None])
        return Run(predicted, filtered, self._log_evidence)

    def follow(self, sequence: Sequence, predicted: Floats, filtered: Floats) -> NDArray[np.bool_]:
        """Hear a sequence, and fill in each table that isn't empty.

        Returns which rows of `filtered` are logarithms.
        """
        if self.hmm.size <= LARGE_CORE:
            return self._follow(sequence, predicted, filtered)
        before, self._is_following = self.copy(), True
        try:
            return self._follow(sequence, predicted, filtered)
        except Surprised:  # The earlier rows lack what was lost, so start again.
            vars(self).update(vars(before))
            self._recover_the_lost()
            return self._follow(sequence, predicted, filtered)
        finally:
            self._audit, self._is_following = None, False

    def _follow(self, sequence: Sequence, predicted: Floats, filtered: Floats) -> NDArray[np.bool_]:
        in_logs, t = np.zeros(len(filtered), np.bool_), 0

        def keep(t: int) -> None:
            if len(filtered):
                in_logs[t] = self._logs is not None
                filtered[t] = self.belief() if self._logs is None else self._logs

        while t < len(sequence):
            if t:
                if not self._can_move(patch := sequence.patches.get(t - 1)):
                    self._in_logs()
                    keep(t - 1)
                self.predict(patch)
            if len(predicted):
                predicted[t] = self.belief()
            try:
                self.update(sequence[t])
            except ImpossibleEvidence as error:
                raise error.at(t) from None
            keep(t)
            # A kernel takes the steps up to the next patch. It may leave states for a plain move
            # to refill, so then it stops one short.
            refills = self.hmm.moves.refills
            end, t = sequence.next_patch(t) + (not refills), t + 1
            if sequence.is_tabular and t < end:
                is_wide = self._logs is not None and not refills
                sweep = self._sweep_in_logs if is_wide else self._sweep
                done = sweep(sequence, t, end, (predicted[t:], filtered[t:]))
                in_logs[t : t + done], t = is_wide, t + done
        return in_logs

    def _sweep(self, sequence: Sequence, begin: int, end: int, results: Results) -> int:
        hmm, refills = self.hmm, self.hmm.moves.refills
        heard, log_scales = sequence.stretch(begin, end, in_logs=False)
        if sequence.symbols is not None and not refills:
            shrinkages = np.array(hmm.shrinkages)[:, 0] * self._layout.least
        else:
            shrinkages = np.empty(len(heard[2]))
            step_shrinkages(heard[2], self._layout.least, refills, shrinkages)
        is_plain = self._debts is None and self._audit is None
        limits = np.inf if refills else self._margin, is_plain, TINY if is_plain else SMALL_CHANCE
        (rows, labels, table), (pairs, both) = heard, self._pairs
        if sequence.symbols is None:
            pairs = pairs[:0]
        if isinstance(self._layout, Diagonals):
            is_table = sequence.symbols is None
            heard = (
                (rows, labels[:0], table)
                if is_table
                else (rows, self._labels, hmm.fast_table.table)
            )
        self._unshare(now=True)
        self._now[0][:] /= self._total
        moved = aligned_zeros(hmm.size)
        buffers = self._now[1], self._spare[1], moved, aligned_zeros(BLOCK), both
        done, log_evidence, self._total, margin = forward(
            heard, shrinkages, limits, *self._layout.for_kernel, pairs, buffers, results
        )
        if done:
            self._margin, self._logs, self._last_move = 0.0 if refills else margin, None, None
            self._log_evidence += log_evidence + (
                0 if log_scales is None else log_scales[:done].sum()
            )
        if self._audit is not None:
            best = np.log(table[rows[:done]].max(axis=1)).sum()
            if self._audit.is_alarmed_by(best - log_evidence, done):
                raise Surprised
        if done % 2:
            self._now, self._spare = self._spare, self._now
        if not SMALL_CHANCE < self._total < 1 / SMALL_CHANCE:
            self._now[0][:] /= self._total
            self._total = 1.0
        return done

    def _sweep_in_logs(self, sequence: Sequence, begin: int, end: int, results: Results) -> int:
        heard = sequence.stretch(begin, min(end, begin + STEPS_IN_LOGS), in_logs=True).heard
        logs, scratch = self._in_logs().copy(), np.empty((2, self.hmm.size))
        done, log_evidence = forward_in_logs(
            heard, self.hmm.moves.log_table, logs, scratch, results
        )
        self._log_evidence += log_evidence
        self._hold(logs)
        return done
