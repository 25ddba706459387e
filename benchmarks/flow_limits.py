"""Where the mixture's flow loses: python benchmarks/flow_limits.py [SEQUENCES]

SMC is given more particles until it takes as long as the flow. Then the flow is given more
particles, and more readings than the 110 that it was trained on.
"""

import sys

import numpy as np

from game.measure.flow.experiments import Trial, mixture

RUNS = [
    *[("smc", n, 100) for n in (2048, 8192, 16_384)],
    *[("flow", n, 100) for n in (64, 256, 2048)],
    *[(name, 256, readings) for readings in (300, 1000) for name in ("flow", "smc")],
]


def main(sequences: int = 50) -> None:
    print("method particles readings  MMD² ×1000  µs a reading")
    for name, n, readings in RUNS:
        errors, seconds = [], []
        for index in range(sequences):
            trial = Trial(mixture(), 0, index, stops=[readings])
            (last,) = trial.follow(name, n)
            errors.append(trial.mmd2(last))
            seconds.append(last.seconds)
        figures = f"{1e3 * np.mean(errors):12.1f}{1e6 * np.median(seconds):14,.0f}"
        print(f"{name:6}{n:10,}{readings:9,}{figures}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
