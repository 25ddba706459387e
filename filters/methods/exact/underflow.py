"""Keeping a belief within the range of float64, so that no state is lost for good.

A state that falls 10³⁰⁰ behind may yet come back. Logarithms are always safe, but cost twenty
times as much, and two cases, which between them cover rooms, need none:

- A *part* of the model that no move enters or leaves, such as a sealed pocket, evolves alike on
  any scale. One that falls far behind is lifted to where it is safe but still negligible, and the
  lift is noted as a debt.
- In a large *core*, where every state can reach every other, the far tail may underflow, since
  the rest of the core refills it long before the model's own readings could need it. An `Audit`
  watches for other readings, and then the work is done again with nothing left to underflow.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from filters.arrays import Floats, Ints
from filters.kernels.jit import kernel
from filters.kernels.magnitudes import FLOOR, group_peaks, scale_groups
from filters.kernels.search import number_cores, number_parts
from filters.model.evidence import Reading
from filters.model.moves import Move, Moves

LARGE_CORE = 4096
GENTLE = 1e-17  # A gentle reading favours no state over another by more than the inverse.
# A lifted part is centred on the first, and may not rise past the second.
LIFTED, NEGLIGIBLE = np.log(1e-160), np.log(1e-30)


# What was lost has over 650 nats to make up. An audit calls a halt well before it could have.
ALARM, SLACK, MOST_USUAL_REGRET = 150.0, 0.1, 2.5


class Surprised(Exception):
    """A whole sequence must be heard again."""


@dataclass
class Audit:
    """The last belief from which nothing was lost, and what has happened since.

    A reading's *regret* is how much better the best state explained it than the belief did. A
    lost state can gain no more than that, and under the model's own readings it has as much
    regret of its own. So the audit adds up the regret beyond what is usual.
    """

    belief: Floats
    debts: Floats | None
    log_evidence: float
    calls: list[Reading | Move] = field(default_factory=list)
    excess: float = 0.0
    regret: float = 0.0
    readings: int = 10  # As if it had begun with a few of no regret, to err on the safe side.

    def is_alarmed_by(self, regret: float, readings: int = 1) -> bool:
        usual = min(self.regret / self.readings + SLACK, MOST_USUAL_REGRET)
        if (excess := max(self.excess + regret - usual * readings, 0)) > ALARM:
            return True
        self.excess, self.regret, self.readings = (
            excess,
            self.regret + regret,
            self.readings + readings,
        )
        return False

    def copy(self) -> Self:
        return replace(self, calls=self.calls.copy())

    def note(self, call: Reading | Move) -> bool:
        """False once it has as much evidence as it can keep, at up to 8 bytes a state for each."""
        self.calls.append(call)
        is_symbol = isinstance(call, int) or call == Move(None)
        return is_symbol or len(self.calls) < max(512, 2**29 // len(self.belief))


class Parts(NamedTuple):
    """A group is a large core, or else one state."""

    total: int
    of_state: Ints
    group_of_state: Ints
    of_group: Ints
    has_large_core: bool


_parts: WeakKeyDictionary[Moves, Parts] = WeakKeyDictionary()


def parts_of(moves: Moves) -> Parts:
    if moves not in _parts:
        count = number_parts(moves.table, parts := np.empty(moves.size, np.int32))
        groups = number_cores(moves.table, LARGE_CORE)
        part_of_group = np.empty(groups.max() + 1, np.int32)
        part_of_group[groups] = parts
        _parts[moves] = Parts(count, parts, groups, part_of_group, len(part_of_group) < moves.size)
    return _parts[moves]


def lift(
    moves: Moves, belief: Floats, debts: Floats | None, gentle: bool
) -> tuple[float, Floats | None]:
    """Rescale each part of a belief in place. The true belief is that over e^debts[part].

    Returns the factor by which any probability may then move, and the debts, if there are any.
    """
    parts, peaks = parts_of(moves), belief
    if gentle:
        peaks = np.zeros(len(parts.of_group))
        group_peaks(belief, parts.group_of_state, peaks)
    debts, factors = np.zeros(parts.total) if debts is None else debts.copy(), np.zeros(parts.total)
    margin, owes = _plan_lifts(peaks, parts.of_group if gentle else parts.of_state, debts, factors)
    if owes:
        scale_groups(belief, parts.of_state, factors)
    return margin, debts if owes and debts.any() else None


@kernel
def _plan_lifts(peaks: Floats, parts: Ints, debts: Floats, factors: Floats) -> tuple[float, bool]:
    """Write each part's factor and new debt. Returns the margin, and whether they are needed."""
    tops, bottoms = factors, np.ones(len(factors))
    for group, part in enumerate(parts):
        if peaks[group] > 0:
            tops[part], bottoms[part] = (
                max(tops[part], peaks[group]),
                min(bottoms[part], peaks[group]),
            )
    log_margin, owes = np.inf, False
    for part in range(len(debts)):
        if tops[part] == 0:
            debts[part] = 0
            continue
        top, bottom = np.log(tops[part]), np.log(bottoms[part])
        rise = max(LIFTED - (top + bottom) / 2, -debts[part])
        owes |= debts[part] > 0 or rise > 0
        factors[part], debts[part] = np.exp(rise), debts[part] + rise
        log_margin = min(log_margin, bottom + rise - np.log(FLOOR))
        if debts[part] > 0:
            log_margin = min(log_margin, NEGLIGIBLE - top - rise)
    return np.exp(log_margin), owes
