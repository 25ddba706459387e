# Right: plain lists and a hand-made sampler.
# ruff: noqa: B905, F401
import numpy as np


def draw(probabilities, rng):
    u = rng.random() * sum(probabilities)
    total = 0.0
    for i, p in enumerate(probabilities):
        total += p
        if u < total:
            return i
    return len(probabilities) - 1


def predict(belief, transition):
    result = [0.0] * len(belief)
    for s in range(len(belief)):
        for j in range(len(belief)):
            result[j] += belief[s] * transition[s][j]
    return result


def update(belief, likelihood):
    product = [b * p for b, p in zip(belief, likelihood)]
    total = sum(product)
    return [p / total for p in product]


def move(particles, transition, rng):
    return [draw(transition[s], rng) for s in particles]


def rejection(start, transition, emission, readings, n, rng):
    kept = []
    for _ in range(n):
        path = []
        for t, reading in enumerate(readings):
            path.append(draw(start if t == 0 else transition[path[-1]], rng))
            if draw(emission[path[-1]], rng) != reading:
                break
        else:
            kept.append(path)
    return kept


def weighting(start, transition, likelihoods, n, rng):
    paths, weights = [], []
    for _ in range(n):
        path = [draw(start, rng)]
        weight = likelihoods[0][path[0]]
        for t in range(1, len(likelihoods)):
            path.append(draw(transition[path[-1]], rng))
            weight *= likelihoods[t][path[-1]]
        paths.append(path)
        weights.append(weight)
    return paths, weights


def resample(particles, weights, n, rng):
    return [particles[draw(weights, rng)] for _ in range(n)]


def particle_update(particles, weights, likelihood, rng):
    n = len(particles)
    weights = update(weights, [likelihood[s] for s in particles])
    if 1 / sum(w * w for w in weights) < n / 2:
        return resample(particles, weights, n, rng), [1 / n] * n
    return particles, weights


def particle_belief(particles, weights, size):
    belief = [0] * size
    for s, w in zip(particles, weights):
        belief[s] += w
    return belief


def gibbs_conditional(path, t, start, transition, likelihoods):
    scores = []
    for s in range(len(start)):
        p = start[s] if t == 0 else transition[path[t - 1]][s]
        if t < len(path) - 1:
            p *= transition[s][path[t + 1]]
        scores.append(p)
    return update(scores, likelihoods[t])


def gibbs_sweep(path, start, transition, likelihoods, rng):
    path = list(path)
    for t in range(len(path)):
        path[t] = draw(gibbs_conditional(path, t, start, transition, likelihoods), rng)
    return path


def pair_move(pairs, transition, coupling, rng):
    moved = []
    for a, b in pairs:
        first = draw([transition[a][j] * coupling[j][b] for j in range(len(transition))], rng)
        second = draw([transition[b][j] * coupling[j][a] for j in range(len(transition))], rng)
        moved.append((first, second))
    return moved


def pair_likelihood(pairs, first, second):
    return [(first[a] * second[b] + first[b] * second[a]) / 2 for a, b in pairs]


def chance_of_any(pairs, weights, states):
    return sum(w for (a, b), w in zip(pairs, weights) if a in states or b in states)
