"""Time the filters on models of other shapes: uv run python benchmarks/shapes.py"""

from functools import partial

import contenders
import models
import numpy as np

import filters

STEPS, N = 100, 10_000
SHAPES = {
    "Five moves": partial(models.room, 128),
    "Eight-way": partial(models.room, 128, models.KING),
    "Torus": partial(models.room, 128, torus=True),
    "Uneven moves": partial(models.room, 128, chances=np.random.default_rng(0).dirichlet([3] * 5)),
    "Headings": partial(models.headings, 64),
    "Random sparse": partial(models.graph, 128**2, 5),
    "Small dense": partial(models.graph, 16, 16),
}
COLUMNS = {
    "`exact`": (partial(contenders.stepwise, "exact"), None),
    "SciPy CSR": (contenders.scipy_csr, None),
    "`particle`": (partial(contenders.stepwise, "particle"), None),
    "`bootstrap`": (partial(contenders.stepwise, "bootstrap"), N),
    "NumPy": (contenders.numpy_bootstrap, N),
    "`weighting`": (partial(contenders.stepwise, "weighting"), N),
}


def particle_errors(model):
    """The mean total-variation distance from exact, on each of 40 sequences."""
    hmm = filters.HMM(model.start, model.transition(), model.emission, labels=model.labels)
    for seed in range(40):
        xs = model.readings(STEPS, seed)
        exact, ours = (filters.run(name, hmm, xs, seed=seed) for name in ("exact", "particle"))
        yield abs(exact.predicted - ours.predicted).sum(axis=1).mean() / 2


if __name__ == "__main__":
    print(f"| µs a step | {' | '.join(COLUMNS)} | `particle` error, mean / worst |")
    print(f"|---{'|---:' * (len(COLUMNS) + 1)}|")
    for shape, make in SHAPES.items():
        model = make()
        xs = model.readings(STEPS)
        times = [contenders.best_time(how(model, xs, n), 0.1)[0] for how, n in COLUMNS.values()]
        cells = " | ".join(f"{seconds / STEPS * 1e6:.3g}" for seconds in times)
        errors = list(particle_errors(model))
        print(f"| {shape} | {cells} | {np.mean(errors):.3f} / {max(errors):.3f} |", flush=True)
