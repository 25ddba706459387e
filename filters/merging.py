"""The kernels of the merging filter. A cloud is (states, weights), with each state at most once."""

import threading

import numpy as np

from filters.arrays import TINY, Floats, Ints, States
from filters.chance import bits
from filters.compiled import hot
from filters.moves import Moves, Patch

Cloud = tuple[States, Floats]

# With no cap, a particle is light if it weighs less than this share of the mean weight.
LIGHT = 0.02
# With no cap, a cloud this small is never thinned.
FEW = 64


class _Tally(threading.local):
    """K zeros to add weights up in. All of a thread's filters share them, so a copy is cheap."""

    sums: Floats = np.zeros(0)


_tally = _Tally()


def spread(cloud: Cloud, moves: Moves, patch: Patch | None) -> Cloud:
    """Share each particle's weight exactly among its successors, and merge those that meet."""
    (states, weights), rows, size = cloud, moves.rows, len(moves.kinds)
    sums = _tally.sums
    if len(sums) < size:
        sums = _tally.sums = np.zeros(size)
    if patch is None:
        reached, count = np.empty(min(len(states) * rows.widest, size) + 1, np.uint32), 0
    else:
        patch.check(size)
        widest = max(rows.widest, patch.rows.widest)
        reached = np.empty(min(len(states) * widest, size) + 1, np.uint32)
        patched, places = patch.find(states)
        table = patch.places, patch.rows.starts, patch.rows.offsets, patch.rows.probabilities
        held = weights[patched]
        states, weights = np.delete(states, patched), np.delete(weights, patched)
    merged = np.empty(len(reached))
    try:
        if patch is not None:
            count = _scatter(places, held, *table, sums, reached, 0)
        table = moves.kinds, rows.starts, rows.offsets, rows.probabilities
        count = _scatter(states, weights, *table, sums, reached, count)
        _collect(sums, reached, count, merged)
    except BaseException:  # Ctrl-C between the kernels must not leave sums for the next filter.
        _tally.sums = np.zeros(0)
        raise
    return reached[:count], merged[:count]


def heaviest_parents(children: States, moves: Moves, before: Cloud, patch: Patch | None) -> Ints:
    """For each state that `spread` reached, the particle that gave it the most weight."""
    states, weights = before
    best, parents = np.zeros(moves.size), np.empty(moves.size, np.uint32)
    if patch is not None:
        patched, places = patch.find(states)
        table = patch.places, patch.rows.starts, patch.rows.offsets, patch.rows.probabilities
        _outweigh(places, weights[patched], *table, states[patched], best, parents)
        states, weights = np.delete(states, patched), np.delete(weights, patched)
    table = moves.kinds, moves.rows.starts, moves.rows.offsets, moves.rows.probabilities
    _outweigh(states, weights, *table, states, best, parents)
    return parents[children].astype(np.int64)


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
def _collect(sums: Floats, reached: States, count: int, merged: Floats) -> None:
    for i in range(count):
        merged[i] = sums[reached[i]]
        sums[reached[i]] = 0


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
        total += weights[i]
        live += weights[i] > 0
    if total < TINY:
        return 0, 0.0
    for i in range(len(states)):
        weights[i] /= total

    threshold = TINY
    if live > (cap or FEW):
        threshold = _threshold_for(weights, cap) if cap else LIGHT / live
    # Systematic sampling in fixed point: a particle survives when its share carries into bit 32.
    edge, per_threshold = bits(key, 0) >> np.uint64(32), 1 / threshold
    for i in range(len(states)):
        weight, place = weights[i], edge >> np.uint64(32)
        survivors[place], weights[place] = states[i], max(weight, threshold)
        edge += np.uint64(np.int64(min(weight * per_threshold, 1.0) * 2.0**32))
    count = min(np.int64(edge >> np.uint64(32)), cap or live)
    if not count:  # Under a cap of one, rounding left the sum just short.
        count, survivors[0], weights[0] = 1, survivors[0], threshold

    kept = 0.0
    for i in range(count):
        kept += weights[i]
    for i in range(count):
        weights[i] /= kept
    return int(count), total * kept


@hot
def _threshold_for(weights: Floats, cap: int) -> float:
    """The threshold at which `cap` particles survive: Σ min(1, weight / threshold) = cap."""
    threshold, heavy_before = 1.0 / cap, 0
    while True:
        heavy, light_total = 0, 0.0
        for i in range(len(weights)):
            heavy += weights[i] >= threshold
            light_total += weights[i] if weights[i] < threshold else 0.0
        if heavy <= heavy_before or heavy >= cap:
            return threshold
        threshold, heavy_before = max(light_total / (cap - heavy), TINY), heavy
