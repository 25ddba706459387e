"""Search the settings of the flow's baselines: python benchmarks/flow_tuning.py [METHOD ...]

It uses the experiments' own score, on sequences of a seed that they don't report. On the mixture,
the textbook methods are tuned at the truth (1, −2), and the symmetric ones over the prior. The
winners are written into game/measure/flow/experiments.py.
"""

import sys
from itertools import product

import numpy as np

from game.measure.flow.experiments import Trial, efficiency, mixture

SEED = 1000
THRESHOLDS = (0.1, 0.3, 0.5, 0.8)
# The experiment, the method, its particles, the sequences, and the settings to try.
SEARCHES = [
    (mixture, "smc", 256, 100, {"threshold": THRESHOLDS, "jitter": (0.05, 0.1, 0.2, 0.3, 0.5)}),
    (mixture, "smc", 8192, 16, {"threshold": THRESHOLDS[:3], "jitter": (0.03, 0.1, 0.2, 0.3)}),
    (mixture, "svi", 256, 12, {"steps": (2, 5, 20), "rate": (0.003, 0.01, 0.05)}),
    (mixture, "sgld", 256, 12, {"steps": (5, 20), "rate": (0.05, 0.2, 0.5, 1.0)}),
    (mixture, "gibbs", 256, 12, {"steps": (1, 5, 20)}),
    (mixture, "gibbs-swap", 256, 24, {"steps": (1, 2, 5)}),
    (mixture, "smc-fold", 256, 60, {"threshold": THRESHOLDS[1:], "jitter": (0.2, 0.4, 0.6, 0.9)}),
    (mixture, "smc-fold", 2048, 16, {"threshold": (0.5,), "jitter": (0.1, 0.2, 0.4)}),
    (efficiency, "smc", 1024, 16, {"threshold": (0.1, 0.5, 1.0), "jitter": (0, 0.3, 0.6, 0.9)}),
    (efficiency, "asmc", 1024, 16, {"threshold": (0.1, 0.5, 1.0)}),
    (efficiency, "enkf", 256, 16, {"inflation": (0.98, 1.0, 1.02, 1.05)}),
]


def main(chosen: list[str]) -> None:
    for experiment, name, n, sequences, grid in SEARCHES:
        if chosen and name not in chosen:
            continue
        setting = mixture(truth=None) if name in ("gibbs-swap", "smc-fold") else experiment()
        trials = [Trial(setting, SEED, index) for index in range(sequences)]
        print(f"{experiment.__name__}, {name}, n={n}: MMD² ×1000 at each scored reading")
        for values in product(*grid.values()):
            settings = dict(zip(grid, values, strict=True))
            errors = [
                [trial.mmd2(snapshot) for snapshot in trial.follow(name, n, **settings)]
                for trial in trials
            ]
            print(f"  {settings}", (1000 * np.mean(errors, axis=0)).round(1), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
