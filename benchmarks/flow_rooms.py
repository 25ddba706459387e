"""What the network adds to the grid filter: python benchmarks/flow_rooms.py

The error is the total-variation distance from the exact prediction, averaged over 100 beats of
40 of the game's 32×32 rooms. `still` is `flow` with the network's output set to zero.
"""

from time import perf_counter

import numpy as np

import filters
from filters.flow import LearnedFlow, shipped
from game.world.architect import build_room
from game.world.episode import simulate

ROOMS, BEATS = 40, 100


def main() -> None:
    flow = shipped("grid")
    stopped = {name: 0 * flow.weights[name] for name in ("gains", "gains_bias")}
    methods = {
        "flow": ("flow", {"n": 256}),
        "still": ("flow", {"n": 256, "flow": LearnedFlow(flow.design, flow.weights | stopped)}),
        "bootstrap": ("bootstrap", {"n": 256}),
        "particle": ("particle", {"n": 256}),
        "bootstrap, 100,000": ("bootstrap", {"n": 100_000}),
    }
    for bot, colours in [("wanderer", 0), ("wanderer", 4), ("roomba", 0)]:
        print(f"{bot}, {colours} floor colours: error, mass in walls, µs a beat")
        outcomes: dict[str, list[list[float]]] = {label: [] for label in methods}
        for seed in range(ROOMS):
            room = build_room(32, seed=seed, colours=colours)
            episode = simulate(room, BEATS, seed=seed, bot=bot)
            exact = filters.run("exact", episode.hmm, episode.evidence).predicted
            walls = np.resize(~room.free, episode.hmm.size)
            for label, (name, options) in methods.items():
                began = perf_counter()
                run = filters.run(name, episode.hmm, episode.evidence, seed=seed, **options)
                cost = (perf_counter() - began) / BEATS * 1e6
                error = abs(run.predicted - exact).sum(1).mean() / 2
                outcomes[label].append(
                    [error, (run.predicted + run.filtered)[:, walls].sum(), cost]
                )
        for label, each in outcomes.items():
            error, in_walls, cost = np.transpose(each)
            print(f"  {label:20}{error.mean():.3f}  {in_walls.sum():g}  {np.median(cost):,.0f}")


if __name__ == "__main__":
    main()
