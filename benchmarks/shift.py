"""What Night Shift's bots, items and particles are worth, and `dull`'s best style.

uv run python benchmarks/shift.py bots|items|particles|dull [--rounds 200] [--seed 0]

The figures are in docs/shift.md. Whole runs are measured by `catch-the-bot bench shift`.
"""

import argparse
from functools import partial

import numpy as np
from msgspec.structs import replace

from game.measure import intervals
from game.world.players.dull import STYLES, Dull
from game.world.players.scripted import Autoplay
from game.world.rounds.items import ITEMS
from game.world.shift.autopilot import PASSIVE, work_through
from game.world.shift.floors import QUARRY, Door
from game.world.shift.run import Run, Visit

MIDWAY = Run(0, particles=130, visits=(Visit(Door("shy"), True, 0),) * 4)
"""About to play floor 5."""


def cost(seed: int, bot: str | None = None, **changes: object) -> tuple[int, int]:
    """The nets and the beats that the planner spends on a floor. With no bot, each takes a turn."""
    door = Door(bot or [*QUARRY][seed % len(QUARRY)])
    run = replace(MIDWAY, seed=seed, **changes).enter(door)
    level = run.level()
    after = run.after(Autoplay(level, "planner", level.seed or 0).finish().now)
    return run.nets - after.nets, after.beats


def table(cases: dict[str, dict[str, object]], seeds: range) -> None:
    """Each case is set against the first, on the same seeds."""
    print("| | Nets spent | Nets saved | Beats | Beats saved |\n|---|--:|--:|--:|--:|")
    first = None
    for name, case in cases.items():
        costs = np.array([cost(seed, **case) for seed in seeds]).T
        first = costs if first is None else first
        nets, beats = (intervals.mean(saved.tolist()) for saved in first - costs)
        print(
            f"| {name} | {costs[0].mean():.2f} | {nets.value:.2f} ± {nets.high - nets.value:.2f} "
            f"| {costs[1].mean():.1f} | {beats.value:.1f} ± {beats.high - beats.value:.1f} |",
            flush=True,
        )


def dull(seeds: range) -> None:
    for style in STYLES:
        player = partial(Dull, style=style)
        runs = [[*work_through(Run(seed), player, PASSIVE)][-1] for seed in seeds]
        won, cleared = np.mean([(run.won, run.cleared) for run in runs], 0)
        print(f"{style}: wins {won:.1%}, clears {cleared:.1f} floors", flush=True)


TABLES = {
    "bots": partial(table, {bot: {"bot": bot} for bot in QUARRY}),
    "items": partial(table, {"none": {}} | {item: {"items": (item,)} for item in ITEMS}),
    "particles": partial(table, {str(n): {"particles": n} for n in (30, 60, 130, 300)}),
    "dull": dull,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="the first round's seed")
    options = parser.parse_args()
    TABLES[options.table](range(options.seed, options.seed + options.rounds))
