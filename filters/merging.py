"""The kernels of the merging filter. A cloud is (states, weights), with each state at most once."""

import threading

import numpy as np

from filters.arrays import TINY, Floats, Ints, States
from filters.chance import POINT, fixed, fixed_uniform
from filters.compiled import hot, plus
from filters.diagonals import diagonals_of
from filters.moves import Moves, Patch

Cloud = tuple[States, Floats]
# Particles and their table: origins, weights, kinds, and the rows' starts, offsets, probabilities.
Part = tuple[States, Floats, States, States, Ints, Floats]

# With no cap, a particle is light if it weighs less than this share of the mean weight.
LIGHT = 0.02
# With no cap, a cloud this small is never thinned.
FEW = 64
# A cloud that holds over this share of all states moves faster as a vector than one by one.
CROWDED = 1 / 6


class _Tally(threading.local):
    """K zeros to add weights up in. All of a thread's filters share them, so a copy is cheap."""

    sums: Floats = np.zeros(0)


_tally = _Tally()


def spread(cloud: Cloud, moves: Moves, patch: Patch | None) -> Cloud:
    """Share each particle's weight exactly among its successors, and merge those that meet."""
    (states, weights), size, sums = cloud, moves.size, _tally.sums
    if len(states) > CROWDED * size + 4 * FEW:
        return _spread_as_vector(cloud, moves, patch)
    if len(sums) < size:
        sums = _tally.sums = np.zeros(size)
    room = len(states) * moves.rows.widest + (len(patch.rows.offsets) if patch else 0)
    room = room + 1 if room < size else size + 1
    reached, merged, count = np.empty(room, np.uint32), np.empty(room), 0
    try:
        if patch is not None:
            (states, weights), _, part = _split(cloud, patch, size)
            count = _scatter(*part, sums, reached, count)
        starts, offsets, chances = moves.even_rows.arrays
        count = _merge(
            states, weights, moves.kinds, starts, offsets, chances, sums, reached, count, merged
        )
    except BaseException:  # Ctrl-C between the kernels must not leave sums for the next filter.
        _tally.sums = np.zeros(0)
        raise
    return reached[:count], merged[:count]


def _spread_as_vector(cloud: Cloud, moves: Moves, patch: Patch | None) -> Cloud:
    view = diagonals_of(moves)
    belief, merged, reached = view.zeros(), np.empty(moves.size), np.empty(moves.size, np.uint32)
    lay_out(*cloud, belief[0])
    view.advance(belief, patch, merged)
    count = _pack(merged, reached)
    return reached[:count], merged[:count]


def heaviest_parents(children: States, moves: Moves, before: Cloud, patch: Patch | None) -> Ints:
    """For each state that `spread` reached, the particle that gave it the most weight."""
    best, parents = np.zeros(moves.size), np.empty(moves.size, np.uint32)
    if patch is not None:
        before, patched, part = _split(before, patch, moves.size)
        _outweigh(*part, patched, best, parents)
    _outweigh(*before, moves.kinds, *moves.rows.arrays, before[0], best, parents)
    return parents[children].astype(np.int64)


def _split(cloud: Cloud, patch: Patch, size: int) -> tuple[Cloud, States, Part]:
    """The particles that the patch leaves alone, the states of the rest, and how those move."""
    patch.check(size)
    (states, weights), (patched, places) = cloud, patch.find(cloud[0])
    plain = np.ones(len(states), np.bool_)
    plain[patched] = False
    part = places, weights[patched], patch.places, *patch.rows.arrays
    return (states[plain], weights[plain]), states[patched], part


@hot
def _pack(weights: Floats, states: States) -> int:
    """Move the positive weights to the front, and note their states."""
    count = np.uint64(0)
    for state in range(len(weights)):
        weight = weights[state]
        states[count], weights[count] = state, weight
        count += np.uint64(weight > 0)
    return int(np.int64(count))


@hot
def _outweigh(
    states: States,
    weights: Floats,
    kinds: States,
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


@hot
def lay_out(states: States, weights: Floats, belief: Floats) -> None:
    for i in range(len(states)):
        belief[states[i]] = weights[i]


@hot
def _scatter(
    states: States,
    weights: Floats,
    kinds: States,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    sums: Floats,
    reached: States,
    count: int,
) -> int:
    found = np.uint64(count)
    for i in range(len(states)):
        state, weight = states[i], weights[i]
        kind = kinds[state]
        for entry in range(starts[kind], starts[kind + np.uint32(1)]):
            target = np.uint32(state + offsets[entry])
            before = sums[target]
            # Always note the target, but keep the note only if it is new: no branch to miss.
            reached[found] = target
            found += np.uint64(before == 0)
            sums[target] = before + max(weight * probabilities[entry], TINY)
    return int(np.int64(found))


@hot
def _merge(
    states: States,
    weights: Floats,
    kinds: States,
    starts: States,
    offsets: Ints,
    probabilities: Floats,
    sums: Floats,
    reached: States,
    count: int,
    merged: Floats,
) -> int:
    """Scatter, then take each sum out and leave a zero."""
    count = _scatter(states, weights, kinds, starts, offsets, probabilities, sums, reached, count)
    for i in range(count):
        merged[i], sums[reached[i]] = sums[reached[i]], 0
    return count


@hot
def weigh_and_thin(
    states: States, priors: Floats, weights: Floats, cap: int, key: int, survivors: States
) -> tuple[int, float]:
    """Multiply the likelihoods in `weights` by the priors, and thin (Fearnhead and Clifford).

    A particle above the threshold is kept as it is. One below survives with chance weight /
    threshold and then weighs the threshold, so no weight changes on average. The survivors'
    weights end up at the front of `weights`, summing to 1. Returns their count, and their sum
    before that scaling.
    """
    total, live = 0.0, 0
    for i in range(len(states)):
        weights[i] *= priors[i]
        total = plus(total, weights[i])
        live += weights[i] > 0
    if total < TINY:
        return 0, 0.0
    per_total = 1 / total
    for i in range(len(states)):
        weights[i] *= per_total

    threshold = TINY
    if live > (cap or FEW):
        threshold = _threshold_for(weights, cap) if cap else LIGHT / live
    # Systematic sampling: a particle survives when its share carries the sum past a whole number.
    edge, per_threshold = fixed_uniform(key), 1 / threshold
    for i in range(len(states)):
        weight, place = weights[i], edge >> POINT
        survivors[place], weights[place] = states[i], max(weight, threshold)
        edge += fixed(min(weight * per_threshold, 1.0))
    # Rounding may leave the sum a hair over the cap, or under a cap of one.
    count = max(1, min(np.int64(edge >> POINT), cap or live))

    kept = 0.0
    for i in range(count):
        kept = plus(kept, weights[i])
    per_kept = 1 / kept
    for i in range(count):
        weights[i] *= per_kept
    return int(count), total * kept


@hot
def _threshold_for(weights: Floats, cap: int) -> float:
    """The threshold at which `cap` particles survive: Σ min(1, weight / threshold) = cap."""
    threshold, heavy_before = 1.0 / cap, 0
    while True:
        heavy, light_total = 0, 0.0
        for i in range(len(weights)):
            heavy += weights[i] >= threshold
            light_total = plus(light_total, weights[i] if weights[i] < threshold else 0.0)
        if heavy <= heavy_before or heavy >= cap:
            return threshold
        threshold, heavy_before = max(light_total / (cap - heavy), TINY), heavy
