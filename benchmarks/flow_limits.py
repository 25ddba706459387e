"""Where the mixture's flow loses: python benchmarks/flow_limits.py [PART ...]

time      SMC is given more particles, and so is the flow
network   the flow with parts of it left untrained
long      1,000 readings. Width is the spread of the gap |x₂| over the exact posterior's

Errors are MMD² ×1000, as a mean (and median) over sequences whose truths come from the prior.
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np

from filters.flow import ParticleFlow, shipped
from filters.flow.network import initial_weights
from game.measure import intervals
from game.measure.flow.experiments import Experiment, Trial, mixture

SEQUENCES = 100
VELOCITY, CROSSING = ("gains", "gains_bias", "stride", "stride_bias"), ("tilt", "tilt_bias")
UNTRAINED = {"no-crossing": CROSSING, "no-velocity": VELOCITY, "no-network": VELOCITY + CROSSING}
# The method, its particles, and the readings after which it is scored.
PARTS = {
    "time": [
        *[("flow", n, [100]) for n in (64, 2048)],
        *[("smc-fold", n, [100]) for n in (2048, 8192)],
        ("smc", 8192, [100]),
    ],
    "network": [(name, 256, [100]) for name in ("flow", *UNTRAINED)],
    "long": [(name, 256, [100, 300, 1000]) for name in ("flow", "smc-fold", "gibbs-swap")],
}


def with_untrained_flows(experiment: Experiment) -> Experiment:
    flow = shipped("mixture")
    start = initial_weights(flow.design, np.random.default_rng(0))
    methods = dict(experiment.methods)
    for name, layers in UNTRAINED.items():
        weights = flow.weights | {layer: start[layer] for layer in layers}
        methods[name] = partial(ParticleFlow, flow=replace(flow, weights=weights))
    return replace(experiment, methods=methods)


def main(parts: list[str]) -> None:
    experiment, rng = with_untrained_flows(mixture(truth=None)), np.random.default_rng(0)
    for part in parts or PARTS:
        trials = [Trial(experiment, 0, index, PARTS[part][0][2]) for index in range(SEQUENCES)]
        for name, n, _ in PARTS[part]:
            for snapshots in zip(*(trial.follow(name, n) for trial in trials), strict=True):
                errors, widths = [], []
                for trial, (heard, points, weights, _) in zip(trials, snapshots, strict=True):
                    exact = trial.posteriors[heard]
                    errors.append(1000 * exact.mmd2(points, weights))
                    variance = np.cov(abs(points[:, 1]), aweights=weights, bias=True)
                    widths.append(variance**0.5 / abs(exact.draw(rng, 2000)[:, 1]).std())
                mean, low, high = intervals.mean(errors, low=0)
                print(
                    f"{name}, n={n:,}, after {heard:,}: {mean:.2f} ({low:.2f}–{high:.2f}), "
                    f"median {np.median(errors):.2f}, worst {max(errors):.0f}; "
                    f"width {np.percentile(widths, [5, 50, 95]).round(2)} at 5, 50 and 95%; "
                    f"{1e6 * np.median([each.seconds for each in snapshots]):,.0f} µs",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1:])
