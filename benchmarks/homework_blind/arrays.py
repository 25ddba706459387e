# Right: whole arrays at a time.
import numpy as np


def pick(rows, rng):
    totals = np.cumsum(rows, axis=1)
    return (totals <= rng.random((len(rows), 1)) * totals[:, -1:]).sum(axis=1)


def simulate(start, transition, times, n, rng):
    columns = [rng.choice(len(start), size=n, p=start)]
    for _ in range(times - 1):
        columns.append(move(columns[-1], transition, rng))
    return np.column_stack(columns)


def predict(belief, transition):
    return belief @ transition


def update(belief, likelihood):
    product = belief * likelihood
    return product / product.sum()


def move(particles, transition, rng):
    return pick(transition[particles], rng)


def rejection(start, transition, emission, readings, n, rng):
    paths = simulate(start, transition, len(readings), n, rng)
    heard = pick(emission[paths.ravel()], rng).reshape(paths.shape)
    return paths[(heard == readings).all(axis=1)]


def weighting(start, transition, likelihoods, n, rng):
    paths = simulate(start, transition, len(likelihoods), n, rng)
    return paths, likelihoods[np.arange(len(likelihoods)), paths].prod(axis=1)


def resample(particles, weights, n, rng):
    return rng.choice(particles, size=n, p=weights)


def particle_update(particles, weights, likelihood, rng):
    n = len(particles)
    weights = weights * likelihood[particles]
    weights /= weights.sum()
    if 1 / np.sum(weights**2) < n / 2:
        return resample(particles, weights, n, rng), np.full(n, 1 / n)
    return particles, weights


def particle_belief(particles, weights, size):
    return np.bincount(particles, weights, size)


def gibbs_conditional(path, t, start, transition, likelihoods):
    p = likelihoods[t] * (transition[path[t - 1]] if t else start)
    if t + 1 < len(path):
        p = p * transition[:, path[t + 1]]
    return p / p.sum()


def gibbs_sweep(path, start, transition, likelihoods, rng):
    for t in range(len(path)):
        path[t] = rng.choice(
            len(start), p=gibbs_conditional(path, t, start, transition, likelihoods)
        )
    return path


def pair_move(pairs, transition, coupling, rng):
    a, b = pairs.T
    return np.column_stack(
        [pick(transition[a] * coupling.T[b], rng), pick(transition[b] * coupling.T[a], rng)]
    )


def pair_likelihood(pairs, first, second):
    a, b = pairs.T
    return 0.5 * (first[a] * second[b] + first[b] * second[a])


def chance_of_any(pairs, weights, states):
    return weights[np.isin(pairs, states).any(axis=1)].sum()
