"""The models that the filter benchmarks run on. They need only NumPy and SciPy."""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

PLUS = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]
KING = list(itertools.product((-1, 0, 1), repeat=2))
COLOURS = 12


@dataclass
class Model:
    """State s moves to successors[s, k] with probability chances[s, k], or evenly if None."""

    start: np.ndarray
    successors: np.ndarray
    chances: np.ndarray | None
    labels: np.ndarray
    emission: np.ndarray

    def transition(self):
        size, width = self.successors.shape
        chances = np.full(size * width, 1 / width) if self.chances is None else self.chances.ravel()
        sources = np.arange(size).repeat(width)
        return csr_array((chances, (sources, self.successors.ravel())), shape=(size, size))

    def readings(self, steps, seed=0):
        rng, xs = np.random.default_rng(seed), []
        state = rng.choice(len(self.start), p=self.start)
        for _ in range(steps):
            xs.append(int(rng.choice(self.emission.shape[1], p=self.emission[self.labels[state]])))
            chances = None if self.chances is None else self.chances[state]
            state = rng.choice(self.successors[state], p=chances)
        return xs


def _coloured(start, successors, chances, labels):
    """The reading is the state's colour three times in four, and otherwise any colour."""
    emission = 0.75 * np.eye(COLOURS) + 0.25 / COLOURS
    return Model(start / start.sum(), successors.astype(np.int32), chances, labels, emission)


def room(m, steps=PLUS, torus=False, chances=None, seed=0):
    """An m×m room with one wall in eight cells. A blocked move stays."""
    rng = np.random.default_rng(seed)
    free, cells = rng.random(m * m) > 1 / 8, np.arange(m * m)[:, None]
    rows, cols = cells // m + np.array(steps)[:, 0], cells % m + np.array(steps)[:, 1]
    goals = rows % m * m + cols % m
    allowed = free[cells] & free[goals] & (torus | (rows % m == rows) & (cols % m == cols))
    if chances is not None:
        chances = np.broadcast_to(chances, goals.shape)
    labels = rng.integers(COLOURS, size=m * m, dtype=np.uint8)
    return _coloured(free, np.where(allowed, goals, cells), chances, labels)


def headings(m):
    """Four states to a cell. The walker keeps its heading with 0.8, and then steps along it."""
    plain = room(m)
    successors = (4 * plain.successors[:, 1:] + np.arange(4)).repeat(4, axis=0)
    chances = np.tile(np.where(np.eye(4), 0.8, 0.2 / 3), (m * m, 1))
    return _coloured(plain.start.repeat(4), successors, chances, plain.labels.repeat(4))


def graph(size, width):
    """Random moves with random probabilities. It is dense if width is size."""
    rng = np.random.default_rng(0)
    every = np.tile(np.arange(width), (size, 1))
    successors = every if width == size else rng.integers(size, size=(size, width))
    labels = rng.permutation(size) % COLOURS
    return _coloured(np.ones(size), successors, rng.dirichlet(np.ones(width), size), labels)
