"""A whole run in a scripted player's hands. Every player picks its doors by the same sums."""

from collections.abc import Iterator, Mapping
from math import log

from game.world.players.scripted import Autoplay, Maker
from game.world.rounds.items import Item
from game.world.shift.floors import FLOORS, QUARRY, Door
from game.world.shift.run import POCKETS, Run

Worths = Mapping[Item, float]

WORTH: Worths = {
    "lens": 0.2,
    "compass": 0.3,
    "tripwire": 0.2,
    "pebble": 0.03,
    "boots": 0.05,
    "line-net": 0.2,
    "rewind": 0.1,
}
"""The nets that each item saves the planner on a floor: see `benchmarks/shift.py items`."""
PASSIVE: Worths = {item: WORTH[item] for item in ("lens", "compass", "boots")} | {"line-net": 0.05}
"""Their worth to a player who never chooses to use one, and throws a line only for its odds."""
_RISK = 0.2  # The nets that each grade of risk costs.
_CLOUD = 0.2  # The nets saved on a floor by e times as many particles.


def choose(run: Run, worths: Worths = WORTH) -> Door:
    """The door that should leave the most nets at the end."""
    floors_left = FLOORS - run.floor + 2  # The pack counts as three.
    held = sorted(worths.get(item, 0) for item in run.items)
    displaced = held[0] if len(held) >= POCKETS else 0

    def gain(door: Door) -> float:
        saving = _CLOUD * log(1 + door.particles / run.particles)
        saving += max(worths.get(door.item, 0) - displaced, 0) if door.item else 0
        return door.nets + floors_left * saving - _RISK * QUARRY[door.bot].risk * door.count

    return max(run.doors(), key=gain)


def lighten(run: Run, worths: Worths = WORTH) -> Run:
    least = min(run.items, key=lambda item: worths.get(item, 0), default=None)
    return run.leave(least) if least and run.overloaded else run


def work_through(run: Run, player: str | Maker, worths: Worths = WORTH) -> Iterator[Run]:
    """The run after each of its rounds, to its end."""
    while not run.over:
        run = run.enter(choose(run, worths))
        level = run.level()
        run = lighten(run.after(Autoplay(level, player, level.seed or 0).finish().now), worths)
        yield run
