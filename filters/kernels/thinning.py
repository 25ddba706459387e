"""Thinning a cloud: without bias, after Fearnhead and Clifford (2003), or by a threshold."""

import numpy as np

from filters.arrays import TINY, Floats, States
from filters.kernels.jit import inner_loop, unordered_add
from filters.kernels.random_bits import POINT, fixed, fixed_uniform
from filters.kernels.resampling import last_possible

# Always thinned below this, or the floor that spreading adds would keep a dead state alive.
NEGLIGIBLE = 1e-290


@inner_loop
def weigh_and_thin(
    states: States, priors: Floats, weights: Floats, cap: int, key: int, survivors: States
) -> tuple[int, bool, float]:
    """Multiply the likelihoods in `weights` by the priors, and thin.

    A particle above the threshold is kept as it is. One below survives with chance weight /
    threshold and then weighs the threshold, so no weight changes on average. The survivors'
    weights end up at the front of `weights`, summing to 1. Returns their count, whether any
    was thinned away, and their sum before that scaling.
    """
    total, live = 0.0, 0
    for i in range(len(states)):
        live += weights[i] > 0
        weights[i] *= priors[i]
        total = unordered_add(total, weights[i])
    if total < TINY:
        return 0, False, 0.0
    per_total = 1 / total
    for i in range(len(states)):
        weights[i] *= per_total

    threshold = _threshold_for(weights, cap) if live > cap else NEGLIGIBLE
    # Systematic sampling: a particle survives when its share carries the sum past a whole number.
    edge, per_threshold = fixed_uniform(key), 1 / threshold
    for i in range(last_possible(weights) + 1):
        weight, place = weights[i], edge >> POINT
        survivors[place], weights[place] = states[i], max(weight, threshold)
        edge += fixed(min(weight * per_threshold, 1.0))
    # Rounding may leave the sum a hair over the cap, or under a cap of one.
    count = max(1, min(int(np.int64(edge >> POINT)), cap))

    kept = 0.0
    for i in range(count):
        kept = unordered_add(kept, weights[i])
    per_kept = 1 / kept
    for i in range(count):
        weights[i] *= per_kept
    return count, count < live, total * kept


@inner_loop
def _threshold_for(weights: Floats, cap: int) -> float:
    """The threshold at which `cap` particles survive: Σ min(1, weight / threshold) = cap."""
    threshold, heavy_before = 1.0 / cap, 0
    while True:
        heavy, light_total = 0, 0.0
        for i in range(len(weights)):
            heavy += weights[i] >= threshold
            light_total = unordered_add(light_total, weights[i] if weights[i] < threshold else 0.0)
        if heavy <= heavy_before or heavy >= cap:
            return threshold
        threshold, heavy_before = max(light_total / (cap - heavy), NEGLIGIBLE), heavy


@inner_loop
def weigh_and_prune(
    states: States, priors: Floats, weights: Floats, threshold: float, survivors: States
) -> tuple[int, bool, float]:
    """As `weigh_and_thin`, but it simply drops each particle with under `threshold` of the mass."""
    total, live = 0.0, 0
    for i in range(len(states)):
        live += weights[i] > 0
        weights[i] *= priors[i]
        total = unordered_add(total, weights[i])
    count, per_total = np.uint64(0), 1 / max(total, TINY)
    for i in range(len(states)):
        weight = weights[i] * per_total
        survivors[count], weights[count] = states[i], weight
        count += np.uint64(weight > threshold)
    return int(np.int64(count)), bool(np.int64(count) < live), total
