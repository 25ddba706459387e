"""Whole arrays at a time, with systematic resampling at need."""

import numpy as np


def predict(belief, transition):
    return belief @ transition


def update(belief, likelihood):
    joint = belief * likelihood
    return joint / joint.sum()


def draw(rows, rng):
    edges = rows.cumsum(1)
    return (edges < rng.random((len(rows), 1)) * edges[:, -1:]).sum(1)


def move(particles, transition, rng):
    return draw(transition[particles], rng)


def simulate(start, transition, length, n, rng):
    columns = [rng.choice(len(start), n, p=start)]
    for _ in range(length - 1):
        columns.append(move(columns[-1], transition, rng))
    return np.column_stack(columns)


def rejection(start, transition, emission, readings, n, rng):
    paths = simulate(start, transition, len(readings), n, rng)
    heard = np.column_stack([draw(emission[states], rng) for states in paths.T])
    return paths[(heard == readings).all(1)]


def weighting(start, transition, likelihoods, n, rng):
    paths = simulate(start, transition, len(likelihoods), n, rng)
    return paths, likelihoods[np.arange(len(likelihoods)), paths].prod(1)


def resample(particles, weights, n, rng):
    pointers = (np.arange(n) + rng.random()) / n
    return particles[np.searchsorted(weights.cumsum(), pointers).clip(max=len(weights) - 1)]


def particle_update(particles, weights, likelihood, rng):
    n = len(particles)
    new = update(weights, likelihood[particles])
    if 1 / (new @ new) < n / 2:
        return resample(particles, new, n, rng), np.full(n, 1 / n)
    return particles, new


def particle_belief(particles, weights, size):
    return np.bincount(particles, weights, size)


def gibbs_conditional(path, t, start, transition, likelihoods):
    before = transition[path[t - 1]] if t > 0 else start
    after = transition[:, path[t + 1]] if t + 1 < len(path) else 1
    return update(before * after, likelihoods[t])


def gibbs_sweep(path, start, transition, likelihoods, rng):
    new = path.copy()
    for t in range(len(path)):
        chances = gibbs_conditional(new, t, start, transition, likelihoods)
        new[t] = rng.choice(len(start), p=chances)
    return new


def pair_move(pairs, transition, coupling, rng):
    a, b = pairs.T
    new_a = draw(transition[a] * coupling.T[b], rng)
    new_b = draw(transition[b] * coupling.T[a], rng)
    return np.column_stack([new_a, new_b])


def pair_likelihood(pairs, first, second):
    a, b = pairs.T
    return (first[a] * second[b] + first[b] * second[a]) / 2


def chance_of_any(pairs, weights, states):
    return weights @ np.isin(pairs, states).any(1)
