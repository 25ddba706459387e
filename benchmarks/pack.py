"""What each thing that a game asks of a pack's default filter costs.

uv run python benchmarks/pack.py
"""

from functools import partial
from time import perf_counter

import numpy as np

import filters
from game.measure.pack import PackWalk
from game.world.architect import build_room
from game.world.rooms.paths import distances

CASES = ((2, 12), (3, 12), (5, 16), (6, 20), (6, 64))
BEATS = 25


def milliseconds(work):
    began = perf_counter()
    work()
    return 1e3 * (perf_counter() - began)


def beat(f, readings):
    f.update(readings)
    f.predict()
    f.belief()


def measure(bots, size):
    room = build_room(size, seed=0)
    walk = PackWalk.of(room, bots, BEATS, 0)
    nets = [distances(room, cell).within(1) for cell in np.flatnonzero(room.free).tolist()]
    f = filters.create("particle", walk.pack, seed=0)
    beats = [milliseconds(partial(beat, f, readings)) for readings in walk.readings]
    brightest = distances(room, int(f.belief().argmax())).within(1)
    questions = (
        partial(f.chance_of_any, brightest),
        partial(f.chances_of_any, nets),
        partial(f.others_given, brightest),
    )
    costs = [min(milliseconds(ask) for _ in range(2)) for ask in questions]
    return f.live, [max(beats), np.median(beats[-5:]), *costs]


def main():
    measure(2, 6)  # Compiles.
    print("| ms | n | Slowest beat | Settled beat | One net | Every net | The others |")
    print("|---|" + "---:|" * 6)
    for bots, size in CASES:
        n, costs = measure(bots, size)
        cells = " | ".join(f"{cost:.2g}" if cost < 10 else f"{cost:.0f}" for cost in costs)
        print(f"| {bots} bots, {size}×{size} | {n:,} | {cells} |")


if __name__ == "__main__":
    main()
