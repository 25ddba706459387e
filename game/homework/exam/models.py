"""The inputs that the questions share: fixed, and small enough to work by hand."""

from itertools import product
from typing import Any

import numpy as np

from game.homework.exam.probes import (
    show,
)

N = 1000
START = np.array([0.6, 0.3, 0.1])
TRANSITION = np.array([[0.2, 0.7, 0.1], [0.1, 0.3, 0.6], [0.8, 0.0, 0.2]])
EMISSION = np.array([[0.8, 0.2], [0.3, 0.7], [0.1, 0.9]])
LIKELIHOODS = np.array([[0.9, 0.5, 0.2], [0.1, 0.4, 0.8], [0.3, 0.9, 0.6], [0.7, 0.1, 0.5]])
COUPLING = np.array([[0.2, 1.0, 4.0], [2.0, 0.1, 1.0], [1.0, 3.0, 0.3]])
# A larger model, with more zeros, and a density above 1.
START_5 = np.array([0.1, 0.0, 0.4, 0.2, 0.3])
TRANSITION_5 = np.array([np.roll([0.1 * s, 0.7 - 0.1 * s, 0, 0.3, 0], s) for s in range(5)])
LIKELIHOOD_5 = np.array([0.5, 0.2, 0.0, 2.5, 0.01])
PAIRS = np.array([[0, 1], [2, 0], [1, 1], [1, 2], [1, 0]])


def every_path(length: int) -> tuple[Any, list[str]]:
    """Every path over three states, and its label."""
    paths = list(product(range(3), repeat=length))
    return np.array(paths), [f"path {show(path)}" for path in paths]


def count_paths(paths: Any) -> Any:
    length = paths.shape[1]
    return np.bincount(np.ravel_multi_index(paths.T, (3,) * length), minlength=3**length)
