"""What Night Shift's bots, items and particles are worth, and `dull`'s best style.

uv run python benchmarks/shift.py TABLE [--rounds 200] [--seed 0]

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
from game.world.rounds.referee import Referee
from game.world.shift.autopilot import PASSIVE, work_through
from game.world.shift.floors import QUARRY, Door
from game.world.shift.run import Run, Visit

MIDWAY = Run(0, particles=130, visits=(Visit(Door("shy"), True, 0),) * 4)
"""About to play floor 5."""


def cost(seed: int, bot: str | None = None, **changes: object) -> tuple[float, ...]:
    """The planner's nets and beats on a floor, and the exact odds, in %, of its first throw.

    With no bot, each takes a turn.
    """
    door = Door(bot or [*QUARRY][seed % len(QUARRY)])
    run = replace(MIDWAY, seed=seed, **changes).enter(door)
    level = run.level()
    played = Autoplay(level, "planner", level.seed or 0).finish()
    after, throws = run.after(played.now), Referee(played.briefing).judge(played.beats)
    return run.nets - after.nets, after.beats, 100 * throws[0].exact if throws else 0


def table(cases: dict[str, dict[str, object]], seeds: range) -> None:
    """The first case's means, and how each of the others differs from it on the same seeds."""
    print("| | Nets spent | Beats | Odds of the first throw |\n|---|--:|--:|--:|")
    first = 0
    for number, (name, case) in enumerate(cases.items()):
        costs = np.array([cost(seed, **case) for seed in seeds]).T - first
        first, sign = (first, "+") if number else (costs, "")
        cells = [
            f"{mean.value:{sign}.{digits}f} ± {mean.high - mean.value:.{digits}f}"
            for mean, digits in zip(map(intervals.mean, costs.tolist()), (2, 1, 1), strict=True)
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def on_one_bot(bot: str, item: str, seeds: range) -> None:
    table({bot: {"bot": bot}, f"with {item}": {"bot": bot, "items": (item,)}}, seeds)


def dull(seeds: range) -> None:
    for style in STYLES:
        player = partial(Dull, style=style)
        runs = [[*work_through(Run(seed), player, PASSIVE)][-1] for seed in seeds]
        won, cleared = np.mean([(run.won, run.cleared) for run in runs], 0)
        print(f"{style}: wins {won:.1%}, clears {cleared:.1f} floors", flush=True)


TABLES = {
    "bots": partial(table, {bot: {"bot": bot} for bot in QUARRY}),
    "items": partial(table, {"none": {}} | {item: {"items": (item,)} for item in ITEMS}),
    "pebble": partial(on_one_bot, "thief", "pebble"),
    "line-net": partial(table, {"none": {}, "line-net": {"items": ("line-net",)}}),
    "particles": partial(table, {str(n): {"particles": n} for n in (130, 30, 60, 300)}),
    "dull": dull,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="the first round's seed")
    options = parser.parse_args()
    TABLES[options.table](range(options.seed, options.seed + options.rounds))
