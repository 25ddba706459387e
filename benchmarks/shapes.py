"""Time the filters on models of other shapes: uv run python benchmarks/shapes.py"""

from functools import partial

import contenders
import models
import numpy as np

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
    "`bootstrap`": (partial(contenders.stepwise, "bootstrap"), N),
    "NumPy": (contenders.numpy_bootstrap, N),
    "`weighting`": (partial(contenders.stepwise, "weighting"), N),
}


if __name__ == "__main__":
    print(f"| µs a step | {' | '.join(COLUMNS)} |")
    print(f"|---{'|---:' * len(COLUMNS)}|")
    for shape, make in SHAPES.items():
        model = make()
        xs = model.readings(STEPS)
        times = [contenders.best_time(how(model, xs, n), 0.1)[0] for how, n in COLUMNS.values()]
        cells = " | ".join(f"{seconds / STEPS * 1e6:.3g}" for seconds in times)
        print(f"| {shape} | {cells} |", flush=True)
