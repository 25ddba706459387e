"""Moving a cloud exactly. A cloud is (states, weights), with each state at most once."""

import threading

import numpy as np

from filters.arrays import STATE, TINY, Codes, Floats, Ints, States
from filters.kernels.diagonals import (
    LEAST_STATES,
    Multiples,
    apply_diagonals,
    apply_rows,
    diagonals_of,
)
from filters.kernels.jit import inner_loop
from filters.methods.base import lay_out
from filters.model.moves import Moves, Patch

Cloud = tuple[States, Floats]
# Particles and their table: origins, weights, kinds, and the rows' starts, offsets, probabilities.
Part = tuple[States, Floats, Codes, States, Ints, Floats]

# A cloud moves faster as a vector than one by one once it holds a state in every CROWDED.
CROWDED = 10


class _Tally(threading.local):
    """Zeros to add weights up in. All of a thread's filters share them, so a copy is cheap."""

    _zeros: Floats = np.zeros(0)

    def zeros(self, least: int) -> Floats:
        zeros = self._zeros
        if len(zeros) < least:
            zeros = self._zeros = np.zeros(least)
        return zeros


_tally = _Tally()


def spread(cloud: Cloud, moves: Moves, patch: Patch | None) -> Cloud:
    """Share each particle's weight exactly among its successors, and merge those that meet.

    The patch is taken on trust.
    """
    (states, weights), size, rows = cloud, moves.size, moves.even_rows
    room, part = len(states) * rows.widest, None
    if patch is not None:
        (states, weights), _, part = _split(cloud, patch)
        room += len(patch.rows.offsets)
    if len(states) * CROWDED > size > LEAST_STATES:
        view, reached, merged = diagonals_of(moves), np.empty(size + 1, STATE), np.empty(size)
        sums = _tally.zeros(size + 2 * view.margin)
        count = _merge_as_vector(
            states, weights, view.margin, *view.arrays, view.remainder, part, sums, reached, merged
        )
    else:
        room = room if room <= size else size + 1
        sums, reached, merged = _tally.zeros(size), np.empty(room, STATE), np.empty(room)
        starts, offsets, chances = rows.arrays
        count = _merge(
            states, weights, moves.kinds, starts, offsets, chances, part, sums, reached, merged
        )
    return reached[:count], merged[:count]


def heaviest_parents(children: States, moves: Moves, before: Cloud, patch: Patch | None) -> Ints:
    """For each state that `spread` reached, the particle that gave it the most weight."""
    best, parents = np.zeros(moves.size), np.empty(moves.size, np.uint32)
    if patch is not None:
        before, patched, part = _split(before, patch)
        _outweigh(*part, patched, best, parents)
    plain: Part = *before, moves.kinds, *moves.rows.arrays
    _outweigh(*plain, before[0], best, parents)
    return parents[children].astype(np.int64)


def _split(cloud: Cloud, patch: Patch) -> tuple[Cloud, States, Part]:
    """The particles that the patch leaves alone, the states of the rest, and how those move."""
    (states, weights), (patched, places) = cloud, patch.find(cloud[0])
    plain = np.ones(len(states), np.bool_)
    plain[patched] = False
    part = places, weights[patched], patch.places, *patch.rows.arrays
    return (states[plain], weights[plain]), states[patched], part


@inner_loop
def _outweigh(
    states: States,
    weights: Floats,
    kinds: Codes,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    names: States,
    best: Floats,
    parents: States,
) -> None:
    for i in range(len(states)):
        kind = kinds[states[i]]
        for entry in range(starts[kind], starts[kind + 1]):
            target, share = states[i] + offsets[entry], weights[i] * probabilities[entry]
            if share >= best[target]:
                best[target], parents[target] = share, names[i]


@inner_loop
def _scatter(
    states: States,
    weights: Floats,
    kinds: Codes,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    sums: Floats,
    reached: States,
    count: int,
) -> int:
    found, sum_bits = np.uint64(count), sums.view(np.uint64)
    for i in range(len(states)):
        state, weight = states[i], weights[i]
        kind = kinds[state]
        for entry in range(starts[kind], starts[kind + np.uint32(1)]):
            target = np.uint32(state + offsets[entry])
            # Always note the target, but keep the note only if it is new: no branch to miss.
            reached[found] = target
            found += np.uint64(sum_bits[target] == 0)
            sums[target] += weight * probabilities[entry] + TINY  # So no weight underflows.
    return int(np.int64(found))


@inner_loop
def _merge(
    states: States,
    weights: Floats,
    kinds: Codes,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    patched: Part | None,
    sums: Floats,
    reached: States,
    merged: Floats,
) -> int:
    """Scatter the weights into the sums, then take each sum out and leave a zero."""
    count = _scatter(states, weights, kinds, starts, offsets, probabilities, sums, reached, 0)
    if patched is not None:
        count = _scatter(*patched, sums, reached, count)
    for i in range(count):
        merged[i], sums[reached[i]] = sums[reached[i]], 0
    return count


@inner_loop
def _merge_as_vector(
    states: States,
    weights: Floats,
    margin: int,
    stays: Multiples,
    offsets: Ints,
    units: Floats,
    multiples: Multiples,
    remainder: tuple[States, States, Ints, Floats] | None,
    patched: Part | None,
    sums: Floats,
    reached: States,
    merged: Floats,
) -> int:
    """Lay the cloud out in the sums, move it as the exact filter would, and pack the result."""
    belief = sums[margin : margin + len(merged)]
    lay_out(states, weights, belief)
    apply_diagonals(sums[: len(merged) + 2 * margin], stays, offsets, units, multiples, merged)
    if remainder is not None:
        apply_rows(belief, *remainder, merged)
    if patched is not None:
        _scatter(*patched, merged, reached, 0)
    count = np.uint64(0)
    for state in range(len(merged)):
        belief[state] = 0
    for state in range(len(merged)):
        weight = merged[state]
        reached[count], merged[count] = state, weight
        count += np.uint64(weight > 0)
    return int(np.int64(count))
