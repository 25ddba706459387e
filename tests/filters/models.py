"""Small models, and answers worked out with no help from the package."""

import itertools

import numpy as np
from hypothesis import strategies as st

import filters

FINITE = [name for name in filters.NAMES if name != "flow"]
SAMPLERS = ["bootstrap", "rejection", "weighting"]

# Russell and Norvig's umbrella world.
UMBRELLA = [0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]]
WEATHER = [0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]]
TEXTBOOK = [(UMBRELLA, [0, 0, 1, 0, 0]), (UMBRELLA, [0, 1, 0, 1, 0]), (WEATHER, [0, 1, 2])]

PLUS = [(0, 0), (-1, 0), (0, 1), (1, 0), (0, -1)]
KING = list(itertools.product((-1, 0, 1), repeat=2))
seeds = st.integers(0, 2**32)


def random_rows(rng, rows, columns, fill=1.0):
    table = rng.random((rows, columns)) * (rng.random((rows, columns)) < fill)
    table[np.arange(rows), rng.integers(columns, size=rows)] += 0.1
    return table / table.sum(axis=1, keepdims=True)


def random_model(rng, size, symbols=3, fill=0.6):
    start = random_rows(rng, 1, size, fill)[0]
    return (
        start,
        random_rows(rng, size, size, fill),
        random_rows(rng, size, symbols, max(fill, 0.8)),
    )


def room(m, rng, steps=PLUS, walls=0.1, torus=False, chances=None):
    """An m×m room in which a blocked move stays, and the floor has four colours."""
    free = rng.random(m * m) >= walls
    transition = np.zeros((m * m, m * m))
    for cell, (k, (down, right)) in itertools.product(range(m * m), enumerate(steps)):
        row, col = cell // m + down, cell % m + right
        to = row % m * m + col % m
        allowed = free[cell] and free[to] and (torus or (0 <= row < m and 0 <= col < m))
        transition[cell, to if allowed else cell] += chances[k] if chances else 1 / len(steps)
    return free / free.sum(), transition, (0.05 + 0.8 * np.eye(4))[rng.integers(4, size=m * m)]


def simulate(model, steps, rng):
    start, transition, emission = map(np.asarray, model)
    state, xs = rng.choice(len(start), p=start), []
    for _ in range(steps):
        xs.append(int(rng.choice(emission.shape[1], p=emission[state])))
        state = rng.choice(len(start), p=transition[state])
    return xs


def path_chances(model, xs, transitions=None):
    """P(path, xs) for every path, with one axis for each time step."""
    start, transition, emission = map(np.asarray, model)
    joint = start
    for t, x in enumerate(xs):
        if t:
            joint = joint[..., None] * (transitions[t - 1] if transitions else transition)
        joint = joint * (1 if x is None else emission[:, x])
    return joint


def marginal(joint, t):
    return np.moveaxis(joint, t, 0).reshape(joint.shape[t], -1).sum(axis=1) / joint.sum()


def forward(model, xs, transitions=None):
    """The filtered beliefs and the log evidence, by plain matrix products."""
    belief, transition, emission = map(np.asarray, model)
    filtered, log_evidence = [], 0.0
    for t, x in enumerate(xs):
        if t:
            belief = belief @ (transitions[t - 1] if transitions else transition)
        belief = belief * (1 if x is None else emission[:, x])
        log_evidence += np.log(belief.sum())
        filtered.append(belief := belief / belief.sum())
    return np.array(filtered), log_evidence


def random_patch(rng, transition, count):
    """A patch, and the matrix that it makes of the transition."""
    size = len(transition)
    states = rng.permutation(size)[:count]
    targets, chances = rng.integers(size, size=(count, 3)), random_rows(rng, count, 3)
    patched = np.array(transition)
    patched[states] = 0
    np.add.at(patched, (states[:, None], targets), chances)
    return filters.Patch(states, targets, chances), patched


def in_logs(start, transition, logs, transitions=None):
    """Forward and backward on a T×K table, all in logarithms.

    Returns the predicted, filtered and smoothed beliefs, the log evidence, and the log
    probability of the best path.
    """
    with np.errstate(divide="ignore"):
        belief, moves = np.log(start), np.log(transitions or [transition])
    predicted, filtered, log_evidence, best = [], [], 0.0, belief
    for t, row in enumerate(logs):
        if t:
            move = moves[(t - 1) % len(moves)]
            belief = _log_product(belief, move)
            best = (best[:, None] + move).max(axis=0)
        predicted.append(belief)
        log_evidence += (log_chance := np.logaddexp.reduce(belief + row))
        filtered.append(belief := belief + row - log_chance)
        best = best + row
    after = [np.zeros(len(start))]
    for t in range(len(logs) - 1, 0, -1):
        onward = _log_product(logs[t] + after[-1], moves[(t - 1) % len(moves)].T)
        after.append(onward - onward.max())
    joint = np.array(filtered) + after[::-1]
    smoothed = joint - np.logaddexp.reduce(joint, axis=1, keepdims=True)
    return np.exp(predicted), np.exp(filtered), np.exp(smoothed), log_evidence, best.max()


def _log_product(vector, matrix):
    rows, columns = np.nonzero(matrix > -np.inf)
    product = np.full(len(vector), -np.inf)
    np.logaddexp.at(product, columns, vector[rows] + matrix[rows, columns])
    return product
