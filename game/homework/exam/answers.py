"""Right answers. They judge a student's functions, and stand in for those that fail."""

from typing import Any

import numpy as np


def predict(belief: Any, transition: Any) -> Any:
    return np.asarray(belief) @ transition


def update(belief: Any, likelihood: Any) -> Any:
    joint = np.multiply(belief, likelihood)
    return joint / joint.sum()


def move(particles: Any, transition: Any, rng: np.random.Generator) -> Any:
    edges = np.cumsum(transition, axis=1)[np.asarray(particles, int)]
    return (edges <= edges[:, -1:] * rng.random((len(edges), 1))).sum(1)


def resample(particles: Any, weights: Any, n: int, rng: np.random.Generator) -> Any:
    return rng.choice(particles, n, p=np.divide(weights, np.sum(weights)))


def particle_belief(particles: Any, weights: Any, size: int) -> Any:
    return np.bincount(particles, weights, size)


def gibbs_conditional(path: Any, t: int, start: Any, transition: Any, likelihoods: Any) -> Any:
    paths = np.tile(path, (len(start), 1))
    paths[:, t] = range(len(start))
    return update(prior(paths, start, transition), explained(paths, likelihoods))


def prior(paths: Any, start: Any, transition: Any) -> Any:
    """P(path), for each row."""
    return start[paths[:, 0]] * transition[paths[:, :-1], paths[:, 1:]].prod(1)


def explained(paths: Any, likelihoods: Any) -> Any:
    """P(readings | path), for each row."""
    return np.asarray(likelihoods)[range(paths.shape[1]), paths].prod(1)


LENT = {
    function.__name__: function
    for function in (predict, update, move, resample, particle_belief, gibbs_conditional)
}
